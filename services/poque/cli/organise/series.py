"""`poque series`: recurring tournaments and their tables."""

from typing import Annotated, Any

import typer

from poque.cli.organise.tournament.check import File, now_ms
from poque.cli.remote import Remote, as_data
from poque.cli.render.amounts import time_words
from poque.cli.render.output import Csv, Json, print_csv, print_json, say, table
from poque.cli.render.tournaments import Reason, player_name
from poque.inputs.tournament_file import read_tournament_file
from poque.plan.fields import counted
from poque.v1.season_pb2 import Series
from poque.wire.plan import plan_to_proto

app = typer.Typer()

Which = Annotated[str, typer.Argument(metavar="SERIES", help="Its id, the start of its id, or its name.")]
_COLUMNS = ("rank", "name", "points", "played", "wins", "best_place", "prizes", "bot")


@app.command("list")
def list_series(json: Json = False) -> None:
    """List the series, the latest first."""
    found = list(Remote().each("ListSeries", "series"))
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
    _report(Remote().series(which), json=json)


@app.command()
def standings(which: Which, json: Json = False, csv: Csv = False) -> None:
    """Show a series' table by points."""
    remote = Remote()
    series = remote.series(which)
    lines = list(remote.each("ListSeriesStandings", "standings", series_id=series.id))
    if json:
        print_json([as_data(line) for line in lines])
    elif csv:
        print_csv(_COLUMNS, ([getattr(line, column) for column in _COLUMNS] for line in lines))
    else:
        rows = ((s.rank, player_name(s), s.points, s.played, s.wins, s.best_place, s.prizes) for s in lines)
        say(f"{series.settings.name}, after {counted(series.finished_tournaments, 'tournament')}", "")
        say(*table(("Rank", "Player", "Points", "Played", "Wins", "Best", "Prizes"), rows))


@app.command()
def edit(which: Which, file: File, reason: Reason = "", json: Json = False) -> None:
    """Replace a series' settings with a file's, from the next occurrence on."""
    read, remote = read_tournament_file(file, now_ms()), Remote()
    settings = plan_to_proto(remote.plan(read), members=True)
    _direct(remote, "UpdateSeries", which, json=json, settings=settings, reason=reason)


@app.command()
def skip(which: Which, reason: Reason = "", json: Json = False) -> None:
    """Cancel the next occurrence, and open the one after it."""
    _direct(Remote(), "SkipOccurrence", which, json=json, reason=reason)


@app.command()
def end(which: Which, reason: Reason = "", json: Json = False) -> None:
    """Cancel the next occurrence, and schedule no more. The table stays."""
    _direct(Remote(), "EndSeries", which, json=json, reason=reason)


def _direct(remote: Remote, method: str, which: str, *, json: bool, **fields: Any) -> None:
    _report(remote.call(method, series_id=remote.series(which).id, **fields).series, json=json)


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
