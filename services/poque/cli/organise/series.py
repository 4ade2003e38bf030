"""`poque series`: recurring tournaments and their tables."""

from typing import Annotated

import typer

from poque.cli import find
from poque.cli.options import Encoding
from poque.cli.organise.files import File, read_file
from poque.cli.organise.tournament.edit import plan_with_accounts
from poque.cli.render.amounts import time_words
from poque.cli.render.data import as_data
from poque.cli.render.output import Csv, Json, print_csv, print_json, say, table, warn
from poque.cli.render.tournaments import Reason, player_name
from poque.cli.request import PAGE_SIZE, request
from poque.client import connect
from poque.v1 import director_pb2, lobby_pb2
from poque.v1.season_pb2 import Series
from poque.wire.plan import plan_to_proto
from poque.words import counted

app = typer.Typer()

Which = Annotated[str, typer.Argument(metavar="SERIES", help="Its id, the start of its id, or its name.")]
_COLUMNS = ("rank", "name", "points", "played", "wins", "best_place", "prizes", "bot")


@app.command("list")
def list_series(json: Json = False) -> None:
    """List the series, the latest first."""
    found = find.all_series(connect())
    if json:
        print_json([as_data(series) for series in found])
        return
    rows = [
        (s.id, s.settings.name, s.settings.schedule.cron, s.finished_tournaments, _next(s)) for s in found
    ]
    say(*table(("Id", "Name", "Schedule", "Played", "Next"), rows) if rows else ["There are none."])


@app.command()
def show(which: Which, json: Json = False) -> None:
    """Show a series' schedule and its next occurrence."""
    _report(find.series(connect(), which), json=json)


@app.command()
def standings(which: Which, json: Json = False, csv: Csv = False) -> None:
    """Show a series' table by points."""
    client = connect()
    series = find.series(client, which)
    asked = lobby_pb2.ListSeriesStandingsRequest(series_id=series.id, page_size=PAGE_SIZE)
    pages = client.pages(client.lobby.ListSeriesStandings, asked)
    lines = [line for page in pages for line in page.standings]
    if json:
        print_json([as_data(line) for line in lines])
    elif csv:
        print_csv(_COLUMNS, ([getattr(line, column) for column in _COLUMNS] for line in lines))
    else:
        rows = ((s.rank, player_name(s), s.points, s.played, s.wins, s.best_place, s.prizes) for s in lines)
        say(f"{series.settings.name}, after {counted(series.finished_tournaments, 'tournament')}", "")
        say(*table(("Rank", "Player", "Points", "Played", "Wins", "Best", "Prizes"), rows))


@app.command()
def edit(
    which: Which, file: File, reason: Reason = "", encoding: Encoding = None, json: Json = False
) -> None:
    """Replace a series' settings with a file's, from the next occurrence on."""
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
def skip(which: Which, reason: Reason = "", json: Json = False) -> None:
    """Cancel the next occurrence, and open the one after it."""
    client = connect()
    asked = request(
        director_pb2.SkipOccurrenceRequest, series_id=find.series(client, which).id, reason=reason
    )
    _report(client.director.SkipOccurrence(asked).series, json=json)


@app.command()
def end(which: Which, reason: Reason = "", json: Json = False) -> None:
    """Cancel the next occurrence, and schedule no more. The table stays."""
    client = connect()
    asked = request(director_pb2.EndSeriesRequest, series_id=find.series(client, which).id, reason=reason)
    _report(client.director.EndSeries(asked).series, json=json)


def _next(series: Series) -> str:
    if series.HasField("end_time"):
        return "none: it has ended"
    return f"{series.next_tournament_id}, {time_words(series.next_start_time.ToMilliseconds())}"


def _report(series: Series, *, json: bool) -> None:
    if json:
        print_json(as_data(series))
        return
    schedule = series.settings.schedule
    say(
        f"{series.settings.name} ({series.id})",
        f"Schedule  {schedule.cron} in {schedule.zone}",
        f"Played    {series.finished_tournaments:,}",
        f"Next      {_next(series)}",
    )
