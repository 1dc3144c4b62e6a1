// What the user must know about what is on the map, and what has gone wrong.

import { h } from "./dom.js";
import { counted, number } from "./format.js";
import { button } from "./parts.js";

/**
 * @typedef {import("./app.js").App} App
 * @typedef {import("./protocol.js").World} World
 * @typedef {import("./protocol.js").Frame} Frame
 */

const ORIGINALS = {
  run: "the recorded run",
  config: "the config's own run",
  simulation: "your simulation",
};

/** @param {App} app */
export function notices(app) {
  const { world, frame, player, error, notes } = app;
  return [
    error &&
      h(
        "div.notice.error",
        { role: "alert" },
        h("span", error),
        player.isLost || !frame
          ? button("Try again", () => app.retry())
          : button("Dismiss", () => app.change({ error: "" })),
      ),
    world && frame && frame.pokes.length > 0 && departure(app, world, frame),
    frame?.beyond &&
      frame.pokes.length === 0 &&
      h(
        "div.notice",
        { role: "status" },
        "This is past the end of the recorded run, where a resume would take it.",
      ),
    world && frame && world.alone !== null && exactness(world.islands[world.alone], frame),
    notes.length > 0 &&
      h(
        "div.notice",
        { role: "status" },
        h("span", notes.join(" ")),
        button("Dismiss", () => app.change({ notes: [] })),
      ),
  ];
}

/**
 * @param {App} app
 * @param {World} world
 * @param {Frame} frame
 */
function departure(app, { source }, { pokes }) {
  return h(
    "div.notice.warning",
    { role: "status" },
    h(
      "span",
      h("strong", `This has left ${ORIGINALS[source]}.`),
      ` It is a copy with ${counted(pokes.length, "poke")}, since tick ${number(pokes[0].at)}.`,
    ),
    button("Undo the pokes", () => app.order({ type: "restore" })),
  );
}

/**
 * @param {string} island
 * @param {Frame} frame
 */
function exactness(island, { tick, exact_until: limit }) {
  const isPast = limit !== null && tick > limit;
  const text =
    limit === null
      ? "Nobody can land on it, so it is exact."
      : isPast
        ? `It has not been exact since tick ${number(limit)}, as it lacks its immigrants.`
        : `It is exact up to tick ${number(limit)}, and after that lacks its immigrants.`;
  return h(
    isPast ? "div.notice.warning" : "div.notice",
    { role: "status" },
    h("span", `Only ${island} is loaded. ${text}`),
  );
}

/**
 * How far a long journey in time has got. It lies over the map, so that the map keeps its size.
 * @param {App} app
 */
export function progress({ player, isWaiting }) {
  const seeking = player.frame?.seeking;
  if (isWaiting) {
    return h(
      "div.notice.seeking",
      { role: "status" },
      "Waiting for Python, which is busy or out of reach…",
    );
  }
  return (
    seeking &&
    h(
      "div.notice.seeking",
      { role: "status" },
      h(
        "span",
        seeking.to === null ? "Searching for its birth" : `Going to tick ${number(seeking.to)}`,
      ),
      h("progress", { value: seeking.progress }),
      button("Stop", () => player.order({})),
    )
  );
}
