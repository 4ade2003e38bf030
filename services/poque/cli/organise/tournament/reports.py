"""The commands of `poque tournament` that only look."""

from enum import StrEnum
from functools import partial
from itertools import islice
from pathlib import Path
from typing import Annotated, TextIO

import typer

from poque.cli import find
from poque.cli.exporting import write_hands
from poque.cli.find import coming, last_played
from poque.cli.naming import Names
from poque.cli.organise.tournament import crosstable, hands, watch
from poque.cli.organise.tournament.hands import DealtIn, TableNumber, hand_filter
from poque.cli.render import leagues
from poque.cli.render.amounts import time_words
from poque.cli.render.output import Csv, Json, note, print_csv, print_json, saving, say, table, warn
from poque.cli.render.tournaments import (
    Which,
    correction_lines,
    entry_table,
    headline,
    overview,
    start_words,
    state_word,
)
from poque.cli.request import PAGE_SIZE
from poque.client import Client, connect
from poque.errors import BadInput, nearest
from poque.v1 import history_pb2, lobby_pb2
from poque.v1 import tournament_pb2 as api
from poque.v1.history_pb2 import VIEWPOINT_ORGANISER, VIEWPOINT_PLAYER, VIEWPOINT_SPECTATOR, HandFilter
from poque.wire import exports
from poque.wire.data import as_data, enum_word
from poque.wire.states import OVER
from poque.words import counted, plain_word

app = typer.Typer()
_command = partial(app.command, rich_help_panel="Follow")

_STATES = {
    enum_word(api.TournamentState.DESCRIPTOR, number): number for number in api.TournamentState.values()[1:]
}


class Cards(StrEnum):
    ALL = "all"
    MINE = "mine"
    PUBLIC = "public"


_VIEWPOINTS = {
    Cards.ALL: VIEWPOINT_ORGANISER,
    Cards.MINE: VIEWPOINT_PLAYER,
    Cards.PUBLIC: VIEWPOINT_SPECTATOR,
}


@_command("list")
def list_tournaments(
    state: Annotated[
        list[str] | None, typer.Option(help=f"Only those that are {', '.join(_STATES)}.")
    ] = None,
    series: Annotated[str | None, typer.Option(help="Only the occurrences of this series.")] = None,
    challenges: Annotated[
        bool, typer.Option("--challenges", help="List challenges, and not tournaments.")
    ] = False,
    limit: Annotated[int, typer.Option(min=1, max=10**9, help="The most to list.")] = 100,
    json: Json = False,
) -> None:
    """List tournaments, the latest first."""
    words = [plain_word(word) for word in state or ()]
    if unknown := [word for word in words if word not in _STATES]:
        raise BadInput(f"--state: There is no state {unknown[0]!r}.{nearest(unknown[0], _STATES)}")
    client = connect()
    series_id = find.series(client, series).id if series else ""
    listing = find.tournaments(client, [_STATES[word] for word in words], series_id, challenges=challenges)
    found = list(islice(listing, limit + 1))
    if len(found) > limit:
        note(f"These are the latest {limit:,}. Raise --limit to see more.")
    if json:
        print_json([as_data(tournament) for tournament in found[:limit]])
        return
    rows = [
        (
            t.id,
            t.settings.name,
            t.settings.game.name,
            state_word(t),
            start_words(t, seconds=True),
            t.counts.entrants,
            t.prize_pool,
        )
        for t in found[:limit]
    ]
    say(
        *table(("Id", "Name", "Game", "State", "Start", "Entrants", "Pool"), rows)
        if rows
        else ["There are none."]
    )


@_command()
def show(which: Which, json: Json = False) -> None:
    """Show how a tournament stands."""
    client = connect()
    tournament = find.tournament(client, which)
    warn(client.lobby.GetTournament(lobby_pb2.GetTournamentRequest(tournament_id=tournament.id)).warnings)
    if json:
        print_json(as_data(tournament))
    else:
        say(*overview(tournament, scores=find.scores(client, tournament)))


_command()(watch.watch)
_command()(crosstable.crosstable)
_command()(hands.hands)


