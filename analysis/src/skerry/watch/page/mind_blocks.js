// The blocks kind: the grid, lit by its signals, and the weights along which they pass.

import { h } from "./dom.js";
import { clamp } from "./format.js";
import { bar, section } from "./parts.js";

/**
 * @typedef {import("./mind.js").Subject} Subject
 * @typedef {object} Block
 * @property {number} x
 * @property {number} y
 * @property {string} type
 * @property {string} name
 * @property {number} level its signal; for an action, what it receives
 * @property {boolean} isBroken
 * @property {{dx: number, dy: number, weight: number, flow: number}[]} inputs
 */

const ACTIONS = new Set([
  "mouth",
  "eat",
  "move",
  "turn",
  "bite",
  "push",
  "eject_energy",
  "eject_mark",
  "change_colour",
  "mate",
]);
const SIDE = 60;
const GAP = 7;
const WIDEST_NAMED = 12;
const [EXCITES, INHIBITS] = ["#ffb02e", "#62c3ff"];

/** @param {Subject} subject */
export function blocksMind(subject) {
  const blocks = blocksOf(subject);
  // Only the part of the grid that has blocks is drawn.
  const [xs, ys] = [blocks.map(({ x }) => x), blocks.map(({ y }) => y)];
  const [left, top] = [Math.min(...xs), Math.min(...ys)];
  const [width, height] = [Math.max(...xs) + 1 - left, Math.max(...ys) + 1 - top];
  const box = blocks.length ? [left, top, Math.max(5, width), height] : [0, 0, 5, 1];
  const actions = blocks.filter(({ type }) => ACTIONS.has(type));
  return [
    section(
      "Signals in the grid",
      h(
        "svg.grid",
        {
          viewBox: box.map((side) => side * SIDE).join(" "),
          role: "img",
          "aria-label": "The grid of blocks",
        },
        h("g", blocks.map(tile)),
        h("g", blocks.flatMap(links)),
        h("g", width <= WIDEST_NAMED && blocks.map(caption)),
      ),
      h(
        "p.hint",
        "Sensors are rounded, neurons are round and actions are square. A wedge is a weight, and points the way " +
          "of its signal. Amber is positive and blue is negative.",
      ),
    ),
    section(
      "Drive to each action",
      actions.slice(0, 12).map(({ name, level }) => bar(name, level, { most: 1, signed: true })),
    ),
  ];
}

/**
 * @param {Subject} subject
 * @returns {Block[]}
 */
function blocksOf({ creature: { genome, learned, state }, species, plants, cues }) {
  const { width } = species.settings;
  /** @type {string[]} */
  const types = genome.types;
  return types.flatMap((type, block) => {
    if (type === "nothing") {
      return [];
    }
    const listens = type === "neuron" || ACTIONS.has(type);
    const inputs = [];
    for (let plane = 0; listens && plane < 9; plane++) {
      const [dx, dy] = [(plane % 3) - 1, Math.floor(plane / 3) - 1];
      const [source, weight] = [block + dy * width + dx, learned.weights[plane][block]];
      const emits =
        types[source] === "mouth" || !(types[source] === "nothing" || ACTIONS.has(types[source]));
      if (weight && emits) {
        inputs.push({ dx, dy, weight, flow: weight * state.signals[source] });
      }
    }
    const sum = clamp(
      inputs.reduce((total, { flow }) => total + flow, 0),
      -1,
      1,
    );
    const isBroken = Boolean(state.broken[block]);
    const names = type === "cue" ? cues : type.startsWith("plant_") ? plants : [];
    const sensed = names[genome.plants[block]];
    return {
      x: block % width,
      y: Math.floor(block / width),
      type,
      name: sensed ? `${sensed} ${type.replace("plant_", "")}` : type.replace("_", " "),
      level: isBroken ? 0 : ACTIONS.has(type) ? sum : state.signals[block],
      isBroken,
      inputs,
    };
  });
}

/** @param {Block} block */
function tile({ x, y, type, name, level, isBroken }) {
  const side = SIDE - 2 * GAP;
  return h(
    "rect",
    {
      x: x * SIDE + GAP,
      y: y * SIDE + GAP,
      width: side,
      height: side,
      rx: type === "neuron" ? side / 2 : ACTIONS.has(type) ? 0 : 11,
      fill: level < 0 ? INHIBITS : EXCITES,
      "fill-opacity": (0.6 * Math.sqrt(Math.abs(level))).toFixed(2),
      stroke: ACTIONS.has(type) ? "#e6eef5" : "#5f7488",
      "stroke-width": ACTIONS.has(type) ? 2 : 1.2,
      "stroke-dasharray": isBroken && "3 5",
    },
    h("title", isBroken ? `${name} (broken)` : name),
  );
}

/** @param {Block} block */
function links({ x, y, inputs }) {
  return inputs
    .filter(({ dx, dy, weight }) => (dx || dy) && Math.abs(weight) >= 0.05)
    .map(({ dx, dy, weight, flow }) => {
      const [half, length] = [1.5 + 5 * Math.abs(weight), dx && dy ? 15 : 9];
      const turn = (Math.atan2(-dy, -dx) * 180) / Math.PI;
      return h("path", {
        d: `M${length} 0L${-length} ${half.toFixed(1)}V${(-half).toFixed(1)}Z`,
        transform: `translate(${(x + 0.5 + dx / 2) * SIDE} ${(y + 0.5 + dy / 2) * SIDE}) rotate(${turn})`,
        fill: weight < 0 ? INHIBITS : EXCITES,
        opacity: (0.25 + 0.75 * Math.sqrt(Math.abs(flow))).toFixed(2),
      });
    });
}

/** @param {Block} block */
function caption({ x, y, type, name }) {
  const split = name.lastIndexOf(" ");
  const lines =
    type === "neuron" ? [] : split < 0 ? [name] : [name.slice(0, split), name.slice(split + 1)];
  return h(
    "g",
    lines.map((line, i) =>
      h(
        "text",
        { x: (x + 0.5) * SIDE, y: (y + 0.5) * SIDE + 4 + 12 * i - 6 * (lines.length - 1) },
        line.length > 8 ? `${line.slice(0, 6)}.` : line,
      ),
    ),
  );
}
