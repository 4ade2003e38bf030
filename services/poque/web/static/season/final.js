// A season's final: who has been called to it, or who is in line.

import { h } from "../lib/dom.js";
import { to } from "../lib/links.js";
import { ledger, linkedName } from "../lib/lists.js";
import { capital, figure, stateWords } from "../lib/words.js";

function finalWords({ season, final }) {
  const { tournamentId, places, entry } = season.settings.final;
  const who = places === 1 ? "The leader is" : `The best ${figure(places)} are`;
  return [
    `${who} ${entry === "enter" ? "entered in" : "invited to"} `,
    h("a", { href: to.tournament(tournamentId) }, final?.settings.name ?? "the final"),
    ", with any who tie.",
    final && ` ${stateWords(final)}.`,
  ];
}

export function finalSection(standings) {
  const { season, rows } = standings;
  const passedOver = rows.filter((row) => row.passedOver);
  const isCalled = season.finalists.length > 0 || !season.finalPending;
  return [
    h("p.typed", finalWords(standings)),
    isCalled ? finalists(season) : inLine(season, rows),
    passedOver.length > 0 && h("p.quiet", "Passed over, as no longer able to play: ", names(passedOver)),
  ];
}

function finalists(season) {
  const columns = {
    "#Rank": (each) => each.rank,
    Finalist: linkedName,
    Called: ({ state, refusal }) =>
      capital(state) + (refusal && `: ${refusal.toLowerCase().replaceAll("_", " ")}`),
  };
  return ledger(season.finalists, columns, "No one had the points to be called.");
}

function inLine({ endTime }, rows) {
  const leaders = rows.filter((row) => row.inLine);
  const next = rows.find((row) => row.accountId && row.points > 0 && !row.inLine && !row.passedOver);
  const behind = next && leaders.length > 0 && Math.round((leaders.at(-1).points - next.points) * 100) / 100;
  return [
    Boolean(endTime) &&
      h("p", "The season has ended. Its leaders are called once its last night has finished."),
    leaders.length
      ? h("p.in-line", h("strong", "In line as things stand: "), names(leaders))
      : h("p.quiet", "No one is in line yet."),
    behind > 0 && h("p.quiet", "Next is ", linkedName(next), `, ${figure(behind)} behind.`),
  ];
}

function names(rows) {
  return h(
    "span.facts",
    rows.map((row) => h("span", linkedName(row))),
  );
}
