// The page: its state, what it asks of the Session, and the commands that its controls give.

import { Atlas } from "./atlas.js";
import { Charts } from "./charts.js";
import { Follower } from "./follower.js";
import { addGestures } from "./gestures.js";
import { press } from "./keys.js";
import { Layout } from "./layout.js";
import { Player } from "./player.js";
import { Refusal, decode } from "./protocol.js";
import { Scene } from "./scene.js";
import { outlineOf } from "./timeline.js";

/**
 * @typedef {import("./protocol.js").Fields} Fields
 * @typedef {import("./protocol.js").Frame} Frame
 * @typedef {import("./protocol.js").World} World
 * @typedef {import("./protocol.js").Transport} Transport
 */

// With more cells than this in a distant view, islands are discs of their populations.
const MOST_CELLS = 2e6;
const PICK_PIXELS = 14;
const [CREATURE_TAB, POKE_TAB] = [1, 2];
// During play the panels are redrawn no oftener than this, which leaves the time to the map.
const PANEL_MS = 95;
const MOST_NOTES = 3;
// A busy kernel or a stalled tunnel gives no error, so after this long the page says that it waits.
const PATIENCE_MS = 4000;

/**
 * Shows a Session in an element.
 * @param {HTMLElement} element
 * @param {Transport} transport
 * @param {boolean} [isEmbedded] an embedded page takes the wheel only once it has focus
 */
export function mount(element, transport, isEmbedded = false) {
  const app = new App(element, transport, isEmbedded);
  app.player.run();
  return app;
}

export class App {
  /**
   * @param {HTMLElement} element
   * @param {Transport} transport
   * @param {boolean} isEmbedded
   */
  constructor(element, transport, isEmbedded) {
    this.transport = transport;
    this.layout = new Layout(element);
    this.scene = new Scene(this.layout.canvas, () => this.look());
    this.player = new Player({
      fetch: (request) => this.fetch(request),
      fail: (error) => this.fail(error),
      changed: () => this.change({}),
    });
    this.follower = new Follower();
    this.charts = new Charts();
    /** @type {World | null} */
    this.world = null;
    /** @type {Frame | null} */
    this.frame = null;
    /** @type {number[]} Those asked for in detail. */
    this.islands = [];
    this.colour = "species";
    this.history = "";
    this.tab = 0;
    /** @type {Fields} */
    this.settings = {};
    this.setting = "";
    this.isFilming = false;
    this.isWaiting = false;
    this.error = "";
    /** @type {string[]} */
    this.notes = [];
    /** @type {Set<number>} Those that `followNearest` has been through. */
    this.passed = new Set();
    this.visited = -1;
    this.updateRequest = 0;
    this.panelAt = 0;
    this.listen(isEmbedded);
    this.change({});
  }

  /** @param {boolean} isEmbedded */
  listen(isEmbedded) {
    const {
      scene,
      layout: { root },
    } = this;
    addGestures(scene, {
      click: (pixel) => {
        const id = scene.nearest(
          scene.camera.toPlane(pixel),
          Math.max(0.75, PICK_PIXELS / scene.camera.view.scale),
        );
        return id !== null && this.follow(id);
      },
      drag: () => this.release(),
      takesWheel: () => !isEmbedded || root.contains(document.activeElement),
    });
    root.addEventListener("keydown", (event) => press(this, event));
  }

  close() {
    this.player.close();
    this.scene.close();
    this.layout.root.remove();
  }

  /** @param {Partial<App>} changes */
  change(changes) {
    Object.assign(this, changes);
    this.layout.root.setAttribute("aria-busy", "true");
    this.updateRequest = this.updateRequest || requestAnimationFrame(() => this.update());
  }

  update() {
    const [now, { direction, isBusy, isCaughtUp }] = [performance.now(), this.player];
    const withPanel = !direction || isCaughtUp || now - this.panelAt >= PANEL_MS;
    Object.assign(this, { updateRequest: 0, panelAt: withPanel ? now : this.panelAt });
    this.layout.update(this, withPanel);
    this.layout.root.setAttribute("aria-busy", String(isBusy));
  }

  /** @param {Fields} request */
  async ask(request) {
    const timer = setTimeout(() => this.change({ isWaiting: true }), PATIENCE_MS);
    try {
      return decode(await this.transport(request));
    } finally {
      clearTimeout(timer);
      this.isWaiting = false;
    }
  }

  /** @param {unknown} error */
  fail(error) {
    const text = error instanceof Error ? error.message : String(error);
    this.player.isLost = !(error instanceof Refusal);
    this.change({ error: text });
  }

  retry() {
    this.change({ error: "" });
    this.player.retry();
  }

  async loadWorld() {
    /** @type {World} */
    const world = await this.ask({ type: "world" });
    const isFirst = !this.world;
    Object.assign(this, { world, frame: null, settings: {} });
    this.scene.open(new Atlas(world));
    if (isFirst) {
      this.showAll(world.alone);
      this.scene.camera.arrive();
    }
  }

