// Holds each card that a replay shows to the packs that its proof opens. It does not know who is due which card.

import { PACKS } from "../../game-table.js";
import { cardName, UNSEEN } from "../pieces/cards.js";
import { CARDS, demand, JOKER } from "./pack.js";

const CARD_FIELDS = new Set(["cards", "showing", "board"]);
const WRITTEN_CARD = /[2-9TEWJQKA][cdhs]|Xx/g;

/** `actions` are the lines of the hand's history. Returns how many cards the events show. */
export function checkCards(events, actions, packs) {
  const { game } = events.find((event) => event.handState).handState;
  const isInGame = (card) => (card === JOKER ? game.joker : PACKS[game.pack].includes(card[0]));
  const everShown = new Set();
  let count = 0;
  for (const deal of dealsOf(events, packs)) {
    const [first, ...reshuffles] = deal.packs;
    const top = first ? topOf(first, cardsTaken(deal.events), isInGame) : [];
    // Which cards a reshuffle skips is secret, so its cards may lie anywhere in it.
    const dealt = [...top, ...reshuffles.flatMap((pack) => pack.cards)];
    const shown = new Set(deal.events.flatMap(cardsIn));
    for (const card of shown) {
      const isOpened = deal.packs.some((pack) => pack.cards.includes(card));
      demand(isOpened && isInGame(card), `The replay shows ${theCard(card)}, which the proof does not open.`);
      demand(
        dealt.includes(card),
        `The cuts in the proof put ${theCard(card)} below the cards that were dealt.`,
      );
      everShown.add(card);
    }
    if (reshuffles.length === 0) checkOneHolderEach(deal.events);
    count += shown.size;
  }
  for (const card of actions.join().match(WRITTEN_CARD) ?? []) {
    demand(everShown.has(card), `The history names ${theCard(card)}, which the replay does not show.`);
  }
  return count;
}

/** Each deal has its pack, and then those of its reshuffles. What comes before the first has none. */
function dealsOf(events, packs) {
  const deals = [{ packs: [], events: [] }];
  const unused = [...packs];
  for (const event of events) {
    if (event.packOpened && (!event.packOpened.reshuffle || deals.length === 1))
      deals.push({ packs: [], events: [] });
    if (event.packOpened) deals.at(-1).packs.push(unused.shift());
    deals.at(-1).events.push(event);
  }
  return deals;
}

function topOf({ cards, name }, count, isInGame) {
  const stock = cards.filter((card) => !card || isInGame(card));
  const size = CARDS.filter(isInGame).length;
  // By hiding a card that the game skips, a dealer could shift all those under it.
  demand(
    stock.length === size || !cards.some(Boolean),
    `Not every card that the game skips is opened in ${name}.`,
  );
  return stock.slice(0, count);
}

/** No fewer than left the stock. One who looks at a miscount was served at most one more than they asked for. */
function cardsTaken(events) {
  let [taken, asked] = [0, 0];
  for (const { cardsDealt, boardDealt, mishap, acted } of events) {
    const exposed = mishap?.kind === "exposed-in-draw" ? mishap : undefined;
    taken += (cardsDealt ?? boardDealt ?? exposed)?.cards.length ?? 0;
    if (acted?.move.kind === "ACTION_KIND_DRAW") asked = acted.move.amount;
    if (acted?.move.kind === "ACTION_KIND_LOOK") taken += asked + 1;
  }
  return taken;
}

/** Wherever in an event they are, since the felt draws on most of it. */
function cardsIn(value) {
  if (typeof value !== "object" || value === null) return [];
  return Object.entries(value).flatMap(([field, inner]) =>
    CARD_FIELDS.has(field) ? faces(inner) : cardsIn(inner),
  );
}

function faces(cards) {
  const named = cards.filter((card) => card !== UNSEEN);
  demand(new Set(named).size === named.length, "The replay shows one card twice in a hand.");
  return named;
}

function checkOneHolderEach(events) {
  const holders = new Map();
  for (const { cardsDealt, cardsShown, cardsReceived, boardDealt, toEntry } of events) {
    const { cards = [], entry = toEntry } = cardsDealt ?? cardsShown ?? cardsReceived ?? boardDealt ?? {};
    for (const card of faces(cards)) {
      demand((holders.get(card) ?? entry) === entry, `The replay shows ${theCard(card)} in two places.`);
      holders.set(card, entry);
    }
  }
}

const theCard = (card) => (card === JOKER ? cardName(card) : `the ${cardName(card)}`);
