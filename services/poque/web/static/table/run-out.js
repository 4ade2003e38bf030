// Once hands are turned up, the platform deals the rest at once. A person needs to see it street by street.

// At a human pace, four streets are over before the next hand is dealt.
const STREET_MS = 800;
const RESULT_MS = 2500;

/** Is shown a table's events in order, and tells which of them begin something that needs a pause first. */
export class RunOut {
  #stage = "play";
  #firstDealt = 0;

  pauseBefore(event) {
    if (event.cardsShown?.early) [this.#stage, this.#firstDealt] = ["dealing", 0];
    if (event.handEnded && this.#stage === "dealing") this.#stage = "ended";
    if (event.handBegan || event.tableState) {
      const ms = this.#stage === "ended" ? RESULT_MS : 0;
      this.#stage = "play";
      return ms;
    }
    if (this.#stage !== "dealing") return 0;
    if (event.cardsDealt) this.#firstDealt ||= event.cardsDealt.entry;
    return event.boardDealt || event.cardsDealt?.entry === this.#firstDealt ? STREET_MS : 0;
  }
}

/** Hands a stream's events on to `hear`, at once unless they belong to a run-out or wait behind one. */
export class Pacer {
  #runOut = new RunOut();
  #waiting = [];
  #timer = null;
  #onDrained = () => {};

  constructor(hear, signal) {
    this.hear = hear;
    signal.addEventListener("abort", () => {
      this.#waiting = [];
      this.#release(0);
    });
  }

  push(events) {
    this.#waiting.push(...events.map((event) => ({ event, pauseMs: this.#runOut.pauseBefore(event) })));
    // The viewer's own clock does not wait, and a fast table must not get more than a hand ahead.
    const isUrgent = events.some((event) => event.turn || event.welcome);
    const isBehind = this.#waiting.filter(({ event }) => event.handBegan).length > 1;
    if (isUrgent || isBehind) this.#release(this.#waiting.length);
    else if (this.#timer === null) this.#release(this.#nextPause(0));
  }

  /** Resolves once everything has been handed on. */
  drained() {
    return new Promise((resolve) => {
      this.#onDrained = resolve;
      if (this.#waiting.length === 0) resolve();
    });
  }

  #nextPause(from) {
    const place = this.#waiting.findIndex(({ pauseMs }, index) => index >= from && pauseMs > 0);
    return place < 0 ? this.#waiting.length : place;
  }

  #release(count) {
    clearTimeout(this.#timer);
    const events = this.#waiting.splice(0, count).map(({ event }) => event);
    const [next] = this.#waiting;
    this.#timer = next ? setTimeout(() => this.#release(this.#nextPause(1)), next.pauseMs) : null;
    if (events.length > 0) this.hear(events);
    if (!next) this.#onDrained();
  }
}
