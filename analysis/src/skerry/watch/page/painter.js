// Paints the ground, plants and creatures of a frame into a raster.

import { GROUND, painterOf, pixel, plantColour } from "./colours.js";
import { MARGIN } from "./ground.js";
import { PLANT, partsOf } from "./protocol.js";
import { Raster, square, stampOf } from "./raster.js";
import { DISC, creatureShape, plantShape } from "./shapes.js";

/**
 * @typedef {import("./atlas.js").Atlas} Atlas
 * @typedef {import("./protocol.js").Frame} Frame
 * @typedef {import("./protocol.js").Part} Part
 * @typedef {import("./raster.js").Stamp} Stamp
 * @typedef {{left: number, top: number, scale: number}} Lens the pixel of the plane's origin
 * @typedef {{dx: Float32Array, dy: Float32Array, share: number}} Lag how far behind each is drawn
 */

// The pixels to a cell from which creatures show their heading and activity.
export const SHAPED = 8;
const ROUND = 4;
const HEADINGS = 8;

export class Painter {
  /**
   * @param {Atlas} atlas
   * @param {number} width
   * @param {number} height
   */
  constructor(atlas, width, height) {
    this.atlas = atlas;
    this.raster = new Raster(width, height);
    this.backdrop = new Raster(width, height);
    this.backdropKey = "";
    this.size = 0;
    /** @type {Stamp[]} By activity, then heading. */
    this.creatureStamps = [];
    /** @type {Stamp[]} */
    this.plantStamps = [];
    this.plantPixels = Int32Array.from(atlas.world.plants, (_, plant) => pixel(plantColour(plant)));
  }

  /**
   * @param {Frame} frame
   * @param {Lens} lens
   * @param {Lag | null} lag
   */
  paint(frame, lens, lag) {
    const size = Math.round(lens.scale);
    if (size !== this.size) {
      Object.assign(this, { size, creatureStamps: [], plantStamps: [] });
    }
    this.paintGround(lens);
    const parts = partsOf(this.atlas.world, frame);
    for (const part of parts) {
      this.paintPlants(frame, part, this.lensOn(part.island, lens));
    }
    const colourOf = painterOf(frame);
    for (const part of parts) {
      this.paintCreatures(frame, part, this.lensOn(part.island, lens), colourOf, lag);
    }
    return this.raster.image;
  }

  /**
   * @param {number} island
   * @param {Lens} lens
   * @returns {Lens} with the island's corner for its origin
   */
  lensOn(island, { left, top, scale }) {
    const { x, y } = this.atlas.boxes[island];
    return { left: left + x * scale, top: top + y * scale, scale };
  }

  /**
   * One island's water may lie over another's land, so all water comes first.
   * @param {Lens} lens
   */
  paintGround(lens) {
    const key = [lens.left, lens.top, lens.scale, this.atlas.edition].join();
    if (key !== this.backdropKey) {
      this.backdropKey = key;
      this.backdrop.pixels.fill(pixel(GROUND.sea));
      for (const layer of /** @type {const} */ (["water", "land"])) {
        for (const [island, ground] of this.atlas.grounds) {
          const { left, top, scale } = this.lensOn(island, lens);
          this.backdrop.grid(
            ground[layer],
            left - MARGIN * scale,
            top - MARGIN * scale,
            scale,
            layer === "water",
          );
        }
      }
    }
    this.raster.pixels.set(this.backdrop.pixels);
  }

  /**
   * @param {Frame} frame
   * @param {Part} part
   * @param {Lens} lens
   */
  paintPlants({ arrays: { cells } }, part, { left, top, scale }) {
    const { raster, plantPixels } = this;
    const { width, height } = this.atlas.boxes[part.island];
    const stamps = this.atlas.world.plants.map((_, plant) => this.plantStamp(plant));
    // From afar a sample of the plants is drawn, or they would hide the relief.
    const stride = Math.ceil(2 / scale);
    const west = Math.max(0, Math.floor(-left / scale));
    const east = Math.min(width, (raster.width - left) / scale);
    const south = Math.min(height, (raster.height - top) / scale);
    for (let y = Math.max(0, Math.floor(-top / scale)); y < south; y += stride) {
      const row = Math.floor(top + (y + 0.5) * scale);
      for (let x = west; x < east; x += stride) {
        const plant = (cells[part.cell + y * width + x] & PLANT) - 1;
        if (plant >= 0) {
          raster.stamp(
            stamps[plant],
            Math.floor(left + (x + 0.5) * scale),
            row,
            plantPixels[plant],
          );
        }
      }
    }
  }

  /**
   * @param {Frame} frame
   * @param {Part} part
   * @param {Lens} lens
   * @param {(value: number) => number} colourOf
   * @param {Lag | null} lag
   */
  paintCreatures({ arrays }, part, { left, top, scale }, colourOf, lag) {
    const { x, y, heading, activity, value } = arrays;
    const isShaped = this.size >= SHAPED;
    for (let i = part.first; i < part.end; i++) {
      const column = left + (x[i] + 0.5 + (lag ? lag.dx[i] * lag.share : 0)) * scale;
      const row = top + (y[i] + 0.5 + (lag ? lag.dy[i] * lag.share : 0)) * scale;
      const pose = isShaped ? activity[i] * HEADINGS + heading[i] : 0;
      const stamp = this.creatureStamps[pose] ?? this.addCreatureStamp(pose);
      this.raster.stamp(stamp, Math.floor(column), Math.floor(row), colourOf(value[i]));
    }
  }

  /** @param {number} plant */
  plantStamp(plant) {
    const { size, plantStamps } = this;
    plantStamps[plant] =
      plantStamps[plant] ??
      (size < SHAPED
        ? square(Math.max(1, size >> 1))
        : stampOf(plantShape(plant), 0.27 * size, 0, 0));
    return plantStamps[plant];
  }

  /** @param {number} pose */
  addCreatureStamp(pose) {
    const { size, creatureStamps } = this;
    if (size >= SHAPED) {
      const shape = creatureShape(this.atlas.world.activities[Math.floor(pose / HEADINGS)]);
      const turn = (2 * Math.PI * (pose % HEADINGS)) / HEADINGS;
      creatureStamps[pose] = stampOf(shape, 0.48 * size, turn, Math.max(0.8, size / 22));
    } else {
      creatureStamps[pose] =
        size >= ROUND ? stampOf(DISC, 0.45 * size, 0, 0) : square(size < 2 ? 1 : 2);
    }
    return creatureStamps[pose];
  }
}
