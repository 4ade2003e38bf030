"""The lobby's questions about one tournament. Each is named after its field of TournamentCommand."""

from collections.abc import Callable
from itertools import islice
from typing import Any

from google.protobuf.message import Message

from poque.runtime.rpc.pages import page_of
from poque.tournament.commands import crosstable, formats, views
from poque.tournament.commands.chat import ask_to_speak, find_players
from poque.tournament.machine import no_shows
from poque.tournament.machine.refusals import entry_numbered, entry_of
from poque.tournament.machine.state import Tournament
from poque.v1 import lobby_pb2 as lobby
from poque.v1.account_pb2 import ROLE_DIRECTOR, Account
from poque.v1.roll_call_pb2 import ListRollCallRequest, ListRollCallResponse, RollCallLine
from poque.wire.plan import plan_to_proto


def get_tournament(t: Tournament, request: lobby.GetTournamentRequest, caller: Account) -> Message:
    tournament = views.tournament(t)
    tournament.prizes[:] = views.prize_list(t)
    if caller.role == ROLE_DIRECTOR and (t.plan.entries.invited or t.plan.entries.roster):
        tournament.settings.CopyFrom(plan_to_proto(t.plan, members=True))
    own = t.by_account.get(_entered_as(t, caller))
    return lobby.GetTournamentResponse(
        tournament=tournament, entry=views.own_entry(t, own) if own and own.in_field else None
    )


def list_entries(t: Tournament, request: lobby.ListEntriesRequest, caller: Account) -> Message:
    page, standings = page_of(request), views.standings(t)
    return lobby.ListEntriesResponse(
        entries=[views.entry(t, entry) for entry in standings[page.start : page.stop]],
        next_page_token=page.next_token(len(standings)),
        total_size=len(standings),
    )


def get_entry(t: Tournament, request: lobby.GetEntryRequest, caller: Account) -> Message:
    own_id = _entered_as(t, caller)
    entry = entry_numbered(t, request.entry) if request.entry else entry_of(t, own_id)
    view = views.own_entry if entry is t.by_account.get(own_id) else views.entry
    return lobby.GetEntryResponse(entry=view(t, entry))


def list_tables(t: Tournament, request: lobby.ListTablesRequest, caller: Account) -> Message:
    page = page_of(request)
    return lobby.ListTablesResponse(
        tables=[views.table_seating(t, table) for table in islice(t.tables.values(), *page)],
        next_page_token=page.next_token(len(t.tables)),
        total_size=len(t.tables),
    )


def _entered_as(t: Tournament, caller: Account) -> str:
    """A tournament that is over keeps the id of an account that has since been merged into the caller's."""
    entered = filter(None, map(t.by_account.get, (caller.id, *caller.merged_accounts)))
    return next((entry.account_id for entry in entered if entry.in_field), caller.id)


def list_roll_call(t: Tournament, request: ListRollCallRequest, caller: Account) -> Message:
    """The gateway adds who is connected now."""
    page = page_of(request)
    roll = [entry for entry in t.by_account.values() if entry.in_field or entry.no_show]
    return ListRollCallResponse(
        lines=[
            RollCallLine(entry=views.entry(t, entry), has_connected=entry.has_connected)
            for entry in roll[page.start : page.stop]
        ],
        next_page_token=page.next_token(len(roll)),
        total_size=len(roll),
        no_shows_level=no_shows.last_level(t),
    )


READS: dict[str, Callable[[Tournament, Any, Account], Message]] = {
    read.__name__: read
    for read in (
        get_tournament,
        list_entries,
        get_entry,
        list_tables,
        list_roll_call,
        formats.list_levels,
        formats.list_rounds,
        ask_to_speak,
        find_players,
        formats.list_seats,
        crosstable.get_crosstable,
        crosstable.get_match,
    )
}
