// Who stands where in a tournament, and what each has won.

import { isDirector } from "../lib/accounts.js";
import { h } from "../lib/dom.js";
import { ledger, linkedName } from "../lib/lists.js";
import * as words from "../lib/words.js";
import { removalButtons } from "../pages/directing.js";
import { faultWords } from "./faults.js";

const { figure } = words;

export function standings({ items, skipped }, { live, account, changed }) {
  const { tournament } = live;
  const isPlaced = !words.isComing(tournament) && tournament.state !== "TOURNAMENT_STATE_CANCELLED";
  const ifAny = (field) =>
    items.some((entry) => entry[field]) && ((entry) => entry[field] > 0 && figure(entry[field]));
  const player = (entry) => [
    linkedName(entry),
    entry.number === live.entry?.number && h("small.you", " you"),
    h("small.quiet.remarks", remarks(entry, tournament)),
    faultWords(entry) && h("small.faults.remarks", faultWords(entry)),
  ];
  const columns = {
    "#Place": isPlaced && ((entry, index) => entry.place || skipped + index + 1),
    Player: player,
    "#Chips": words.isLive(tournament) && ifAny("chips"),
    "#Prize": ifAny("prize"),
    "#Bounties won": ifAny("bounties"),
    "#On head": !words.isOver(tournament) && ifAny("bounty"),
    "#Knockouts": ifAny("knockouts"),
    "#Director":
      isDirector(account) &&
      !words.isOver(tournament) &&
      ((entry) => removalButtons(entry, tournament, changed)),
  };
  const { noShows } = tournament.counts;
  return [
    ledger(items, columns, "No one has entered yet."),
    noShows > 0 && h("p.quiet", `Taken out as no-shows, with a refund and no place: ${figure(noShows)}.`),
  ];
}

export function remarks(entry, tournament) {
  const { state, reEntries, rebuys, adjustment } = entry;
  const isPlain = words.isOver(tournament)
    ? state === "ENTRY_STATE_FINISHED" || tournament.state === "TOURNAMENT_STATE_CANCELLED"
    : words.isComing(tournament);
  const parts = [
    !isPlain && words.entryWords(entry),
    entry.wonSeat && "won a seat",
    reEntries > 0 && `re-entered${reEntries > 1 ? ` ${reEntries} times` : ""}`,
    rebuys > 0 && words.counted(rebuys, "rebuy"),
    entry.addOn && "add-on",
    adjustment !== 0 && `adjusted by ${adjustment > 0 ? "+" : "−"}${figure(Math.abs(adjustment))}`,
  ];
  return words.capital(parts.filter(Boolean).join(" · "));
}
