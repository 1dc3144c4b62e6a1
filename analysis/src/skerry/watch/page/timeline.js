// The controls of time, under the map.

import { h } from "./dom.js";
import { number } from "./format.js";
import { button, form, icon, option, withValue } from "./parts.js";
import { SPEEDS } from "./player.js";

/** @typedef {import("./app.js").App} App */

export const ICONS = {
  play: "M-.6 -.85L.85 0L-.6 .85Z",
  reverse: "M.6 -.85L-.85 0L.6 .85Z",
  pause: "M-.7 -.8H-.2V.8H-.7ZM.2 -.8H.7V.8H.2Z",
  on: "M-.7 -.7L.3 0L-.7 .7ZM.4 -.7H.7V.7H.4Z",
  back: "M.7 -.7L-.3 0L.7 .7ZM-.4 -.7H-.7V.7H-.4Z",
};
const MOST_POINTS = 400;

/**
 * @param {string} shape
 * @param {string} name
 * @param {() => void} act
 * @param {Record<string, any>} [props]
 */
export function iconButton(shape, name, act, props) {
  return button(icon(shape, "currentColor"), act, { title: name, "aria-label": name, ...props });
}

/**
 * @param {App} app
 * @param {import("./protocol.js").Frame} frame
 */
export function timeline(app, { first, last, tick }) {
  const { player } = app;
  const { direction } = player;
  const end = Math.max(last, tick);
  const goTo = (/** @type {Record<string, string>} */ fields) => {
    player.goTo(Number(fields.tick));
    app.focus("canvas");
  };
  return [
    h(
      "div.buttons",
      iconButton(ICONS.reverse, "Play backwards", () => player.play(direction < 0 ? 0 : -1), {
        "aria-pressed": String(direction < 0),
      }),
      iconButton(ICONS.back, "Step back", () => player.step(-1)),
      iconButton(
        direction ? ICONS.pause : ICONS.play,
        direction ? "Pause" : "Play",
        () => player.play(direction ? 0 : 1),
        { class: "sk-main" },
      ),
      iconButton(ICONS.on, "Step on", () => player.step(1)),
    ),
    h(
      "select",
      {
        "aria-label": "Speed",
        value: String(player.speed),
        onchange: withValue((speed) => player.setSpeed(Number(speed))),
      },
      SPEEDS.map((speed) => option(speed, `${number(speed)} ticks/s`)),
    ),
    h(
      "div.scrubber",
      h(
        "svg",
        {
          viewBox: `${first} 0 ${Math.max(1, end - first)} 1`,
          preserveAspectRatio: "none",
          "aria-hidden": "true",
        },
        h("polygon", { points: app.history }),
      ),
      h("input", {
        type: "range",
        "aria-label": "Tick",
        min: first,
        max: end,
        value: player.goal,
        oninput: withValue((value) => player.goTo(Number(value))),
      }),
    ),
    form(
      goTo,
      h("input", {
        name: "tick",
        type: "number",
        min: first,
        required: true,
        placeholder: "go to tick",
        "aria-label": "Go to tick",
      }),
    ),
  ];
}

/**
 * The outline of the recorded population, which lies behind the slider.
 * @param {import("./protocol.js").Arrays} history
 */
export function outlineOf({ tick, population }) {
  if (!tick?.length) {
    return "";
  }
  const species = population.length / tick.length;
  const rows = [];
  for (let row = 0; row < tick.length; row += Math.ceil(tick.length / MOST_POINTS)) {
    rows.push([
      tick[row],
      [...population.subarray(row * species, (row + 1) * species)].reduce(
        (a, b) => a + (b || 0),
        0,
      ),
    ]);
  }
  const most = Math.max(1, ...rows.map(([, total]) => total));
  const points = rows.map(([at, total]) => `${at},${(1 - total / most).toFixed(3)}`);
  return [`${tick[0]},1`, ...points, `${rows[rows.length - 1][0]},1`].join(" ");
}
