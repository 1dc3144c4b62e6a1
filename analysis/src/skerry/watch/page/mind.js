// A creature's mind, shown in the way that suits its kind.

import { h } from "./dom.js";
import { number } from "./format.js";
import { biochemMind } from "./mind_biochem.js";
import { blocksMind } from "./mind_blocks.js";
import { plannerMind } from "./mind_planner.js";
import { processMind } from "./mind_process.js";
import { programMind } from "./mind_program.js";
import { facts, section } from "./parts.js";

/**
 * @typedef {import("./protocol.js").Fields} Fields
 * @typedef {import("./dom.js").Child} Child
 * @typedef {{tick: number, creature: Fields}} Moment
 *
 * @typedef {object} Subject
 * @property {Fields} creature
 * @property {import("./protocol.js").Species} species
 * @property {string[]} plants
 * @property {string[]} cues
 * @property {Moment[]} past the frames in which it was seen, up to this one
 */

/** @type {Map<string, (subject: Subject) => Child[]>} */
const KINDS = new Map([
  ["biochem", biochemMind],
  ["blocks", blocksMind],
  ["planner", plannerMind],
  ["process", processMind],
  ["program", programMind],
]);

const MOST_FIELDS = 200;
const MOST_ITEMS = 24;

/**
 * @param {import("./protocol.js").World} world
 * @param {Fields} creature
 * @param {Moment[]} past
 */
export function mindView({ species: all, plants, cues }, creature, past) {
  const species = all.find(({ name }) => name === creature.species) ?? all[0];
  const view = KINDS.get(species.kind) ?? fieldsOf;
  return h(
    "div.mind",
    { key: species.kind, "data-kind": species.kind },
    view({ creature, species, plants, cues, past }),
  );
}

/** @param {Subject} subject */
function fieldsOf({ creature, species }) {
  const sections = ["state", "learned", "genome"]
    .map((part) => ({ part, pairs: flattened(creature[part] ?? {}, "").slice(0, MOST_FIELDS) }))
    .filter(({ pairs }) => pairs.length)
    .map(({ part, pairs }) => section(part, facts(pairs)));
  return sections.length ? sections : [h("p.hint", `A ${species.kind} creature has no mind.`)];
}

/**
 * @param {unknown} value
 * @param {string} path
 * @returns {[string, string][]}
 */
function flattened(value, path) {
  const isNested = (/** @type {unknown} */ item) => typeof item === "object" && item !== null;
  const text = (/** @type {unknown} */ item) =>
    typeof item === "number" ? number(item) : String(item);
  if (Array.isArray(value) && !value.some(isNested)) {
    const rest = value.length > MOST_ITEMS ? ` … ${number(value.length)} in all` : "";
    return value.length ? [[path, value.slice(0, MOST_ITEMS).map(text).join("  ") + rest]] : [];
  }
  if (!isNested(value)) {
    return [[path, text(value)]];
  }
  return Object.entries(Object(value)).flatMap(([key, item]) =>
    flattened(item, path ? `${path}.${key}` : key),
  );
}
