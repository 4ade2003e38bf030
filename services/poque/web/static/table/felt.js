// The table itself: seats, cards, bets and pots, with the viewer's seat nearest him.

import { classes, h } from "../lib/dom.js";
import { named } from "../lib/lists.js";
import { clockFace, msUntil } from "../lib/time.js";
import { capital, figure, gameName } from "../lib/words.js";
import { arranged, card, cardName, UNSEEN } from "../pieces/cards.js";
import { chips } from "../pieces/chips.js";
import { potName } from "./story.js";

const HURRY_MS = 8000;
const SAID = {
  ACTION_KIND_CHECK: "Checks",
  ACTION_KIND_CALL: "Calls",
  ACTION_KIND_RAISE: "Raises",
};

/**
 * `me` is the viewer's entry, if he has one here. `discards` is a Set while he may choose them, with
 * `onDiscard(card)`. `turnMs` is the length of a turn, and `message` takes the middle between hands.
 * In an organiser's replay, `known` has everyone's cards by entry.
 */
export function felt(view, options) {
  const people = peopleAt(view);
  const count = Math.max(view.seatCount, ...people.map((each) => each.seat));
  const nearest = people.find((each) => each.entry === options.me)?.seat ?? 1;
  const places = Array.from({ length: count }, (_, index) => {
    const person = people.find((each) => each.seat === index + 1);
    const spot = spotOf((index + 1 - nearest + count) % count, count);
    return person ? place(view, person, spot, options) : h("div.chair", spot);
  });
  return h("div.felt", { class: `seats-${count}` }, h("div.baize"), middle(view, options), places);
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

function place(view, person, spot, options) {
  const { hand, result } = view;
  const isMe = person.entry === options.me;
  const won = (result?.pots ?? []).flatMap((pot) => pot.shares).filter(({ entry }) => entry === person.entry);
  const winnings = won.reduce((sum, { amount }) => sum + amount, 0);
  const isToAct = hand?.toAct === person.entry;
  const state = classes({ me: isMe, folded: person.folded, acting: isToAct, winner: winnings > 0 });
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
        h("span", result && "Wins ", figure(before)),
      ),
  ];
}

function holding(view, person, { me, discards, onDiscard, known }) {
  const shown = view.shown[person.entry];
  const isStud = view.hand.game.form === "stud";
  const inOrder = (cards) => (isStud ? cards : arranged(cards));
  if (person.entry === me && view.cards.length > 0) {
    return inOrder(view.cards).map((code, index) => {
      if (!discards) {
        const isDown = isStud && !shown && !person.showing.includes(code);
        return h("span.held", { key: code }, card(code), isDown && h("small", "Face down"));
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
  return [...Array(person.hidden).fill(UNSEEN), ...person.showing].map(card);
}

function remarkOn({ hand, shown, said, result, turnClock }, person, isToAct) {
  const { entry, drew } = person;
  if (!person.isDealtIn) return hand && !result ? "Next hand" : "";
  if (shown[entry]) return shown[entry].openers ? "Openers" : capital(shown[entry].description);
  if (person.folded) return "Folded";
  if (result) return "";
  if (isToAct) return turnClock ? timeLeft(turnClock) : "To act";
  const draw = drew !== undefined && (drew ? `Drew ${drew}` : "Stood pat");
  return [draw, person.stack === 0 ? "All-in" : saying(said[entry], hand)].filter(Boolean).join(" · ");
}

function saying(move, hand) {
  if (move?.kind === "ACTION_KIND_CHECK" && (hand.needsOpeners || (hand.opener && hand.round === 1)))
    return "Passes";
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
  const pots = result?.pots ?? [{ amount: hand.pot }];
  const gathered = hand.pot - hand.players.reduce((sum, player) => sum + player.bet, 0);
  const pot = ({ amount }, index) => h("p.pot", h("small", potName(index, pots.length)), " ", figure(amount));
  const stage = hand.needsOpeners ? "Jacks or better to open" : hand.phase === "PHASE_DRAW" && "The draw";
  return h(
    "div.middle",
    h("div.gathered", !result && gathered > 0 && chips(gathered, hand.stakes)),
    h("div.pots", pots.map(pot)),
    h("p.lettering", (!result && stage) || gameName(hand.game)),
  );
}
