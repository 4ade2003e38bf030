// A season's grid of members by nights. The names and the dates stay in view as it scrolls.

import { classes, h } from "../lib/dom.js";
import { to } from "../lib/links.js";
import { ledger, linkedName } from "../lib/lists.js";
import { dateWords } from "../lib/time.js";
import { counted, figure } from "../lib/words.js";
import { dateCell, signed } from "../pieces/figures.js";
import { nightTitle, weightWords } from "./words.js";

export const CELLS = { points: "Points", places: "Places", totals: "Running totals" };

/** `cells` is a key of CELLS, and `ownId` the viewer's account. */
export function grid(nights, rows, cells, ownId) {
  if (!rows.length) return h("p.quiet", "The standings begin when the first night finishes.");
  const sums = Object.entries({
    Adjusted: rows.some((row) => row.adjustment) && ((row) => row.adjustment !== 0 && signed(row.adjustment)),
    Played: (row) => figure(row.played),
    Wins: (row) => figure(row.wins),
    Knockouts: rows.some((row) => row.knockouts) && ((row) => figure(row.knockouts)),
    Prizes: rows.some((row) => row.prizes) && ((row) => figure(row.prizes)),
  }).filter(([, draw]) => draw);
  const heading = (words) => h("th.figure", { scope: "col" }, words);
  const head = h(
    "tr",
    h("th", { scope: "col" }, "Player"),
    heading("Points"),
    nights.map(nightHeading),
    sums.map(([words]) => heading(words)),
  );
  const line = (row) => {
    const scores = new Map(row.scores.map((score) => [score.night, score]));
    const cell = (_, night) =>
      cells === "totals" ? h("td.figure", figure(row.totals[night])) : scoreCell(scores.get(night), cells);
    return h(
      "tr",
      { class: classes({ "viewers-row": row.accountId && row.accountId === ownId }) },
      h(
        "th",
        { scope: "row" },
        h("span.ranked", h("span.rank", row.rank), " ", linkedName(row), row.inLine && star()),
      ),
      h("td.figure", h("strong", figure(row.points))),
      nights.map(cell),
      sums.map(([, draw]) => h("td.figure", draw(row))),
    );
  };
  return [
    h(
      "div.ledger.sticky-grid.season-grid",
      { tabindex: 0 },
      h("table", h("thead", head), h("tbody", rows.map(line))),
    ),
    h("p.quiet", h("small", key(rows))),
  ];
}

const star = () => h("span.star", { role: "img", "aria-label": "in line for the final" }, "★");

function nightHeading(night) {
  const day = dateWords(night.date, { withYear: false });
  return h(
    "th.figure.night",
    { scope: "col", title: nightTitle(night) },
    night.imported ? day : h("a", { href: to.tournament(night.tournamentId) }, day),
    night.weight !== 1 && h("small.aside", weightWords(night.weight)),
  );
}

function scoreCell(score, cells) {
  if (!score) return h("td");
  if (score.disqualified) return h("td.figure.quiet", "DQ");
  const value = cells === "places" ? score.place || "?" : figure(score.points);
  const marks = classes({ "first-place": score.place === 1, quiet: !score.counted });
  return h("td.figure", { class: marks }, score.counted ? value : `(${value})`);
}

function key(rows) {
  const scores = rows.flatMap((row) => row.scores);
  return [
    scores.some((score) => score.place === 1) && "A night that was won is in bold.",
    scores.some((score) => !score.counted && !score.disqualified) &&
      "One in brackets does not count: it is a friendly, or not among the player's best.",
    scores.some((score) => score.disqualified) && "DQ is disqualified.",
    rows.some((row) => row.inLine) && "★ is in line for the final.",
  ]
    .filter(Boolean)
    .join(" ");
}

/** The nights, the latest first, with any `more` columns. */
export function nightsTable(nights, more = {}) {
  const columns = {
    Night: ({ imported, name, tournamentId, date, entrants }) => [
      imported ? h("span.title", name) : h("a.title", { href: to.tournament(tournamentId) }, name),
      dateCell(date),
      h("small.quiet.aside", counted(entrants, "player"), imported && ", brought in"),
    ],
    "#Weight": (night) => weightWords(night.weight),
    ...more,
  };
  return ledger(nights.toReversed(), columns, "No night counts yet.");
}
