// The colours of one island's cells: hills in sunlight, rock, beaches and shallows.

import { GROUND, mix, pixel } from "./colours.js";
import { clamp } from "./format.js";
import { ROCK, WATER } from "./protocol.js";

/** @typedef {import("./protocol.js").Arrays[string]} Numbers */

// Cells of sea around the grid, for the shallows of a coast at its edge.
export const MARGIN = 3;
// Metres of water through which the bottom shows.
const SHELF = 150;

const [SEA, SHALLOWS, LOWLAND, UPLAND, BEACH, STONE, SHADE, SUN] = [
  GROUND.sea,
  GROUND.shallows,
  GROUND.lowland,
  GROUND.upland,
  GROUND.beach,
  GROUND.rock,
  "#05080a",
  "#8a8a70",
].map(pixel);

export class Ground {
  /**
   * @param {number} width
   * @param {number} height
   * @param {Numbers} cells
   * @param {Numbers | undefined} relief
   * @param {number} shore
   */
  constructor(width, height, cells, relief, shore) {
    this.relief = relief;
    this.shore = shore;
    const size = { width: width + 2 * MARGIN, height: height + 2 * MARGIN };
    this.land = { ...size, colours: new Int32Array(size.width * size.height) };
    this.water = { ...size, colours: new Int32Array(size.width * size.height) };
    const offshore = distancesToLand(cells, width, height);
    const hills = relief && hillsOf(relief, width, shore);
    for (let at = 0; at < offshore.length; at++) {
      const x = (at % size.width) - MARGIN;
      const y = Math.floor(at / size.width) - MARGIN;
      const cell = x >= 0 && y >= 0 && x < width && y < height ? y * width + x : -1;
      if (offshore[at] === 0) {
        // The edge of the grid gets no beach, as it may wrap, or be that of a window.
        const isCoast =
          (x > 0 && offshore[at - 1]) ||
          (x < width - 1 && offshore[at + 1]) ||
          (y > 0 && offshore[at - size.width]) ||
          (y < height - 1 && offshore[at + size.width]);
        const plain = hills ? hills(cell) : LOWLAND;
        this.land.colours[at] = cells[cell] & ROCK ? STONE : mix(plain, BEACH, isCoast ? 170 : 0);
      } else {
        const bottom = relief ? 1 + (relief[cell] - shore) / SHELF || 0 : 0;
        const paleness = clamp(Math.max(0.75 * bottom, 1.2 - offshore[at] / 3.2), 0, 1);
        this.water.colours[at] = paleness > 0 ? mix(SEA, SHALLOWS, Math.round(256 * paleness)) : 0;
      }
    }
  }

  /**
   * @param {number} x
   * @param {number} y
   */
  isLand(x, y) {
    return Boolean(
      this.land.colours[(Math.floor(y) + MARGIN) * this.land.width + Math.floor(x) + MARGIN],
    );
  }
}

/**
 * In cells, over the grid and its margin, by a sweep down and a sweep up.
 * @param {Numbers} cells
 * @param {number} width
 * @param {number} height
 */
function distancesToLand(cells, width, height) {
  const stride = width + 2 * MARGIN;
  const distances = new Float32Array(stride * (height + 2 * MARGIN)).fill(2 * MARGIN);
  for (let cell = 0; cell < cells.length; cell++) {
    if (!(cells[cell] & WATER)) {
      distances[(Math.floor(cell / width) + MARGIN) * stride + (cell % width) + MARGIN] = 0;
    }
  }
  for (const way of [1, -1]) {
    const start = way > 0 ? stride + 1 : distances.length - stride - 2;
    for (let at = start; at >= 0 && at < distances.length; at += way) {
      const behind = at - way * stride;
      const straight = Math.min(distances[at - way], distances[behind]) + 1;
      const aslant = Math.min(distances[behind - 1], distances[behind + 1]) + Math.SQRT2;
      distances[at] = Math.min(distances[at], straight, aslant);
    }
  }
  return distances;
}

/**
 * The colour of each cell of land, with the sun in the north-west. A cell has no size, so a slope
 * counts against the island's mean.
 * @param {Numbers} relief
 * @param {number} width
 * @param {number} shore
 * @returns {(cell: number) => number}
 */
function hillsOf(relief, width, shore) {
  const above = (/** @type {number} */ cell) => Math.max(0, relief[cell] - shore) || 0;
  const facing = (/** @type {number} */ cell) =>
    above(cell + 1) + above(cell + width) - above(cell - 1) - above(cell - width);
  let [peak, slopes, count] = [0, 0, 0];
  for (let cell = 0; cell < relief.length; cell++) {
    if (relief[cell] > shore) {
      peak = Math.max(peak, above(cell));
      slopes += Math.abs(facing(cell));
      count++;
    }
  }
  const steep = (2 * slopes) / count || 1;
  return (cell) => {
    const flat = mix(LOWLAND, UPLAND, Math.round(256 * (above(cell) / peak || 0)));
    const light = Math.tanh(facing(cell) / steep);
    return light > 0
      ? mix(flat, SUN, Math.round(80 * light))
      : mix(flat, SHADE, Math.round(-150 * light));
  };
}
