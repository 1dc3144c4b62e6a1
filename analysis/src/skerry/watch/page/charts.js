// Small charts of the frames that have just been shown.

import { category, mix, pixel, plantColour } from "./colours.js";
import { h } from "./dom.js";
import { number } from "./format.js";
import { icon, section } from "./parts.js";
import { DISC } from "./shapes.js";

/**
 * @typedef {import("./protocol.js").Frame} Frame
 * @typedef {import("./protocol.js").Chart} Chart
 * @typedef {{tick: number, colour: string, chart: Chart}} Sample
 * @typedef {{name: string, colour: string}} Line
 */

const MOST_SAMPLES = 300;
const [WIDTH, HEIGHT] = [300, 56];
const PLAIN = [{ name: "", colour: "#c5d2dd" }];

export class Charts {
  constructor() {
    /** @type {Sample[]} */
    this.samples = [];
  }

  /**
   * @param {Frame} frame
   * @param {boolean} isJump whether it is far from the last, so that no line should join them
   */
  add({ tick, colour, chart }, isJump) {
    const earlier = isJump ? [] : this.samples.filter((sample) => sample.tick < tick);
    this.samples = [...earlier.slice(1 - MOST_SAMPLES), { tick, colour, chart }];
  }

  /**
   * @param {import("./protocol.js").World} world
   * @param {Frame} frame
   */
  view(world, frame) {
    const { samples } = this;
    const species = world.species.map(({ name }, i) => ({ name, colour: category(i) }));
    const plants = world.plants.map((name, i) => ({ name, colour: lightened(plantColour(i)) }));
    const isPlaced = world.species.some(({ placed }) => placed);
    const coloured = samples.filter(({ colour }) => colour === frame.colour);
    return [
      lineChart("Population", samples, species, (chart) => chart.population),
      frame.span &&
        frame.colour !== "energy" &&
        lineChart(`Mean ${frame.colour}`, coloured, species, (chart) => chart.value),
      isPlaced && lineChart("Mean energy", samples, species, (chart) => chart.energy),
      isPlaced &&
        plants.length > 0 &&
        lineChart("Plants", samples, plants, (chart) => chart.plants),
      world.islands.length > 1 && lineChart("At sea", samples, PLAIN, (chart) => [chart.at_sea]),
      world.has_sea && lineChart("Sea level (m)", samples, PLAIN, (chart) => [chart.sea_level]),
      h("p.hint", `Ticks ${number(samples[0].tick)} to ${number(frame.tick)}.`),
    ];
  }
}

/** @param {string} colour */
function lightened(colour) {
  const light = mix(pixel(colour), pixel("#ffffff"), 80);
  return `rgb(${light & 0xff} ${(light >> 8) & 0xff} ${(light >> 16) & 0xff})`;
}

/**
 * @param {string} heading
 * @param {Sample[]} samples
 * @param {Line[]} lines
 * @param {(chart: Chart) => (number | null)[]} valuesOf
 */
function lineChart(heading, samples, lines, valuesOf) {
  const rows = samples.map(({ chart }) => valuesOf(chart));
  const known = /** @type {number[]} */ (rows.flat().filter((value) => value !== null));
  const [low, high] = known.length ? [Math.min(...known), Math.max(...known)] : [0, 0];
  const [start, end] = [samples[0].tick, samples[samples.length - 1].tick];
  const points = (/** @type {number} */ line) =>
    samples.flatMap(({ tick }, i) => {
      const value = rows[i][line];
      const x = (WIDTH * (tick - start)) / (end - start || 1);
      return value === null
        ? []
        : `${x.toFixed(1)},${(HEIGHT * (high > low ? (high - value) / (high - low) : 0.5)).toFixed(1)}`;
    });
  // The last point is doubled, so that one alone shows as a dot.
  const drawn = lines
    .map((_, line) => points(line))
    .map((all) => [...all, ...all.slice(-1)].join(" "));
  return section(
    heading,
    h(
      "div.chart",
      h(
        "svg",
        { viewBox: `0 0 ${WIDTH} ${HEIGHT}`, preserveAspectRatio: "none", "aria-hidden": "true" },
        lines.map(({ colour }, line) => h("polyline", { points: drawn[line], stroke: colour })),
      ),
      h("div", h("span", number(high)), h("span", number(low))),
    ),
    h(
      "ul.values",
      lines.map(({ name, colour }, line) =>
        h("li", icon(DISC, colour), name, h("strong", number(rows[rows.length - 1][line]))),
      ),
    ),
  );
}
