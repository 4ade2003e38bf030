// The club's seasons.

import { h } from "../lib/dom.js";
import { ledger } from "../lib/lists.js";
import { datesWords, stateWords } from "./words.js";

export function seasonsTable(seasons, addressOf, paint) {
  const columns = {
    Season: ({ id, settings }) => h("a.title", { href: addressOf(id) }, settings.name),
    Dates: ({ settings }) => datesWords(settings),
    State: stateWords,
  };
  return [ledger(seasons.items, columns, "There is no season."), seasons.buttons(paint)];
}
