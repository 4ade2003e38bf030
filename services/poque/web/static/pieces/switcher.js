// Buttons by which a page shows another part of what it holds.

import { h } from "../lib/dom.js";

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
