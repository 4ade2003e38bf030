// A long list that the page holds whole, and shows a part at a time.

import { h } from "../lib/dom.js";
import { figure } from "../lib/words.js";

export class Pager {
  first = 0;

  constructor(what, size) {
    Object.assign(this, { what, size });
  }

  /** `list` draws the items that are in view. */
  draw(items, list, paint) {
    const { what, size } = this;
    if (this.first >= items.length) this.first = 0;
    const { first } = this;
    const last = Math.min(first + size, items.length);
    const turn = (words, step, disabled) => {
      const onclick = () => {
        this.first = first + step;
        paint();
      };
      return h(
        "button.small",
        { type: "button", "aria-label": `${words} ${what}`, disabled, onclick },
        words,
      );
    };
    return [
      list(items.slice(first, last)),
      items.length > size &&
        h(
          "div.row.end",
          h("small.quiet", `${figure(first + 1)} to ${figure(last)} of ${figure(items.length)}`),
          turn("Previous", -size, first === 0),
          turn("Next", size, last === items.length),
        ),
    ];
  }
}

/** Under a list that shows only its first items. */
export function showMore(shown, total, onclick) {
  if (shown >= total) return null;
  return h(
    "div.row.end",
    h("small.quiet", `${figure(shown)} of ${figure(total)}`),
    h("button", { type: "button", onclick }, "Show more"),
  );
}
