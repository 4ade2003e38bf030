// The middle of the table: the pots, the board, and word of what is going on.

import { h } from "../lib/dom.js";
import { drawName } from "../lib/streets.js";
import { capital, gameName } from "../lib/words.js";
import { chipFigure } from "../pieces/amounts.js";
import { card } from "../pieces/cards.js";
import { chips } from "../pieces/chips.js";
import { hidesMisdeal, mishapSlip } from "./mishaps.js";
import { potName } from "./story.js";

// Past so many, the felt gives totals and the story has each pot.
const LISTED_POTS = 4;

export const sum = (parts) => parts.reduce((total, { amount }) => total + amount, 0);

/** The totals of what went whole, to high hands and to low ones. */
export function byHalf(parts) {
  return ["", "high", "low"]
    .map((half) => ({ half, amount: sum(parts.filter((part) => part.half === half)) }))
    .filter(({ amount }) => amount > 0);
}

export function middle(view, message) {
  const { hand, result } = view;
  const board =
    hand?.board.length > 0 &&
    h("div.board", { role: "group", "aria-label": "The board" }, hand.board.map(card));
  if (message || !hand) return h("div.middle", h("p.message", message), board);
  return h(
    "div.middle",
    result ? potsWon(result.pots) : potsInPlay(hand),
    board,
    h("p.lettering", (!result && stageOf(hand)) || gameName(hand.game)),
    !result && mishapSlip(view),
  );
}

function stageOf(hand) {
  if (hand.needsOpeners) return "Jacks or better to open";
  if (hand.phase === "PHASE_DRAW") return drawName(hand);
  return hidesMisdeal(hand) && "After a misdeal";
}

const pot = ({ name, amount }) => h("p.pot", h("small", name), " ", chipFigure(amount));

function potsInPlay({ pot: total, gatheredPots, players, stakes }) {
  const gathered = total - players.reduce((bets, player) => bets + player.bet, 0);
  const pots = gatheredPots.map((amount, number) => ({ amount, number }));
  const listed = pots.map((each) => ({ name: potName(each, pots), amount: each.amount }));
  if (listed.length > LISTED_POTS) {
    const rest = listed.splice(LISTED_POTS - 1);
    listed.push({ name: `${rest.length} more pots`, amount: sum(rest) });
  }
  return [
    h(
      "div.gathered",
      gathered > 0 && chips(gathered, stakes),
      pot({ name: listed.length > 0 ? "Total" : "Pot", amount: total }),
    ),
    listed.length > 0 && h("div.pots", listed.map(pot)),
  ];
}

function potsWon(pots) {
  const name = (each) => [potName(each, pots), each.half].filter(Boolean).join(", ");
  const listed =
    pots.length > LISTED_POTS
      ? byHalf(pots).map(({ half, amount }) => ({ name: half ? `${capital(half)} halves` : "Pots", amount }))
      : pots.map((each) => ({ name: name(each), amount: each.amount }));
  return listed.length > 1
    ? [null, h("div.pots", listed.map(pot))]
    : [h("div.gathered", listed.map(pot)), null];
}
