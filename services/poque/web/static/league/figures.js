// Scores as they are written, and what they mean.

import { h } from "../lib/dom.js";
import { signed, tenths } from "../pieces/figures.js";

export const rateWords = (rate) => `${Math.round(rate * 10) > 0 ? "+" : ""}${tenths(rate).replace("-", "−")}`;

export const roughRateWords = (rate) => signed(Math.round(rate)).replace("-", "−");

export const intervalWords = (rate, half) => `${rateWords(rate)} ± ${tenths(half)}`;

const cell = (selector, rate, half) => [
  h(selector, rateWords(rate)),
  " ",
  h("small.quiet.aside", `± ${tenths(half)}`),
];

export const adjustedCell = (score) => score && cell("strong", score.adjusted, score.adjustedCi95);

export const rawCell = (score) => score && cell("span", score.winRate, score.ci95);

export function scoreKey(...more) {
  return h(
    "p.quiet",
    h(
      "small",
      more,
      "Scores are least bets won per 100 hands, with 95% intervals. The adjusted score is the raw one less the ",
      "luck of the cards, and gives the places. Scores move on 100 hands at a time.",
    ),
  );
}
