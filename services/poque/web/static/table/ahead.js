// Acting ahead of turn. A choice is only a wish: what is sent comes from the options of the turn itself.

import { announce } from "../lib/dialogs.js";
import { h } from "../lib/dom.js";
import { figure } from "../lib/words.js";
import { keyed } from "./keys.js";

const CANCELLED = "The bet has changed, so your choice is cancelled.";

export class Ahead {
  // "fold" gives up at any price. "stay" checks, or calls the price at which it was chosen.
  #chosen = null;
  #call = 0;
  #round = "";
  #price = 0;
  #isCancelled = false;

  constructor(room, paint) {
    Object.assign(this, { room, paint });
  }

  /** Takes each event once the room has, so that no change can hide inside a batch. */
  hear(event) {
    const { number: table, hand, result } = this.room.view;
    const isBetting = hand?.phase === "PHASE_BETTING" && !result;
    const round = isBetting ? `${table} ${hand.number} ${hand.round}` : "";
    const price = isBetting ? Math.max(hand.price, ...hand.players.map((player) => player.bet)) : 0;
    const isAfresh = event.tableState || event.handBegan || event.dealPassed;
    const haveActed = event.acted?.move.entry === this.room.entry.number;
    if (round !== this.#round || isAfresh || haveActed) [this.#chosen, this.#isCancelled] = [null, false];
    else if (price !== this.#price && this.#chosen === "stay") {
      [this.#chosen, this.#isCancelled] = [null, true];
      announce(CANCELLED);
    }
    [this.#round, this.#price] = [round, price];
  }

  /** The action for this turn, if one was chosen and the turn allows it. The choice is used up. */
  take({ options }) {
    const chosen = this.#chosen;
    this.#chosen = null;
    if (!chosen) return null;
    if (options.check) return (chosen === "fold" || this.#call === 0) && { kind: "ACTION_KIND_CHECK" };
    if (chosen === "fold") return options.fold && { kind: "ACTION_KIND_FOLD" };
    return options.call > 0 && options.call === this.#call && { kind: "ACTION_KIND_CALL" };
  }

  /** What to say above the buttons, while there are any. */
  get hint() {
    if (!this.#waiting()) return "";
    if (this.#isCancelled) return CANCELLED;
    return this.#chosen ? "It will be played at your turn." : "Choose ahead of your turn.";
  }

  buttons() {
    const me = this.#waiting();
    if (!me) return null;
    const { game, round, needsOpeners, stakes } = this.room.view.hand;
    const call = Math.min(this.#price - me.bet, me.stack);
    const check = needsOpeners ? "Pass" : "Check";
    const isChecking = call === 0 && (game.check || (round === 1 && stakes.bigBlind > 0));
    const stay = isChecking
      ? check
      : call > 0 && `Call ${figure(call)}${call === me.stack ? ", all-in" : ""}`;
    const button = (label, key, choice, terms) => {
      const isChosen = this.#chosen === choice;
      const onclick = () => {
        [this.#chosen, this.#call, this.#isCancelled] = [isChosen ? null : choice, call, false];
        this.paint();
      };
      return keyed(label, key, { "aria-pressed": isChosen, guard: `${terms} ${isChosen}`, onclick });
    };
    return h(
      "div.deeds.ahead",
      { role: "group", "aria-label": "Ahead of your turn" },
      button(isChecking ? `${check} or fold` : "Fold", "F", "fold", this.#round),
      stay && button(stay, "C", "stay", `${this.#round} ${this.#price}`),
    );
  }

  /** The player, if they have a turn to come in this round as things stand. */
  #waiting() {
    const { view, entry } = this.room;
    if (!this.#round) return null;
    const { players, moves, round, toAct } = view.hand;
    const me = players.find((player) => player.entry === entry.number);
    if (!me || me.folded || me.stack === 0 || toAct === me.entry) return null;
    const hasSpoken = moves.some((move) => move.entry === me.entry && move.round === round);
    return hasSpoken && me.bet >= this.#price ? null : me;
  }
}
