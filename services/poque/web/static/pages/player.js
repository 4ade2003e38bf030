// One player: their results, and their rating over time. They and a director see their ledger too.

import { isDirector } from "../lib/accounts.js";
import { call } from "../lib/api.js";
import { h } from "../lib/dom.js";
import { to } from "../lib/links.js";
import { ledger, Pages } from "../lib/lists.js";
import { dateWords } from "../lib/time.js";
import { counted, figure, ordinal } from "../lib/words.js";
import { lineChart, stepSlider } from "../pieces/chart.js";
import { tenths, termList } from "../pieces/figures.js";
import { ledgerLines, ledgerOf } from "../pieces/ledger-lines.js";

const RESULTS = "SeasonService/ListMemberResults";
const MOST_DRAWN = 1000;

export async function playerPage({ show, account }, accountId) {
  const results = new Pages(RESULTS, "results", { accountId }, 20);
  const [{ record, results: latest }] = await Promise.all([
    call(RESULTS, { accountId, pageSize: MOST_DRAWN }),
    results.load(),
  ]);
  // The address may have the id of an account that was merged into this one.
  const isOwn = record.accountId === account.id;
  const lines = (isOwn || isDirector(account)) && ledgerOf(record.accountId);
  if (lines) await lines.load();
  const books = isDirector(account) && (await import("../club/books/account.js"));
  const steps = ratingSteps(latest, record.played);
  let at = steps.length - 1;

  function onPoint(step) {
    at = step;
    paint();
  }

  function paint() {
    show(
      record.name,
      h(
        "div.sheet.wide.player-page",
        h("h1.centred", h("bdi", record.name)),
        isOwn && h("p.centred", h("a", { href: to.myHands }, "Your hands")),
        sums(record),
        latest.length > 0 && h("section", h("h2.ruled", "Rating over time"), ratingChart(steps, at, onPoint)),
        h("section", h("h2.ruled", "Results"), resultsTable(results.items, record), results.buttons(paint)),
        lines &&
          h(
            "section",
            h("h2.ruled", "Ledger"),
            h(
              "p",
              h("strong", `${isOwn ? "Your" : "Their"} balance: ${counted(lines.answer.balance, "point")}`),
            ),
            h(
              "p.quiet",
              `It includes the buy-ins for coming nights. Only ${isOwn ? "you" : "they"} and the directors see it.`,
            ),
            books && books.accountButtons({ id: record.accountId, name: record.name }, lines, paint),
            ledgerLines(lines, paint),
          ),
      ),
    );
  }

  paint();
}

function sums({ rating, played, wins, cashes, bestPlace, prizes, bounties, knockouts }) {
  return termList([
    ["Rating", tenths(rating)],
    ["Played", figure(played)],
    ["Wins", figure(wins)],
    ["Cashes", figure(cashes) + (played ? ` (${Math.round((100 * cashes) / played)}%)` : "")],
    ["Best place", bestPlace ? ordinal(bestPlace) : "None yet"],
    ["Prizes", figure(prizes)],
    ["Bounties", figure(bounties)],
    ["Knockouts", figure(knockouts)],
  ]);
}

const placeWords = ({ disqualified, place, entrants }) =>
  disqualified ? "Disqualified" : `${ordinal(place)} of ${figure(entrants)}`;

/** Oldest first, from a newcomer's rating unless the earliest results are left out. */
function ratingSteps(latest, played) {
  const steps = latest.toReversed().map((result) => ({
    label: dateWords(result.date),
    rating: result.rating,
    words: `${tenths(result.rating)} on ${dateWords(result.date)}. ${placeWords(result)} in ${result.tournamentName}`,
  }));
  const start = { label: "Start", rating: 0, words: `${tenths(0)} as a newcomer` };
  return latest.length < played ? steps : [start, ...steps];
}

function ratingChart(steps, at, onPoint) {
  const values = steps.map((step) => step.rating);
  const [first, last, best] = [values[0], values.at(-1), Math.max(...values)].map(tenths);
  const label = `The rating after each tournament: from ${first} to ${last}, and at best ${best}. The results give the figures.`;
  const { words } = steps[at];
  return [
    lineChart({ label, steps: steps.map((step) => step.label), lines: [{ values, pen: 0 }], at, onPoint }),
    stepSlider("Tournament", { count: steps.length, at, words, onPoint }),
    h("p.reading", words),
  ];
}

function resultsTable(results, { bounties, knockouts }) {
  const columns = {
    Tournament: (each) => [
      h("a.title", { href: to.tournament(each.tournamentId) }, each.tournamentName),
      h("small.quiet.aside", dateWords(each.date)),
    ],
    "#Place": placeWords,
    "#Rating": (each) => tenths(each.rating),
    "#Prize": (each) => each.prize > 0 && figure(each.prize),
    "#Bounties": bounties > 0 && ((each) => each.bounties > 0 && figure(each.bounties)),
    "#Knockouts": knockouts > 0 && ((each) => each.knockouts > 0 && figure(each.knockouts)),
  };
  return ledger(results, columns, "No finished tournament yet.");
}
