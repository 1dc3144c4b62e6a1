// The process kind: its necessities, the priorities that they give, and which process has run.

import { h } from "./dom.js";
import { counted, number, words } from "./format.js";
import { bar, section } from "./parts.js";

/**
 * @typedef {import("./mind.js").Subject} Subject
 * @typedef {import("./mind.js").Moment} Moment
 */

/** @type {Record<string, string[]>} Each necessity's processes, in the order in which they chain. */
const CHAINS = {
  none: ["idle"],
  hunger: ["search_food", "go_to_food", "eat"],
  thirst: ["search_water", "go_to_water", "drink"],
  urge: ["search_mate", "go_to_mate", "mate"],
  safety: ["flee"],
};
const MOST_CHANGES = 5;

/** @param {Subject} subject */
export function processMind(subject) {
  const { state, learned, genome } = subject.creature;
  const levels = levelsOf(subject);
  const priorities = prioritiesOf(subject, levels);
  const running = priorities.get(state.process) ?? 0;
  const most = Math.max(...priorities.values(), 0.001);
  return [
    section(
      "Priorities",
      h(
        "p",
        "Running ",
        h("strong", words(state.process)),
        `, for up to ${counted(state.timer, "tick")}. It looks around in ${number(state.next_look)}.`,
      ),
      [...priorities].map(([name, priority]) =>
        bar(words(name), priority, { most, isOn: name === state.process, mark: running }),
      ),
      h(
        "p.hint",
        "An interrupt must pass the line, unless it is a later stage of the running process.",
      ),
    ),
    section("Interrupts", h("ol.log", changesIn(subject.past))),
    section(
      "Necessities",
      Object.entries(levels).map(([name, level]) => bar(name, level, { most: 1, signed: true })),
    ),
    section(
      "Tastes",
      Object.entries(learned.tastes).map(([plant, taste]) =>
        bar(plant, taste, { most: 1, signed: true, mark: genome.tastes[plant] }),
      ),
      h("p.hint", "The line is the taste that it was born with."),
    ),
  ];
}

/**
 * @param {Subject} subject
 * @returns {Record<string, number>}
 */
function levelsOf({ creature: { energy, state }, species }) {
  const starved = species.settings.starvation_level;
  const hunger = Math.min(1, starved + ((1 - starved) * energy) / species.config.energy.capacity);
  return { hunger, thirst: state.thirst, urge: state.urge, safety: state.safety };
}

/**
 * As src/kinds/process/scheduler.h works them out.
 * @param {Subject} subject
 * @param {Record<string, number>} levels
 */
function prioritiesOf({ creature: { age, sex, learned, state }, species }, levels) {
  const courts = sex !== "female" && age >= species.config.breeding.maturity;
  /** @type {Record<string, number>} */
  const pressures = {
    none: 1,
    hunger: 1 - levels.hunger,
    thirst: 1 - levels.thirst,
    urge: courts ? Math.max(0, levels.urge) : 0,
    safety: 1 - levels.safety,
  };
  return new Map(
    Object.entries(CHAINS).flatMap(([necessity, chain]) =>
      chain.map((name, stage) => {
        const isRunning = name === state.process;
        const pressure = Math.max(pressures[necessity], isRunning && stage === 2 ? 1 : 0);
        const priority = Math.max(
          learned.priorities[name] * pressure,
          isRunning ? learned.priorities.idle : 0,
        );
        return /** @type {[string, number]} */ ([name, priority]);
      }),
    ),
  );
}

/**
 * The latest first.
 * @param {Moment[]} past
 */
function changesIn(past) {
  const changes = past.slice(1).flatMap(({ tick, creature }, i) => {
    const [from, to] = [past[i].creature.state.process, creature.state.process];
    const chains = Object.values(CHAINS).some(
      (chain) => chain.includes(from) && chain.indexOf(to) > chain.indexOf(from),
    );
    const [old, next] = [words(from), words(to)];
    const text =
      tick - past[i].tick > 1
        ? `${next}, some time after ${old}`
        : to === "idle"
          ? `${old} ended`
          : chains
            ? `${old} led on to ${next}`
            : `${next} interrupted ${old}`;
    return from === to ? [] : h("li", h("time", number(tick)), text);
  });
  return changes.length
    ? changes.slice(-MOST_CHANGES).reverse()
    : h("li.hint", "None while you have watched.");
}
