// A picture in memory. Without a GPU, writing pixels is many times faster than a canvas call for
// each plant and creature, so a shape is drawn once and its pixels are then stamped.

import { mix } from "./colours.js";

/**
 * Each pixel that a shape touches, as x, y, its cover out of 256, and how much of that is fill
 * and not dark outline.
 * @typedef {{reach: number, dots: Int16Array}} Stamp
 */

const OUTLINE = 0xff140e08 | 0;

/**
 * @param {number} side in pixels
 * @returns {Stamp}
 */
export function square(side) {
  const corner = -(side >> 1);
  const dots = Array.from({ length: side * side }, (_, i) => [
    corner + (i % side),
    corner + Math.floor(i / side),
    256,
    256,
  ]);
  return { reach: side, dots: Int16Array.from(dots.flat()) };
}

/** @type {CanvasRenderingContext2D | undefined} */
let scratch;

/**
 * @param {string} shape
 * @param {number} radius in pixels
 * @param {number} turn in radians, clockwise
 * @param {number} outline its width in pixels
 * @returns {Stamp}
 */
export function stampOf(shape, radius, turn, outline) {
  const reach = Math.ceil(1.2 * radius + outline + 1);
  scratch = scratch ?? contextOf(document.createElement("canvas"), { willReadFrequently: true });
  scratch.canvas.width = scratch.canvas.height = 2 * reach;
  scratch.translate(reach, reach);
  scratch.rotate(turn);
  scratch.scale(radius, radius);
  const path = new Path2D(shape);
  if (outline) {
    Object.assign(scratch, { lineWidth: (2 * outline) / radius, lineJoin: "round" });
    scratch.stroke(path);
  }
  scratch.fillStyle = "#fff";
  scratch.fill(path, "evenodd");
  const { data } = scratch.getImageData(0, 0, 2 * reach, 2 * reach);
  const dots = [];
  for (let i = 0; i < data.length / 4; i++) {
    const [fill, cover] = [data[4 * i], data[4 * i + 3]];
    if (cover > 8) {
      const [x, y] = [i % (2 * reach), Math.floor(i / (2 * reach))];
      dots.push(x - reach, y - reach, cover + (cover >> 7), fill + (fill >> 7));
    }
  }
  return { reach, dots: Int16Array.from(dots) };
}

/**
 * @param {HTMLCanvasElement} canvas
 * @param {CanvasRenderingContext2DSettings} settings
 */
export function contextOf(canvas, settings) {
  return /** @type {CanvasRenderingContext2D} */ (canvas.getContext("2d", settings));
}

export class Raster {
  /**
   * @param {number} width
   * @param {number} height
   */
  constructor(width, height) {
    this.width = width;
    this.height = height;
    this.image = new ImageData(width, height);
    this.pixels = new Int32Array(this.image.data.buffer);
  }

  /**
   * @param {Stamp} stamp
   * @param {number} x whole
   * @param {number} y whole
   * @param {number} colour
   */
  stamp({ reach, dots }, x, y, colour) {
    const { width, height, pixels } = this;
    if (x < -reach || y < -reach || x > width + reach || y > height + reach) {
      return;
    }
    const isWhole = x >= reach && y >= reach && x < width - reach && y < height - reach;
    for (let i = 0; i < dots.length; i += 4) {
      const column = x + dots[i];
      const row = y + dots[i + 1];
      if (isWhole || (column >= 0 && row >= 0 && column < width && row < height)) {
        const at = row * width + column;
        const ink = dots[i + 3] === 256 ? colour : mix(OUTLINE, colour, dots[i + 3]);
        pixels[at] = dots[i + 2] === 256 ? ink : mix(pixels[at], ink, dots[i + 2]);
      }
    }
  }

  /**
   * Paints a grid, each cell as a square of `scale` pixels. A cell of 0 is clear.
   * @param {{colours: Int32Array, width: number, height: number}} grid
   * @param {number} left
   * @param {number} top
   * @param {number} scale
   * @param {boolean} onlyBluer whether to keep a pixel that has more blue
   */
  grid({ colours, width, height }, left, top, scale, onlyBluer) {
    const [west, east] = within(left, width * scale, this.width);
    const [north, south] = within(top, height * scale, this.height);
    const columns = new Int32Array(Math.max(0, east - west));
    for (let x = west; x < east; x++) {
      columns[x - west] = Math.min(width - 1, (x + 0.5 - left) / scale);
    }
    const { pixels } = this;
    for (let y = north; y < south; y++) {
      const row = width * Math.min(height - 1, ((y + 0.5 - top) / scale) | 0);
      for (let i = 0, at = y * this.width + west; i < columns.length; i++, at++) {
        const colour = colours[row + columns[i]];
        if (colour !== 0 && (!onlyBluer || colour > pixels[at])) {
          pixels[at] = colour;
        }
      }
    }
  }
}

/**
 * The first pixel of a stretch and the one after its last, within the picture.
 * @param {number} start
 * @param {number} length
 * @param {number} limit
 */
function within(start, length, limit) {
  return [Math.max(0, Math.round(start)), Math.min(limit, Math.round(start + length))];
}
