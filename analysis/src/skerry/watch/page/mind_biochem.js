// The biochem kind: what it is doing, its drives, what holds its attention, and its chemicals.

import { h } from "./dom.js";
import { words } from "./format.js";
import { bar, section } from "./parts.js";

/** @typedef {import("./mind.js").Subject} Subject */

// Where the source lobe starts among `neurons`: see sk_bio_first_cell.
const FIRST_SOURCE = 192;
const MOST_CHEMICALS = 24;

/** @param {Subject} subject */
export function biochemMind(subject) {
  const { state } = subject.creature;
  const { drives, loci } = subject.species.names;
  const levels = drives
    .filter(Boolean)
    .map((name) => ({ name, level: state.loci[loci.indexOf(`drive.${name}`)] }));
  const strongest = Math.max(1, ...levels.map(({ level }) => level));
  return [
    section("Conduct", h("p.conduct", conduct(subject))),
    section(
      "Drives",
      h(
        "div.pairs",
        levels.map(({ name, level }) =>
          bar(words(name), level, { most: 255, isOn: level === strongest }),
        ),
      ),
    ),
    section("What draws its attention", h("div.pairs", sources(subject))),
    section("Chemicals", h("div.pairs", chemicals(subject))),
  ];
}

/** @param {Subject} subject */
function conduct({ creature: { state }, plants }) {
  const doing = state.dream_left
    ? "dreaming an instinct"
    : state.asleep
      ? "asleep"
      : words(String(state.action));
  return [
    `Its stage is ${state.stage}. Now: `,
    h("strong", doing),
    state.attended === "none"
      ? "."
      : `, attending to ${objectName(state.attended, plants) ?? state.attended}.`,
    state.antigen !== "none" && ` It is infected, with ${words(String(state.antigen))}.`,
  ];
}

/**
 * Its name in this world, if the world has it.
 * @param {string} object such as "plant_0" or "kin"
 * @param {string[]} plants
 */
function objectName(object, plants) {
  const plant = /^plant_(\d+)$/.exec(object);
  return plant ? plants[Number(plant[1])] : object;
}

/** @param {Subject} subject */
function sources({ creature: { state }, species, plants }) {
  return species.names.objects.flatMap((object, cell) => {
    const name = objectName(object, plants);
    return name
      ? bar(name, state.neurons[FIRST_SOURCE + cell], {
          most: 255,
          isOn: object === state.attended,
        })
      : [];
  });
}

/**
 * All but the drives that it has had of late, so that the list does not jump.
 * @param {Subject} subject
 */
function chemicals({ creature, species: { names }, past }) {
  const seen = [creature, ...past.map((moment) => moment.creature)];
  return names.chemicals
    .map((name, chemical) => ({ name, chemical }))
    .filter(
      ({ name, chemical }) =>
        chemical > 0 &&
        !(name && names.drives.includes(name)) &&
        seen.some(({ state }) => state.chemicals[chemical] > 0),
    )
    .slice(0, MOST_CHEMICALS)
    .map(({ name, chemical }) =>
      bar(words(name || `chemical ${chemical}`), creature.state.chemicals[chemical], { most: 255 }),
    );
}
