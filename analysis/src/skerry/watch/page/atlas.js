// Where things are in the plane of the islands, and the ground of those that have been seen.

import { Ground } from "./ground.js";
import { partsOf } from "./protocol.js";

/**
 * @typedef {import("./protocol.js").World} World
 * @typedef {import("./protocol.js").Frame} Frame
 * @typedef {import("./protocol.js").Arrays} Arrays
 * @typedef {import("./camera.js").Box} Box
 * @typedef {import("./camera.js").Point} Point
 */

// Past this many cells of ground, what is out of view is forgotten.
const MOST_KEPT = 4e6;
// The cells over which a fleet spreads in the middle of its voyage.
const FAN = 12;
// Cells between a coast and a boat, so that it is not taken for a creature on land.
const OFFSHORE = 2.5;

export class Atlas {
  /** @param {World} world */
  constructor(world) {
    this.world = world;
    const {
      island_x: xs,
      island_y: ys,
      island_width: widths,
      island_height: heights,
    } = world.arrays;
    /** @type {Box[]} */
    this.boxes = world.islands.map((_, i) => ({
      x: xs[i],
      y: ys[i],
      // An island that is not loaded has no grid, but its corner and hub leave room for one.
      width: widths[i] || 2 * (world.arrays.hub_x[i] - xs[i]),
      height: heights[i] || 2 * (world.arrays.hub_y[i] - ys[i]),
    }));
    this.whole = this.boxes.reduce(union);
    /** @type {Map<number, Ground>} */
    this.grounds = new Map();
    /** @type {Map<number, Arrays[string]>} */
    this.reliefs = new Map();
    /** @type {Map<number, Point[]>} */
    this.crossings = new Map();
    // Rises whenever any ground changes.
    this.edition = 0;
  }

  /** @param {Box} view */
  islandsIn(view) {
    return [...this.boxes.keys()].filter((island) => overlap(this.boxes[island], view));
  }

  /** @param {Point} point */
  nearestIsland({ x, y }) {
    const distances = this.boxes.map((_, i) => Math.hypot(this.hub(i).x - x, this.hub(i).y - y));
    const under = [...this.grounds].find(
      ([i, ground]) =>
        overlap(this.boxes[i], { x, y, width: 0, height: 0 }) &&
        ground.isLand(x - this.boxes[i].x, y - this.boxes[i].y),
    );
    return under?.[0] ?? distances.indexOf(distances.reduce((a, b) => Math.min(a, b)));
  }

  /** @param {number[]} islands */
  cellsOf(islands) {
    return islands.reduce((sum, i) => sum + this.boxes[i].width * this.boxes[i].height, 0);
  }

  /**
   * The islands of a frame whose heights have yet to be asked for.
   * @param {Frame} frame
   */
  lackingRelief(frame) {
    return frame.islands.filter(
      (i) => !Number.isNaN(frame.arrays.shore[i]) && !this.reliefs.has(i),
    );
  }

  /** @param {{islands: number[], arrays: Arrays}} reply */
  addReliefs(reply) {
    for (const { island, cell, endCell } of partsOf(this.world, reply)) {
      this.reliefs.set(island, reply.arrays.relief.slice(cell, endCell));
    }
  }

  /** @param {Frame} frame */
  updateGround(frame) {
    for (const { island, cell, endCell } of partsOf(this.world, frame)) {
      const shore = frame.arrays.shore[island];
      if (!Object.is(this.grounds.get(island)?.shore, shore)) {
        const { width, height } = this.boxes[island];
        const cells = frame.arrays.cells.subarray(cell, endCell);
        this.grounds.set(island, new Ground(width, height, cells, this.reliefs.get(island), shore));
        this.crossings.clear();
        this.edition++;
      }
    }
    if (this.cellsOf([...this.grounds.keys()]) > MOST_KEPT) {
      const shown = new Set(frame.islands);
      for (const island of [...this.grounds.keys()].filter((each) => !shown.has(each))) {
        this.grounds.delete(island);
        this.reliefs.delete(island);
        this.edition++;
      }
    }
  }

  /** @param {number} island */
  hub(island) {
    return { x: this.world.arrays.hub_x[island], y: this.world.arrays.hub_y[island] };
  }

  /**
   * The two ends of a route, each just off its island's coast.
   * @param {number} from
   * @param {number} to
   */
  crossing(from, to) {
    const key = from * this.boxes.length + to;
    const ends =
      this.crossings.get(key) ??
      offshore(this.coast(from, this.hub(to)), this.coast(to, this.hub(from)));
    this.crossings.set(key, ends);
    return ends;
  }

  /**
   * The last of an island's land on the way from its hub to a point.
   * @param {number} island
   * @param {Point} end
   * @returns {Point}
   */
  coast(island, end) {
    const [start, box] = [this.hub(island), this.boxes[island]];
    const ground = this.grounds.get(island);
    const length = Math.hypot(end.x - start.x, end.y - start.y);
    let last = start;
    for (let step = 0; step < length; step++) {
      const point = between(start, end, step / length);
      if (!overlap(box, { ...point, width: 0, height: 0 })) {
        break;
      }
      last = !ground || ground.isLand(point.x - box.x, point.y - box.y) ? point : last;
    }
    return last;
  }

  /**
   * Where a traveller is drawn. Those who left together fan out by their ids.
   * @param {number} id
   * @param {number} from
   * @param {number} to
   * @param {number} progress
   */
  traveller(id, from, to, progress) {
    const [start, end] = this.crossing(from, to);
    const { x, y } = between(start, end, progress);
    const [dx, dy] = [end.x - start.x, end.y - start.y];
    const spread = FAN / Math.max(FAN, Math.hypot(dx, dy));
    const aside = (((id * 0.6180339887) % 1) - 0.5) * spread * Math.sin(Math.PI * progress);
    return { x: x - dy * aside, y: y + dx * aside, bearing: Math.atan2(dx, -dy) };
  }

  /**
   * Where the followed creature is, if it is anywhere.
   * @param {import("./protocol.js").Followed | null} followed
   * @returns {Point | null}
   */
  placeOf(followed) {
    if (followed?.voyage) {
      const { origin, to, progress } = followed.voyage;
      return this.traveller(followed.id, origin, to, progress);
    }
    if (followed?.state !== "land" || !followed.creature) {
      return null;
    }
    const { island, x, y } = followed.creature;
    const box = this.boxes[island];
    return x === undefined ? this.hub(island) : { x: box.x + x + 0.5, y: box.y + y + 0.5 };
  }
}

/**
 * @param {Point} start
 * @param {Point} end
 */
function offshore(start, end) {
  const share = Math.min(0.4, OFFSHORE / Math.hypot(end.x - start.x, end.y - start.y));
  return [between(start, end, share), between(end, start, share)];
}

/**
 * @param {Point} from
 * @param {Point} to
 * @param {number} share
 */
function between(from, to, share) {
  return { x: from.x + (to.x - from.x) * share, y: from.y + (to.y - from.y) * share };
}

/**
 * @param {Box} a
 * @param {Box} b
 */
function overlap(a, b) {
  return (
    a.x <= b.x + b.width && b.x < a.x + a.width && a.y <= b.y + b.height && b.y < a.y + a.height
  );
}

/**
 * @param {Box} a
 * @param {Box} b
 * @returns {Box}
 */
export function union(a, b) {
  const [x, y] = [Math.min(a.x, b.x), Math.min(a.y, b.y)];
  const width = Math.max(a.x + a.width, b.x + b.width) - x;
  return { x, y, width, height: Math.max(a.y + a.height, b.y + b.height) - y };
}
