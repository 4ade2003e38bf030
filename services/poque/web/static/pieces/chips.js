// Chips in the period's four colours. They are a picture of an amount, which is always written beside them.

import { h } from "../lib/dom.js";

// In white chips, from the top. A white one is the hand's smallest stake.
const WORTH = { yellow: 100, blue: 25, red: 5, white: 1 };
const TALLEST = 7;

export function chipValues(stakes) {
  const white = Math.min(...[stakes.ante, stakes.blind, stakes.bringIn, stakes.minBet].filter(Boolean));
  return Object.entries(WORTH).map(([colour, whites]) => [colour, whites * white]);
}

export function chips(amount, stakes) {
  let left = amount;
  const piles = chipValues(stakes).map(([colour, value]) => {
    const count = colour === "white" ? Math.ceil(left / value) : Math.floor(left / value);
    left -= count * value;
    return count > 0 && pile(colour, Math.min(count, TALLEST));
  });
  return h("span.chips", { "aria-hidden": true }, piles);
}

export function pile(colour, count) {
  const chip = (_, place) =>
    h(
      "g",
      { transform: `translate(${(place % 3) * 0.3} ${-3.4 * place})` },
      h("path.edge", { d: "M-11 0v3.4a11 5.5 0 0 0 22 0V0Z" }),
      h("ellipse.top", { rx: 11, ry: 5.5 }),
      place === count - 1 && h("ellipse.ring", { rx: 7.2, ry: 3.3 }),
    );
  return h(`svg.pile.${colour}`, { viewBox: "-12 -6 24 16" }, Array.from({ length: count }, chip));
}
