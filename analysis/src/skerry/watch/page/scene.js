// The map: a canvas that shows a frame through a camera, and says which creature is at a point.

import { Camera } from "./camera.js";
import { drawOverlay } from "./overlay.js";
import { Painter, SHAPED } from "./painter.js";
import { partsOf } from "./protocol.js";
import { contextOf } from "./raster.js";

/**
 * @typedef {import("./atlas.js").Atlas} Atlas
 * @typedef {import("./protocol.js").Frame} Frame
 * @typedef {import("./camera.js").Point} Point
 */

const MOST_PIXELS = 3e6;
// Creatures glide from cell to cell where frames are slow, near and small enough.
const GLIDE = { shortest: 45, longest: 220, cells: 3, ticks: 2, creatures: 30000 };

export const stillness = matchMedia("(prefers-reduced-motion: reduce)");

export class Scene {
  /**
   * @param {HTMLCanvasElement} canvas
   * @param {() => void} onView called when what is in view may have changed
   */
  constructor(canvas, onView) {
    this.canvas = canvas;
    this.onView = onView;
    this.pen = contextOf(canvas, { alpha: false });
    this.camera = new Camera();
    this.withNames = true;
    /** @type {Atlas | null} */
    this.atlas = null;
    /** @type {Painter | null} */
    this.painter = null;
    /** @type {Frame | null} */
    this.frame = null;
    /** @type {{dx: Float32Array, dy: Float32Array, duration: number} | null} */
    this.glide = null;
    this.shownAt = 0;
    this.drawnAt = 0;
    this.request = 0;
    this.observer = new ResizeObserver(() => this.measure());
    this.observer.observe(canvas);
  }

  /** @param {Atlas} atlas */
  open(atlas) {
    Object.assign(this, { atlas, painter: null, frame: null });
    this.camera.bounds = atlas.whole;
    this.measure();
  }

  close() {
    this.observer.disconnect();
    cancelAnimationFrame(this.request);
  }

  measure() {
    const { clientWidth: width, clientHeight: height } = this.canvas;
    if (width && height) {
      this.camera.resize(width, height);
      this.moved();
    }
  }

  /** For after any command to the camera. */
  moved() {
    this.onView();
    this.redraw();
  }

  /** @param {Frame} frame */
  show(frame) {
    const now = performance.now();
    const [old, gap] = [this.frame, now - this.shownAt];
    this.atlas?.updateGround(frame);
    const glides =
      old &&
      old.tick !== frame.tick &&
      Math.abs(old.tick - frame.tick) <= GLIDE.ticks &&
      gap >= GLIDE.shortest &&
      this.camera.view.scale >= SHAPED &&
      frame.arrays.id.length <= GLIDE.creatures &&
      !stillness.matches;
    this.glide = glides
      ? { ...stepsBack(old, frame), duration: Math.min(gap, GLIDE.longest) }
      : null;
    Object.assign(this, { frame, shownAt: now });
    this.redraw();
  }

  redraw() {
    this.request = this.request || requestAnimationFrame(() => this.draw());
    this.canvas.setAttribute("aria-busy", "true");
  }

  draw() {
    const { camera, atlas, frame, canvas } = this;
    const now = performance.now();
    this.request = 0;
    if (!atlas || !frame) {
      return;
    }
    // After a rest, the time since the last picture says nothing.
    camera.ease(stillness.matches ? Infinity : now - this.drawnAt > 300 ? 16 : now - this.drawnAt);
    this.drawnAt = now;
    const share = this.glide ? 1 - (now - this.shownAt) / this.glide.duration : 0;
    const lag = this.glide && share > 0 ? { ...this.glide, share } : null;
    this.paint(atlas, frame, lag);
    const followed = atlas.placeOf(frame.followed);
    const index = lag && frame.followed ? frame.arrays.id.indexOf(frame.followed.id) : -1;
    if (lag && followed && index >= 0) {
      followed.x += lag.dx[index] * share;
      followed.y += lag.dy[index] * share;
    }
    drawOverlay({ pen: this.pen, atlas, camera, frame }, followed, this.withNames);
    Object.assign(canvas.dataset, { tick: frame.tick, ...camera.view });
    if (lag || camera.view !== camera.goal) {
      this.redraw();
    } else {
      canvas.setAttribute("aria-busy", "false");
    }
  }

  /**
   * @param {Atlas} atlas
   * @param {Frame} frame
   * @param {import("./painter.js").Lag | null} lag
   */
  paint(atlas, frame, lag) {
    const { camera, canvas, pen } = this;
    const ratio = Math.min(
      devicePixelRatio,
      Math.sqrt(MOST_PIXELS / (camera.width * camera.height)),
    );
    const [width, height] = [camera.width, camera.height].map((side) => Math.ceil(side * ratio));
    if (!this.painter || width !== canvas.width || height !== canvas.height) {
      Object.assign(canvas, { width, height });
      this.painter = new Painter(atlas, width, height);
    }
    const origin = camera.toScreen({ x: 0, y: 0 });
    const lens = {
      left: origin.x * ratio,
      top: origin.y * ratio,
      scale: camera.view.scale * ratio,
    };
    pen.putImageData(this.painter.paint(frame, lens, lag), 0, 0);
    pen.setTransform(ratio, 0, 0, ratio, 0, 0);
  }

  /**
   * The id of the nearest creature, on land or at sea.
   * @param {Point} point in the plane
   * @param {number} reach in cells
   * @param {Set<number>} [passed] ids to pass over
   */
  nearest(point, reach, passed) {
    const { atlas, frame } = this;
    /** @type {number | null} */
    let found = null;
    if (!atlas || !frame) {
      return found;
    }
    let least = reach;
    /** @type {(id: number, x: number, y: number) => void} */
    const consider = (id, x, y) => {
      const distance = Math.hypot(x - point.x, y - point.y);
      if (distance < least && !passed?.has(id)) {
        [found, least] = [id, distance];
      }
    };
    const { arrays } = frame;
    for (const { island, first, end } of partsOf(atlas.world, frame)) {
      const box = atlas.boxes[island];
      for (let i = first; i < end; i++) {
        consider(arrays.id[i], box.x + arrays.x[i] + 0.5, box.y + arrays.y[i] + 0.5);
      }
    }
    for (const [i, id] of arrays.sea_id.entries()) {
      const { x, y } = atlas.traveller(
        id,
        arrays.sea_from[i],
        arrays.sea_to[i],
        arrays.sea_progress[i],
      );
      consider(id, x, y);
    }
    return found;
  }
}

/**
 * For each creature of a frame, the way back to its cell in the last.
 * @param {Frame} old
 * @param {Frame} frame
 */
function stepsBack({ arrays: before }, { arrays: now }) {
  const places = new Map();
  before.id.forEach((id, i) => places.set(id, i));
  const [dx, dy] = [new Float32Array(now.id.length), new Float32Array(now.id.length)];
  now.id.forEach((id, i) => {
    const was = places.get(id);
    const [x, y] = [before.x[was] - now.x[i], before.y[was] - now.y[i]];
    if (Math.max(Math.abs(x), Math.abs(y)) <= GLIDE.cells) {
      [dx[i], dy[i]] = [x, y];
    }
  });
  return { dx, dy };
}
