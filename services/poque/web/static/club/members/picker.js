// Choosing members from the club's accounts.

import { attempt } from "../../lib/dialogs.js";
import { h } from "../../lib/dom.js";
import { field } from "../../lib/forms.js";
import { counted, figure } from "../../lib/words.js";
import { workIn } from "./dialog.js";
import { everyAccount, matching, nameAndTag } from "./directory.js";

const MOST_SHOWN = 100;

/**
 * Resolves to a list of accounts, of one unless `many`, or to null if the viewer goes back. `except` holds ids
 * to leave out, and `retired` offers those who have left too.
 */
export async function pickMembers(title, { many = false, except = [], retired = false } = {}) {
  const every = await attempt(everyAccount());
  if (!every) return null;
  const leftOut = new Set(except);
  const offered = every.filter((each) => !leftOut.has(each.id) && !each.erased && (retired || !each.retired));
  const chosen = new Set();
  let [typed, found] = ["", offered];

  function draw(paint) {
    const change = (edit) => (event) => {
      edit(event.target);
      paint();
    };
    const oninput = change(({ value }) => {
      [typed, found] = [value, matching(offered, value)];
      // One who is chosen out of sight would be a surprise.
      if (!many && !found.some((each) => chosen.has(each))) chosen.clear();
    });
    const row = (account) => {
      const onchange = change(({ checked }) => {
        if (!many) chosen.clear();
        chosen[checked ? "add" : "delete"](account);
      });
      const box = {
        type: many ? "checkbox" : "radio",
        name: "member",
        checked: chosen.has(account),
        onchange,
      };
      return h("label", { key: account.id }, h("input", box), nameAndTag(account));
    };
    const hasAll = found.every((each) => chosen.has(each));
    const onclick = change(() => found.forEach((each) => chosen[hasAll ? "delete" : "add"](each)));
    const all = `${hasAll ? "Clear" : "Tick"} all ${figure(found.length)}`;
    return [
      field("Search", { name: "pick", type: "search", maxlength: 200, autocomplete: "off", oninput }),
      h("fieldset.picker", { "aria-label": "Members" }, found.slice(0, MOST_SHOWN).map(row)),
      h(
        "div.row",
        many && found.length > 1 && h("button.small", { type: "button", onclick }, all),
        h("small.quiet", { role: "status" }, foundWords(found, typed)),
      ),
    ];
  }

  return workIn(title, {
    draw,
    verb: () => chosen.size && (many ? `Choose ${counted(chosen.size, "member")}` : "Choose"),
    act: () => offered.filter((each) => chosen.has(each)),
  });
}

function foundWords({ length }, typed) {
  if (!length) return typed ? "No member matches." : "There is no one to choose.";
  if (length <= MOST_SHOWN) return counted(length, "member");
  return `The first ${MOST_SHOWN} of ${figure(length)}. Search for the others.`;
}
