// What is drawn over the cells: routes, travellers, names, and the ring on the followed creature.

import { GROUND, category } from "./colours.js";
import { number } from "./format.js";
import { BOAT } from "./shapes.js";

/**
 * @typedef {import("./protocol.js").Frame} Frame
 * @typedef {import("./camera.js").Point} Point
 * @typedef {object} Sheet
 * @property {CanvasRenderingContext2D} pen
 * @property {import("./atlas.js").Atlas} atlas
 * @property {import("./camera.js").Camera} camera
 * @property {Frame} frame
 */

const MOST_ROUTES = 2000;
const MOST_BOATS = 1500;
const MOST_NAMES = 120;
const FONT = "12px system-ui, sans-serif";

/**
 * @param {Sheet} sheet
 * @param {Point | null} followed
 * @param {boolean} withNames
 */
export function drawOverlay(sheet, followed, withNames) {
  const visible = sheet.atlas.islandsIn(sheet.camera.boxOf(sheet.camera.view));
  drawOutlines(sheet, visible);
  drawRoutes(sheet);
  drawPopulations(sheet, visible);
  drawTravellers(sheet);
  if (withNames && visible.length <= MOST_NAMES) {
    drawNames(sheet, visible);
  }
  if (followed) {
    drawRing(sheet, followed);
  }
}

/**
 * Islands whose ground is not known: those not loaded, and all of a vast archipelago.
 * @param {Sheet} sheet
 * @param {number[]} visible
 */
function drawOutlines({ pen, atlas, camera }, visible) {
  pen.fillStyle = atlas.world.alone === null ? GROUND.lowland : "#8fb4d414";
  for (const box of visible.filter((i) => !atlas.grounds.has(i)).map((i) => atlas.boxes[i])) {
    const { x, y } = camera.toScreen(box);
    pen.fillRect(x, y, box.width * camera.view.scale, box.height * camera.view.scale);
  }
}

/**
 * Where nearly every pair has a route, only those in use are drawn.
 * @param {Sheet} sheet
 */
function drawRoutes({ pen, atlas, camera, frame }) {
  const { route_from: origins, route_to: goals } = atlas.world.arrays;
  const isSparse = origins.length <= Math.min(MOST_ROUTES, 4 * atlas.boxes.length);
  const [from, to] = isSparse ? [origins, goals] : [frame.arrays.sea_from, frame.arrays.sea_to];
  const drawn = new Set();
  pen.beginPath();
  for (let i = 0; i < from.length && drawn.size < MOST_ROUTES; i++) {
    const pair = Math.min(from[i], to[i]) * atlas.boxes.length + Math.max(from[i], to[i]);
    if (!drawn.has(pair)) {
      drawn.add(pair);
      const [start, end] = atlas.crossing(from[i], to[i]).map((point) => camera.toScreen(point));
      pen.moveTo(start.x, start.y);
      pen.lineTo(end.x, end.y);
    }
  }
  Object.assign(pen, { strokeStyle: "#8fb4d433", lineWidth: 1 });
  pen.stroke();
}

/**
 * A disc, in slices by species, for the creatures that are not drawn one by one.
 * @param {Sheet} sheet
 * @param {number[]} visible
 */
function drawPopulations({ pen, atlas, camera, frame }, visible) {
  const { species } = atlas.world;
  const detailed = new Set(frame.islands);
  const counts = visible.map((island) =>
    species.map(({ placed }, i) =>
      placed && detailed.has(island) ? 0 : frame.arrays.population[island * species.length + i],
    ),
  );
  const totals = counts.map((each) => each.reduce((sum, count) => sum + count, 0));
  const most = totals.reduce((a, b) => Math.max(a, b), 0);
  visible.forEach((island, i) => {
    const { width, height } = atlas.boxes[island];
    const { x, y } = camera.toScreen(atlas.hub(island));
    const radius = 0.36 * Math.min(width, height) * camera.view.scale * Math.sqrt(totals[i] / most);
    let angle = -Math.PI / 2;
    counts[i].forEach((count, which) => {
      if (count > 0) {
        pen.fillStyle = category(which);
        pen.beginPath();
        pen.moveTo(x, y);
        pen.arc(x, y, Math.max(0.7, radius), angle, (angle += (2 * Math.PI * count) / totals[i]));
        pen.fill();
      }
    });
    if (radius > 22) {
      label(pen, number(totals[i]), x, y + 4);
    }
  });
}

/** @param {Sheet} sheet */
function drawTravellers({ pen, atlas, camera, frame }) {
  const {
    sea_id: id,
    sea_from: from,
    sea_to: to,
    sea_progress: progress,
    sea_species: species,
  } = frame.arrays;
  const boat = new Path2D(BOAT);
  const size = Math.max(4.5, 0.55 * camera.view.scale);
  Object.assign(pen, { strokeStyle: GROUND.sea, lineWidth: 2 / size });
  for (let i = 0; i < id.length; i++) {
    const place = atlas.traveller(id[i], from[i], to[i], progress[i]);
    const { x, y } = camera.toScreen(place);
    // Only its species is known, so in any other colouring it is pale.
    pen.fillStyle = frame.colour === "species" ? category(species[i]) : "#cfe3f2";
    if (id.length > MOST_BOATS) {
      pen.fillRect(x - 1, y - 1, 2, 2);
    } else {
      pen.save();
      pen.translate(x, y);
      pen.rotate(place.bearing);
      pen.scale(size, size);
      pen.stroke(boat);
      pen.fill(boat);
      pen.restore();
    }
  }
}

/**
 * Under each island, unless a larger one's name is there.
 * @param {Sheet} sheet
 * @param {number[]} visible
 */
function drawNames({ pen, atlas, camera }, visible) {
  /** @type {{x: number, y: number, half: number}[]} */
  const taken = [];
  pen.font = FONT;
  for (const island of [...visible].sort((a, b) => atlas.cellsOf([b]) - atlas.cellsOf([a]))) {
    const [box, name] = [atlas.boxes[island], atlas.world.islands[island]];
    const foot = camera.toScreen(
      atlas.coast(island, { x: atlas.hub(island).x, y: box.y + box.height + 1 }),
    );
    const place = {
      x: foot.x,
      y: foot.y + 15 + camera.view.scale,
      half: pen.measureText(name).width / 2 + 3,
    };
    if (
      !taken.some(
        ({ x, y, half }) => Math.abs(x - place.x) < half + place.half && Math.abs(y - place.y) < 14,
      )
    ) {
      taken.push(place);
      label(pen, name, place.x, place.y);
    }
  }
}

/**
 * @param {CanvasRenderingContext2D} pen
 * @param {string} text
 * @param {number} x
 * @param {number} y
 */
function label(pen, text, x, y) {
  Object.assign(pen, { font: FONT, textAlign: "center", lineJoin: "round", lineWidth: 3 });
  Object.assign(pen, { strokeStyle: GROUND.sea, fillStyle: "#dbe6ef" });
  pen.strokeText(text, x, y);
  pen.fillText(text, x, y);
}

/**
 * @param {Sheet} sheet
 * @param {Point} place
 */
function drawRing({ pen, camera }, place) {
  const { x, y } = camera.toScreen(place);
  pen.beginPath();
  pen.arc(x, y, Math.max(9, 0.85 * camera.view.scale), 0, 2 * Math.PI);
  for (const [strokeStyle, lineWidth] of [
    ["#000a", 5],
    ["#fff", 2],
  ]) {
    Object.assign(pen, { strokeStyle, lineWidth });
    pen.stroke();
  }
}