@_command()
def tables(which: Which, json: Json = False) -> None:
    """Show who sits where, or a league's matches that are in play."""
    client = connect()
    tournament = find.tournament(client, which)
    if find.is_league(tournament) and not json:
        say(*leagues.table_lines(find.crosstable(client, tournament.id, with_matches=True)))
        return
    asked = lobby_pb2.ListTablesRequest(tournament_id=tournament.id, page_size=PAGE_SIZE)
    pages = client.pages(client.lobby.ListTables, asked)
    found = [seating for page in pages for seating in page.tables]
    if json:
        print_json([as_data(seating) for seating in found])
        return
    names = Names(entry for seating in found for entry in seating.entries)
    rows = [(e.table, e.seat, names.of(e), e.chips, e.number) for seating in found for e in seating.entries]
    say(*table(("Table", "Seat", "Player", "Chips", "Entry"), rows) if rows else ["No table is in use."])


@_command()
def results(which: Which, json: Json = False, csv: Csv = False) -> None:
    """Show every player's place, prize and faults, with their chips or their score in a league."""
    client = connect()
    tournament = find.tournament(client, which, last_played, coming)
    found = find.results(client, tournament)
    if json:
        print_json(exports.results_data(found))
    elif csv:
        print_csv(*exports.results_sheet(found))
    else:
        night = [f"The night of {tournament.date}"] if tournament.date else []
        say(headline(tournament), *night, "")
        if found.crosstable:
            say(*leagues.standing_lines(found.crosstable, found.entries))
        else:
            lines = entry_table(found.entries, always_faults=tournament.HasField("start_time"))
            say(*lines if found.entries else ["No one has entered."])
        if corrected := correction_lines(tournament):
            say(*corrected)


@_command()
def record(which: Which, json: Json = False) -> None:
    """Show the record: the director's acts, and each move, place and prize, with its time and reason."""
    client = connect()
    id = find.tournament(client, which, last_played, coming).id
    asked = lobby_pb2.ListRecordLinesRequest(tournament_id=id, page_size=PAGE_SIZE)
    pages = client.pages(client.lobby.ListRecordLines, asked)
    lines = [line for page in pages for line in page.lines]
    if json:
        print_json([as_data(line) for line in lines])
        return
    rows = (
        (
            time_words(line.time.ToMilliseconds(), seconds=True),
            line.actor,
            line.entry or "",
            line.text,
            line.reason,
        )
        for line in lines
    )
    say(*table(("Time", "By", "Entry", "What", "Why"), rows))


@_command()
def export(
    which: Which,
    file: Annotated[
        Path, typer.Argument(help="Results go to a .csv or .json file, and hands to a .phhs file.")
    ],
    cards: Annotated[
        Cards | None,
        typer.Option(
            case_sensitive=False, help="Whose cards the hands show. By default, all that you may see."
        ),
    ] = None,
    table_number: TableNumber = 0,
    player: DealtIn = None,
    json: Json = False,
) -> None:
    """Save the results or the hands to a file. A director's has accounts' ids and tags."""
    if (suffix := file.suffix.lower()) not in (".csv", ".json", ".phhs"):
        raise BadInput(f"{file}: End the name with .csv or .json for the results, or .phhs for the hands.")
    client = connect()
    tournament = find.tournament(client, which, last_played, coming)
    with saving(file) as out:
        if suffix == ".phhs":
            only = hand_filter(client, tournament.id, table_number, player)
            kind, count = "hand", _write_hands(client, tournament, out, cards, only)
        else:
            found = find.results(client, tournament)
            kind, count = "result", len(found.entries)
            if suffix == ".csv":
                out.write(exports.csv_file(exports.results_sheet(found)))
            else:
                out.write(exports.json_file(exports.results_data(found)))
    if json:
        print_json({"file": str(file), f"{kind}s": count})
    else:
        say(f"{counted(count, kind)} saved in {file}, from {tournament.settings.name} ({tournament.id})")


def _write_hands(
    client: Client, tournament: api.Tournament, out: TextIO, cards: Cards | None, only: HandFilter
) -> int:
    is_director = find.is_director(client)
    if cards is None and is_director:
        if tournament.state in OVER:
            cards = Cards.ALL
        else:
            note("Until the tournament is over, not even a director's export shows hidden cards.")
    viewpoint = _VIEWPOINTS[cards] if cards else history_pb2.VIEWPOINT_UNSPECIFIED
    asked = history_pb2.ExportHandsRequest(
        tournament_id=tournament.id, viewpoint=viewpoint, filter=only, with_accounts=is_director
    )
    return write_hands(client, asked, out)