  /** @param {Fields} request */
  async fetch(request) {
    if (!this.world) {
      await this.loadWorld();
    }
    this.player.isStale = false;
    const view = {
      islands: this.islands,
      colour: this.colour,
      follow: this.follower.id,
      mind: this.tab === CREATURE_TAB,
    };
    /** @type {Frame} */
    const frame = await this.ask({ type: "frame", ...request, ...view });
    if (frame.edition !== this.world?.edition) {
      await this.loadWorld();
    }
    const islands = this.scene.atlas?.lackingRelief(frame) ?? [];
    if (islands.length) {
      this.scene.atlas?.addReliefs(await this.ask({ type: "ground", islands }));
    }
    const isFirst = !this.frame;
    this.show(frame, isFirst || "tick" in request || "find" in request);
    if (isFirst) {
      this.history = outlineOf((await this.ask({ type: "history" })).arrays);
      this.settings = (await this.ask({ type: "settings" })).settings;
    }
    return frame;
  }

  /**
   * @param {Frame} frame
   * @param {boolean} isJump
   */
  show(frame, isJump) {
    const { scene, follower } = this;
    this.charts.add(frame, isJump && Math.abs(frame.tick - (this.frame?.tick ?? 0)) > 1);
    this.change({ frame, notes: [...new Set([...this.notes, ...frame.notes])].slice(-MOST_NOTES) });
    scene.show(frame);
    follower.remember(frame);
    const { goal } = scene.camera;
    if (scene.atlas && !frame.seeking) {
      follower.track(frame, scene.atlas, scene.camera);
    }
    if (goal !== scene.camera.goal) {
      scene.moved();
    }
  }

  /** Asks for the islands that have come into view. */
  look() {
    const { atlas, camera } = this.scene;
    if (atlas) {
      const { alone } = atlas.world;
      const visible = atlas
        .islandsIn(camera.boxOf(camera.goal))
        .filter((island) => alone === null || island === alone);
      const isVast =
        visible.length > 1 && camera.goal.scale < 1 && atlas.cellsOf(visible) > MOST_CELLS;
      const islands = isVast ? [] : visible;
      if (islands.join() !== this.islands.join()) {
        this.islands = islands;
        this.player.refresh();
      }
    }
    this.change({});
  }

  /** @param {Fields} request */
  order(request) {
    this.change({ error: this.player.isLost ? this.error : "" });
    this.player.order(request);
  }

  /** @param {Fields} event */
  poke(event) {
    this.order({ type: "poke", event });
  }

  /** @param {number | null} id */
  follow(id) {
    this.follower.follow(id);
    this.change({ tab: id === null ? this.tab : CREATURE_TAB });
    this.player.refresh();
  }

  /**
   * Follows a creature, and goes to its birth if it is not alive.
   * @param {number} id
   * @param {boolean} [birth] whether to go there in any case
   */
  find(id, birth = false) {
    this.follow(id);
    this.order({ find: id, birth });
  }

  /** @param {boolean} isAnother whether to pass over those that it has chosen since it was false */
  followNearest(isAnother) {
    const { scene, follower } = this;
    this.passed = new Set(isAnother ? [...this.passed, follower.id ?? -1] : []);
    const id = scene.nearest(scene.camera.goal, Infinity, this.passed);
    if (id !== null) {
      this.follow(id);
    }
  }

  /** Lets the user move the map away from the followed creature. */
  release() {
    this.follower.isTracking = false;
  }

  /**
   * @param {number} dx
   * @param {number} dy
   */
  pan(dx, dy) {
    this.release();
    this.scene.camera.pan(dx, dy);
    this.scene.moved();
  }

  /** @param {number} factor */
  zoom(factor) {
    this.scene.camera.zoom(factor);
    this.scene.moved();
  }

  /** @param {number | null} [island] to show all of that one only */
  showAll(island = null) {
    const { atlas, camera } = this.scene;
    if (atlas) {
      this.release();
      camera.fit(island === null ? atlas.whole : atlas.boxes[island]);
      this.scene.moved();
    }
  }

  /** @param {number} way 1 for the next island, or -1 */
  visit(way) {
    const count = this.world?.islands.length ?? 1;
    this.visited =
      this.world?.alone ?? (Math.max(this.visited, way < 0 ? 0 : -1) + way + count) % count;
    this.showAll(this.visited);
  }

  /** @param {string} colour */
  colourBy(colour) {
    this.colour = colour;
    this.player.refresh();
  }

  /** @param {number} way 1 for the next colouring, or -1 */
  recolour(way) {
    const names = this.world?.colourings.map(({ name }) => name) ?? [this.colour];
    this.colourBy(names[(names.indexOf(this.colour) + way + names.length) % names.length]);
  }

  /**
   * @param {number} tab
   * @param {boolean} [byKey] whether to bring the focus to it, so that Tab leads into its form
   */
  openTab(tab, byKey = false) {
    this.change({ tab, panelAt: 0 });
    this.player.refresh();
    if (byKey && tab >= POKE_TAB) {
      this.focus(".sk-panel");
    }
  }

  /** @param {string} selector */
  focus(selector) {
    const control = /** @type {HTMLElement | null} */ (this.layout.root.querySelector(selector));
    control?.focus({ preventScroll: true });
    if (control instanceof HTMLInputElement) {
      control.select();
    }
  }
}
