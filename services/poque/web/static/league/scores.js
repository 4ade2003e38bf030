// A league's scores, as the platform last gave them.

import { call } from "../lib/api.js";
import { tellApart } from "../lib/lists.js";

// A hundred entrants have 4,950 matches, which are too many to fetch with every reading of the clock.
const REST_MS_A_MATCH = 4;

export class Scores {
  standings = [];
  matches = [];
  #players = new Map();
  #pairings = new Map();
  #restUntilMs = 0;
  #state = "";

  constructor(tournamentId, { standingsOnly = false } = {}) {
    this.request = { tournamentId, standingsOnly };
  }

  /** Resolves to whether it has read them again. A new `state` of the tournament ends its rest. */
  async load({ state }) {
    if (state === this.#state && Date.now() < this.#restUntilMs) return false;
    const answer = await call("LeagueService/GetCrosstable", this.request);
    Object.assign(this, answer);
    [this.#state, this.#restUntilMs] = [state, Date.now() + REST_MS_A_MATCH * this.matches.length];
    this.#players = new Map(tellApart(this.standings).map((each) => [each.entry, each]));
    const sides = (match) => [match.first, match.second].map(({ entry }) => pairingOf(match, entry));
    this.#pairings = new Map(this.matches.flatMap(sides).map((each) => [keyOf(each.own, each.rival), each]));
    return true;
  }

  /** The standing of an entry, by its number. */
  player = (entry) => this.#players.get(entry);

  pairing = (own, rival) => this.#pairings.get(keyOf(own, rival));
}

const keyOf = (own, rival) => `${own.entry} ${rival.entry}`;

/** A match as that entry sees it, or else as its first player does. `turned` makes any of its scores theirs. */
export function pairingOf(match, entry) {
  const isSecond = match.second.entry === entry;
  const [own, rival] = isSecond ? [match.second, match.first] : [match.first, match.second];
  const turned = (score) =>
    isSecond ? { ...score, winRate: -score.winRate, adjusted: -score.adjusted } : score;
  return { ...match, own, rival, turned, score: match.score && turned(match.score) };
}

/** "ahead" or "behind" if the adjusted score is clear of chance. Otherwise empty. */
export function verdictOf({ adjusted, adjustedCi95 }) {
  if (Math.abs(adjusted) <= adjustedCi95) return "";
  return adjusted > 0 ? "ahead" : "behind";
}
