// Lists that the platform gives a page at a time, and pages that keep themselves fresh.

import { call, pause } from "./api.js";
import { attempt } from "./dialogs.js";
import { h } from "./dom.js";
import { to } from "./links.js";
import { token } from "./session.js";

const FRESH_MS = 3000;
const LARGEST_PAGE = 1000;
const LEAST_MARK = 4;
const marks = new WeakMap();

export class Pages {
  items = [];
  /** The whole answer that `items` came in. */
  answer = {};
  #tokens = [""];
  #next = "";

  constructor(method, field, request, pageSize = 50) {
    Object.assign(this, { method, field, request, pageSize });
  }

  async load() {
    const pageToken = this.#tokens.at(-1);
    const page = await call(this.method, { ...this.request, pageSize: this.pageSize, pageToken });
    if (pageToken !== this.#tokens.at(-1)) return;
    if (pageToken && !page[this.field].length && !page.nextPageToken) {
      // The list has shrunk from under this page.
      this.#tokens = this.#tokens.slice(0, -1);
      return this.load();
    }
    this.answer = page;
    this.items = tellApart(page[this.field]);
    this.#next = page.nextPageToken;
  }

  /** How many items the earlier pages hold. */
  get skipped() {
    return (this.#tokens.length - 1) * this.pageSize;
  }

  buttons(paint) {
    const turn = (tokens) => async () => {
      const before = this.#tokens;
      this.#tokens = tokens;
      const isTurned = await attempt(this.load().then(() => true));
      if (!isTurned && this.#tokens === tokens) this.#tokens = before;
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

/** Each answer of a list in turn. */
export async function* pagesOf(method, request = {}, options = {}) {
  let pageToken = "";
  do {
    const page = await call(method, { pageSize: LARGEST_PAGE, ...request, pageToken }, options);
    yield page;
    pageToken = page.nextPageToken;
  } while (pageToken);
}

/** The items of all a list's pages. */
export async function everything(method, field, request, options) {
  const items = [];
  for await (const page of pagesOf(method, request, options)) items.push(...page[field]);
  return tellApart(items);
}

/** Refreshes now, and then for as long as the page is open and seen. It rides out an outage or a rate limit. */
export async function keepFresh(signal, refresh) {
  await refresh();
  for (await pause(FRESH_MS); !signal.aborted; await pause(FRESH_MS)) {
    try {
      if (!document.hidden) await refresh();
    } catch (error) {
      if (!error.mayPass && error.code !== "resource_exhausted") throw error;
    }
  }
}

/** A table from `{heading: (item, index) => cell}`. A heading that begins with "#" is over figures. */
export function ledger(items, columns, whenEmpty) {
  if (!items.length) return h("p.quiet", whenEmpty);
  tellApart(items);
  const headings = Object.keys(columns).filter((heading) => columns[heading]);
  const align = (heading) => ({ class: heading.startsWith("#") && "figure" });
  const head = headings.map((each) => h("th", { scope: "col", ...align(each) }, each.replace("#", "")));
  const row = (item, index) =>
    h(
      "tr",
      headings.map((each) => h("td", align(each), columns[each](item, index))),
    );
  // It takes the focus so that the arrow keys can scroll it.
  return h("div.ledger", { tabindex: 0 }, h("table", h("thead", h("tr", head)), h("tbody", items.map(row))));
}

/**
 * Has `named` mark the namesakes among these as the command line does: by the start of their accounts' ids, or
 * else by their entries. `Pages` and `ledger` do it for their items. Returns the list.
 */
export function tellApart(players) {
  const byName = new Map();
  for (const who of players.filter((each) => typeof each?.name === "string")) {
    const name = who.name.normalize("NFKC").toLowerCase().replaceAll("’", "'");
    if (!byName.has(name)) byName.set(name, []);
    byName.get(name).push(who);
  }
  for (const namesakes of byName.values()) {
    const ids = new Set(namesakes.map((who) => accountIdOf(who) ?? String(who.entry)));
    if (ids.size === 1) continue;
    let length = LEAST_MARK;
    while (new Set([...ids].map((id) => id.slice(0, length))).size < ids.size) length++;
    for (const who of namesakes) {
      const id = accountIdOf(who);
      marks.set(who, id ? `#${id.slice(0, length)}` : id === undefined && who.entry && `entry ${who.entry}`);
    }
  }
  return players;
}

/** Empty for a house bot, and undefined where the API does not say. */
const accountIdOf = (who) => (who.role ? who.id : who.accountId);

/** A player's name, set apart so that no script's direction can disturb its neighbours. Bots say so. */
export function named(who) {
  const { name, bot } = who;
  const mark = marks.get(who);
  return h(
    "span.named",
    h("bdi", { title: name }, name),
    Boolean(mark) && h("small.namesake", ` ${mark}`),
    bot && h("small.bot", "bot"),
  );
}

/** As `named`, where there can be only text. */
export const nameWords = (who) => [who.name, marks.get(who)].filter(Boolean).join(" ");

/** As `named`, with a link to the player's page if they have one and the viewer may open it. */
export function linkedName(who) {
  const id = accountIdOf(who);
  return id && token() ? h("a.player", { href: to.player(id) }, named(who)) : named(who);
}
