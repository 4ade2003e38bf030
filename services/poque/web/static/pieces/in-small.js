// A finished hand in small: a row of cards, and what was won or lost.

import { h } from "../lib/dom.js";
import { figure } from "../lib/words.js";
import { card } from "./cards.js";

export function cardRow(codes, label) {
  return codes.length > 0 && h("span.card-row", { role: "group", "aria-label": label }, codes.map(card));
}

/** Of one of a HandSummary's `players`. */
export function gainOf({ startingStack, finishingStack }) {
  const gain = finishingStack - startingStack;
  if (gain === 0) return h("span.gain.quiet", "Even");
  return h(
    gain > 0 ? "span.gain.won" : "span.gain.lost",
    gain > 0 ? "Won " : "Lost ",
    figure(Math.abs(gain)),
  );
}
