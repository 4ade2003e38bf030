"""The director's commands for the night itself: the roll call, no-shows, the turn clock and entries."""

from functools import partial
from typing import Annotated

import typer

from poque.cli import find
from poque.cli.naming import Names
from poque.cli.organise.tournament.director import Who, acting_on, report_entry, report_tournament
from poque.cli.render.output import Json, print_json, say, table
from poque.cli.render.tournaments import Reason, Which, change_lines, headline
from poque.cli.request import PAGE_SIZE, request
from poque.client import Client
from poque.errors import BadInput
from poque.inputs.typed import span_ms
from poque.plan.fields import DAY_MS, MOST_LEVELS, SECOND_MS
from poque.v1 import live_director_pb2 as live
from poque.v1.roll_call_pb2 import ListRollCallRequest, ListRollCallResponse, RollCallLine
from poque.wire.data import as_data
from poque.wire.plan import duration

app = typer.Typer()
_command = partial(app.command, rich_help_panel="Direct")


@_command()
def roll_call(which: Which, json: Json = False) -> None:
    """Show who is connected now."""
    with acting_on(which) as (client, tournament):
        roll = _roll(client, tournament.id)
    if json:
        lines = [as_data(line) for line in roll.lines]
        print_json({"id": tournament.id, "no_shows_level": roll.no_shows_level, "lines": lines})
        return
    field = [line for line in roll.lines if not line.entry.no_show]
    say(headline(tournament), f"Connected: {sum(line.connected for line in field):,} of {len(field):,}")
    if roll.no_shows_level:
        period = "the league" if find.is_league(tournament) else f"level {roll.no_shows_level}"
        say(f"Whoever has not connected by the end of {period} is taken out.")
    names = Names(line.entry for line in roll.lines)
    if rows := [(line.entry.number, names.of(line.entry), _presence(line)) for line in roll.lines]:
        say("", *table(("Entry", "Player", "Now"), rows))


@_command()
def remove_no_show(which: Which, player: Who, reason: Reason = "", json: Json = False) -> None:
    """Take out a player who has not connected. They have the buy-in back, and no place."""
    with acting_on(which) as (client, tournament):
        number = find.entry_number(client, tournament.id, player)
        asked = request(live.RemoveNoShowRequest, tournament_id=tournament.id, entry=number, reason=reason)
        report_entry(tournament, client.live_director.RemoveNoShow(asked).entry, json=json)


@_command()
def put_back(which: Which, player: Who, reason: Reason = "", json: Json = False) -> None:
    """Enter again a no-show whom you took out."""
    with acting_on(which) as (client, tournament):
        roll = [line.entry for line in _roll(client, tournament.id).lines]
        number = find.entry_number(client, tournament.id, player, roll)
        asked = request(live.PutBackNoShowRequest, tournament_id=tournament.id, entry=number, reason=reason)
        report_entry(tournament, client.live_director.PutBackNoShow(asked).entry, json=json)


@_command()
def set_clock(
    which: Which,
    turn: Annotated[str | None, typer.Option(help='The time for a turn: seconds, or "2 min".')] = None,
    time_bank: Annotated[
        str | None, typer.Option(help="The time bank. Each player's gains or loses the difference.")
    ] = None,
    reason: Reason = "",
    json: Json = False,
) -> None:
    """Change the turn clock of a tournament in play, from each table's next hand."""
    asked = request(live.SetTurnClockRequest, reason=reason)
    for field, typed in ((asked.turn, turn), (asked.time_bank, time_bank)):
        if typed is not None:
            if abs(ms := span_ms(typed, SECOND_MS)) > DAY_MS:
                raise BadInput(f"{typed!r} is too long a time. The most is a day.")
            field.CopyFrom(duration(ms))
            field.SetInParent()
    with acting_on(which) as (client, tournament):
        asked.tournament_id = tournament.id
        answer = client.live_director.SetTurnClock(asked)
    report_tournament(answer.tournament, *change_lines(answer.changes), json=json)


@_command()
def extend_entries(
    which: Which,
    late_levels: Annotated[
        int | None,
        typer.Option(min=1, max=MOST_LEVELS, help="The last level of late registration and re-entry."),
    ] = None,
    rebuy_levels: Annotated[
        int | None, typer.Option(min=1, max=MOST_LEVELS, help="The last level of the rebuys.")
    ] = None,
    reason: Reason = "",
    json: Json = False,
) -> None:
    """Let late registration or the rebuys, while they are open, run to a later level."""
    asked = request(
        live.ExtendEntriesRequest, late_levels=late_levels or 0, rebuy_levels=rebuy_levels or 0, reason=reason
    )
    with acting_on(which) as (client, tournament):
        asked.tournament_id = tournament.id
        answer = client.live_director.ExtendEntries(asked)
    report_tournament(answer.tournament, *change_lines(answer.changes), json=json)


def _roll(client: Client, tournament_id: str) -> ListRollCallResponse:
    roll = ListRollCallResponse()
    asked = ListRollCallRequest(tournament_id=tournament_id, page_size=PAGE_SIZE)
    for page in client.pages(client.roll_call.ListRollCall, asked):
        roll.MergeFrom(page)
    return roll


def _presence(line: RollCallLine) -> str:
    if line.entry.no_show:
        return "taken out as a no-show"
    if line.connected:
        return "connected"
    away = "was connected earlier" if line.has_connected else "has not connected"
    if line.watching:
        return f"{away}, but is watching"
    return f"{away}, but has the app open" if line.online else away
