// The kinds of control. Each is given the form and a row of fields.js, and draws the setting with its error.

import { h } from "../../lib/dom.js";
import { choice, field, paragraph, tick } from "../../lib/forms.js";
import { capital } from "../../lib/words.js";
import { stepsOf } from "./draft.js";

// Far over the server's limits, which it tells by itself. The longest is a list of shares.
const MOST_CHARS = 200_000;
export const USUAL = "As usual";

const nameOf = ({ key }) => stepsOf(key).join(".");
const spelled = (value) => capital(value.replace(/[-_]/g, " "));

function notesOf(form, setting) {
  const limits = setting.isTerse ? "" : form.limits(setting.key);
  const hint = [setting.hint, limits && `${limits}.`].filter(Boolean).join(" ");
  return { hint, error: form.claim(nameOf(setting), setting.title ?? setting.label) };
}

function typing(form, setting) {
  const { key, type, inputmode, placeholder = "" } = setting;
  const usual = String(form.usual(key) ?? "");
  return {
    name: nameOf(setting),
    value: String(form.stated(key) ?? ""),
    placeholder: setting.isRequired ? null : usual || placeholder || null,
    type,
    inputmode,
    maxlength: MOST_CHARS,
    autocomplete: "off",
    oninput: ({ target }) => form.put(key, target.value),
  };
}

export const text = (form, setting) => field(setting.label, typing(form, setting), notesOf(form, setting));
export const whole = (form, setting) => text(form, { ...setting, inputmode: "numeric" });
export const decimal = (form, setting) => text(form, { ...setting, inputmode: "decimal" });
export const date = (form, setting) => text(form, { ...setting, type: "date" });

export function prose(form, setting) {
  return h(
    "div.whole",
    paragraph(setting.label, { ...typing(form, setting), rows: 2 }, notesOf(form, setting)),
  );
}

/** Typed, with the server's choices as suggestions. */
export function suggested(form, setting) {
  const list = `choices-${nameOf(setting)}`;
  const option = ({ value }) => h("option", { value });
  return h(
    "div",
    field(setting.label, { ...typing(form, setting), list }, notesOf(form, setting)),
    h("datalist", { id: list }, form.choices(setting.key).map(option)),
  );
}

/** `blank` is the words for making no choice. With none, the default shows as chosen. */
export function pick(form, setting) {
  const { key, label, blank, words = {}, spell = spelled, choices = form.choices(key) } = setting;
  const said = (value) => words[value] ?? spell(value);
  const value = String(form.stated(key) ?? (blank ? "" : (form.usual(key) ?? "")));
  const options = choices.map((each) => [each.value, each.label || said(each.value)]);
  if (value && !choices.some((each) => each.value === value)) options.unshift([value, said(value)]);
  const usual = blank === USUAL && !value && form.usual(key);
  if (blank) options.unshift(["", usual ? `${said(usual)} (usual)` : blank]);
  const onchange = ({ target }) => (setting.put ?? form.put.bind(form))(key, target.value);
  return choice(
    label,
    { name: nameOf(setting), value, onchange },
    options,
    notesOf(form, { ...setting, isTerse: true }),
  );
}

export function flag(form, setting) {
  const checked = Boolean(form.stated(setting.key) ?? form.usual(setting.key));
  return box(form, setting, checked, (isOn) => form.put(setting.key, isOn));
}

/** A section whose presence turns something on. What it held is put by while it is off. */
export function switched(form, setting) {
  const { key } = setting;
  const { putBy } = form.work;
  return box(form, setting, Boolean(form.stated(key)), (isOn) => {
    if (!isOn) putBy[key] = form.stated(key);
    form.put(key, isOn ? (putBy[key] ?? {}) : undefined);
  });
}

function box(form, setting, checked, change) {
  const name = nameOf(setting);
  const error = form.claim(name, setting.label, { exactly: true });
  const note = error || setting.hint;
  const marks = { id: `field-${name}`, "aria-describedby": note && `note-${name}` };
  return h(
    "div.flag.whole",
    tick(setting.label, { ...marks, checked, onchange: ({ target }) => change(target.checked) }),
    note && h(error ? "small.problem" : "small.quiet", { id: `note-${name}` }, note),
  );
}

/** Several controls for one setting. It shows any error within it that none of them has. */
export function group(form, setting, content) {
  const name = nameOf(setting);
  const error = form.claim(name, setting.label);
  return h(
    "fieldset.group.whole",
    { id: `field-${name}`, tabindex: -1, "aria-describedby": error && `note-${name}` },
    h("legend", setting.label),
    setting.hint && h("small.quiet", setting.hint),
    error && h("small.problem", { id: `note-${name}` }, error),
    content,
  );
}

/** A list. `draw(key, index)` draws an item's controls, and `fresh()` makes one to add. */
export function rows(form, setting, { noun, fresh, draw, isOrdered, more }) {
  const items = form.stated(setting.key) ?? [];
  const replace = (changed, focused) => {
    form.put(setting.key, changed);
    const part = document.getElementById(`${setting.key}-${focused}`);
    (part?.querySelector("input, select") ?? document.getElementById(`field-${setting.key}`))?.focus();
  };
  const row = (item, index) => {
    const without = items.filter((_, at) => at !== index);
    const raised = [...without.slice(0, index - 1), item, ...without.slice(index - 1)];
    const button = (words, onclick) =>
      h(
        "button.small",
        { "aria-label": `${words} ${noun} ${index + 1}`, guard: items.length, onclick },
        words,
      );
    return h(
      "li",
      { id: `${setting.key}-${index}` },
      draw(`${setting.key}.${index}`, index),
      h(
        "div.row.end",
        isOrdered && index > 0 && button("Move up", () => replace(raised, index - 1)),
        button("Remove", () => replace(without)),
      ),
    );
  };
  const add = () => replace([...items, fresh(items)], items.length);
  return group(form, setting, [
    h("ol.rows", items.map(row)),
    h("div.row", h("button.small", { guard: items.length, onclick: add }, `Add a ${noun}`), more),
  ]);
}
