// Small controls by which a page shows another part of what it holds.

import { h } from "../lib/dom.js";
import { figure } from "../lib/words.js";

/** Buttons of which one is down. `options` has the words for each value. */
export function switcher(label, options, chosen, onChoose) {
  const button = ([value, words]) =>
    h(
      "button.small",
      { type: "button", "aria-pressed": value === chosen, onclick: () => onChoose(value) },
      words,
    );
  return h("div.switcher", { role: "group", "aria-label": label }, Object.entries(options).map(button));
}

/** Under a list that shows only its first items. */
export function showMore(shown, total, onclick) {
  if (shown >= total) return null;
  return h(
    "div.row.end",
    h("small.quiet", `${figure(shown)} of ${figure(total)}`),
    h("button", { type: "button", onclick }, "Show more"),
  );
}
