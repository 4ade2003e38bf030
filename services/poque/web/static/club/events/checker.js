// Asks the server about a draft soon after each change, and heeds only the answer to the latest.

import { call, Refusal } from "../../lib/api.js";

const TYPING_MS = 250;
const RETRY_MS = 3000;

export class Checker {
  /** Whether the draft has changed since it was last answered for. */
  isBehind = true;
  /** Why the last check failed. Empty if it did not. */
  trouble = "";
  #asked = 0;
  #timer;

  constructor({ signal, request, heard, paint }) {
    Object.assign(this, { signal, request, heard, paint });
  }

  soon(ms = TYPING_MS) {
    this.stop();
    this.isBehind = true;
    this.#timer = setTimeout(() => this.now(), ms);
  }

  stop() {
    clearTimeout(this.#timer);
    this.#asked += 1;
  }

  /** Resolves to the answer, or to null if there was none or the draft has changed meanwhile. */
  async now(more) {
    this.stop();
    const [number, { signal }] = [this.#asked, this];
    if (signal.aborted) return null;
    let answer = null;
    try {
      answer = await call("CheckService/CheckDraft", { ...this.request(), ...more }, { signal });
    } catch (error) {
      if (!(error instanceof Refusal)) throw error;
      if (number !== this.#asked || signal.aborted) return null;
      this.trouble = error.message;
      if (error.mayPass) this.soon(RETRY_MS);
    }
    if (answer && number !== this.#asked) return null;
    if (answer) {
      [this.isBehind, this.trouble] = [false, ""];
      this.heard(answer);
    }
    this.paint();
    return answer;
  }
}
