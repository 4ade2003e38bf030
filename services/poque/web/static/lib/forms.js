// The fields of forms. Each may have a `hint`, and an `error` that is shown beside it.

import { h } from "./dom.js";

export function field(label, attributes, notes) {
  return labelled(label, (marks) => h("input", { ...attributes, ...marks }), attributes, notes);
}

export function paragraph(label, attributes, notes) {
  return labelled(label, (marks) => h("textarea", { ...attributes, ...marks }), attributes, notes);
}

/** One of `options`, which are pairs of a value and its words. */
export function choice(label, { value, ...attributes }, options, notes) {
  const option = ([each, words]) =>
    h("option", { key: `${each} ${each === value}`, value: each, selected: each === value }, words);
  const select = (marks) => h("select", { ...attributes, ...marks }, options.map(option));
  return labelled(label, select, attributes, notes);
}

export function tick(label, attributes) {
  return h("label", h("input", { type: "checkbox", ...attributes }), label);
}

export function reasonField(attributes) {
  return field("Reason, for the record", { name: "reason", maxlength: 500, ...attributes });
}

function labelled(label, control, { name }, { hint, error } = {}) {
  const note = error || hint;
  const id = note && `note-${name}`;
  const marks = { id: `field-${name}`, "aria-invalid": error && "true", "aria-describedby": id };
  return h(
    "div.field",
    h("label", { for: marks.id }, label),
    control(marks),
    note && h(error ? "small.problem" : "small.quiet", { id }, note),
  );
}
