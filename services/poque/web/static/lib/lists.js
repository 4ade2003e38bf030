// Lists that the platform gives a page at a time, and pages that keep themselves fresh.

import { call, pause } from "./api.js";
import { attempt } from "./dialogs.js";
import { h } from "./dom.js";

const FRESH_MS = 3000;

export class Pages {
  items = [];
  #tokens = [""];
  #next = "";

  constructor(method, field, request, pageSize = 50) {
    Object.assign(this, { method, field, request, pageSize });
  }

  async load() {
    const pageToken = this.#tokens.at(-1);
    const page = await call(this.method, { ...this.request, pageSize: this.pageSize, pageToken });
    if (pageToken !== this.#tokens.at(-1)) return;
    this.items = page[this.field];
    this.#next = page.nextPageToken;
  }

  /** How many items the earlier pages hold. */
  get skipped() {
    return (this.#tokens.length - 1) * this.pageSize;
  }

  buttons(paint) {
    const turn = (tokens) => async () => {
      this.#tokens = tokens;
      await attempt(this.load());
      paint();
    };
    const [tokens, next] = [this.#tokens, this.#next];
    if (tokens.length === 1 && !next) return null;
    return h(
      "div.row.end",
      h("button", { disabled: tokens.length === 1, onclick: turn(tokens.slice(0, -1)) }, "Previous"),
      h("button", { disabled: !next, onclick: turn([...tokens, next]) }, "Next"),
    );
  }
}

/** Refreshes now, and then for as long as the page is open and seen. It rides out an outage. */
export async function keepFresh(signal, refresh) {
  await refresh();
  for (await pause(FRESH_MS); !signal.aborted; await pause(FRESH_MS)) {
    try {
      if (!document.hidden) await refresh();
    } catch (error) {
      if (!error.mayPass) throw error;
    }
  }
}

/** A table from `{heading: (item, index) => cell}`. A heading that begins with "#" is over figures. */
export function ledger(items, columns, whenEmpty) {
  if (!items.length) return h("p.quiet", whenEmpty);
  const headings = Object.keys(columns).filter((heading) => columns[heading]);
  const align = (heading) => ({ class: heading.startsWith("#") && "figure" });
  const head = headings.map((each) => h("th", { scope: "col", ...align(each) }, each.replace("#", "")));
  const row = (item, index) =>
    h(
      "tr",
      headings.map((each) => h("td", align(each), columns[each](item, index))),
    );
  return h("div.ledger", h("table", h("thead", h("tr", head)), h("tbody", items.map(row))));
}

/** A player's name, set apart so that no script's direction can disturb its neighbours. Bots say so. */
export function named({ name, bot }) {
  return h("span.named", h("bdi", { title: name }, name), bot && h("small.bot", "bot"));
}
