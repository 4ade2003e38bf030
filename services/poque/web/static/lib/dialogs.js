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
  return open(title, content, [h("button", { autofocus: true, guard: true }, "Close")]);
}

/** The form's fields by name, or null if the viewer thought better of it. */
export function ask(title, verb, ...content) {
  const back = h(
    "button",
    { type: "button", onclick: (event) => event.target.closest("dialog").close() },
    "Back",
  );
  return open(title, content, [back, h("button.brass", { value: "yes", guard: true }, verb)]);
}

function open(title, content, buttons) {
  const dialog = document.createElement("dialog");
  dialog.className = "sheet";
  dialog.setAttribute("aria-label", title);
  render(dialog, h("form", { method: "dialog" }, h("h2", title), content, h("div.row.end", buttons)));
  // One who has typed has seen the dialog, and may press Enter at once.
  dialog.oninput = () => dialog.querySelector("[value=yes]")?.removeAttribute("aria-disabled");
  document.body.append(dialog);
  dialog.showModal();
  dialog.scrollTop = 0;
  return new Promise((resolve) => {
    dialog.onclose = () => {
      resolve(dialog.returnValue ? Object.fromEntries(new FormData(dialog.firstChild)) : null);
      dialog.remove();
    };
  });
}
