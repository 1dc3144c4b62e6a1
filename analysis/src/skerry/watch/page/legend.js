// The key to the map's colours and shapes.

import { CATEGORIES, RAMP, category, plantColour } from "./colours.js";
import { h } from "./dom.js";
import { number } from "./format.js";
import { icon } from "./parts.js";
import { BOAT, DISC, creatureShape, plantShape } from "./shapes.js";

const MOST_NAMES = 2 * CATEGORIES.length;

/**
 * @param {import("./protocol.js").World} world
 * @param {import("./protocol.js").Frame} frame
 * @param {boolean} isClose whether creatures show what they are doing
 */
export function legend(world, frame, isClose) {
  const names = world.colourings.find(({ name }) => name === frame.colour)?.names ?? [];
  /** @type {(shape: string, fill: string, name: string) => import("./dom.js").Tree} */
  const entry = (shape, fill, name) => h("li", icon(shape, fill), name);
  return h(
    "div.legend",
    h(
      "ul",
      { "aria-label": "Colours" },
      frame.span
        ? ramp(frame.span)
        : names.slice(0, MOST_NAMES).map((name, i) => entry(DISC, category(i), name)),
      !frame.span &&
        names.length > CATEGORIES.length &&
        h("li.hint", `colours repeat after ${CATEGORIES.length}`),
    ),
    h(
      "ul",
      { "aria-label": "Plants" },
      world.plants.map((name, i) =>
        entry(plantShape(i), plantColour(i), name + poisonOf(world, frame, i)),
      ),
    ),
    h(
      "ul",
      { "aria-label": "Shapes" },
      isClose && world.activities.map((name) => entry(creatureShape(name), "#c5d2dd", name)),
      world.arrays.route_from.length > 0 && entry(BOAT, "#c5d2dd", "at sea"),
    ),
  );
}

/** @param {number[]} span */
function ramp([low, high]) {
  return h(
    "li",
    number(low),
    h("i.ramp", { style: `background:linear-gradient(90deg,${RAMP})` }),
    number(high),
  );
}

/**
 * Whether a plant is poison on the islands in view.
 * @param {import("./protocol.js").World} world
 * @param {import("./protocol.js").Frame} frame
 * @param {number} plant
 */
function poisonOf({ plants }, { islands, arrays }, plant) {
  const count = islands.filter((i) => arrays.plant_energy[i * plants.length + plant] < 0).length;
  return count === 0 ? "" : count === islands.length ? " (poison)" : " (poison on some islands)";
}
