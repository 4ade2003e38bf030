"""The commands of `poque season` that only look."""

from collections.abc import Iterator, Sequence
from functools import partial
from typing import Annotated

import typer

from poque.cli import find
from poque.cli.naming import Names
from poque.cli.organise.season.words import Which, report
from poque.cli.render.amounts import time_words
from poque.cli.render.output import Csv, Json, print_csv, print_json, say, table
from poque.cli.request import PAGE_SIZE
from poque.client import connect
from poque.v1 import seasons_pb2 as api
from poque.wire.data import as_data
from poque.wire.exports import season_cells, season_sheet, tag_of
from poque.words import counted, figure

app = typer.Typer()
_command = partial(app.command, rich_help_panel="Follow")


@_command("list")
def list_seasons(json: Json = False) -> None:
    """List the seasons, the latest first."""
    found = find.all_seasons(connect())
    if json:
        print_json([as_data(season) for season in found])
        return
    rows = [
        (s.id, s.settings.name, s.settings.first_date, s.settings.last_date, "ended" * s.HasField("end_time"))
        for s in found
    ]
    say(*table(("Id", "Name", "From", "To", "State"), rows) if rows else ["There are none."])


@_command()
def show(which: Which, json: Json = False) -> None:
    """Show a season's settings, what counts towards it, and its finalists."""
    client = connect()
    report(client, find.season(client, which), json=json)


@_command()
def standings(
    which: Which,
    places: Annotated[
        bool, typer.Option("--places", help="Show places in the grid, and not points.")
    ] = False,
    balances: Annotated[bool, typer.Option(help="Show the balances that you may see.")] = True,
    json: Json = False,
    csv: Csv = False,
) -> None:
    """Show a season's grid of members by nights. A director sees everyone's balance too."""
    client = connect()
    season = find.season(client, which)
    asked = api.ListSeasonStandingsRequest(season_id=season.id, page_size=PAGE_SIZE)
    pages = list(client.pages(client.seasons.ListSeasonStandings, asked))
    # A night may finish between two pages, and the rows of the one do not fit the nights of the other.
    while any(page.nights != pages[0].nights for page in pages):
        pages = list(client.pages(client.seasons.ListSeasonStandings, asked))
    nights, rows = pages[0].nights, [row for page in pages for row in page.standings]
    for row in () if balances else rows:
        row.ClearField("balance")
    if json:
        tags = find.tags(client)
        tagged = [as_data(row) | tag_of(row.account_id, tags) for row in rows]
        print_json({"nights": [*map(as_data, nights)], "standings": tagged})
    elif csv:
        print_csv(*season_sheet(nights, rows, find.tags(client), places=places))
    else:
        say(f"{season.settings.name}, after {counted(len(nights), 'night')}", "")
        say(*_grid(nights, rows, places=places), "", *_key(nights), *_notes(nights, rows))


@_command()
def record(which: Which, json: Json = False) -> None:
    """List every change to a season, with its time, its author and its reason."""
    client = connect()
    asked = api.ListSeasonLinesRequest(season_id=find.season(client, which).id, page_size=PAGE_SIZE)
    lines = [line for page in client.pages(client.seasons.ListSeasonLines, asked) for line in page.lines]
    if json:
        print_json([as_data(line) for line in lines])
        return
    rows = (
        (time_words(line.time.ToMilliseconds(), seconds=True), line.actor, line.text, line.reason)
        for line in lines
    )
    say(*table(("Time", "By", "What", "Why"), rows))


def _balance(row: api.SeasonStanding) -> object:
    return row.balance if row.HasField("balance") else ""


def _grid(
    nights: Sequence[api.SeasonNight], rows: Sequence[api.SeasonStanding], *, places: bool
) -> list[str]:
    names, days = Names(rows), [night.date[5:] for night in nights]
    body = (
        (
            row.rank,
            names.of(row),
            figure(row.points),
            *season_cells(row, len(nights), places=places, marked=True),
            figure(row.adjustment) or "",
            row.played,
            row.wins,
            row.knockouts or "",
            _balance(row),
        )
        for row in rows
    )
    return table(
        ("Rank", "Player", "Points", *days, "Adjusted", "Played", "Wins", "Knockouts", "Balance"), body
    )


def _key(nights: Sequence[api.SeasonNight]) -> list[str]:
    rows = [(n.date, n.name, n.entrants, figure(n.weight) or "friendly", n.tournament_id) for n in nights]
    return table(("Date", "Night", "Field", "Weight", "Id"), rows) if rows else []


def _notes(nights: Sequence[api.SeasonNight], rows: Sequence[api.SeasonStanding]) -> Iterator[str]:
    causes = {
        "is not among the player's best" if nights[score.night].weight else "is a friendly"
        for row in rows
        for score in row.scores
        if not (score.counted or score.disqualified)
    }
    if causes:
        yield f"A night in brackets {', or '.join(sorted(causes))}."
    if any(row.HasField("balance") for row in rows):
        yield "A balance is the whole ledger's, and includes buy-ins for coming nights."
