// Saving what happens next as a GIF or an MP4.

import { h } from "./dom.js";
import { form, labelled, option } from "./parts.js";

/**
 * @typedef {import("./app.js").App} App
 * @typedef {import("./protocol.js").World} World
 */

// The most cells a side that a clip shows around a followed creature.
const AROUND = 48;

/**
 * @param {App} app
 * @param {World} world
 */
export function clipPanel(app, world) {
  /** @type {(name: string, value: number) => import("./dom.js").Tree} */
  const count = (name, value) =>
    h("input", { name, type: "number", min: 1, value, required: true });
  return h(
    "div",
    h("p.hint", "A clip starts at this tick, and has the map's colouring."),
    form(
      (fields) => save(app, fields),
      labelled(
        "Of",
        h(
          "select",
          { name: "subject" },
          option("all", "all islands"),
          option("view", "the island in the middle, as far as it is in view"),
          app.follower.id !== null && option("followed", "the followed creature"),
        ),
      ),
      labelled("Ticks", count("ticks", 100)),
      labelled("Ticks a picture", count("every", 1)),
      labelled(
        "Format",
        h(
          "select",
          { name: "format" },
          world.clip_formats.map((name) => option(name, name.toUpperCase())),
        ),
      ),
      h(
        "button",
        { "aria-disabled": String(app.isFilming) },
        app.isFilming ? "Making the clip…" : "Save the clip",
      ),
    ),
  );
}

/**
 * @param {App} app
 * @param {Record<string, string>} fields
 */
async function save(app, { subject, ticks, every, format }) {
  if (app.isFilming) {
    return;
  }
  app.player.play(0);
  app.change({ isFilming: true, error: "" });
  try {
    const request = {
      type: "clip",
      format,
      ticks: Number(ticks),
      every: Number(every),
      colour: app.colour,
    };
    const clip = await app.ask({ ...request, ...framing(app, subject) });
    const href = URL.createObjectURL(new Blob([clip.arrays.file], { type: clip.media_type }));
    Object.assign(document.createElement("a"), { href, download: clip.name }).click();
    setTimeout(() => URL.revokeObjectURL(href), 60000);
  } catch (error) {
    app.fail(error);
  }
  app.change({ isFilming: false });
}

/**
 * @param {App} app
 * @param {string} subject
 */
function framing({ scene: { camera, atlas }, follower }, subject) {
  const view = camera.boxOf(camera.goal);
  if (subject === "followed") {
    return {
      follow: follower.id,
      window: [0, 0, ...[view.width, view.height].map((side) => Math.min(AROUND, Math.ceil(side)))],
    };
  }
  if (subject !== "view" || !atlas) {
    return {};
  }
  const island = atlas.world.alone ?? atlas.nearestIsland(camera.goal);
  const box = atlas.boxes[island];
  const [x, y] = [Math.max(0, Math.floor(view.x - box.x)), Math.max(0, Math.floor(view.y - box.y))];
  const width = Math.min(box.width, Math.ceil(view.x + view.width - box.x)) - x;
  const height = Math.min(box.height, Math.ceil(view.y + view.height - box.y)) - y;
  return width > 0 && height > 0 ? { island, window: [x, y, width, height] } : { island };
}
