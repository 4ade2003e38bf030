// The table's keys. Each presses the control that bears it, so a key can do no more than a click.

import { h } from "../lib/dom.js";

const FOR_FIGURES = "input[type=number], input[inputmode=numeric]";
const FOR_WORDS = `textarea, select, input:not([type=range], [type=checkbox], [type=radio], ${FOR_FIGURES})`;

/** A button that shows its key. `note` is a second, smaller line. */
export function keyed(label, key, attributes, note) {
  return h(
    "button",
    { type: "button", "aria-keyshortcuts": key, ...attributes },
    label,
    h("kbd", { "aria-hidden": true }, key),
    note && h("small", " ", note),
  );
}

/** A key that no control bears goes to `take`, which says whether it took it. */
export function listenForKeys(signal, take = () => false) {
  addEventListener("keydown", (event) => press(event, take), { signal });
}

function press(event, take) {
  const { key, target } = event;
  if (!key || event.ctrlKey || event.metaKey || event.altKey || document.querySelector("dialog[open]"))
    return;
  const isInFigures = target.matches(FOR_FIGURES);
  if (key === "Escape" && (isInFigures || target.matches(FOR_WORDS))) leave(target);
  // A letter is no part of a figure, so in such a field it is still a key of the table's.
  if (target.matches(FOR_WORDS) || (isInFigures && !/^[a-z]$/i.test(key))) return;
  const control = document.querySelector(`.room [aria-keyshortcuts="${CSS.escape(key.toUpperCase())}"]`);
  if (control || isInFigures || take(key.toUpperCase(), event)) event.preventDefault();
  if (!control || event.repeat) return;
  if (control.matches("input")) {
    control.focus();
    if (control.matches(FOR_FIGURES)) control.select();
    return;
  }
  if (isInFigures) leave(target);
  control.click();
}

function leave(field) {
  field.blur();
  document.querySelector(".rail .controls[tabindex]")?.focus({ preventScroll: true });
}

/**
 * Gives `part` the focus if it has been lost with the controls that went. If it `isUrgent` it is also brought
 * into view, unless the player is typing.
 */
export function turnTo(part, isUrgent) {
  const active = document.activeElement;
  if (!part || active.matches(`${FOR_WORDS}, ${FOR_FIGURES}, dialog *`)) return;
  if (active.matches("body, main")) part.focus({ preventScroll: true });
  if (isUrgent && part.getBoundingClientRect().top < 0) scrollTo(0, 0);
}
