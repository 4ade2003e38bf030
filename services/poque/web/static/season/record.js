// Every change to a season, with its time, its author and its reason.

import { h } from "../lib/dom.js";
import { ledger, Pages } from "../lib/lists.js";
import { momentCell } from "../pieces/figures.js";
import { nightTitle } from "./words.js";

export const recordOf = (seasonId) => new Pages("SeasonService/ListSeasonLines", "lines", { seasonId });

/** The record has ids, for which `titles` and the season's nights have words. */
export function recordTable(record, paint, { nights }, titles = new Map()) {
  const known = new Map([...titles, ...nights.map((night) => [night.tournamentId, nightTitle(night)])]);
  const worded = (id) => (known.has(id) ? `“${known.get(id)}”` : id);
  const columns = {
    What: ({ kind, text, reason }) =>
      h(
        "span.sentence",
        kind === "count" ? text.replace(/\S+/g, worded) : text,
        h("small.quiet.aside", reason),
      ),
    By: (line) => h("bdi.title", line.actor),
    When: (line) => momentCell(line.time),
  };
  return [ledger(record.items, columns, "Nothing is recorded."), record.buttons(paint)];
}
