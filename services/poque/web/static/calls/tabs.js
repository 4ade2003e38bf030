// The tabs of one browser that hold the same token. One leads, and tells the others what it hears.
//
// They settle it by talk, and not with Web Locks: plain HTTP has none, and a frozen tab would keep its lock.

import { pause, randomText } from "../lib/api.js";

// After so long a silence a tab asks whether anyone leads, and waits so long for the answer.
const QUIET_MS = 3000;
const ANSWER_MS = 600;
// Time for tabs that speak at once to hear each other.
const SETTLE_MS = 200;
const BIDS_KEPT_MS = 60_000;

export class Tabs {
  #id = randomText();
  #channel;
  #signal;
  #work;
  #onState;
  #state = null;
  #timer;
  // While this tab leads. Of two that do, the one with the later `rank` goes on.
  #lead = null;
  #bestBids = new Map();

  /** `work(signal, share)` runs while this tab leads. What it shares goes to `onState` in every tab. */
  constructor(name, { signal, work, onState }) {
    [this.#signal, this.#work, this.#onState] = [signal, work, onState];
    this.#channel = new BroadcastChannel(name);
    this.#channel.onmessage = ({ data }) => this.#hear(data);
    addEventListener("pagehide", () => this.#leave(), { signal });
    addEventListener("pageshow", () => this.#ask(), { signal });
    document.addEventListener("freeze", () => this.#leave(), { signal });
    document.addEventListener("resume", () => this.#ask(), { signal });
    signal.addEventListener("abort", () => {
      this.#leave();
      this.#channel.close();
    });
    this.#ask();
  }

  /** Whether this tab is the one to do the thing named `key`: of those that offer to, it has most `merit`. */
  async wins(key, merit) {
    const bid = { key, merit, id: this.#id };
    const offer = (each) => {
      this.#note(each);
      if (!this.#signal.aborted) this.#channel.postMessage({ bid: each });
    };
    offer(bid);
    await pause(SETTLE_MS);
    if (this.#signal.aborted || this.#bestBids.get(key) !== bid) return false;
    // A slower tab must not do it again, whatever its merit.
    offer({ ...bid, merit: Infinity });
    return true;
  }

  #hear({ asks, leaves, rank, state, bid }) {
    if (bid) this.#note(bid);
    else if (this.#lead && (!rank || rank < this.#lead.rank)) this.#tell(this.#state);
    else if (leaves) this.#after(Math.random() * SETTLE_MS, () => this.#claim());
    else if (!asks) {
      this.#stepDown();
      this.#after(QUIET_MS, () => this.#ask());
      if (state) this.#onState((this.#state = state));
    }
  }

  #ask() {
    if (this.#lead) return;
    this.#channel.postMessage({ asks: true });
    this.#after(ANSWER_MS, () => this.#claim());
  }

  #claim() {
    const stop = new AbortController();
    this.#lead = { stop, rank: `${Date.now()} ${this.#id}` };
    this.#tell(null);
    const share = (state) => {
      if (stop.signal.aborted) return;
      this.#tell((this.#state = state));
      this.#onState(state);
    };
    this.#after(SETTLE_MS, () => this.#work(stop.signal, share));
  }

  #tell(state) {
    this.#channel.postMessage({ rank: this.#lead.rank, state });
  }

  #leave() {
    if (this.#lead) this.#channel.postMessage({ leaves: true });
    this.#stepDown();
  }

  #stepDown() {
    clearTimeout(this.#timer);
    this.#lead?.stop.abort();
    this.#lead = null;
  }

  #after(ms, task) {
    clearTimeout(this.#timer);
    this.#timer = setTimeout(task, ms);
  }

  #note(bid) {
    const best = this.#bestBids.get(bid.key);
    if (!best) setTimeout(() => this.#bestBids.delete(bid.key), BIDS_KEPT_MS);
    if (!best || bid.merit > best.merit || (bid.merit === best.merit && bid.id > best.id)) {
      this.#bestBids.set(bid.key, bid);
    }
  }
}
