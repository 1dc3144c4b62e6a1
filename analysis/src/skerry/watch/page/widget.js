// The page in a notebook, whose transport is anywidget's messages to ../widget.py.

import { mount } from "./app.js";

/**
 * @typedef {(message: {id?: string}, buffers: DataView[]) => void} Listener
 * @typedef {object} Model
 * @property {(message: object) => void} send
 * @property {(event: string, listener: Listener) => void} on
 * @property {(event: string, listener: Listener) => void} off
 */

/** @param {{model: Model, el: HTMLElement}} context */
function render({ model, el }) {
  /** @type {Map<string, (reply: ArrayBuffer) => void>} */
  const waiting = new Map();
  // Every view of a widget hears every reply.
  const view = Math.random();
  let serial = 0;
  const app = mount(
    el,
    (request) =>
      new Promise((resolve) => {
        const id = `${view} ${serial++}`;
        waiting.set(id, resolve);
        model.send({ id, request });
      }),
    true,
  );

  /** @type {Listener} A message with no id says that a cell has been run. */
  const hear = ({ id }, [reply]) => {
    if (id === undefined) {
      app.player.refresh();
    } else {
      waiting.get(id)?.(reply.buffer.slice(reply.byteOffset, reply.byteOffset + reply.byteLength));
      waiting.delete(id);
    }
  };
  model.on("msg:custom", hear);
  return () => {
    model.off("msg:custom", hear);
    app.close();
  };
}

export default { render };
