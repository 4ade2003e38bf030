// What one account has paid and won.

import { h } from "../lib/dom.js";
import { to } from "../lib/links.js";
import { ledger, Pages } from "../lib/lists.js";
import { dateWords } from "../lib/time.js";
import { capital } from "../lib/words.js";
import { momentCell, signed } from "./figures.js";

const LINES_A_PAGE = 20;
const HYPHENED = ["buy-in", "re-entry", "add-on"];

/** Its `answer` has the `balance`. */
export const ledgerOf = (accountId) =>
  new Pages("LobbyService/ListLedgerLines", "lines", { accountId }, LINES_A_PAGE);

/** `memberOf(id)` names the member on the other side of a line of the house's. */
export function ledgerLines(lines, paint, memberOf = () => null) {
  const columns = {
    For: (line) => [
      HYPHENED.includes(line.kind) ? capital(line.kind) : capital(line.kind.replaceAll("-", " ")),
      line.reason && h("small.quiet.sentence", line.reason, line.actor && [" (", h("bdi", line.actor), ")"]),
    ],
    "#Points": (line) => signed(line.points),
    Event: ({ tournamentId, tournamentName, date, forAccountId }) =>
      tournamentId
        ? [
            h("a.title", { href: to.tournament(tournamentId) }, tournamentName),
            h("small.quiet.aside", dateWords(date)),
          ]
        : forAccountId && memberOf(forAccountId),
    When: (line) => momentCell(line.time),
  };
  return [ledger(lines.items, columns, "Nothing has been paid or won yet."), lines.buttons(paint)];
}
