// What a screen reader is told at once. The story has the rest, as a log.

import { counted, figure } from "../lib/words.js";
import { arranged, cardName } from "../pieces/cards.js";
import { miscountWords } from "./controls.js";

const spoken = (cards) => cards.map(cardName).join(", ");

export function turnWords(turn) {
  const { hand, options } = turn;
  // In the order of the keys that discard them.
  const cards = arranged(turn.cards);
  if (options.miscount !== undefined) return `Your turn. ${miscountWords(turn)}`;
  if (options.draw) return `Your turn to draw. You hold ${spoken(cards)}.`;
  const price = options.call
    ? `${figure(options.call)} to ${options.bringIn ? "bring it in" : "call"}`
    : "No bet";
  const board = hand.board.length > 0 ? ` The board is ${spoken(hand.board)}.` : "";
  return `Your turn. ${price}, and the pot is ${figure(hand.pot)}. You hold ${spoken(cards)}.${board}`;
}

export function dealWords({ shares }, entry) {
  const prize = shares.find((share) => share.entry === entry)?.prize ?? 0;
  return `A final deal would give you ${counted(prize, "point")}. Accept it, or play on.`;
}

/** Nothing, for one who was not dealt in. */
export function resultWords({ pots, stacks }, entry) {
  const stack = stacks.find((each) => each.entry === entry);
  if (!stack) return "";
  const shares = pots.flatMap((pot) => pot.shares).filter((share) => share.entry === entry);
  const won = shares.reduce((sum, share) => sum + share.amount, 0);
  return `${won ? `You win ${figure(won)}` : "The hand is over"}. You have ${counted(stack.amount, "chip")}.`;
}
