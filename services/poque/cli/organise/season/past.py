"""The commands of `poque season` that read a spreadsheet of past results."""

from datetime import date
from functools import partial
from pathlib import Path
from typing import Annotated

import typer

from poque.cli import find
from poque.cli.options import Encoding
from poque.cli.organise.files import note_encoding
from poque.cli.organise.season.words import Which
from poque.cli.render.output import Json, note, print_json, say, table, warn
from poque.cli.render.tournaments import Reason
from poque.cli.request import request
from poque.client import connect
from poque.errors import BadInput
from poque.inputs import typed
from poque.inputs.past_results import (
    Calendar,
    Cells,
    DateOrder,
    PastResults,
    accounts_of,
    nights_of,
    read_past_results,
)
from poque.inputs.roster import read_roster
from poque.v1 import seasons_pb2 as api
from poque.v1.account_pb2 import Account
from poque.wire.data import as_data
from poque.words import counted, figure

app = typer.Typer()
_command = partial(app.command, rich_help_panel="Bring in")

File = Annotated[Path, typer.Argument(help="Past results, in CSV or xlsx.", show_default=False)]
CellsOption = Annotated[
    Cells | None, typer.Option(help="What a grid's cells hold. With places, a column of points is ignored.")
]
Dates = Annotated[DateOrder | None, typer.Option(help="How to read a date such as 03/07/2027.")]
Since = Annotated[
    str | None, typer.Option(metavar="DATE", help="A date with no year falls in the twelve months from this.")
]
Sheet = Annotated[str | None, typer.Option(help="The sheet of a workbook that holds the results.")]


@_command()
def preview(
    file: File,
    roster: Annotated[Path | None, typer.Option(help="Check the names against this roster.")] = None,
    cells: CellsOption = None,
    dates: Dates = None,
    since: Since = None,
    sheet: Sheet = None,
    encoding: Encoding = None,
    json: Json = False,
) -> None:
    """Show how a spreadsheet of past results would be read. It needs no server."""
    read = _noted(read_past_results(file, Calendar(dates, _day(since)), cells, sheet, encoding))
    if roster:
        players = read_roster(roster, encoding=encoding).players
        accounts_of(read, [Account(name=player.name, tag=player.tag) for player in players])
    results = [
        {
            "date": night.date.isoformat(),
            "night": night.name,
            "name": each.player.name,
            "place": each.place or None,
            "points": None if each.points is None else figure(each.points),
            "knockouts": each.knockouts,
            "prize": each.prize,
            "entrants": night.entrants or None,
        }
        for night in read.nights
        for each in night.finishes
    ]
    if json:
        print_json(results)
        return
    headings = ("Date", "Night", "Player", "Place", "Points", "Knockouts", "Prize", "Entrants")
    rows = (
        [value or ("0" if key == "points" and value == 0 else "") for key, value in r.items()]
        for r in results
    )
    say(
        *table(headings, rows),
        "",
        f"{counted(len(results), 'result')} in {counted(len(read.nights), 'night')}.",
    )


@_command("import")
def import_results(
    which: Which,
    file: File,
    cells: CellsOption = None,
    dates: Dates = None,
    since: Since = None,
    sheet: Sheet = None,
    encoding: Encoding = None,
    only_preview: Annotated[
        bool, typer.Option("--preview", help="Say what would change, and change nothing.")
    ] = False,
    reason: Reason = "",
    json: Json = False,
) -> None:
    """Bring past results into a season. A night that is there already is replaced, and never counts twice."""
    client = connect()
    season = find.season(client, which)
    calendar = Calendar(dates, _day(since or season.settings.first_date))
    read = _noted(read_past_results(file, calendar, cells, sheet, encoding))
    accounts = accounts_of(read, find.accounts(client))
    asked = request(
        api.ImportSeasonNightsRequest, season_id=season.id, validate_only=only_preview, reason=reason
    )
    asked.nights.extend(nights_of(read, accounts))
    done = client.seasons.ImportSeasonNights(asked)
    advice = "If it is the same one, take one out with `poque season remove`."
    warn(f"The season has another night on {day}. {advice}" for day in done.shared_dates)
    if json:
        print_json(as_data(done))
        return
    counts = (
        f"{counted(done.added, 'new night')}, {done.replaced:,} replaced and {done.unchanged:,} unchanged"
    )
    say(f"{season.settings.name} {'would have' if only_preview else 'has'} {counts}.")


def _day(typed_date: str | None) -> date | None:
    try:
        return date.fromisoformat(typed.day(typed_date)) if typed_date else None
    except BadInput as error:
        raise BadInput(f"--since: {error}") from None


def _noted(read: PastResults) -> PastResults:
    note_encoding(read.source, read.encoding)
    warn(read.notes)
    if read.has_places_and_points:
        note("Note: The points stand as they are given. With --cells places, the season scores the places.")
    return read
