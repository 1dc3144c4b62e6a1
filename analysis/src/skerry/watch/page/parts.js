// Small pieces that several panels use.

import { h } from "./dom.js";
import { clamp, number } from "./format.js";

/**
 * @typedef {import("./dom.js").Child} Child
 * @typedef {import("./dom.js").Tree} Tree
 */

/**
 * A labelled bar. One whose range goes below 0 grows from the middle.
 * @param {string} name
 * @param {number} value
 * @param {{most: number, signed?: boolean, isOn?: boolean, mark?: number}} options
 */
export function bar(name, value, { most, signed, isOn, mark }) {
  const place = (/** @type {number} */ level) =>
    Math.round(clamp(signed ? 50 + (50 * level) / most : (100 * level) / most, 0, 100));
  const [start, end] = [place(0), place(value)].sort((a, b) => a - b);
  return h(
    isOn ? "div.bar.on" : "div.bar",
    h("span", { title: name }, name),
    h(
      "span.track",
      h(signed ? `i.${value < 0 ? "below" : "above"}` : "i", {
        style: `left:${start}%;width:${end - start}%`,
      }),
      mark !== undefined && h("b", { style: `left:${place(mark)}%` }),
    ),
    h("span", number(value)),
  );
}

/**
 * @param {string} heading
 * @param {...(Child | Child[])} children
 */
export function section(heading, ...children) {
  return h("section", h("h4", heading), ...children);
}

/** @param {[string, Child][]} pairs */
export function facts(pairs) {
  return h(
    "dl.facts",
    pairs.map(([name, value]) => h("div", h("dt", name), h("dd", value))),
  );
}

/**
 * @param {string} shape a path of shapes.js
 * @param {string} fill
 */
export function icon(shape, fill) {
  return h(
    "svg.icon",
    { viewBox: "-1.1 -1.1 2.2 2.2", "aria-hidden": "true" },
    h("path", { d: shape, fill, "fill-rule": "evenodd" }),
  );
}

/**
 * @param {Child} content
 * @param {() => void} onclick
 * @param {Record<string, any>} [props]
 */
export function button(content, onclick, props) {
  return h("button", { type: "button", onclick, ...props }, content);
}

/**
 * @param {string} name
 * @param {Tree} control
 */
export function labelled(name, control) {
  return h("label", h("span", name), control);
}

/**
 * @param {(fields: Record<string, string>) => void} submit
 * @param {...(Child | Child[])} children
 */
export function form(submit, ...children) {
  const onsubmit = (/** @type {SubmitEvent} */ event) => {
    event.preventDefault();
    /** @type {Record<string, string>} */
    const fields = {};
    new FormData(/** @type {HTMLFormElement} */ (event.target)).forEach((value, name) => {
      fields[name] = String(value);
    });
    submit(fields);
  };
  return h("form", { onsubmit }, ...children);
}

/**
 * @param {string | number} value
 * @param {string} text
 */
export function option(value, text) {
  return h("option", { value: String(value) }, text);
}

/**
 * A handler that is given its control's value.
 * @param {(value: string) => void} use
 */
export function withValue(use) {
  return (/** @type {Event} */ event) => use(/** @type {HTMLInputElement} */ (event.target).value);
}
