// Points, ratings and dates as the club's tables give them.

import { h } from "../lib/dom.js";
import { dateWords } from "../lib/time.js";

export const signed = (points) => points.toLocaleString(undefined, { signDisplay: "exceptZero" });

export function tenths(rating) {
  // Adding zero leaves no minus on a rating that rounds to nothing.
  const rounded = Math.round(rating * 10) / 10 + 0;
  return rounded.toLocaleString(undefined, { minimumFractionDigits: 1 });
}

export const dateCell = (date) => h("time.unbroken", { datetime: date }, dateWords(date));

export function momentCell(timestamp) {
  const words = new Date(timestamp).toLocaleString(undefined, { dateStyle: "medium", timeStyle: "short" });
  return h("time.moment", { datetime: timestamp }, words);
}

/** Pairs of a term and its value. A false pair is left out. */
export function termList(pairs) {
  const term = ([name, value]) => h("div", h("dt", name), h("dd.typed", value));
  return h("dl.terms", pairs.filter(Boolean).map(term));
}
