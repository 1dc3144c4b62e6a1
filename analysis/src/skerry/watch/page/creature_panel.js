// The followed creature: where it is, its family, its mind and what has befallen it.

import { h } from "./dom.js";
import { number, words } from "./format.js";
import { mindView } from "./mind.js";
import { button, facts, form, labelled, section } from "./parts.js";

/**
 * @typedef {import("./app.js").App} App
 * @typedef {import("./protocol.js").World} World
 * @typedef {import("./protocol.js").Fields} Fields
 * @typedef {import("./protocol.js").Followed} Followed
 * @typedef {import("./protocol.js").Happening} Happening
 * @typedef {import("./protocol.js").Relative} Relative
 */

const MOST_YOUNG = 12;
const MOST_HAPPENINGS = 6;

/**
 * @param {App} app
 * @param {World} world
 * @param {Followed | null} followed
 */
export function creaturePanel(app, world, followed) {
  if (!followed) {
    return h(
      "div",
      { key: "nobody" },
      h(
        "p",
        "Click a creature to follow it, or press Enter on the map for the one nearest its middle.",
      ),
      form(
        ({ id }) => app.find(Number(id)),
        labelled(
          "Or give its id",
          h("input", { name: "id", type: "number", min: 0, required: true }),
        ),
        h("button", "Find"),
      ),
    );
  }
  const { creature, senses, diary } = followed;
  return h(
    "div",
    { key: "somebody" },
    h(
      "div.heading",
      h("h3", `${creature?.species ?? "Creature"} ${followed.id}`),
      button("Its birth", () => app.find(followed.id, true)),
      button("Let go", () => app.follow(null)),
    ),
    h("p.whereabouts", whereabouts(world, followed)),
    creature && facts(bodyOf(world, creature)),
    family(app, followed),
    creature?.state && mindView(world, creature, app.follower.past),
    section(
      "Diary",
      h(
        "ol.log",
        diary
          .slice(-MOST_HAPPENINGS)
          .reverse()
          .map((happening) => h("li", h("time", number(happening.tick)), told(world, happening))),
        diary.length === 0 && h("li.hint", "Nothing while you have watched."),
      ),
    ),
    senses &&
      section(
        "Around it",
        facts(
          Object.entries(senses).map(([name, value]) => [
            words(name),
            typeof value === "string" ? value : number(value),
          ]),
        ),
      ),
    creature &&
      section(
        "Traits",
        facts(Object.entries(creature.traits).map(([name, value]) => [name, number(value)])),
      ),
  );
}

/**
 * @param {World} world
 * @param {Followed} followed
 */
function whereabouts({ islands }, { state, creature, voyage, death }) {
  if (voyage) {
    return `At sea from ${islands[voyage.origin]} to ${islands[voyage.to]}, due at tick ${number(voyage.landing)}`;
  }
  if (state === "land" && creature) {
    const place =
      creature.x === undefined ? "" : ` at ${creature.x}, ${creature.y}, ${creature.body.activity}`;
    return `On ${islands[creature.island]}${place}`;
  }
  return death
    ? `Died at tick ${number(death.tick)} (${words(death.cause ?? "unknown")})`
    : "Not here at this tick: unborn, dead, or on an island that is not loaded";
}

/**
 * @param {World} world
 * @param {Fields} creature
 * @returns {[string, string][]}
 */
function bodyOf({ islands }, creature) {
  return [
    ["age", number(creature.age)],
    ["energy", number(creature.energy)],
    ["generation", number(creature.generation)],
    ["born on", islands[creature.birth_island] ?? "the mainland"],
    ...(creature.sex === "none" ? [] : [/** @type {[string, string]} */ (["sex", creature.sex])]),
  ];
}

/**
 * @param {App} app
 * @param {Followed} followed
 */
function family(app, { mother, father, young }) {
  /** @type {(role: string, relative: Relative) => import("./dom.js").Tree} */
  const link = (role, { id, alive }) =>
    button(`${role} ${id}${alive === false ? " †" : ""}`, () => app.find(id), {
      title: "Follow it, from its birth if it is dead",
    });
  return h(
    "div.family",
    { role: "group", "aria-label": "Family" },
    mother && link("mother", mother),
    father && link("father", father),
    young.slice(-MOST_YOUNG).map((child) => link("young", child)),
    young.length > MOST_YOUNG && h("span.hint", `and ${number(young.length - MOST_YOUNG)} older`),
  );
}

/**
 * @param {World} world
 * @param {Happening} happening
 */
function told({ islands }, { what, island = 0, plant, energy = 0, other, cause = "" }) {
  const amount = `${energy > 0 ? "+" : ""}${number(energy)} energy`;
  /** @type {Record<string, string>} */
  const sentences = {
    born: `was born on ${islands[island]}`,
    bore: `had young, ${other}`,
    ate: `ate ${plant} (${amount})`,
    bit: `bit ${other} (${amount})`,
    bitten: `was bitten by ${other}`,
    sailed: `put to sea for ${islands[island]}`,
    landed: `landed on ${islands[island]}`,
    died: `died (${words(cause)})`,
  };
  return sentences[what] ?? what;
}
