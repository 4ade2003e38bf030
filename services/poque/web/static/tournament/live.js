// A tournament that is read again and again. A stream's heartbeats come from the gateway alone, so only an
// answer shows that the platform is up. The stream just says when to ask sooner, and carries the chat.

import { call, follow, pause, Refusal } from "../lib/api.js";
import { msUntil, setClock } from "../lib/time.js";
import { isOver } from "../lib/words.js";

const EVERY_MS = 2000;
const ONCE_OVER_MS = 10_000;
const LEAST_GAP_MS = 300;
const DOUBT_MS = 3000;
const GIVE_UP_MS = 8000;
const STEADY_MS = 250;

export class LiveTournament {
  /** Whether the platform has stopped answering. */
  isLost = false;
  #asked = 0;
  #answered = 0;
  #wake = () => {};

  /** `onRead` is called after each answer, and `paint` whenever anything changes. */
  constructor(tournamentId, { paint, onRead = () => {} }) {
    Object.assign(this, { tournamentId, paint, onRead });
  }

  /** Why the clock stands, if the platform is the cause. */
  get trouble() {
    if (this.isLost) return "The platform does not answer. Trying again…";
    return this.tournament.clock.interrupted
      ? "A part of the platform is down. The time lost is given back."
      : "";
  }

  async read(options) {
    const [turn, beganMs] = [++this.#asked, Date.now()];
    const answer = await call("LobbyService/GetTournament", { tournamentId: this.tournamentId }, options);
    if (turn < this.#answered) return;
    const { tournament, entry, warnings } = answer;
    const { clock } = tournament;
    // Setting the time by every answer would make the seconds stutter.
    if (Math.abs(msUntil(clock.readTime)) > Date.now() - beganMs + STEADY_MS) setClock(clock.readTime);
    if (clock.interrupted && this.tournament?.clock.level.number === clock.level.number) {
      tournament.clock = stopped(this.tournament.clock);
    }
    this.#answered = turn;
    Object.assign(this, { tournament, entry, warnings, isLost: false });
    this.onRead();
    this.paint();
  }

  /** Goes on until `signal` aborts. Read it once first. */
  async keepUp(signal, chat) {
    document.addEventListener("visibilitychange", () => this.#wake(), { signal });
    this.#listen(signal, chat);
    while (!signal.aborted) {
      const woken = new Promise((resolve) => (this.#wake = resolve));
      if (!document.hidden) await this.#check();
      const rest = pause(isOver(this.tournament) ? ONCE_OVER_MS : EVERY_MS);
      await Promise.all([pause(LEAST_GAP_MS), Promise.race([woken, rest])]);
    }
  }

  async #check() {
    const doubt = setTimeout(() => this.#lose(), DOUBT_MS);
    try {
      await this.read({ patienceMs: GIVE_UP_MS });
    } catch (error) {
      if (error.mayPass) this.#lose();
      else if (error.code !== "resource_exhausted") throw error;
    } finally {
      clearTimeout(doubt);
    }
  }

  /** The platform gives back the time for which it was down, so its last reading is the true one. */
  #lose() {
    this.isLost = true;
    this.tournament = { ...this.tournament, clock: stopped(this.tournament.clock) };
    this.paint();
  }

  /** A hidden tab gives its connection up, since a browser has only six. */
  async #listen(signal, chat) {
    const onEvents = (events) => {
      const others = events.filter((event) => !chat?.hear(event));
      if (others.some(isNews)) this.#wake();
      if (others.length < events.length) this.paint();
    };
    while (!signal.aborted && !isOver(this.tournament)) {
      const seen = new AbortController();
      const hangUp = () => seen.abort();
      signal.addEventListener("abort", hangUp, { signal: seen.signal });
      document.addEventListener("visibilitychange", hangUp, { signal: seen.signal });
      try {
        if (document.hidden) await new Promise((resolve) => (seen.signal.onabort = resolve));
        const request = (cursor) => ({ tournamentId: this.tournamentId, cursor, chat: chat?.wanted });
        const onConnection = (isConnected) => isConnected === this.isLost && this.#wake();
        await follow("PlayService/Watch", request, { signal: seen.signal, onEvents, onConnection });
      } catch (error) {
        // The readings go on without it, and meet any refusal that matters.
        if (!(error instanceof Refusal)) throw error;
      }
      if (!seen.signal.aborted) await pause(EVERY_MS);
      hangUp();
    }
  }
}

const stopped = (clock) => ({ ...clock, running: false, interrupted: true });
const isNews = ({ tournament: news }) =>
  news && news.tournamentChanged?.change !== "TOURNAMENT_CHANGE_PROGRESS";
