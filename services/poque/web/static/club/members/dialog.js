// A dialog that stays open while its work is done, so that a refusal loses nothing that was typed.

import { Refusal } from "../../lib/api.js";
import { h, render } from "../../lib/dom.js";

/**
 * `draw(paint)` gives the content, and `act(fields)` does the work. Resolves to what `act` returns, or to null
 * if the viewer goes back. The button says `verb()`, and is disabled while that is empty.
 */
export function workIn(title, { draw, verb, act }) {
  const dialog = Object.assign(document.createElement("dialog"), { className: "sheet" });
  let [outcome, problem, isBusy] = [null, "", false];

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

  function oninput() {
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
    render(
      dialog,
      h("form", { onsubmit, oninput }, h("h2", title), h("div.spaced", draw(paint)), refused, buttons),
      h("div.voice.unseen", { "aria-live": "polite" }),
    );
  }

  dialog.setAttribute("aria-label", title);
  dialog.oncancel = (event) => {
    if (isBusy) event.preventDefault();
  };
  paint();
  document.body.append(dialog);
  dialog.showModal();
  return new Promise((resolve) => {
    dialog.onclose = () => {
      resolve(outcome);
      dialog.remove();
    };
  });
}
