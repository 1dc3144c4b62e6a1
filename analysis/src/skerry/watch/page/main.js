// The page of `python -m skerry watch`, whose transport is HTTP.

import { mount } from "./app.js";

/** @type {import("./protocol.js").Transport} */
async function post(request) {
  try {
    const headers = { "Content-Type": "application/json" };
    const response = await fetch("api", { method: "POST", headers, body: JSON.stringify(request) });
    if (!response.ok) {
      throw new Error(`status ${response.status}`);
    }
    return await response.arrayBuffer();
  } catch (error) {
    throw new Error(
      `The server does not answer (${error instanceof Error ? error.message : error}). ` +
        "If skerry watch has been started again, open the address that it printed.",
    );
  }
}

mount(document.body, post).focus("canvas");
