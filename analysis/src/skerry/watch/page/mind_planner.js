// The planner kind: its plan, the field of needs that chose it, and what it believes.

import { h } from "./dom.js";
import { number, words } from "./format.js";
import { section } from "./parts.js";

/** @typedef {import("./protocol.js").Fields} Fields */

const MOST_CONCERNS = 3;
const SEVERITIES = [
  "debug",
  "info",
  "notice",
  "warning",
  "danger",
  "critical",
  "alert",
  "emergency",
];

/** @param {import("./mind.js").Subject} subject */
export function plannerMind({ creature: { learned, state }, past }) {
  const list = (/** @type {string[]} */ lines) =>
    h(
      "ul.lines",
      lines.map((line) => h("li", line)),
    );
  return [
    section("Plan", plan(state, past)),
    section(
      "Needs",
      needs(learned.weights, state.field),
      h(
        "p.hint",
        "Each is a weight. The lit ones are felt now, and the amber one is the heaviest.",
      ),
    ),
    section("Concerns", list(state.concerns.slice(0, MOST_CONCERNS).map(rounded))),
    section("Beliefs", list([...state.beliefs, ...state.plants])),
  ];
}

/** @param {string} line */
function rounded(line) {
  return line.replace(/\d\.\d+/, (weight) => number(Number(weight)));
}

/**
 * Most plans last only a few ticks, so between two the last one seen stays on show.
 * @param {Fields} state
 * @param {import("./mind.js").Moment[]} past
 */
function plan(state, past) {
  const last = past.filter(({ creature }) => creature.state.goal).pop();
  const { goal, intention } = state.goal ? state : (last?.creature.state ?? state);
  /** @type {string[]} */
  const steps = intention.steps;
  const step = state.goal ? intention.step : steps.length;
  return h(
    "div.plan",
    h(
      "p",
      state.goal ? "To " : goal ? `None now. At tick ${number(last?.tick)}, to ` : "None now.",
      goal && [h("strong", goal), `, for ${intention.concern} (${intention.severity}).`],
    ),
    h(
      "ol.steps",
      steps.map((name, i) =>
        h(i < step ? "li.done" : "li", { "aria-current": i === step && "step" }, words(name)),
      ),
    ),
  );
}

/**
 * @param {Record<string, number[]>} weights
 * @param {string} field a bit for each severity of each need, from the last need
 */
function needs(weights, field) {
  const rows = Object.entries(weights)
    .map(([need, row], i, all) => ({
      need,
      cells: row.map((weight, severity) => ({
        weight,
        isFelt: field[(all.length - 1 - i) * row.length + severity] === "1",
      })),
    }))
    .filter(
      ({ need, cells }) => !need.startsWith("reserved") || cells.some(({ weight }) => weight),
    );
  const top = Math.max(
    ...rows.flatMap(({ cells }) =>
      cells.filter(({ isFelt }) => isFelt).map(({ weight }) => weight),
    ),
  );
  return h(
    "table.needs",
    h(
      "tr",
      h("td"),
      SEVERITIES.map((name) => h("th", { scope: "col" }, h("span", name))),
    ),
    rows.map(({ need, cells }) =>
      h(
        "tr",
        h("th", { scope: "row" }, need),
        cells.map(({ weight, isFelt }) =>
          h(
            isFelt ? `td.${weight === top ? "top" : "felt"}` : "td",
            weight < 10 ? weight.toFixed(2) : number(weight),
          ),
        ),
      ),
    ),
  );
}
