// A player's own seat. One stream follows him from table to table until the tournament ends.

import { stayAwake } from "../calls/awake.js";
import { noteAnsweredAhead } from "../calls/calls.js";
import { abilities, call, follow, insist, randomText, unheeded } from "../lib/api.js";
import { announce, attempt } from "../lib/dialogs.js";
import { h } from "../lib/dom.js";
import { to } from "../lib/links.js";
import { prefers } from "../lib/session.js";
import { every } from "../lib/time.js";
import { counted, isIn, isLeague, isLive, isOver } from "../lib/words.js";
import { witnessCut } from "../proof/witness.js";
import { Ahead } from "../table/ahead.js";
import { standingChoices } from "../table/choices.js";
import { Answer } from "../table/controls.js";
import { dealOnOffer, dealSheet } from "../table/final-deal.js";
import { Holding } from "../table/holding.js";
import { listenForKeys, turnTo } from "../table/keys.js";
import { noteTurn } from "../table/last-hand.js";
import { betweenTurns, pressingOffer } from "../table/offers.js";
import { OwnEntry } from "../table/own-entry.js";
import { Room } from "../table/room.js";
import { Pacer } from "../table/run-out.js";
import { dealWords, resultWords, turnWords } from "../table/spoken.js";

const TICK_MS = 250;
// A move or a deal's terms come on the heels of a hand, whose end the player would otherwise never see.
const LINGER_MS = 3000;

export async function seatPage({ show, signal, account }, tournamentId) {
  const room = await Room.enter(tournamentId, { account, paint: () => seat.paint() });
  if (signal.aborted) return;
  if (!room.entry || isLeague(room.tournament)) return location.replace(to.tournament(tournamentId));
  const seat = new Seat(room, show, signal);
  seat.paint();
  listenForKeys(signal);
  if (isOver(room.tournament)) return;
  stayAwake(signal);
  every(TICK_MS, signal, seat.paint);
  const pacer = new Pacer((events) => seat.hear(events), signal);
  const join = (cursor) => ({ join: { tournamentId, cursor, abilities, chat: room.chat.wanted } });
  await follow("PlayService/Follow", join, {
    signal,
    onEvents: (events) => pacer.push(events),
    onConnection: (isConnected) => (room.isConnected = isConnected),
  });
  await pacer.drained();
  if (!signal.aborted) await seat.own.refresh();
}

class Seat {
  #answer = null;
  #lastTable = null;
  #showdownUntilMs = 0;
  #cutPack = "";
  #matter = "";

  constructor(room, show, signal) {
    Object.assign(this, { room, show, signal, tournamentId: room.tournament.id });
    this.own = new OwnEntry(room, this.paint);
    this.ahead = new Ahead(room, this.paint);
    this.holding = new Holding(room, this.paint);
  }

  hear(events) {
    const { room } = this;
    for (const event of events) {
      if (event.tableState && event.table !== room.view.number && room.view.result) {
        this.#lastTable = { view: room.view, untilMs: Date.now() + LINGER_MS };
      }
      room.hear(event);
      this.ahead.hear(event);
      if (event.cardsShown) this.#showdownUntilMs = Date.now() + LINGER_MS;
      const result = event.handEnded && resultWords(event.handEnded, room.entry.number);
      if (result) announce(result);
    }
    this.own.hear(events);
    const { turn } = room.view;
    // After a restore from a backup, a turn that was answered may be open again, with other cards.
    if (turn?.id !== this.#answer?.turn.id || events.some((event) => event.welcome)) {
      this.#answer = turn && new Answer(turn, (action) => this.#act(action), this.paint);
      const action = turn && this.ahead.take(turn);
      if (action) this.#act(action, { isAhead: true });
    }
    this.#cut();
    this.holding.name();
    this.paint();
  }

  paint = () => {
    const { room, own } = this;
    if (this.signal.aborted) return;
    const { tournament } = room;
    const answer = isOver(tournament) || this.#answer?.isAhead ? null : this.#answer;
    const offer = !answer && pressingOffer(room, own);
    const deal = Date.now() >= this.#showdownUntilMs && dealOnOffer(room);
    const sheet = deal?.deadline && room.isConnected && dealSheet(room, own, deal);
    const isLingering = !answer && Date.now() < this.#lastTable?.untilMs;
    const { name } = tournament.settings;
    this.show(
      answer ? `Your turn · ${name}` : name,
      room.draw({
        view: isLingering ? this.#lastTable.view : room.view,
        me: room.entry.number,
        discards: answer?.turn.options.draw && answer.discards,
        onDiscard: (card) => answer.toggle(card),
        message: this.#message(),
        below: [
          h("p.holds", answer && h("strong", "Your turn. "), !offer && this.holding.words),
          answer?.controls() || (!sheet && (offer?.controls ?? betweenTurns(room, own, this.ahead))),
        ],
        over: sheet,
        beside: standingChoices(room, own),
      }),
    );
    noteTurn(Boolean(answer));
    if (answer) this.#attendTo(answer.turn.id, () => turnWords(answer.turn), true);
    else if (sheet) this.#attendTo(`deal ${deal.number}`, () => dealWords(deal, room.entry.number), true);
    else if (offer) this.#attendTo(offer.words, () => offer.words, offer.name === "rebuy");
    else this.#attendTo("", () => "", false);
  };

  /** What has newly come before the player is announced, and takes the keyboard. */
  #attendTo(matter, words, isUrgent) {
    if (matter === this.#matter) return;
    this.#matter = matter;
    if (matter) announce(words());
    turnTo(document.querySelector(".final-deal, .rail .controls"), isUrgent);
  }

  /** For a table that has no deal to wait for. */
  #message() {
    const { tournament, entry, view } = this.room;
    if (!isLive(tournament) || view.hand || entry.state === "ENTRY_STATE_REGISTERED") return undefined;
    if (!entry.table) return `You are out, with ${counted(tournament.counts.playersLeft, "player")} still in`;
    return tournament.round > 0 && view.sitters.length === 1 ? "Waiting for the next round" : undefined;
  }

  async #act(action, { isAhead = false } = {}) {
    const answer = this.#answer;
    if (!answer || answer.isSent) return;
    Object.assign(answer, { isSent: true, isAhead });
    if (isAhead) noteAnsweredAhead(this.tournamentId, answer.turn.id);
    this.paint();
    const request = { tournamentId: this.tournamentId, action: { ...action, turnId: answer.turn.id } };
    if (!(await attempt(insist("PlayService/Act", request))))
      Object.assign(answer, { isSent: false, isAhead: false });
    this.paint();
  }

  /** No one waits for a cut, so one that comes too late is simply lost. */
  #cut() {
    const { entry, view } = this.room;
    const { commitment, cuts, number: table } = view;
    if (!commitment || commitment === this.#cutPack || !isIn(entry) || !prefers("cut", true)) return;
    this.#cutPack = commitment;
    if (cuts.some((cut) => cut.entry === entry.number)) return;
    const [{ tournamentId }, text] = [this, randomText()];
    call("PlayService/CutPack", { tournamentId, table, commitment, text }).then(
      () => witnessCut(tournamentId, table, commitment, { entry: entry.number, text }),
      unheeded,
    );
  }
}
