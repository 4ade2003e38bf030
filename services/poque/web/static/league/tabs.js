// A league's lists on its page: the standings, the crosstable and the matches.

import { isDirector } from "../lib/accounts.js";
import { classes, h, isPhone } from "../lib/dom.js";
import { to } from "../lib/links.js";
import { everything, ledger, linkedName, named, nameWords } from "../lib/lists.js";
import { counted, figure, isComing, isLive, isOver } from "../lib/words.js";
import { removalButtons } from "../pages/directing.js";
import { Pager } from "../pieces/pager.js";
import { faultWords } from "../tournament/faults.js";
import { remarks } from "../tournament/standings.js";
import { adjustedCell, intervalWords, rateWords, rawCell, roughRateWords, scoreKey } from "./figures.js";
import { Scores, verdictOf } from "./scores.js";

const ROWS_SHOWN = 25;
const MATCHES_SHOWN = 50;
const NO_MATCHES = "The matches are drawn at the start.";

export function leagueStandings({ live, account, changed }) {
  const { tournamentId } = live;
  const scores = new Scores(tournamentId, { standingsOnly: true });
  let entries = new Map();

  async function load() {
    const listing = everything("LobbyService/ListEntries", "entries", { tournamentId });
    const [listed] = await Promise.all([listing, scores.load(live.tournament)]);
    entries = new Map(listed.map((entry) => [entry.number, entry]));
  }

  function draw() {
    const { tournament } = live;
    const rows = scores.standings.filter((each) => entries.has(each.entry));
    const entryOf = (standing) => entries.get(standing.entry);
    const isScored = rows.some((each) => each.score);
    const isNarrow = isPhone();
    const player = (standing) => [
      linkedName(entryOf(standing)),
      standing.entry === live.entry?.number && h("small.you", " you"),
      h("small.quiet.remarks", remarks(entryOf(standing), tournament)),
      faultWords(standing) && h("small.faults.remarks", faultWords(standing)),
      leadOf(standing, rows[rows.indexOf(standing) + 1]),
    ];
    const columns = {
      "#Place": isScored && ((each) => each.place || ""),
      Player: player,
      "#Adjusted":
        isScored &&
        (({ score }) => [
          adjustedCell(score),
          isNarrow && score && h("small.quiet.aside", `raw ${rateWords(score.winRate)}`),
        ]),
      "#Raw": isScored && !isNarrow && ((each) => rawCell(each.score)),
      "#Prize":
        rows.some((each) => entryOf(each).prize) &&
        ((each) => entryOf(each).prize > 0 && figure(entryOf(each).prize)),
      "#Director":
        isDirector(account) &&
        !isOver(tournament) &&
        ((each) => removalButtons(entryOf(each), tournament, changed)),
    };
    const waiting = isLive(tournament) && h("p.quiet", "The first scores come after 100 hands of a match.");
    return [ledger(rows, columns, "No one has entered yet."), isScored ? scoreKey() : waiting];
  }

  return { load, draw };
}

function leadOf(standing, below) {
  if (!standing.score || !below?.score || below.removed) return null;
  return standing.clearOfNext
    ? h("small.remarks.lead", "Clear of the next")
    : h("small.remarks.quiet", "Within chance of the next");
}

export function crosstable({ live, paint }) {
  const [scores, pager] = [new Scores(live.tournamentId), new Pager("players", ROWS_SHOWN)];
  // The page is painted twice a second, and thousands of cells are not drawn afresh for that.
  let drawn = {};
  const gridOf = (rows) => {
    if (drawn.first !== rows[0]) drawn = { first: rows[0], grid: grid(scores, rows, live) };
    return drawn.grid;
  };
  const key =
    "Each row's adjusted gain from each column, which leads to their match. ▲ and ▼ are clear of chance. ";
  return {
    load: () => scores.load(live.tournament),
    draw: () =>
      scores.matches.length ? [pager.draw(scores.standings, gridOf, paint), scoreKey(key)] : noMatches(live),
  };
}

function grid(scores, rows, { tournamentId, entry }) {
  const { standings } = scores;
  const rivalHeading = (rival, index) =>
    h("th.rival", { scope: "col" }, h("span.rank", index + 1), " ", named({ name: nameWords(rival) }));
  const cell = (own, rival) => {
    const pairing = scores.pairing(own, rival);
    if (!pairing) return h("td.no-match");
    const { score, table } = pairing;
    const verdict = score && verdictOf(score);
    const said = score
      ? `${intervalWords(score.adjusted, score.adjustedCi95)}, ${verdict || "within chance"}`
      : "no score yet";
    const title = `${nameWords(own)} against ${nameWords(rival)}: ${said}`;
    const sign = { ahead: "▲", behind: "▼" }[verdict];
    return h(
      "td.score",
      { class: verdict },
      h(
        "a",
        { href: to.match(tournamentId, table, own.entry), title, "aria-label": title },
        sign && h("small", sign),
        score ? roughRateWords(score.adjusted) : "…",
      ),
    );
  };
  const line = (own) =>
    h(
      "tr",
      { class: classes({ "viewers-row": own.entry === entry?.number }) },
      h(
        "th",
        { scope: "row" },
        h("span.ranked", h("span.rank", standings.indexOf(own) + 1), " ", named({ name: nameWords(own) })),
      ),
      standings.map((rival) => cell(own, rival)),
    );
  const head = h("tr", h("th", { scope: "col" }, "Player"), standings.map(rivalHeading));
  return h(
    "div.ledger.sticky-grid.crosstable",
    { tabindex: 0 },
    h("table", h("thead", head), h("tbody", rows.map(line))),
  );
}

export function matches({ live, account, paint }) {
  const { tournamentId } = live;
  const [scores, pager] = [new Scores(tournamentId), new Pager("matches", MATCHES_SHOWN)];
  const watch = ({ table, over }) =>
    !over &&
    h(
      "a.button.small",
      { href: to.table(tournamentId, table), "aria-label": `Watch match ${table}` },
      "Watch",
    );
  const list = (shown) =>
    ledger(shown, {
      Match: ({ table, first, second, hands }) => [
        h("a", { href: to.match(tournamentId, table) }, `Match ${figure(table)}`),
        h("span.aside", named(scores.player(first.entry)), " against ", named(scores.player(second.entry))),
        h("small.quiet.aside", `${figure(hands)} of ${counted(scores.handsAMatch, "hand")}`),
      ],
      "#The first's gain": shown.some((match) => match.score) && ((match) => adjustedCell(match.score)),
      "#In play": account && isLive(live.tournament) && watch,
    });
  const inPlayFirst = () => scores.matches.toSorted((one, other) => one.over - other.over);
  return {
    load: () => scores.load(live.tournament),
    draw: () => (scores.matches.length ? pager.draw(inPlayFirst(), list, paint) : noMatches(live)),
  };
}

const noMatches = ({ tournament }) =>
  h("p.quiet", isComing(tournament) ? NO_MATCHES : "No match was played.");
