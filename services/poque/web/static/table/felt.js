// The table itself: seats, cards, bets and pots, with the viewer's seat nearest him.

import { classes, h } from "../lib/dom.js";
import { named } from "../lib/lists.js";
import { boardCards, cardsEach, drawName, holeCards, upCards } from "../lib/streets.js";
import { clockFace, msUntil } from "../lib/time.js";
import { capital, figure, gameName } from "../lib/words.js";
import { arranged, card, cardName, UNSEEN } from "../pieces/cards.js";
import { chips } from "../pieces/chips.js";
import { completes, potName } from "./story.js";

const HURRY_MS = 8000;
// The oval has room for so many seats of five cards. A fuller table takes the ten set places of crowded.css.
const OVAL_SEATS = 6;
const SET_PLACES = 10;
// Past so many, the felt gives totals and the story has each pot.
const LISTED_POTS = 4;
const SAID = {
  ACTION_KIND_CHECK: "Checks",
  ACTION_KIND_CALL: "Calls",
  ACTION_KIND_RAISE: "Raises",
};

/**
 * `me` is the viewer's entry, if he has one here. `discards` is a Set while he may choose them, with
 * `onDiscard(card)`. `turnMs` is the length of a turn, and `message` takes the middle between hands.
 * With no hand, the table is laid for `game`. In an organiser's replay, `known` has everyone's cards by entry.
 */
export function felt(view, options) {
  const people = peopleAt(view);
  const count = Math.max(view.seatCount, ...people.map((each) => each.seat));
  const nearest = people.find((each) => each.entry === options.me)?.seat ?? 1;
  const game = view.hand?.game ?? options.game;
  const isCrowded = count > OVAL_SEATS || boardCards(game) > 0 || cardsEach(game) > 5;
  const places = Array.from({ length: count }, (_, index) => {
    const person = people.find((each) => each.seat === index + 1);
    const spot = (isCrowded ? setPlaceOf : spotOf)((index + 1 - nearest + count) % count, count);
    return person ? place(view, person, spot, options) : h("div.chair", spot);
  });
  const layout = classes({ crowded: isCrowded, [`cards-${cardsEach(game)}`]: true });
  return h("div.felt", { class: layout }, h("div.baize"), middle(view, options), places);
}

/** Those in the hand keep their seats on the screen until the next one, even if they have left. */
function peopleAt({ hand, sitters, result }) {
  const players = (hand?.players ?? []).map((player) => {
    const sitter = result && sitters.find((each) => each.entry === player.entry);
    return { ...player, stack: sitter?.stack ?? player.stack, isDealtIn: true };
  });
  const isNew = (sitter) =>
    !players.some(({ seat, entry }) => seat === sitter.seat || entry === sitter.entry);
  return [...players, ...sitters.filter(isNew)];
}

/** Clockwise from the bottom, on an oval with full shoulders. Both figures run from -1 to 1. */
function spotOf(steps, count) {
  const angle = (2 * Math.PI * steps) / count;
  const full = (value, power) => (Math.sign(value) * Math.abs(value) ** power).toFixed(3);
  return { "--x": full(-Math.sin(angle), 0.5), "--y": full(Math.cos(angle), 0.9) };
}

/** Places count from 0 at the bottom to 5 at the top, the same up either side. */
function setPlaceOf(steps, count) {
  const height = Math.ceil((Math.min(steps, count - steps) * SET_PLACES) / count - 0.5);
  return { "data-place": height, "--side": steps && Math.sign(2 * steps - count) };
}

function place(view, person, spot, options) {
  const { hand, result } = view;
  const isMe = person.entry === options.me;
  const sharesOf = (pot) => pot.shares.map((share) => ({ ...share, half: pot.half }));
  const won = (result?.pots ?? []).flatMap(sharesOf).filter(({ entry }) => entry === person.entry);
  const winnings = sum(won);
  const isOut = person.folded || view.mucked.includes(person.entry);
  const isToAct = hand?.toAct === person.entry;
  const state = classes({ me: isMe, folded: isOut, acting: isToAct, winner: winnings > 0 });
  const who = view.names[person.entry] ?? { name: `Entry ${person.entry}` };
  const before = result ? winnings : person.bet;
  const remark = remarkOn(view, person, isToAct);
  return [
    h(
      "section.seat",
      { ...spot, class: state, "aria-label": `Seat ${person.seat}` },
      h("div.holding", { key: hand?.number }, person.isDealtIn && holding(view, person, options)),
      h(
        "div.plate",
        named(who),
        h("span.stack", figure(person.stack)),
        h("span.markers", markers(hand, person)),
        isToAct && view.turnClock && fuse(view.turnClock, options.turnMs),
      ),
      remark && h("span.remark", remark),
    ),
    before > 0 &&
      h(
        "div.wager",
        { ...spot, key: `${before}${!result}`, class: state },
        chips(before, hand.stakes),
        result
          ? byHalf(won).map(({ half, amount }) =>
              h("span", h("small", capital(half) || "Wins"), " ", figure(amount)),
            )
          : h("span", figure(before)),
      ),
  ];
}

const sum = (parts) => parts.reduce((total, { amount }) => total + amount, 0);

/** The totals of what went whole, to high hands and to low ones. */
function byHalf(parts) {
  return ["", "high", "low"]
    .map((half) => ({ half, amount: sum(parts.filter((part) => part.half === half)) }))
    .filter(({ amount }) => amount > 0);
}

