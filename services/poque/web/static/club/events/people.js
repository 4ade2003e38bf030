// The settings that list members, and the house's bots.

import { h } from "../../lib/dom.js";
import { named } from "../../lib/lists.js";
import { counted, figure } from "../../lib/words.js";
import { pickMembers } from "../members/picker.js";
import { group, whole } from "./controls.js";
import { stepsOf } from "./draft.js";

const FIRST_SHOWN = 30;

export function members(form, setting) {
  const { key, label } = setting;
  const listed = form.stated(key) ?? [];
  const shown = form.opened.has(key) ? listed : listed.slice(0, FIRST_SHOWN);
  const keep = (kept) => {
    form.put(key, kept);
    document.getElementById(`field-${key}`)?.focus();
  };
  const add = async () => {
    const picked = await pickMembers(label, { many: true, except: listed.map((each) => each.account_id) });
    if (picked) keep([...listed, ...picked.map(({ id, name }) => ({ account_id: id, name }))]);
  };
  const slip = (member) => {
    const onclick = () => keep(listed.filter((each) => each !== member));
    const remove = { "aria-label": `Remove ${member.name}`, guard: listed.length, onclick };
    return h("li", named(member), h("button.plain", remove, "×"));
  };
  const clear = { guard: true, onclick: () => keep([]) };
  return group(form, setting, [
    h("ul.slips", shown.map(slip)),
    h(
      "div.row",
      h("button.small", { onclick: add }, "Add members"),
      shown.length < listed.length &&
        h("button.small", { onclick: () => form.open(key) }, `Show all ${figure(listed.length)}`),
      listed.length > 1 && h("button.small", clear, `Remove all ${counted(listed.length, "member")}`),
    ),
  ]);
}

/** A count for each strategy that is installed, and for any other that the draft has. */
export function botCounts(form, setting) {
  const installed = form.choices("house_bots.strategy").map(({ value }) => value);
  const names = new Set([...installed, ...Object.keys(form.first(setting.key) ?? {})]);
  const count = (name) =>
    whole(form, { key: [...stepsOf(setting.key), name], label: name, placeholder: "0" });
  return group(form, setting, h("div.fields.cells", [...names].map(count)));
}
