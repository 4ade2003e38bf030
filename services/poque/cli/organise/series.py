"""`poque series`: recurring tournaments and their tables."""

from typing import Annotated

import typer

from poque.cli import find
from poque.cli.naming import Names
from poque.cli.options import Encoding
from poque.cli.organise.files import File, read_file
from poque.cli.organise.tournament.edit import plan_with_accounts
from poque.cli.render.amounts import time_words
from poque.cli.render.output import Csv, Json, print_csv, print_json, say, table, warn
from poque.cli.render.tournaments import Reason
from poque.cli.request import PAGE_SIZE, request
from poque.client import connect
from poque.inputs import typed
from poque.v1 import director_pb2, lobby_pb2
from poque.v1.season_pb2 import Night, NightState, Series
from poque.wire.data import as_data, enum_word
from poque.wire.exports import tag_of
from poque.wire.plan import plan_to_proto
from poque.words import counted

app = typer.Typer()

Which = Annotated[str, typer.Argument(metavar="SERIES", help="Its id, the start of its id, or its name.")]
_COLUMNS = ("rank", "name", "points", "played", "wins", "best_place", "prizes", "bot", "account_id")


@app.command("list")
def list_series(json: Json = False) -> None:
    """List the series, the latest first."""
    found = find.all_series(connect())
    if json:
        print_json([as_data(series) for series in found])
        return
    rows = [
        (s.id, s.settings.name, s.settings.schedule.cron or "when full", s.finished_tournaments, _next(s))
        for s in found
    ]
    say(*table(("Id", "Name", "Schedule", "Played", "Next"), rows) if rows else ["There are none."])


@app.command()
def show(which: Which, json: Json = False) -> None:
    """Show a series' schedule and its coming nights, with skips and moves."""
    client = connect()
    asked = lobby_pb2.GetSeriesRequest(series_id=find.series(client, which).id)
    series = client.lobby.GetSeries(asked).series
    _report(series, json=json)


@app.command()
def standings(which: Which, json: Json = False, csv: Csv = False) -> None:
    """Show a series' table by points."""
    client = connect()
    series = find.series(client, which)
    asked = lobby_pb2.ListSeriesStandingsRequest(series_id=series.id, page_size=PAGE_SIZE)
    pages = client.pages(client.lobby.ListSeriesStandings, asked)
    lines = [line for page in pages for line in page.standings]
    tags = find.tags(client) if json or csv else None
    data = [as_data(line) | tag_of(line.account_id, tags) for line in lines]
    if json:
        print_json(data)
    elif csv:
        columns = (*_COLUMNS, *tag_of("", tags))
        print_csv(columns, ([line[column] for column in columns] for line in data))
    else:
        names = Names(lines)
        rows = ((s.rank, names.of(s), s.points, s.played, s.wins, s.best_place, s.prizes) for s in lines)
        say(f"{series.settings.name}, after {counted(series.finished_tournaments, 'tournament')}", "")
        say(*table(("Rank", "Player", "Points", "Played", "Wins", "Best", "Prizes"), rows))


@app.command()
def edit(
    which: Which, file: File, reason: Reason = "", encoding: Encoding = None, json: Json = False
) -> None:
    """Replace a series' settings with a file's, from the next occurrence on. Skips and moves stay."""
    read, client = read_file(file, encoding), connect()
    settings = plan_to_proto(plan_with_accounts(client, read), members=True)
    asked = request(
        director_pb2.UpdateSeriesRequest,
        series_id=find.series(client, which).id,
        settings=settings,
        reason=reason,
    )
    updated = client.director.UpdateSeries(asked)
    warn(updated.warnings)
    _report(updated.series, json=json)


@app.command()
def skip(
    which: Which,
    date: Annotated[str, typer.Argument(help="Such as 2027-03-04. Without it, the next night.")] = "",
    reason: Reason = "",
    json: Json = False,
) -> None:
    """Skip a night. If its registration is open, the buy-ins go back and the next night opens."""
    day, client = date and typed.day(date), connect()
    before = find.series(client, which)
    asked = request(director_pb2.SkipOccurrenceRequest, series_id=before.id, date=day, reason=reason)
    series = client.director.SkipOccurrence(asked).series
    if cancelled := _cancelled_words(before, series):
        warn([cancelled])
    _report(series, json=json)


@app.command()
def unskip(
    which: Which,
    date: Annotated[str, typer.Argument(help="Such as 2027-03-04. Without it, the soonest skipped.")] = "",
    reason: Reason = "",
    json: Json = False,
) -> None:
    """Take a skip back."""
    day, client = date and typed.day(date), connect()
    before = find.series(client, which)
    asked = request(director_pb2.RestoreOccurrenceRequest, series_id=before.id, date=day, reason=reason)
    series = client.director.RestoreOccurrence(asked).series
    if cancelled := _cancelled_words(before, series):
        warn([f"{cancelled} That night opens again in its turn, with its entries and its changes."])
    _report(series, json=json)


@app.command()
def end(which: Which, reason: Reason = "", json: Json = False) -> None:
    """Cancel the next occurrence, and schedule no more. The table stays."""
    client = connect()
    asked = request(director_pb2.EndSeriesRequest, series_id=find.series(client, which).id, reason=reason)
    _report(client.director.EndSeries(asked).series, json=json)


def _cancelled_words(before: Series, after: Series) -> str:
    if before.next_tournament_id in ("", after.next_tournament_id):
        return ""
    return f"The open night, {before.next_tournament_id}, is cancelled, and its buy-ins have gone back."


def _next(series: Series) -> str:
    if series.HasField("end_time"):
        return "none: it has ended"
    if not series.HasField("next_start_time"):
        return f"{series.next_tournament_id}, when full"
    due = time_words(series.next_start_time.ToMilliseconds(), series.settings.schedule.zone)
    return f"{series.next_tournament_id}, {due}"


def _report(series: Series, *, json: bool) -> None:
    if json:
        print_json(as_data(series))
        return
    schedule = series.settings.schedule
    dates = (("from", schedule.first_date), ("to", schedule.last_date))
    cron = " ".join([schedule.cron, "in", schedule.zone, *(f"{word} {day}" for word, day in dates if day)])
    say(
        f"{series.settings.name} ({series.id})",
        f"Schedule  {'it starts when full, and opens again' if schedule.reopen else cron}",
        f"Played    {series.finished_tournaments:,}",
        f"Next      {_next(series)}",
    )
    if rows := [_night_row(night, schedule.zone) for night in series.nights]:
        say("", *table(("Night", "State", "Tournament", "Note"), rows))


def _night_row(night: Night, zone: str) -> tuple[str, ...]:
    due, scheduled = (time_words(t.ToMilliseconds(), zone) for t in (night.due_time, night.scheduled_time))
    note = night.reason if due == scheduled else f"moved from {scheduled}"
    return due, enum_word(NightState.DESCRIPTOR, night.state), night.tournament_id, note
