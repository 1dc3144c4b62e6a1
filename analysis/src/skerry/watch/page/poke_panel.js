// Changing a copy of the world: killing, moving the sea and changing a setting.

import { h } from "./dom.js";
import { number } from "./format.js";
import { button, form, labelled, option, section, withValue } from "./parts.js";

/**
 * @typedef {import("./app.js").App} App
 * @typedef {import("./protocol.js").World} World
 * @typedef {import("./protocol.js").Frame} Frame
 */

const MOST_LISTED = 200;

/**
 * @param {App} app
 * @param {World} world
 * @param {Frame} frame
 */
export function pokePanel(app, world, frame) {
  return h(
    "div",
    h(
      "p.hint",
      "A poke changes a copy, one tick on. Nothing is written, and going back undoes it.",
    ),
    killing(app, world, frame.followed),
    world.has_sea && movingTheSea(app, frame.chart.sea_level),
    setting(app, world),
  );
}

/**
 * @param {App} app
 * @param {World} world
 * @param {Frame["followed"]} followed
 */
function killing(app, world, followed) {
  const percent = { type: "number", min: 0, max: 100, step: "any", required: true };
  const options = world.species.map(({ name }) => option(name, name));
  return section(
    "Kill",
    form(
      ({ share, island, species }) =>
        app.poke({ kill: Number(share) / 100, ...on(island), ...(species && { species }) }),
      labelled("Share (%)", h("input", { name: "share", value: 50, ...percent })),
      labelled("Species", h("select", { name: "species" }, option("", "all"), options)),
      labelled("Where", islandChoice(app, world)),
      h("button", "Kill"),
      followed?.state === "land" &&
        button("Kill the followed creature", () => app.poke({ kill: 1, ids: [followed.id] })),
    ),
  );
}

/**
 * @param {App} app
 * @param {number | null} now
 */
function movingTheSea(app, now) {
  return section(
    `The sea, now at ${number(now)} m`,
    form(
      ({ level }) => app.poke({ set: { "world.sea_level": Number(level) } }),
      labelled(
        "Level (m)",
        h("input", { name: "level", type: "number", step: "any", required: true }),
      ),
      h("button", "Move the sea"),
    ),
  );
}

/**
 * @param {App} app
 * @param {World} world
 */
function setting(app, world) {
  const keys = Object.keys(app.settings);
  const onchange = withValue((key) => app.change({ setting: key }));
  const placeholder = `${JSON.stringify(app.settings[app.setting || keys[0]])} in the config`;
  return section(
    "A setting",
    form(
      ({ key, value, island }) => app.poke({ set: { [key]: parsed(value) }, ...on(island) }),
      labelled(
        "Key",
        h(
          "select",
          { name: "key", value: app.setting || keys[0], onchange },
          keys.map((key) => option(key, key)),
        ),
      ),
      labelled("Value", h("input", { name: "value", required: true, placeholder })),
      labelled("Where", islandChoice(app, world)),
      h("button", "Set"),
    ),
  );
}

/** @param {string} island its number, or nothing for all */
function on(island) {
  return island ? { islands: [Number(island)] } : {};
}

/**
 * Of very many islands, those in view are offered.
 * @param {App} app
 * @param {World} world
 */
function islandChoice(app, { islands, alone }) {
  const all =
    islands.length > MOST_LISTED ? app.islands.slice(0, MOST_LISTED) : [...islands.keys()];
  return h(
    "select",
    { name: "island" },
    option("", "everywhere"),
    (alone === null ? all : [alone]).map((island) => option(island, islands[island])),
  );
}

/**
 * As --set reads it: JSON, or else text.
 * @param {string} text
 */
function parsed(text) {
  try {
    return JSON.parse(text);
  } catch {
    return text;
  }
}
