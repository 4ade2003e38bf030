// A player's own seat. One stream follows him from table to table until the tournament ends.

import { abilities, call, command, follow, insist, randomText, Refusal } from "../lib/api.js";
import { attempt } from "../lib/dialogs.js";
import { h } from "../lib/dom.js";
import { to } from "../lib/links.js";
import { prefers } from "../lib/session.js";
import { handSize } from "../lib/streets.js";
import { every } from "../lib/time.js";
import { capital, handWords, isIn, isOver } from "../lib/words.js";
import { Answer } from "../table/controls.js";
import { pressingOffer, standingOffers } from "../table/offers.js";
import { rankHands } from "../table/ranking.js";
import { listenForKeys, Room } from "../table/room.js";
import { Pacer } from "../table/run-out.js";

const TICK_MS = 250;
// A move comes on the heels of a hand, whose end the player would otherwise never see.
const LINGER_MS = 3000;

export async function seatPage({ show, signal }, tournamentId) {
  const room = await Room.enter(tournamentId);
  if (signal.aborted) return;
  if (!room.entry) return location.replace(to.tournament(tournamentId));
  const seat = new Seat(room, show);
  seat.paint();
  if (isOver(room.tournament)) return;
  every(TICK_MS, signal, () => seat.paint());
  listenForKeys(signal, (key, event) => !event.repeat && seat.answer?.press(key));
  const pacer = new Pacer((events) => seat.hear(events), signal);
  await follow("PlayService/Follow", (cursor) => ({ join: { tournamentId, cursor, abilities } }), {
    signal,
    onEvents: (events) => pacer.push(events),
    onConnection: (isConnected) => (room.isConnected = isConnected),
  });
  await pacer.drained();
  if (!signal.aborted) await seat.refresh();
}

class Seat {
  answer = null;
  #lastTable = null;
  #cutPack = "";
  #purchasesTold = 0;
  #holding = { cards: "", name: "" };

  constructor(room, show) {
    Object.assign(this, { room, show, tournamentId: room.tournament.id });
  }

  hear(events) {
    const { room } = this;
    for (const event of events) {
      if (event.tableState && event.table !== room.view.number && room.view.result) {
        this.#lastTable = { view: room.view, untilMs: Date.now() + LINGER_MS };
      }
      room.hear(event);
      if (event.welcome) this.#update(event.welcome.entries[0]);
      if (event.tournament?.entryChanged) this.#hearOfEntry(event.tournament.entryChanged);
    }
    // What he may buy depends on his chips, and no event says when that changes.
    if (room.tournament.entriesOpen && events.some((event) => event.handBegan)) this.refresh();
    const { turn } = room.view;
    // After a restore from a backup, a turn that was answered may be open again.
    if (turn?.id !== this.answer?.turn.id || events.some((event) => event.welcome)) {
      this.answer =
        turn &&
        new Answer(
          turn,
          (action) => this.#act(action),
          () => this.paint(),
        );
    }
    this.#cut();
    this.#nameHolding();
    this.paint();
    // The last turn's buttons took the keyboard's focus with them when they went.
    if (document.activeElement === document.body)
      document.querySelector("form.controls")?.focus({ preventScroll: true });
  }

  async refresh() {
    const answer = await call("LobbyService/GetEntry", { tournamentId: this.tournamentId }).catch(unheeded);
    this.#update(answer?.entry);
    this.paint();
  }

  paint() {
    const { room, answer } = this;
    const request = (method, fields) => this.#request(method, fields);
    const isLingering = !answer && Date.now() < this.#lastTable?.untilMs;
    const { name } = room.tournament.settings;
    this.show(
      answer ? `Your turn · ${name}` : name,
      room.draw({
        view: isLingering ? this.#lastTable.view : room.view,
        me: room.entry.number,
        discards: answer?.turn.options.draw && answer.discards,
        onDiscard: (card) => answer.toggle(card),
        below: [
          h("p.holds", { role: "status" }, answer && h("strong", "Your turn. "), this.#holdingWords()),
          (!isOver(room.tournament) && answer?.controls()) || pressingOffer(room, request),
        ],
        beside: standingOffers(room, request),
      }),
    );
  }

  /** Public news of an entry lacks what only its owner is told, so the two are merged. */
  #update(entry) {
    if (entry?.number === this.room.entry.number) this.room.entry = { ...this.room.entry, ...entry };
  }

  #hearOfEntry({ change, entry, reason }) {
    if (entry.number !== this.room.entry.number) return;
    this.#update(entry);
    if (change === "ENTRY_CHANGE_MOVED")
      this.room.say(`You move to table ${entry.table}, seat ${entry.seat}. ${reason}`);
    if (change === "ENTRY_CHANGE_ADD_ON_OFFERED")
      this.room.say("The rebuys have ended. You may take the add-on now.");
    if (change === "ENTRY_CHANGE_CHIPS_BOUGHT") {
      this.#purchasesTold += 1;
      this.room.say("The chips that you bought are in your stack.");
    }
  }

  async #act(action) {
    const { answer, tournamentId } = this;
    if (!answer || answer.isSent) return;
    answer.isSent = true;
    this.paint();
    const request = { tournamentId, action: { ...action, turnId: answer.turn.id } };
    answer.isSent = Boolean(await attempt(insist("PlayService/Act", request)));
    this.paint();
  }

  async #request(method, fields) {
    const told = this.#purchasesTold;
    const answer = await attempt(
      command(`LobbyService/${method}`, { tournamentId: this.tournamentId, ...fields }),
    );
    this.#update(answer?.entry);
    // The stream may have told of their arrival before the call was answered.
    if (answer && /Rebuy|AddOn/.test(method) && told === this.#purchasesTold)
      this.room.note("Your chips will reach you between hands.");
    this.paint();
  }

  /** No one waits for a cut, so one that comes too late is simply lost. */
  #cut() {
    const { entry, view } = this.room;
    const { commitment, cuts, number: table } = view;
    if (!commitment || commitment === this.#cutPack || !isIn(entry) || !prefers("cut", true)) return;
    this.#cutPack = commitment;
    if (cuts.some((cut) => cut.entry === entry.number)) return;
    call("PlayService/CutPack", {
      tournamentId: this.tournamentId,
      table,
      commitment,
      text: randomText(),
    }).catch(unheeded);
  }

  async #nameHolding() {
    const { cards, hand } = this.room.view;
    const board = hand?.board ?? [];
    const seen = [cards, board].join();
    if (seen === this.#holding.cards) return;
    const holding = (this.#holding = { cards: seen, name: "" });
    if (!hand || cards.length === 0 || cards.length + board.length < handSize(hand.game)) return;
    const [rank] = (await rankHands(hand.game, [{ cards, board }]).catch(unheeded)) ?? [];
    holding.name = rank && handWords({ ...rank, lowDescription: rank.low?.description });
    this.paint();
  }

  #holdingWords() {
    const { hand, result } = this.room.view;
    const me = hand?.players.find((player) => player.entry === this.room.entry.number);
    return me && !me.folded && !result && this.#holding.name && `${capital(this.#holding.name)}.`;
  }
}

/** For calls that the player did not ask for, and can do without. */
function unheeded(error) {
  if (!(error instanceof Refusal)) throw error;
}
