// The tables that outlast a tournament: ratings, and the standings of a series.

import { call } from "../lib/api.js";
import { h } from "../lib/dom.js";
import { to } from "../lib/links.js";
import { ledger, named, Pages } from "../lib/lists.js";
import { dayAndTime } from "../lib/time.js";
import { counted, figure, ordinal } from "../lib/words.js";

export async function ratingsPage({ show }) {
  const ratings = new Pages("LobbyService/ListRatings", "ratings", {});
  const series = new Pages("LobbyService/ListSeries", "series", {});
  const points = new Pages("LobbyService/ListLedgerLines", "lines", {}, 10);
  const [{ balance }] = await Promise.all([
    call("LobbyService/ListLedgerLines", { pageSize: 1 }),
    ...[ratings, series, points].map((list) => list.load()),
  ]);
  const ratingColumns = {
    "#Rank": (each) => each.rank,
    Player: named,
    "#Rating": (each) => (Math.round(each.rating * 10) / 10).toFixed(1),
    "#Skill": (each) => `${each.mu.toFixed(1)} ± ${each.sigma.toFixed(1)}`,
    "#Events": (each) => figure(each.tournaments),
  };
  const seriesColumns = {
    Series: (each) => h("a", { href: to.series(each.id) }, each.settings.name),
    Next: (each) => (each.endTime ? "Ended" : each.nextStartTime && dayAndTime(each.nextStartTime)),
    "#Played": (each) => figure(each.finishedTournaments),
  };
  const pointColumns = {
    When: (line) => dayAndTime(line.time),
    Event: (line) => h("a", { href: to.tournament(line.tournamentId) }, line.tournamentName),
    For: (line) => line.kind,
    "#Points": (line) => figure(line.points),
  };
  const paint = () =>
    show(
      "Ratings",
      h(
        "div.sheet.wide",
        h("h1.centred", "Ratings"),
        h("p.quiet.centred", "A rating is the estimate of skill, less three times its uncertainty."),
        ledger(ratings.items, ratingColumns, "No tournament has finished yet."),
        ratings.buttons(paint),
        h("h2.ruled", "Series"),
        ledger(series.items, seriesColumns, "There is no series."),
        series.buttons(paint),
        h("h2.ruled", `Your points: ${figure(balance)}`),
        ledger(points.items, pointColumns, "You have paid and won nothing yet."),
        points.buttons(paint),
      ),
    );
  paint();
}

export async function seriesPage({ show }, seriesId) {
  const standings = new Pages("LobbyService/ListSeriesStandings", "standings", { seriesId });
  const [{ series }] = await Promise.all([call("LobbyService/GetSeries", { seriesId }), standings.load()]);
  const columns = {
    "#Rank": (each) => each.rank,
    Player: named,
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
