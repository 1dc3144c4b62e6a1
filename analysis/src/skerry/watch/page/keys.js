// The keyboard. One table gives both what each key does and the list that says so.

import { h } from "./dom.js";
import { SPEEDS } from "./player.js";

/**
 * @typedef {import("./app.js").App} App
 * @typedef {{keys: string[], help: string, act: (app: App, which: number) => void}} Binding
 */

const PAN_PIXELS = 120;
const WAYS = [
  [-1, 0],
  [1, 0],
  [0, -1],
  [0, 1],
];
/** @type {Record<string, string>} */
const CAPS = {
  " ": "Space",
  ArrowLeft: "←",
  ArrowRight: "→",
  ArrowUp: "↑",
  ArrowDown: "↓",
  Escape: "Esc",
};

/** @param {number} which 0 or 1 */
const sign = (which) => 2 * which - 1;

/** @type {Binding[]} `which` is the place of the key in `keys`. */
const BINDINGS = [
  {
    keys: [" "],
    help: "play or pause",
    act: ({ player }) => player.play(player.direction ? 0 : 1),
  },
  {
    keys: ["b"],
    help: "play backwards",
    act: ({ player }) => player.play(player.direction < 0 ? 0 : -1),
  },
  {
    keys: [",", "."],
    help: "step back, or on",
    act: ({ player }, which) => player.step(sign(which)),
  },
  {
    keys: ["[", "]"],
    help: "slower, or faster",
    act: ({ player }, which) =>
      player.setSpeed(SPEEDS[SPEEDS.indexOf(player.speed) + sign(which)] ?? player.speed),
  },
  {
    keys: ["Home", "End"],
    help: "the first tick, or the last",
    act: ({ player, frame }, which) => frame && player.goTo(which ? frame.last : frame.first),
  },
  { keys: ["g"], help: "go to a tick", act: (app) => app.focus("[name=tick]") },
  {
    keys: ["ArrowLeft", "ArrowRight", "ArrowUp", "ArrowDown"],
    help: "pan",
    act: (app, which) => app.pan(PAN_PIXELS * WAYS[which][0], PAN_PIXELS * WAYS[which][1]),
  },
  {
    keys: ["-", "+", "="],
    help: "zoom out, or in",
    act: (app, which) => app.zoom(which ? 1.5 : 1 / 1.5),
  },
  { keys: ["0"], help: "the whole archipelago", act: (app) => app.showAll() },
  {
    keys: ["I", "i"],
    help: "the previous island, or the next",
    act: (app, which) => app.visit(sign(which)),
  },
  {
    keys: ["C", "c"],
    help: "the previous colouring, or the next",
    act: (app, which) => app.recolour(sign(which)),
  },
  {
    keys: ["Enter"],
    help: "follow the creature nearest the middle",
    act: (app) => app.followNearest(false),
  },
  { keys: ["n"], help: "follow another nearby", act: (app) => app.followNearest(true) },
  {
    keys: ["m", "f", "y"],
    help: "follow its mother, father or latest young",
    act: (app, which) => {
      const followed = app.frame?.followed;
      const relative =
        followed &&
        [followed.mother, followed.father, followed.young[followed.young.length - 1]][which];
      return relative && app.find(relative.id);
    },
  },
  { keys: ["l"], help: "look at it again", act: (app) => app.follow(app.follower.id) },
  { keys: ["Escape"], help: "let it go", act: (app) => app.follow(null) },
  {
    keys: ["1", "2", "3", "4", "?"],
    help: "charts, creature, poke, clip, keys",
    act: (app, which) => app.openTab(which, true),
  },
];

/**
 * @param {App} app
 * @param {KeyboardEvent} event
 */
export function press(app, event) {
  const target = /** @type {HTMLElement} */ (event.target);
  if (event.ctrlKey || event.metaKey || event.altKey) {
    return;
  }
  if (isUsedBy(target, event.key)) {
    return;
  }
  const leaves = event.key === "Escape" && target.matches("input, select");
  const binding = BINDINGS.find(({ keys }) => keys.includes(event.key));
  if (leaves) {
    app.focus("canvas");
  } else {
    binding?.act(app, binding.keys.indexOf(event.key));
  }
  if (binding) {
    event.preventDefault();
    event.stopPropagation();
  }
}

/**
 * Whether a control has its own use for a key.
 * @param {HTMLElement} target
 * @param {string} key
 */
function isUsedBy(target, key) {
  if (target.matches("button")) {
    return key === " " || key === "Enter";
  }
  if (target.matches("[type=range]")) {
    return /^(Arrow|Home|End)/.test(key);
  }
  return target.matches("input, select") && key !== "Escape";
}

export function keysPanel() {
  return h(
    "table.keys",
    BINDINGS.map(({ keys, help }) =>
      h(
        "tr",
        h(
          "td",
          keys.map((key) => h("kbd", CAPS[key] ?? key)),
        ),
        h("td", help),
      ),
    ),
  );
}
