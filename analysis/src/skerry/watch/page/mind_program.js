// The program kind: its code, the command at which it stands, and its two registers.

import { h } from "./dom.js";
import { section } from "./parts.js";

/** @type {[RegExp, string, string][]} A command's sort, and what it does. */
const COMMANDS = [
  [/ENE/, "acts", "gathers sunlight for whoever is at reg"],
  [/ATK/, "acts", "attacks whoever is at reg"],
  [/REP/, "acts", "divides, if it has the energy"],
  [/VIR/, "acts", "tries to infect the program at reg"],
  [/IMM/, "acts", "is immune until its next turn"],
  [/MOV/, "acts", "steps to reg"],
  [/INF/, "acts", "copies reg to its neighbours"],
  [/WSI/, "acts", "marks its cell with reg"],
  [/RSI/, "senses", "reads its cell's mark into reg"],
  [/LFT/, "senses", "searches its neighbours for a threat, and sets reg to one"],
  [/LFP/, "senses", "searches its neighbours for a plant that it eats, and sets reg to one"],
  [/CFT/, "senses", "sets reg to 0 unless a threat is there"],
  [/CFP/, "senses", "sets reg to 0 unless a plant that it eats is there"],
  [/^CC/, "senses", "sets reg to 0 unless a plant there shows the cue of that number"],
  [/^L/, "senses", "searches its neighbours, and sets reg to one that passes"],
  [/^C/, "senses", "checks the place at reg, and sets reg to 0 if it fails"],
  [/^IF/, "controls", "runs the next command only if reg passes"],
  [/^GO/, "controls", "jumps by reg commands"],
  [/EOT/, "controls", "ends its turn"],
  [/NOP/, "other", "does nothing"],
  [/^TO|RND/, "other", "sets reg"],
  [/^TR/, "other", "turns reg"],
  [/./, "other", "moves a place between reg and mem"],
];
const PLACES = [7, 8, 1, 6, 0, 2, 5, 4, 3];

/** @param {string} command */
function about(command) {
  const [, sort, meaning] = COMMANDS.find(([pattern]) => pattern.test(command)) ?? [];
  return { sort, meaning };
}

/** @param {import("./mind.js").Subject} subject */
export function programMind({ creature: { genome, learned, state } }) {
  /** @type {string[]} */
  const code = genome.code.split(/\s+/);
  const next = code[learned.position];
  return [
    section(
      "Code",
      h(
        "ol.code",
        code.map((command, place) =>
          h(
            `li.${about(command).sort}`,
            { "aria-current": place === learned.position && "step", title: about(command).meaning },
            h("small", place),
            command,
          ),
        ),
      ),
      h(
        "p",
        "Its next turn starts at ",
        h("strong", next),
        `, which ${about(next).meaning}.`,
        state.immune && " It is immune.",
      ),
      h("p.hint", "Amber commands act, blue ones sense and pink ones control."),
    ),
    section(
      "Registers",
      h(
        "div.registers",
        ["reg", "mem"].map((name) =>
          h(
            "figure",
            h(
              "div.places",
              PLACES.map((place) => h(place === learned[name] ? "span.on" : "span", place)),
            ),
            h("figcaption", `${name} = ${learned[name]}`),
          ),
        ),
      ),
    ),
  ];
}
