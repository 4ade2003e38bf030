// The tables that outlast a tournament: ratings, seasons, and the standings of a series.

import { call } from "../lib/api.js";
import { h } from "../lib/dom.js";
import { to } from "../lib/links.js";
import { ledger, linkedName, Pages } from "../lib/lists.js";
import { dayAndTime } from "../lib/time.js";
import { counted, figure, ordinal } from "../lib/words.js";
import { tenths } from "../pieces/figures.js";
import { ledgerLines, ledgerOf } from "../pieces/ledger-lines.js";
import { seasonsTable } from "../season/list.js";

const HOW_RATED = `Each finished tournament moves a player's skill by the share of the field that they outlasted, less the share expected of them against that field. A rating is that skill less three times its uncertainty, so it starts at 0 and rises as the room grows surer. House bots are rated by strategy.`;

export async function ratingsPage({ show, account }) {
  const ratings = new Pages("LobbyService/ListRatings", "ratings", {});
  const series = new Pages("LobbyService/ListSeries", "series", {});
  const seasons = new Pages("SeasonService/ListSeasons", "seasons", {}, 5);
  const points = account && ledgerOf("");
  await Promise.all([ratings, seasons, series, points].map((list) => list?.load()));
  const ratingColumns = {
    "#Rank": (each) => each.rank,
    Player: linkedName,
    "#Rating": (each) => tenths(each.rating),
    "#Skill": (each) => `${tenths(each.mu)} ± ${tenths(each.sigma)}`,
    "#Events": (each) => figure(each.tournaments),
  };
  const seriesColumns = {
    Series: (each) => h("a.title", { href: to.series(each.id) }, each.settings.name),
    Next: (each) => (each.endTime ? "Ended" : each.nextStartTime && dayAndTime(each.nextStartTime)),
    "#Played": (each) => figure(each.finishedTournaments),
  };
  const paint = () =>
    show(
      "Ratings",
      h(
        "div.sheet.wide",
        h("h1.centred", "Ratings"),
        account && h("p.centred", h("a", { href: to.player(account.id) }, "Your results and rating")),
        seasons.items.length > 0 && [h("h2.ruled", "Seasons"), seasonsTable(seasons, to.season, paint)],
        h("h2.ruled", "Players"),
        ledger(ratings.items, ratingColumns, "No tournament has finished yet."),
        ratings.buttons(paint),
        h("p.quiet", h("small", HOW_RATED)),
        h("h2.ruled", "Series"),
        ledger(series.items, seriesColumns, "There is no series."),
        series.buttons(paint),
        points && [
          h("h2.ruled", `Your points: ${figure(points.answer.balance)}`),
          ledgerLines(points, paint),
        ],
      ),
    );
  paint();
}

export async function seriesPage({ show }, seriesId) {
  const standings = new Pages("LobbyService/ListSeriesStandings", "standings", { seriesId });
  const [{ series }] = await Promise.all([call("LobbyService/GetSeries", { seriesId }), standings.load()]);
  const columns = {
    "#Rank": (each) => each.rank,
    Player: linkedName,
    "#Points": (each) => figure(each.points),
    "#Played": (each) => each.played,
    "#Wins": (each) => each.wins,
    "#Best": (each) => ordinal(each.bestPlace),
    "#Prizes": (each) => figure(each.prizes),
  };
  const next = series.nextTournamentId &&
    series.nextStartTime && [
      " Next: ",
      h("a", { href: to.tournament(series.nextTournamentId) }, dayAndTime(series.nextStartTime)),
    ];
  const paint = () =>
    show(
      series.settings.name,
      h(
        "div.sheet.wide",
        h("h1.centred", series.settings.name),
        h("p.centred", `${counted(series.finishedTournaments, "event")} played.`, next),
        ledger(standings.items, columns, "The standings begin when the first event finishes."),
        standings.buttons(paint),
      ),
    );
  paint();
}
