// Ways to interrupt the viewer: a passing notice, and a card that waits to be closed or answered.

import { Refusal } from "./api.js";
import { h, render } from "./dom.js";

const NOTICE_MS = 6000;
const MOST_NOTICES = 3;
const [notices, voice] = ["notices", "voice"].map((id) => document.getElementById(id));
let pressed = null;

// All that lies behind an open dialog is dimmed and mute, so these two stay in front.
new MutationObserver(() => {
  const front = [...document.querySelectorAll("dialog[open]")].at(-1) ?? document.body;
  if (notices.parentNode !== front) front.append(notices, voice);
}).observe(document.body, { childList: true });

// The second half of a double click must not reach what a dialog covered, or a dialog that has just opened.
addEventListener(
  "click",
  (event) => {
    if (!event.detail) return;
    const dialog = event.target.closest?.("dialog") ?? null;
    if (event.detail === 1) pressed = dialog;
    else if (dialog !== pressed) {
      event.preventDefault();
      event.stopImmediatePropagation();
    }
  },
  true,
);

export function notice(text) {
  const slip = document.createElement("p");
  slip.textContent = text;
  slip.onclick = () => slip.remove();
  for (const old of [...notices.children]) if (old.textContent === text) old.remove();
  if (notices.children.length >= MOST_NOTICES) notices.firstChild.remove();
  notices.append(slip);
  setTimeout(() => slip.remove(), NOTICE_MS);
}

/** Says it to a screen reader alone. */
export function announce(text) {
  const line = document.createElement("p");
  line.textContent = text;
  voice.append(line);
  setTimeout(() => line.remove(), NOTICE_MS);
}

/** The answer to a call, or undefined once the viewer has been told why it was refused. */
export async function attempt(answer) {
  try {
    return await answer;
  } catch (error) {
    if (!(error instanceof Refusal)) throw error;
    notice(error.message);
    return undefined;
  }
}

export function tell(title, ...content) {
  const close = h("button", { autofocus: true, guard: true }, "Close");
  return open(title, (dialog) =>
    render(dialog, h("form", { method: "dialog" }, h("h2", title), content, h("div.row.end", close))),
  );
}

/** The form's fields by name, or null if the viewer thought better of it. */
export function ask(title, verb, ...content) {
  return workIn(title, { draw: () => content, verb: () => verb, act: (fields) => fields });
}

/**
 * A form that stays open while its work is done, so that a refusal loses nothing that was typed. `draw(paint)`
 * gives the content, and `act(fields)` does the work. Resolves to what `act` returns, or to null if the viewer
 * goes back. The button says `verb()`, and is disabled while that is empty.
 */
export async function workIn(title, { draw, verb, act }) {
  let [dialog, outcome, problem, isBusy] = [null, null, "", false];

  async function onsubmit(event) {
    event.preventDefault();
    if (isBusy || !verb()) return;
    [problem, isBusy] = ["", true];
    paint();
    try {
      outcome = await act(Object.fromEntries(new FormData(event.target)));
      dialog.close();
    } catch (error) {
      if (!(error instanceof Refusal)) throw error;
      problem = error.message;
    } finally {
      isBusy = false;
      paint();
    }
  }

  function oninput({ currentTarget: form }) {
    // One who has typed has seen the dialog, and may press Enter at once.
    form.querySelector(":scope > .row > .brass").removeAttribute("aria-disabled");
    if (!problem) return;
    problem = "";
    // Later, so that a field's own `change` is heard before its old value is drawn again.
    setTimeout(paint);
  }

  function paint() {
    const buttons = h(
      "div.row.end",
      h("button", { type: "button", disabled: isBusy, onclick: () => dialog.close() }, "Back"),
      h("button.brass", { guard: title, disabled: !verb() }, verb() || "Choose"),
    );
    const refused = problem && h("p.problem.typed", { role: "alert" }, problem);
    const content = [h("h2", title), h("div.spaced", draw(paint)), refused, buttons];
    render(dialog, h("form", { onsubmit, oninput }, content));
  }

  await open(title, (made) => {
    dialog = made;
    dialog.oncancel = (event) => {
      if (isBusy) event.preventDefault();
    };
    paint();
  });
  return outcome;
}

/** Resolves once it has closed. A button that fetches first may be pressed twice, and opens only one. */
async function open(title, fill) {
  const isSame = (other) => other.getAttribute("aria-label") === title;
  if ([...document.querySelectorAll("dialog[open]")].some(isSame)) return;
  const dialog = document.createElement("dialog");
  dialog.className = "sheet";
  dialog.setAttribute("aria-label", title);
  fill(dialog);
  document.body.append(dialog);
  dialog.showModal();
  dialog.scrollTop = 0;
  await new Promise((resolve) => (dialog.onclose = resolve));
  dialog.remove();
}
