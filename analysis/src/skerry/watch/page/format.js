// Numbers and names, as people read them.

const WHOLE = new Intl.NumberFormat("en", { maximumFractionDigits: 0 });
const SHORT = new Intl.NumberFormat("en", { maximumSignificantDigits: 3 });

/** @param {number | null | undefined} value */
export function number(value) {
  if (typeof value !== "number" || Number.isNaN(value)) {
    return "–";
  }
  return (Math.abs(value) >= 100 ? WHOLE : SHORT).format(value || 0);
}

/**
 * For the program's own names. A user's are shown as they were written.
 * @param {string} name
 */
export function words(name) {
  return name.replace(/_/g, " ");
}

/**
 * @param {number} count
 * @param {string} noun
 */
export function counted(count, noun) {
  return `${number(count)} ${noun}${count === 1 ? "" : "s"}`;
}

/**
 * @param {number} value
 * @param {number} low
 * @param {number} high
 */
export function clamp(value, low, high) {
  return Math.max(low, Math.min(high, value));
}
