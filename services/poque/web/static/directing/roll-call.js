// Who is connected now, and taking out or putting back those who never were.

import { h } from "../lib/dom.js";
import { ledger, named, tellApart } from "../lib/lists.js";
import { figure, isLeague } from "../lib/words.js";
import { entryButton } from "./asking.js";

export function rollCall({ items, answer }, { changed, live }) {
  const { noShowsLevel, totalSize } = answer;
  const period = isLeague(live.tournament) ? "the league" : `level ${noShowsLevel}`;
  tellApart(items.map((line) => line.entry));
  const field = items.filter((line) => !line.entry.noShow);
  const here = field.filter((line) => line.connected).length;
  const columns = {
    "#Entry": ({ entry }) => entry.number,
    Player: ({ entry }) => named(entry),
    Now: (line) => h(line.connected ? "strong" : "span", presence(line)),
    "#Director": noShowsLevel > 0 && ((line) => noShowButton(line, changed)),
  };
  return [
    h(
      "p",
      `Connected: ${figure(here)} of ${figure(field.length)}${totalSize > items.length ? " on this page" : ""}. `,
      noShowsLevel > 0 && `Whoever has not connected by the end of ${period} is taken out.`,
    ),
    ledger(items, columns, "No member has entered."),
  ];
}

function presence({ entry, connected, watching, online, hasConnected }) {
  if (entry.noShow) return "Taken out as a no-show";
  if (connected) return "Connected";
  const near = watching ? ", but is watching" : online ? ", but has the app open" : "";
  return `${hasConnected ? "Was connected earlier" : "Has not connected"}${near}`;
}

function noShowButton({ entry, hasConnected }, changed) {
  if (hasConnected && !entry.noShow) return null;
  const [verb, method, terms] = entry.noShow
    ? ["Put back", "PutBackNoShow", "They pay for an entry again, and have a full stack."]
    : ["Remove", "RemoveNoShow", "As a no-show they have back all that they paid, and no place."];
  return entryButton(entry, verb, `LiveDirectorService/${method}`, terms, changed);
}
