// The ground and its plants are dark and dull, and creatures are bright, so lightness alone tells
// them apart. A pixel is a colour as ImageData holds it, in one word.

/** @typedef {import("./protocol.js").Frame} Frame */

// After Okabe and Ito's colours for the colour-blind, with the dark ones lightened.
export const CATEGORIES = [
  "#ffb02e",
  "#62c3ff",
  "#ffffff",
  "#f08cc4",
  "#f4ee4f",
  "#35dcae",
  "#ff7a4d",
  "#9d9bff",
];
// It grows lighter all the way.
export const RAMP = ["#8590ff", "#e883d8", "#ffab66", "#fff78a"];
const UNKNOWN = "#aab4bd";
export const PLANTS = ["#47703a", "#67497f", "#2f6b70", "#7d5f2c", "#7d4450", "#43598c"];
export const GROUND = {
  sea: "#0a1826",
  shallows: "#16405a",
  lowland: "#2c3528",
  upland: "#524d3f",
  beach: "#454631",
  rock: "#565a62",
};

const SHADES = 64;
const OPAQUE = 0xff000000;

/** @param {string} colour such as "#ffb02e" */
export function pixel(colour) {
  const rgb = parseInt(colour.slice(1), 16);
  return (OPAQUE | ((rgb & 0xff) << 16) | (rgb & 0xff00) | (rgb >> 16)) >>> 0;
}

/**
 * @param {number} from
 * @param {number} to
 * @param {number} share of `to`, out of 256
 */
export function mix(from, to, share) {
  const rest = 256 - share;
  const outer = (Math.imul(from & 0xff00ff, rest) + Math.imul(to & 0xff00ff, share)) >>> 8;
  const green = ((from & 0xff00) * rest + (to & 0xff00) * share) >>> 8;
  return OPAQUE | (outer & 0xff00ff) | (green & 0xff00);
}

/** @param {number} index */
export function category(index) {
  return CATEGORIES[index % CATEGORIES.length];
}

/** @param {number} index */
export function plantColour(index) {
  return PLANTS[index % PLANTS.length];
}

const CATEGORY_PIXELS = Int32Array.from(CATEGORIES, pixel);
const UNKNOWN_PIXEL = pixel(UNKNOWN) | 0;
const RAMP_PIXELS = Int32Array.from({ length: SHADES }, (_, shade) => {
  const place = (shade / SHADES) * (RAMP.length - 1);
  const stop = Math.floor(place);
  return mix(pixel(RAMP[stop]), pixel(RAMP[stop + 1]), Math.round(256 * (place - stop)));
});

/**
 * From a creature's `value` to its pixel.
 * @param {Frame} frame
 * @returns {(value: number) => number}
 */
export function painterOf({ span }) {
  if (!span) {
    return (value) => (value >= 0 ? CATEGORY_PIXELS[value % CATEGORIES.length] : UNKNOWN_PIXEL);
  }
  const [low, high] = span;
  const rate = high > low ? SHADES / (high - low) : 0;
  const start = rate ? 0 : SHADES / 2;
  return (value) => {
    const shade = Math.max(0, Math.min(SHADES - 1, start + (value - low) * rate));
    return Number.isNaN(shade) ? UNKNOWN_PIXEL : RAMP_PIXELS[shade | 0];
  };
}
