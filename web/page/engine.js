// Puts questions to the library, which runs in a worker so that a heavy step never holds up typing.

/** @import { Questions } from "./types.js" */
/** @typedef {{ json: string, resolve: (answer: any) => void, reject: (error: Error) => void }} Job */

/** How long an outdated question may keep a newer one waiting, in milliseconds. */
const PATIENCE = 400;

/** One line of questions, of which only the latest matters. */
export class Engine {
  /** @type {Worker | null} */
  #worker = null;
  /** The worker has loaded the library, so a delay is the question's own. */
  #loaded = false;
  /** @type {Job | null} */
  #running = null;
  /** @type {Job | null} */
  #waiting = null;
  #timer = 0;

  /**
   * Resolves to null if a later question overtakes this one.
   * @template {keyof Questions} Name
   * @param {Name} name
   * @param {Questions[Name][0]} question
   * @returns {Promise<Questions[Name][1] | null>}
   */
  ask(name, question) {
    return new Promise((resolve, reject) => {
      this.#waiting?.resolve(null);
      // JSON can't carry half of a surrogate pair to Rust.
      const json = JSON.stringify({ [name]: question }, (_, it) => (typeof it === "string" ? it.toWellFormed() : it));
      this.#waiting = { json, resolve, reject };
      if (this.#running) this.#hurry();
      else this.#next();
    });
  }

  /** Gives up on the running question if it keeps a newer one waiting. */
  #hurry() {
    if (!this.#waiting || !this.#loaded || this.#timer) return;
    this.#timer = window.setTimeout(() => this.#finish({ error: "overtaken" }), PATIENCE);
  }

  #next() {
    [this.#running, this.#waiting] = [this.#waiting, null];
    if (!this.#running) return;
    if (!this.#worker) {
      this.#worker = new Worker(new URL("worker.js", import.meta.url), { type: "module" });
      this.#worker.onmessage = ({ data }) => {
        if (data !== "loaded") return this.#finish(data);
        this.#loaded = true;
        this.#hurry();
      };
      this.#worker.onerror = () => this.#finish({ error: "the checker could not be loaded" });
    }
    this.#worker.postMessage(this.#running.json);
  }

  /** @param {{ json: string } | { error: string }} result */
  #finish(result) {
    window.clearTimeout(this.#timer);
    this.#timer = 0;
    if ("error" in result) {
      this.#loaded = false;
      this.#worker?.terminate();
      this.#worker = null;
    }
    if (this.#waiting) this.#running?.resolve(null);
    else if ("json" in result) this.#running?.resolve(JSON.parse(result.json));
    else this.#running?.reject(new Error(result.error));
    this.#next();
  }
}
