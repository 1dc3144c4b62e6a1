// The page's frame, and what goes in each part of it.

import { clipPanel } from "./clip_panel.js";
import { creaturePanel } from "./creature_panel.js";
import { build, h, render } from "./dom.js";
import { counted, number } from "./format.js";
import { keysPanel } from "./keys.js";
import { legend } from "./legend.js";
import { notices, progress } from "./notices.js";
import { SHAPED } from "./painter.js";
import { button, labelled, option, withValue } from "./parts.js";
import { pokePanel } from "./poke_panel.js";
import { timeline } from "./timeline.js";

/**
 * @typedef {import("./app.js").App} App
 * @typedef {import("./protocol.js").World} World
 * @typedef {import("./protocol.js").Frame} Frame
 */

/** @type {[string, (app: App, world: World, frame: Frame) => import("./dom.js").Tree][]} */
const TABS = [
  ["Charts", (app, world, frame) => h("div", app.charts.view(world, frame))],
  ["Creature", (app, world, frame) => creaturePanel(app, world, frame.followed)],
  ["Poke", pokePanel],
  ["Clip", clipPanel],
  ["Keys", keysPanel],
];

export class Layout {
  /** @param {HTMLElement} element */
  constructor(element) {
    // The attribute keeps JupyterLab's own keys out.
    this.root = build(
      h(
        "div.page.app",
        { "data-lm-suppress-shortcuts": "true", tabindex: -1 },
        h("div.header"),
        h("div.notices"),
        h(
          "div.map",
          h("canvas", {
            tabindex: 0,
            role: "application",
            "aria-label": "The map. Press ? for its keys.",
          }),
          h("div.over"),
        ),
        h("div.key"),
        h("div.timeline"),
        h(
          "div.side",
          h("div.tabs", { role: "tablist" }),
          h("div.panel", { role: "tabpanel", tabindex: -1 }),
        ),
      ),
    );
    element.append(this.root);
    this.canvas = /** @type {HTMLCanvasElement} */ (this.root.querySelector("canvas"));
  }

  /**
   * @param {string} name
   * @param {Parameters<typeof render>[1]} content
   */
  fill(name, content) {
    render(/** @type {Element} */ (this.root.querySelector(`.sk-${name}`)), content);
  }

  /**
   * @param {App} app
   * @param {boolean} withPanel
   */
  update(app, withPanel) {
    const { world, frame } = app;
    const hadFocus = this.root.contains(document.activeElement);
    this.fill("notices", notices(app));
    if (world && frame) {
      this.fill("header", header(app, world, frame));
      this.fill("timeline", timeline(app, frame));
    } else {
      this.fill("header", h("h3", app.error ? "Skerry" : "Loading…"));
    }
    this.fill("over", [frame && zoomButtons(app), progress(app)]);
    if (world && frame && withPanel) {
      this.fill(
        "key",
        legend(world, frame, app.scene.camera.goal.scale * devicePixelRatio >= SHAPED),
      );
      this.fill(
        "tabs",
        TABS.map(([name], tab) =>
          button(name, () => app.openTab(tab), {
            role: "tab",
            "aria-selected": String(tab === app.tab),
          }),
        ),
      );
      this.fill("panel", h("div", { key: app.tab }, TABS[app.tab][1](app, world, frame)));
    }
    // The keys must go on working when the button that was pressed has gone.
    if (hadFocus && !this.root.contains(document.activeElement)) {
      this.canvas.focus({ preventScroll: true });
    }
  }
}

/**
 * @param {App} app
 * @param {World} world
 * @param {Frame} frame
 */
function header(app, world, frame) {
  const groups = [...new Set(world.colourings.map(({ group }) => group))];
  const alive = frame.chart.population.reduce((a, b) => a + b, 0);
  const state = frame.running
    ? `the run is still going, at tick ${number(frame.last)}`
    : frame.ended && "the end of the run";
  return [
    h("h3", world.title),
    h(
      "span.moment",
      h("strong", `tick ${number(frame.tick)}`),
      ` · ${counted(alive, "creature")}`,
      state && ` · ${state}`,
    ),
    labelled(
      "Colour by",
      h(
        "select",
        { value: app.colour, onchange: withValue((colour) => app.colourBy(colour)) },
        groups.map((group) =>
          h(
            "optgroup",
            { label: group },
            world.colourings
              .filter((each) => each.group === group)
              .map(({ name }) => option(name, name)),
          ),
        ),
      ),
    ),
  ];
}

/** @param {App} app */
function zoomButtons(app) {
  const { id, isTracking } = app.follower;
  return h(
    "div.zoom",
    id !== null && !isTracking && button("Back to the creature", () => app.follow(id)),
    button("All", () => app.showAll(), { title: "The whole archipelago" }),
    button("−", () => app.zoom(0.5), { "aria-label": "Zoom out" }),
    button("+", () => app.zoom(2), { "aria-label": "Zoom in" }),
  );
}
