// Whom the page follows, what it has seen of that creature, and keeping it in view.

import { union } from "./atlas.js";

/**
 * @typedef {import("./protocol.js").Frame} Frame
 * @typedef {import("./camera.js").Camera} Camera
 */

const MOST_MOMENTS = 120;
// Pixels to a cell, to which the map closes in on a creature.
const CLOSE = 20;
// The share of the view, about its middle, within which a creature does not move the map.
const SLACK = 0.4;

export class Follower {
  constructor() {
    /** @type {number | null} */
    this.id = null;
    /** @type {import("./mind.js").Moment[]} */
    this.past = [];
    /** False once the user has moved the map away. */
    this.isTracking = false;
    /** The state of the creature when the map was last aimed. */
    this.aimedAt = "";
  }

  /** @param {number | null} id */
  follow(id) {
    Object.assign(this, {
      id,
      past: id === this.id ? this.past : [],
      isTracking: true,
      aimedAt: "",
    });
  }

  /** @param {Frame} frame */
  remember({ tick, followed }) {
    if (followed?.id === this.id && followed.creature?.state) {
      const earlier = this.past.filter((moment) => moment.tick < tick).slice(1 - MOST_MOMENTS);
      // Of the past, only the state is ever shown.
      this.past = [...earlier, { tick, creature: { state: followed.creature.state } }];
    }
  }

  /**
   * At sea the map draws back to show both shores, and it closes in again at the landing.
   * @param {Frame} frame
   * @param {import("./atlas.js").Atlas} atlas
   * @param {Camera} camera
   */
  track({ followed }, atlas, camera) {
    const place = atlas.placeOf(followed);
    if (!place || followed?.id !== this.id || !this.isTracking) {
      return;
    }
    const { goal, width, height } = camera;
    const isNew = followed.state !== this.aimedAt;
    this.aimedAt = followed.state;
    if (isNew && followed.voyage) {
      const ends = atlas.crossing(followed.voyage.origin, followed.voyage.to);
      camera.fit(
        ends.map(({ x, y }) => ({ x: x - 20, y: y - 20, width: 40, height: 40 })).reduce(union),
      );
    } else if (isNew) {
      const isPlaced = followed.creature?.x !== undefined;
      camera.aim({ ...place, scale: isPlaced ? Math.max(CLOSE, goal.scale) : goal.scale });
    } else if (
      !camera.fitted &&
      2 *
        goal.scale *
        Math.max(Math.abs(place.x - goal.x) / width, Math.abs(place.y - goal.y) / height) >
        SLACK
    ) {
      camera.aim(place);
    }
  }
}
