// Runs the library off the page's thread.

import load, { answer } from "./pkg/sumwise_web.js";

const loaded = load().then(() => postMessage("loaded"));

onmessage = async (/** @type {MessageEvent<string>} */ event) => {
  try {
    await loaded;
    postMessage({ json: answer(event.data) });
  } catch (error) {
    postMessage({ error: String(error) });
  }
};
