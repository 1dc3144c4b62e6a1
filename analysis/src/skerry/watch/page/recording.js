// The report's clip: replies that ../../report/clip.py recorded, played side by side in a loop.

import { Atlas } from "./atlas.js";
import { build, h, render } from "./dom.js";
import { counted, number } from "./format.js";
import { legend } from "./legend.js";
import { mindView } from "./mind.js";
import { withValue } from "./parts.js";
import { decode } from "./protocol.js";
import { Scene, stillness } from "./scene.js";
import { ICONS, iconButton } from "./timeline.js";

/**
 * @typedef {import("./protocol.js").Frame} Frame
 * @typedef {import("./protocol.js").World} World
 * @typedef {{title: string, frames: Frame[], scene: Scene, heading: HTMLElement}} Side
 */

const PERIOD_MS = 125;

/** @param {string} text one message, gzipped and in base 64, whose arrays are replies */
async function unpack(text) {
  const bytes = Uint8Array.from(atob(text), (letter) => letter.charCodeAt(0));
  const unzip = new /** @type {any} */ (window).DecompressionStream("gzip");
  const { titles, length, arrays } = decode(
    await new Response(new Response(bytes).body?.pipeThrough(unzip)).arrayBuffer(),
  );
  const reply = (/** @type {string} */ name) => decode(arrays[name].slice().buffer);
  return /** @type {string[]} */ (titles).map((title, side) => ({
    title,
    world: /** @type {World} */ (reply(`${side} world`)),
    ground: reply(`${side} ground`),
    frames: Array.from({ length }, (_, i) => /** @type {Frame} */ (reply(`${side} ${i}`))),
  }));
}

class Clip {
  /**
   * @param {Element} element
   * @param {Awaited<ReturnType<typeof unpack>>} recorded
   */
  constructor(element, recorded) {
    const [maps, controls, mind] = ["sides", "timeline", "evolved"].map((name) =>
      build(h(`div.${name}`)),
    );
    element.append(maps, controls, mind);
    this.controls = controls;
    this.mind = mind;
    this.world = recorded[0].world;
    /** @type {Side[]} */
    this.sides = recorded.map(({ title, world, ground, frames }) => {
      const side = maps.appendChild(
        build(h("div", h("p"), h("canvas", { role: "img", "aria-label": title }))),
      );
      const [heading, canvas] = /** @type {any} */ (side.children);
      const [scene, atlas] = [new Scene(canvas, () => {}), new Atlas(world)];
      canvas.style.aspectRatio = String(Math.max(1, atlas.whole.width / atlas.whole.height));
      if (atlas.lackingRelief(frames[0]).length) {
        atlas.addReliefs(ground);
      }
      scene.withNames = false;
      scene.open(atlas);
      scene.camera.fit(atlas.whole, 0);
      scene.camera.arrive();
      return { title, frames, scene, heading };
    });
    this.length = recorded[0].frames.length;
    this.place = 0;
    this.isPlaying = !stillness.matches;
    this.show(0);
    this.playWhileSeen(element);
  }

  /** @param {Element} element */
  playWhileSeen(element) {
    let timer = 0;
    new IntersectionObserver((entries) => {
      clearInterval(timer);
      if (entries[entries.length - 1].isIntersecting) {
        timer = setInterval(
          () => this.isPlaying && this.show((this.place + 1) % this.length),
          PERIOD_MS,
        );
      }
    }).observe(element);
  }

  /**
   * @param {number} place
   * @param {boolean} [isPlaying]
   */
  show(place, isPlaying = this.isPlaying) {
    Object.assign(this, { place, isPlaying });
    for (const { title, frames, scene, heading } of this.sides) {
      const frame = frames[place];
      scene.show(frame);
      render(
        heading,
        h("strong", title),
        ` · tick ${number(frame.tick)} · ${counted(frame.arrays.id.length, "creature")}`,
      );
    }
    const { frames } = this.sides[this.sides.length - 1];
    render(
      this.controls,
      iconButton(
        isPlaying ? ICONS.pause : ICONS.play,
        isPlaying ? "Pause" : "Play",
        () => this.show(this.place, !isPlaying),
        { class: "sk-main" },
      ),
      h("input", {
        type: "range",
        "aria-label": "Time in the clip",
        max: this.length - 1,
        value: place,
        oninput: withValue((to) => this.show(Number(to), false)),
      }),
      legend(this.world, frames[place], true),
    );
    render(this.mind, this.evolved(frames.slice(0, place + 1)));
  }

  /**
   * The followed descendant's mind, as it was last seen.
   * @param {Frame[]} frames
   */
  evolved(frames) {
    const past = frames.flatMap(({ tick, followed }) =>
      followed?.creature ? { tick, creature: followed.creature } : [],
    );
    const { tick, creature } = past[past.length - 1] ?? {};
    return (
      creature && [
        h(
          "h3",
          `The mind of the ringed ${creature.species}, `,
          `of generation ${number(creature.generation)}, at tick ${number(tick)}`,
        ),
        mindView(this.world, creature, past),
      ]
    );
  }
}

/** @param {Element} element it holds the recording in a script element */
export default async function play(element) {
  return new Clip(element, await unpack(element.querySelector("script")?.textContent ?? ""));
}
