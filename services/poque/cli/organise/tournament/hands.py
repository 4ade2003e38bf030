"""`poque tournament hands`: a list of finished hands, or the story of one."""

import re
from itertools import islice
from typing import Annotated

import typer

from poque.cli import find
from poque.cli.naming import MEMBER_HELP
from poque.cli.render.hands import hand_lines
from poque.cli.render.output import Json, note, print_json, say
from poque.cli.render.tournaments import Which
from poque.cli.study.replay import story
from poque.client import Client, connect
from poque.errors import BadInput
from poque.history.read import parse_hands
from poque.history.replay import replay
from poque.v1 import history_pb2 as api
from poque.v1.tournament_pb2 import Tournament
from poque.wire.data import as_data
from poque.wire.states import OVER

TableNumber = Annotated[int, typer.Option("--table", min=0, max=10**9, help="Only the hands of this table.")]
DealtIn = Annotated[str | None, typer.Option("--player", help=f"Only this player's hands. {MEMBER_HELP}")]

_HEADER = re.compile(r"([0-9]{1,9})-([0-9]{1,15})")


def hands(
    which: Which,
    hand: Annotated[
        str | None, typer.Argument(help="Tell this hand step by step: 2-17 is table 2's hand 17.")
    ] = None,
    table_number: TableNumber = 0,
    player: DealtIn = None,
    biggest: Annotated[bool, typer.Option("--biggest", help="List one table's biggest pots first.")] = False,
    limit: Annotated[int, typer.Option(min=1, max=10**5, help="The most to list.")] = 20,
    json: Json = False,
) -> None:
    """List finished hands with their faults, the latest first, or tell one."""
    if hand is not None and (table_number or player is not None or biggest):
        raise BadInput("--table, --player and --biggest choose a list. To tell one hand, give only that.")
    if biggest and (not table_number or player is not None):
        raise BadInput("--biggest lists the hands of one table: give --table, and no --player.")
    client = connect()
    tournament = find.tournament(client, which, find.last_played, find.coming)
    if hand is not None:
        _tell(client, tournament, hand, json=json)
        return
    if biggest:
        found = biggest_hands(client, tournament.id, table_number, limit)
    else:
        only = hand_filter(client, tournament.id, table_number, player)
        found = _first(
            client, api.ListHandsRequest(tournament_id=tournament.id, filter=only, newest_first=True), limit
        )
    if json:
        print_json([*map(as_data, found)])
    else:
        say(*hand_lines(found))


def hand_filter(client: Client, tournament_id: str, table: int, player: str | None) -> api.HandFilter:
    return api.HandFilter(
        table=table, entry=0 if player is None else find.entry_number(client, tournament_id, player)
    )


def biggest_hands(client: Client, tournament_id: str, table: int, most: int) -> list[api.HandSummary]:
    only = api.HandFilter(table=table)
    asked = api.ListHandsRequest(tournament_id=tournament_id, filter=only, biggest_first=True, page_size=1)
    if client.history.ListHands(asked).incomplete:
        note("The archive is sorting this table's hands.")
        while client.history.ListHands(asked).incomplete:
            pass  # each call sorts more of them
    return _first(client, asked, most)


def _first(client: Client, asked: api.ListHandsRequest, most: int) -> list[api.HandSummary]:
    asked.page_size = most
    pages = client.pages(client.history.ListHands, asked)
    return list(islice((hand for page in pages for hand in page.hands), most))


def _tell(client: Client, tournament: Tournament, header: str, *, json: bool) -> None:
    if not (found := _HEADER.fullmatch(header.strip())):
        raise BadInput(f"{header!r:.40} is not a hand. Give its table and its number, such as 2-17.")
    sees_all = tournament.state in OVER and find.is_director(client)
    asked = api.GetHandRequest(
        tournament_id=tournament.id,
        table=int(found[1]),
        hand=int(found[2]),
        viewpoint=api.VIEWPOINT_ORGANISER if sees_all else api.VIEWPOINT_UNSPECIFIED,
    )
    answer = client.history.GetHand(asked)
    if json:
        print_json(as_data(answer.hand) | {"phhs": answer.phhs})
    else:
        (written,) = parse_hands(answer.phhs)
        say(*story(tournament.id, written, replay(written.table)))
