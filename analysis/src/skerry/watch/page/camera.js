// What part of the plane is in view. Commands move the goal, and the view eases toward it.

import { clamp } from "./format.js";

/**
 * @typedef {{x: number, y: number}} Point
 * @typedef {Point & {width: number, height: number}} Box
 * @typedef {Point & {scale: number}} View its middle in cells, and the pixels to a cell
 */

const CLOSEST = 64;
const EASING_MS = 90;

export class Camera {
  constructor() {
    /** @type {View} */
    this.view = { x: 0, y: 0, scale: 1 };
    this.goal = this.view;
    this.width = 1;
    this.height = 1;
    /** @type {Box} */
    this.bounds = { x: 0, y: 0, width: 1, height: 1 };
    /** @type {{box: Box, margin: number} | null} What to keep in view if the size changes. */
    this.fitted = null;
  }

  /**
   * @param {number} width
   * @param {number} height
   */
  resize(width, height) {
    Object.assign(this, { width, height });
    if (this.fitted) {
      this.fit(this.fitted.box, this.fitted.margin);
      this.arrive();
    }
  }

  /**
   * @param {Box} box
   * @param {number} [margin] in pixels
   */
  fit(box, margin = 30) {
    const scale = this.scaleFor(box, margin);
    this.aim({ x: box.x + box.width / 2, y: box.y + box.height / 2, scale });
    this.fitted = { box, margin };
  }

  /**
   * @param {Box} box
   * @param {number} margin
   */
  scaleFor(box, margin) {
    const room = (/** @type {number} */ side) => Math.max(side / 2, side - 2 * margin);
    return Math.min(room(this.width) / box.width, room(this.height) / box.height);
  }

  /** @param {Partial<View>} change */
  aim(change) {
    const { x, y, scale } = { ...this.goal, ...change };
    const { bounds } = this;
    this.fitted = null;
    this.goal = {
      x: clamp(x, bounds.x, bounds.x + bounds.width),
      y: clamp(y, bounds.y, bounds.y + bounds.height),
      scale: this.allowed(scale),
    };
  }

  /** @param {number} scale */
  allowed(scale) {
    return Math.min(CLOSEST, Math.max(scale, this.scaleFor(this.bounds, 0) / 2));
  }

  /**
   * @param {number} dx in pixels
   * @param {number} dy
   */
  pan(dx, dy) {
    this.aim({ x: this.goal.x + dx / this.goal.scale, y: this.goal.y + dy / this.goal.scale });
  }

  /**
   * @param {number} factor
   * @param {Point} [about] the pixel that stays still
   */
  zoom(factor, about = { x: this.width / 2, y: this.height / 2 }) {
    const { x, y, scale: old } = this.goal;
    const scale = this.allowed(old * factor);
    const shift = 1 / old - 1 / scale;
    this.aim({
      x: x + (about.x - this.width / 2) * shift,
      y: y + (about.y - this.height / 2) * shift,
      scale,
    });
  }

  arrive() {
    this.view = this.goal;
  }

  /** @param {number} elapsed in milliseconds */
  ease(elapsed) {
    const { view, goal } = this;
    const rest = Math.exp(-elapsed / EASING_MS);
    // Easing the width of the view, and not the scale, keeps the pixel of a zoom still.
    const scale = 1 / (1 / goal.scale + (1 / view.scale - 1 / goal.scale) * rest);
    const [dx, dy] = [(view.x - goal.x) * rest, (view.y - goal.y) * rest];
    const isThere = Math.hypot(dx, dy) * scale < 0.5 && Math.abs(scale / goal.scale - 1) < 0.003;
    this.view = isThere ? goal : { x: goal.x + dx, y: goal.y + dy, scale };
  }

  /**
   * @param {View} view
   * @returns {Box}
   */
  boxOf({ x, y, scale }) {
    const [width, height] = [this.width / scale, this.height / scale];
    return { x: x - width / 2, y: y - height / 2, width, height };
  }

  /** @param {Point} point */
  toScreen({ x, y }) {
    const { view } = this;
    return {
      x: (x - view.x) * view.scale + this.width / 2,
      y: (y - view.y) * view.scale + this.height / 2,
    };
  }

  /** @param {Point} pixel */
  toPlane({ x, y }) {
    const { view } = this;
    return {
      x: view.x + (x - this.width / 2) / view.scale,
      y: view.y + (y - this.height / 2) / view.scale,
    };
  }
}
