// The viewer's own hands, from every table and tournament.

import { call, unheeded } from "../lib/api.js";
import { attempt } from "../lib/dialogs.js";
import { h } from "../lib/dom.js";
import { choice } from "../lib/forms.js";
import { to } from "../lib/links.js";
import { keepFresh, Pages } from "../lib/lists.js";
import { dayAndTime } from "../lib/time.js";
import { figure, gameName } from "../lib/words.js";
import { cardRow, gainOf } from "../pieces/in-small.js";

const PAGE_SIZE = 25;
const OFFERED_RESULTS = 100;
const ORDERS = [
  ["HAND_SORT_NEWEST", "Newest first"],
  ["HAND_SORT_BIGGEST_POT", "Biggest pots first"],
];

// So that Back from the replayer finds the list where it was left.
let left;

export async function myHandsPage({ show, signal, account }) {
  const isReturn = history.state?.myHands && left?.accountId === account.id;
  if (!isReturn) left = { accountId: account.id, hands: new MyHands(), tournaments: new Map() };
  history.replaceState({ myHands: true }, "");
  const { hands, tournaments } = left;

  hands.paint = () => {
    for (const { tournamentId, tournamentName, hand } of hands.items) {
      if (!tournaments.has(tournamentId))
        tournaments.set(tournamentId, { tournamentName, date: dateOf(hand.beginTime) });
    }
    const offered = [...tournaments]
      .sort(([, a], [, b]) => b.date.localeCompare(a.date))
      .map(([id, { tournamentName, date }]) => [id, `${tournamentName}, ${date}`]);
    const onchange = (event) => hands.choose({ tournamentId: event.target.value });
    const which = { name: "tournament", value: hands.request.tournamentId, onchange };
    const filter = choice("Tournament", which, [["", "All tournaments"], ...offered]);
    show("My hands", h("div.sheet.wide", h("h1.centred", "My hands"), hands.draw(filter)));
  };

  // The hands themselves name the tournaments that are not finished, and will do if this fails.
  const offerResults = async () => {
    const request = { pageSize: OFFERED_RESULTS };
    const answer = await call("SeasonService/ListMemberResults", request).catch(unheeded);
    for (const result of answer?.results ?? [])
      if (result.tournamentId) tournaments.set(result.tournamentId, result);
    hands.paint();
  };
  await Promise.all([offerResults(), keepFresh(signal, () => hands.load().then(hands.paint))]);
}

/** As 2026-03-14, in the viewer's zone. */
const dateOf = (timestamp) => new Date(timestamp).toLocaleDateString("sv");

/** The list with its choice of order, of one tournament or of all. */
export class MyHands {
  #pages;
  #isOfOne;

  constructor(paint, tournamentId = "") {
    this.paint = paint;
    this.#isOfOne = Boolean(tournamentId);
    this.#ask({ tournamentId, order: ORDERS[0][0] });
  }

  get request() {
    return this.#pages.request;
  }

  get items() {
    return this.#pages.items;
  }

  load() {
    return this.#pages.load();
  }

  async choose(change) {
    this.#ask({ ...this.request, ...change });
    this.paint();
    await attempt(this.load());
    this.paint();
  }

  /** `filter` is a field to stand beside the order. */
  draw(filter) {
    const { hands, incomplete } = this.#pages.answer;
    const onchange = (event) => this.choose({ order: event.target.value });
    const none = `You have finished no hand ${this.request.tournamentId ? "in this tournament" : "yet"}.`;
    const state = !hands
      ? "Fetching your hands…"
      : incomplete
        ? "Some hands are still being listed, and will appear here."
        : hands.length === 0 && none;
    return [
      h(
        "div.fields",
        filter,
        choice("Order", { name: "order", value: this.request.order, onchange }, ORDERS),
      ),
      h("p.quiet", { role: "status" }, state),
      h(
        "ul.my-hands",
        this.items.map((each) => this.#row(each)),
      ),
      this.#pages.buttons(() => this.paint()),
    ];
  }

  #ask(request) {
    this.#pages = new Pages("HistoryService/ListMyHands", "hands", request, PAGE_SIZE);
  }

  #row({ tournamentId, tournamentName, hand, entry, pot, cards, board }) {
    const { table, number, game, beginTime, players } = hand;
    const href = to.hand(tournamentId, table, number);
    const facts = [
      !this.#isOfOne && h("bdi", tournamentName),
      gameName({ name: game }),
      dayAndTime(beginTime),
    ];
    return h(
      "li",
      { key: href },
      h("a", { href }, `Table ${table}, hand ${figure(number)}`),
      h(
        "p.facts.quiet",
        facts.map((fact) => fact && h("span", fact)),
      ),
      h("div.row", cardRow(cards, "Your cards"), cardRow(board, "The board")),
      gainOf(players.find((player) => player.entry === entry)),
      h("span.pot-size.quiet", `Pot ${figure(pot)}`),
    );
  }
}
