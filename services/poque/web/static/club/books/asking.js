// What the dialogs that change points have in common.

import { Refusal } from "../../lib/api.js";
import { h } from "../../lib/dom.js";
import { choice, field, reasonField } from "../../lib/forms.js";

export function reason(hint, attributes) {
  return [reasonField({ autocomplete: "off", ...attributes }), h("small.quiet.aside", hint)];
}

export function publicReason(attributes) {
  return reason(`Every member can read it.${attributes?.required ? "" : " It may be empty."}`, attributes);
}

/** A number as it is typed, with a point or a comma before any decimals. NaN for anything else. */
export function typedNumber(text) {
  const plain = text.trim();
  return /^-?\d{1,15}([.,]\d{1,2})?$|^-?\.\d{1,2}$/.test(plain) ? Number(plain.replace(",", ".")) : NaN;
}

/** Points to give or take away. The way is chosen apart, since a phone's keypad may have no minus. */
export class Amount {
  #way = "give";
  #typed = "";

  constructor({ isWhole = true } = {}) {
    this.isWhole = isWhole;
  }

  /** With its sign. Zero until it can be read. */
  get points() {
    const size = typedNumber(this.#typed);
    const isRead = size > 0 && (!this.isWhole || /^\s*\d+\s*$/.test(this.#typed));
    return isRead ? size * (this.#way === "give" ? 1 : -1) : 0;
  }

  required() {
    if (!this.points) throw new Refusal("invalid_argument", "BAD_AMOUNT", this.#advice);
    return this.points;
  }

  /** As in "Take away 5 points". */
  get verb() {
    const size = Math.abs(this.points);
    const words = size ? `${size.toLocaleString()} point${size === 1 ? "" : "s"}` : "points";
    return `${this.#way === "give" ? "Give" : "Take away"} ${words}`;
  }

  fields(changed) {
    const onchange = ({ target }) => changed((this.#way = target.value));
    const oninput = ({ target }) => changed((this.#typed = target.value));
    const inputmode = this.isWhole ? "numeric" : "decimal";
    const ways = Object.entries({ give: "Give", take: "Take away" });
    return h(
      "div.pair",
      choice("Change", { name: "way", value: this.#way, onchange }, ways),
      field(
        "Points",
        { name: "amount", inputmode, maxlength: 15, required: true, autocomplete: "off", oninput },
        { error: this.#typed && !this.points && this.#advice },
      ),
    );
  }

  get #advice() {
    return `Write ${this.isWhole ? "a whole number above 0, such as 1500" : "a number above 0, such as 5 or 2.5"}.`;
  }
}