function holding(view, person, { me, discards, onDiscard, known }) {
  const shown = view.shown[person.entry];
  const { game } = view.hand;
  const dealsUp = upCards(game) > 0;
  const inOrder = (cards) => (dealsUp ? cards : arranged(cards));
  if (person.entry === me && view.cards.length > 0) {
    return inOrder(view.cards).map((code, index) => {
      if (!discards) {
        const isDown = dealsUp && !shown && !person.showing.includes(code);
        return h("span.held", { key: code }, card(code), isDown && h("small", "Down"));
      }
      const isThrown = discards.has(code);
      const label = { "aria-label": `Discard ${cardName(code)}`, "aria-keyshortcuts": index + 1 };
      const press = { key: code, ...label, "aria-pressed": isThrown, onclick: () => onDiscard(code) };
      return h("button.held", press, card(code), isThrown && h("small", "Discard"));
    });
  }
  if (shown) return inOrder(shown.cards).map(card);
  if (person.folded) return null;
  if (known?.[person.entry]) return inOrder(known[person.entry]).map(card);
  if (view.mucked.includes(person.entry)) return null;
  const cards = Array(person.hidden).fill(UNSEEN);
  cards.splice(holeCards(game), 0, ...person.showing);
  return cards.map(card);
}

function remarkOn({ hand, shown, mucked, said, result, turnClock }, person, isToAct) {
  const { entry, drew } = person;
  if (!person.isDealtIn) return hand && !result ? "Next hand" : "";
  if (shown[entry]?.openers) return "Openers";
  if (shown[entry]?.description) {
    const { description, lowDescription } = shown[entry];
    return [capital(description), lowDescription && h("span.low", capital(lowDescription))];
  }
  if (mucked.includes(entry)) return "Mucked";
  if (person.folded) return "Folded";
  if (result) return "";
  if (isToAct) return turnClock ? timeLeft(turnClock) : "To act";
  const draw = drew !== undefined && (drew ? `Drew ${drew}` : "Stood pat");
  return [draw, person.stack === 0 ? "All-in" : saying(said[entry], hand)].filter(Boolean).join(" · ");
}

function saying(move, hand) {
  if (move?.kind === "ACTION_KIND_CHECK" && (hand.needsOpeners || (hand.opener && hand.round === 1)))
    return "Passes";
  if (move?.bringIn) return "Brings it in";
  if (move?.kind === "ACTION_KIND_RAISE" && completes(hand, move.amount)) return "Completes";
  const first = hand.moves.find((each) => each.round === hand.round && each.kind === "ACTION_KIND_RAISE");
  const isFirstBet = move && move.entry === first?.entry && move.amount === first.amount;
  if (isFirstBet && (hand.round > 1 || !hand.stakes.blind)) return "Bets";
  return SAID[move?.kind];
}

function markers(hand, { entry }) {
  if (!hand?.players.length) return null;
  return [
    hand.players.at(-1).entry === entry && h("span.marker.deal", "Deal"),
    hand.players[0].entry === entry && hand.game.opening === "age" && h("span.marker.age", "Age"),
    hand.opener === entry && h("span.marker.opener", "Opener"),
  ];
}

/** The turn's own time, and after it the time bank. */
function span({ deadline, bankTime = deadline }) {
  const ownMs = msUntil(bankTime);
  if (ownMs > 0 || bankTime === deadline) return { leftMs: ownMs };
  return { leftMs: msUntil(deadline), bankMs: Date.parse(deadline) - Date.parse(bankTime) };
}

function timeLeft(turnClock) {
  const { leftMs, bankMs } = span(turnClock);
  return h("span", { role: "timer" }, bankMs ? "Time bank " : "To act ", clockFace(leftMs));
}

function fuse(turnClock, turnMs) {
  const { leftMs, bankMs } = span(turnClock);
  const share = Math.max(0, Math.min(1, leftMs / (bankMs ?? turnMs)));
  return h("span.fuse", {
    "--left": share.toFixed(3),
    class: classes({ short: bankMs || leftMs < HURRY_MS }),
  });
}

function middle({ hand, result }, { message }) {
  if (message || !hand) return h("div.middle", h("p.message", message));
  const pots = namedPots(result?.pots ?? [{ amount: hand.pot, number: 0, half: "" }]);
  const gathered = hand.pot - hand.players.reduce((sum, player) => sum + player.bet, 0);
  const pot = ({ name, amount }) => h("p.pot", h("small", name), " ", figure(amount));
  const stage = hand.needsOpeners ? "Jacks or better to open" : hand.phase === "PHASE_DRAW" && drawName(hand);
  return h(
    "div.middle",
    h("div.gathered", !result && gathered > 0 && chips(gathered, hand.stakes)),
    h("div.pots", pots.map(pot)),
    hand.board.length > 0 &&
      h("div.board", { role: "group", "aria-label": "The board" }, hand.board.map(card)),
    h("p.lettering", (!result && stage) || gameName(hand.game)),
  );
}

function namedPots(pots) {
  if (pots.length > LISTED_POTS)
    return byHalf(pots).map(({ half, amount }) => ({
      name: half ? `${capital(half)} halves` : "Pots",
      amount,
    }));
  const name = (pot) => [potName(pot, pots), pot.half].filter(Boolean).join(", ");
  return pots.map((pot) => ({ name: name(pot), amount: pot.amount }));
}
