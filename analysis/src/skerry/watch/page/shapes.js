// The outlines of creatures and plants, which the map and its legend share. Each is an SVG path
// within 1 of the origin, and a creature faces north.

/** @type {Record<string, string>} */
const ACTIVITIES = {
  resting: "M0 -1L.55 -.25A.68 .68 0 1 1 -.55 -.25Z",
  moving: "M0 -1L.75 .8L0 .42L-.75 .8Z",
  eating: "M0 -.12L.56 -.66A.85 .85 0 1 1 -.56 -.66Z",
  attacking: "M0 -1L.26 -.25L.8 -.72L.66 .35L0 .88L-.66 .35L-.8 -.72L-.26 -.25Z",
  mating:
    "M0 -.95C.5 -.4 .9 -.1 .9 .35A.45 .45 0 0 1 0 .42A.45 .45 0 0 1 -.9 .35C-.9 -.1 -.5 -.4 0 -.95Z",
  fleeing: "M0 -1L.75 -.15L.3 -.15L.8 .85L0 .45L-.8 .85L-.3 -.15L-.75 -.15Z",
  sneaking: "M0 -1L.8 .8L-.8 .8ZM0 -.2L.32 .5L-.32 .5Z",
  sleeping: "M-.7 -.75H.7V-.35L-.05 .35H.7V.75H-.7V.35L.05 -.35H-.7Z",
};

export const DISC = "M1 0A1 1 0 1 1 -1 0A1 1 0 1 1 1 0Z";
export const BOAT = "M0 -1Q.75 0 .4 .9L-.4 .9Q-.75 0 0 -1Z";

const PLANTS = [
  DISC,
  "M-1 -.6L-.6 -1L0 -.4L.6 -1L1 -.6L.4 0L1 .6L.6 1L0 .4L-.6 1L-1 .6L-.4 0Z",
  "M-.8 -.8H.8V.8H-.8Z",
  "M0 -1L1 0L0 1L-1 0Z",
  "M-1 -.35H1V.35H-1Z",
];

/** @param {string} activity */
export function creatureShape(activity) {
  return ACTIVITIES[activity] ?? ACTIVITIES.resting;
}

/** @param {number} plant */
export function plantShape(plant) {
  return PLANTS[plant % PLANTS.length];
}
