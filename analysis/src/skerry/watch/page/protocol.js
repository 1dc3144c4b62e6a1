// The replies of a Session, which ../protocol.py defines.

/**
 * @typedef {Record<string, any>} Fields
 * @typedef {(request: Fields) => Promise<ArrayBuffer>} Transport
 * @typedef {Record<string, Uint8Array | Uint16Array | Int32Array | Float32Array | Float64Array>} Arrays
 *
 * @typedef {object} Species
 * @property {string} name
 * @property {string} kind
 * @property {boolean} placed
 * @property {Fields} config
 * @property {Fields} settings
 * @property {Record<string, string[]>} names
 *
 * @typedef {{name: string, group: string, names: string[]}} Colouring
 *
 * @typedef {object} World
 * @property {string} title
 * @property {"config" | "run" | "simulation"} source
 * @property {number} edition
 * @property {string[]} islands
 * @property {number | null} alone
 * @property {Species[]} species
 * @property {string[]} plants
 * @property {string[]} cues
 * @property {string[]} activities
 * @property {Colouring[]} colourings
 * @property {boolean} has_sea
 * @property {string[]} clip_formats
 * @property {Arrays} arrays
 *
 * @typedef {object} Happening
 * @property {number} tick
 * @property {string} what
 * @property {number} [island]
 * @property {string} [plant]
 * @property {number} [energy]
 * @property {number} [other]
 * @property {string} [cause]
 *
 * @typedef {{id: number, alive: boolean | null}} Relative
 * @typedef {{origin: number, to: number, progress: number, landing: number}} Voyage
 *
 * @typedef {object} Followed
 * @property {number} id
 * @property {"land" | "sea" | "dead" | "absent"} state
 * @property {Fields | null} creature
 * @property {Fields | null} senses
 * @property {Voyage | null} voyage
 * @property {Happening | null} death
 * @property {Relative | null} mother
 * @property {Relative | null} father
 * @property {Relative[]} young
 * @property {Happening[]} diary
 *
 * @typedef {object} Chart
 * @property {number[]} population
 * @property {(number | null)[]} energy
 * @property {(number | null)[]} value
 * @property {number[]} plants
 * @property {number} at_sea
 * @property {number | null} sea_level
 *
 * @typedef {object} Frame
 * @property {number} tick
 * @property {number} first
 * @property {number} last
 * @property {boolean} running
 * @property {boolean} ended
 * @property {boolean} beyond
 * @property {number} edition
 * @property {{progress: number, to: number | null, request: Fields} | null} seeking
 * @property {Fields[]} pokes
 * @property {number | null} exact_until
 * @property {string[]} notes
 * @property {number[]} islands
 * @property {string} colour
 * @property {number[] | null} span
 * @property {Chart} chart
 * @property {Followed | null} followed
 * @property {Arrays} arrays
 */

export const PLANT = 0x1f;
export const WATER = 0x20;
export const ROCK = 0x40;

/** @type {Record<string, new (buffer: ArrayBuffer, offset: number, count: number) => Arrays[string]>} */
const TYPES = {
  uint8: Uint8Array,
  uint16: Uint16Array,
  int32: Int32Array,
  float32: Float32Array,
  float64: Float64Array,
};

/** The Session answered, and said no. Any other error means that it did not answer. */
export class Refusal extends Error {}

/**
 * A reply's JSON, whose `arrays` are views of the message.
 * @param {ArrayBuffer} message
 * @returns {any}
 */
export function decode(message) {
  const length = new DataView(message).getUint32(0, true);
  const reply = JSON.parse(new TextDecoder().decode(new Uint8Array(message, 4, length)));
  if (reply.error) {
    throw new Refusal(reply.error);
  }
  for (const [name, { type, offset, count }] of Object.entries(reply.arrays)) {
    reply.arrays[name] = new TYPES[type](message, offset, count);
  }
  return reply;
}

/**
 * Where each island's cells and creatures lie in a reply's arrays.
 * @typedef {{island: number, cell: number, endCell: number, first: number, end: number}} Part
 * @param {World} world
 * @param {{islands: number[], arrays: Arrays}} reply
 * @returns {Part[]}
 */
export function partsOf(world, reply) {
  let endCell = 0;
  let end = 0;
  return reply.islands.map((island, i) => {
    const [cell, first] = [endCell, end];
    endCell += world.arrays.island_width[island] * world.arrays.island_height[island];
    end += reply.arrays.counts?.[i] ?? 0;
    return { island, cell, endCell, first, end };
  });
}
