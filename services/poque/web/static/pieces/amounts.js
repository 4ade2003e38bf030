// Figures and words that must fit a small space on the table.

import { h } from "../lib/dom.js";
import { figure } from "../lib/words.js";

const UNITS = [
  [1e12, "T"],
  [1e9, "B"],
  [1e6, "M"],
  [1e3, "K"],
];

/** Shows `long` where the style has room for it, and otherwise `short`. A screen reader gets the long. */
export function shortened(long, short, { always = false } = {}) {
  return h(
    "span",
    { title: long },
    h(always ? "span.unseen" : "span.long", long),
    h("span", { class: !always && "short", "aria-hidden": true }, short),
  );
}

/** Chips, in full up to 999,999 on any screen. */
export function chipFigure(amount) {
  if (amount < 1e6) return figure(amount);
  return shortened(figure(amount), roughly(amount, 4), { always: amount >= 1e8 });
}

export function bountyFigure(points) {
  return points < 1e4 ? figure(points) : shortened(figure(points), roughly(points, 3), { always: true });
}

/** Rounded down, so that it never promises chips that are not there. */
function roughly(amount, digits) {
  const [unit, letter] = UNITS.find(([each]) => amount >= each);
  const step = 10 ** (String(amount).length - digits);
  return `${figure((amount - (amount % step)) / unit)}${letter}`;
}
