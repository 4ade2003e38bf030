// A table's events as sentences, for the eye and for a screen reader.

import { h } from "../lib/dom.js";
import { drawName, draws, nextBoardName } from "../lib/streets.js";
import { counted, figure, handWords } from "../lib/words.js";
import { arranged, cardsInBrief, UNSEEN } from "../pieces/cards.js";
import { kindOf } from "./view.js";

const KEPT_LINES = 150;

/** What an event adds to the story, given the view before it. Each line is `{text, kind}`. */
export function linesOf(event, view) {
  const [kind, content] = kindOf(event);
  // The isolates keep a name in a right-to-left script from reordering its sentence.
  const who = (entry) => {
    const { name = `Entry ${entry}`, mark } = view.names[entry] ?? {};
    return `\u2068${name}\u2069${mark ? ` ${mark}` : ""}`;
  };
  const told = [SENTENCES[kind]?.(content, who, view, event)].flat().filter(Boolean);
  const returned = kind === "handEnded" && content.pots.some((pot) => pot.amount) ? content.returned : [];
  return [
    ...returned.map(({ entry, amount }) => ({
      text: `${who(entry)} takes back ${figure(amount)} that no one matched.`,
      kind: "returned",
    })),
    ...told.map((text) => ({ text, kind })),
  ];
}

const SENTENCES = {
  tableState: ({ hand }) => hand && `Hand ${figure(hand.number)}${hand.moves.length ? ", in play" : ""}`,
  handBegan: ({ number }) => `Hand ${figure(number)}`,
  posted: ({ entry, stake, amount }, who) =>
    stake !== "ante" && `${who(entry)} posts the ${stake.replace("-", " ")}, ${figure(amount)}.`,
  handState: (state, _, { hand }) => {
    const isNew = hand?.phase !== state.phase || hand.round !== state.round;
    return isNew && state.phase === "PHASE_DRAW" && draws(state.game) > 1 && `${drawName(state)}.`;
  },
  boardDealt: ({ cards }, _, { hand }) => hand && `The ${nextBoardName(hand)}: ${cardsInBrief(cards)}.`,
  packOpened: ({ reshuffle }) => reshuffle && "The discards are shuffled to serve the draw.",
  cardsDealt: ({ entry, cards }, who) => {
    const faced = cards.filter((card) => card !== UNSEEN);
    return faced.length > 0 && `${who(entry)} is dealt ${cardsInBrief(faced)}.`;
  },
  cardsReceived: ({ cards }, who, { hand, cards: held }, { toEntry }) => {
    if (hand?.phase !== "PHASE_DRAW") return null;
    const [thrown, served] = [without(held, cards), without(cards, held)];
    const parts = [
      thrown.length > 0 && `discards ${cardsInBrief(arranged(thrown))}`,
      served.length > 0 && `${playerOf(hand, toEntry)?.folded ? "sees" : "is dealt"} ${cardsInBrief(served)}`,
    ].filter(Boolean);
    return parts.length > 0 && `${who(toEntry)} ${parts.join(" and ")}.`;
  },
  acted: ({ move, stack }, who, { hand, sitters }) => {
    const sitsOut = sitters.some(({ entry, sittingOut }) => entry === move.entry && sittingOut);
    const forced = sitsOut ? ", sitting out" : ", out of time";
    const isAllIn = stack === 0 && /CALL|RAISE/.test(move.kind);
    const how = `${isAllIn ? ", all-in" : ""}${move.timedOut ? forced : ""}${move.refused ? ", after a refused answer" : ""}`;
    return hand && `${who(move.entry)} ${deed(move, hand)}${how}.`;
  },
  dealPassed: () => "No one opens. All ante again, and the cards are dealt afresh.",
  mishap: ({ entry, description, cards }, who) =>
    `${entry ? `${who(entry)}: ` : ""}${description} ${cardsInBrief(cards)}`,
  cardsShown: (shown, who) => {
    const cards = cardsInBrief(arranged(shown.cards));
    if (shown.early) return `${who(shown.entry)} turns up ${cards}.`;
    return `${who(shown.entry)} shows ${shown.openers ? "openers" : handWords(shown)}: ${cards}.`;
  },
  cardsMucked: ({ entry }, who) => `${who(entry)} mucks.`,
  handEnded: ({ pots }, who) => {
    if (!pots.some((pot) => pot.amount)) return "No one comes in, and the blind goes back.";
    return pots.flatMap((pot) =>
      pot.shares.map(({ entry, amount }) => {
        const half = pot.half && `${pot.half} half of the `;
        const from = pots.length > 1 ? ` from the ${half}${potName(pot, pots).toLowerCase()}` : "";
        return `${who(entry)} wins ${figure(amount)}${from}.`;
      }),
    );
  },
};

const without = (cards, others) => cards.filter((card) => !others.includes(card));
const playerOf = (hand, entry) => hand.players.find((player) => player.entry === entry);

function deed({ entry, kind, amount, bringIn }, hand) {
  switch (kind) {
    case "ACTION_KIND_FOLD":
      return "folds";
    case "ACTION_KIND_CHECK":
      return hand.needsOpeners ? "passes" : "checks";
    case "ACTION_KIND_CALL":
      // A move has the player's whole bet in the round, and a call is of what it adds.
      return `${bringIn ? "brings it in for" : "calls"} ${figure(amount - playerOf(hand, entry).bet)}`;
    case "ACTION_KIND_RAISE":
      return `${raiseVerb(hand, amount).toLowerCase().replace(/^\w+/, "$&s")} ${figure(amount)}`;
    case "ACTION_KIND_DRAW":
      return amount ? `draws ${counted(amount, "card")}` : "stands pat";
    case "ACTION_KIND_DECLINE":
      return "declines the cards served";
    default:
      return "looks at the cards served, and is out";
  }
}

/** Whether a raise to this amount makes the bring-in up to a full bet. */
export function completes({ stakes, round }, amount) {
  return stakes.bringIn > 0 && round === 1 && amount === stakes.minBet;
}

export function raiseVerb(hand, amount) {
  if (completes(hand, amount)) return "Complete to";
  if (hand.players.some((player) => player.bet > 0)) return "Raise to";
  return hand.needsOpeners ? "Open for" : "Bet";
}

export function potName({ number }, pots) {
  const sidePots = pots.at(-1).number;
  if (number === 0) return sidePots > 0 ? "Main pot" : "Pot";
  return sidePots > 1 ? `Side pot ${number}` : "Side pot";
}

/** Old lines go in batches, since dropping one rewrites all that a screen reader is following. */
export function withLines(lines, added) {
  const all = [...lines, ...added];
  return all.length > 2 * KEPT_LINES ? all.slice(-KEPT_LINES) : all;
}

export function storyBox(lines) {
  const line = ({ text, kind, href }) => h("p", { class: kind }, text, href && h("a", { href }, "Replay"));
  return h("div.story", { role: "log", "aria-label": "The play", tabindex: 0 }, h("div", lines.map(line)));
}
