// The name of the hand that a player holds, as the evaluator gives it.

import { unheeded } from "../lib/api.js";
import { handSize } from "../lib/streets.js";
import { capital, handWords } from "../lib/words.js";
import { rankHands } from "./ranking.js";

export class Holding {
  #latest = { cards: "", name: "" };

  constructor(room, paint) {
    Object.assign(this, { room, paint });
  }

  async name() {
    const { cards, hand } = this.room.view;
    const board = hand?.board ?? [];
    const seen = [cards, board].join();
    if (seen === this.#latest.cards) return;
    const holding = (this.#latest = { cards: seen, name: "" });
    if (!hand || cards.length === 0 || cards.length + board.length < handSize(hand.game)) return;
    const [rank] = (await rankHands(hand.game, [{ cards, board }]).catch(unheeded)) ?? [];
    holding.name = rank && handWords({ ...rank, lowDescription: rank.low?.description });
    this.paint();
  }

  get words() {
    const { hand, result } = this.room.view;
    const me = hand?.players.find((player) => player.entry === this.room.entry.number);
    return me && !me.folded && !result && this.#latest.name && `${capital(this.#latest.name)}.`;
  }
}
