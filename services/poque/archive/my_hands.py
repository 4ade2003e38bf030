"""Pages of one member's hands, out of the index."""

import struct
from collections.abc import Collection
from typing import Any

from poque.archive.hand_index import HandIndex, Listed, Wanted
from poque.archive.indexer import Indexer
from poque.archive.pages import read_token, token_of
from poque.archive.past_service import PastHandlers
from poque.archive.records import played_if_possible, players_of, summary_of
from poque.errors import BadInput
from poque.rules.cards import names
from poque.rules.views import cards_seen
from poque.runtime.redis.keys import SUMMARIES_KEY
from poque.runtime.rpc.pages import page_size
from poque.v1 import history_pb2 as api
from poque.v1.account_pb2 import Account
from poque.v1.tournament_pb2 import Tournament

# Each is played again for its cards.
MOST_SIZE = 100

_START = struct.Struct(">qq")


class MyHands:
    def __init__(self, redis: Any, indexer: Indexer, past: PastHandlers) -> None:
        self._redis, self._indexer, self._past = redis, indexer, past

    async def page(self, member: Account, request: api.ListMyHandsRequest) -> api.ListMyHandsResponse:
        has_all = await self._indexer.catch_up()
        response = await self._indexer.use(lambda index: page_of(index, member, request))
        response.incomplete = not has_all
        titles = await self._names_of({each.tournament_id for each in response.hands})
        for each in response.hands:
            each.tournament_name = titles.get(each.tournament_id, "")
        return response

    async def _names_of(self, tournament_ids: Collection[str]) -> dict[str, str]:
        """Redis first, since it lets a tournament go only once the archive has it."""
        if not (ids := list(tournament_ids)):
            return {}
        summaries = dict(zip(ids, await self._redis.hmget(SUMMARIES_KEY, ids), strict=True))
        summaries |= await self._past.summaries([id for id in ids if not summaries[id]])
        return {
            id: Tournament.FromString(summary).settings.name for id, summary in summaries.items() if summary
        }


def page_of(index: HandIndex, member: Account, request: api.ListMyHandsRequest) -> api.ListMyHandsResponse:
    """Without the tournaments' names."""
    if request.order not in api.HandSort.values():
        raise BadInput(f"There is no order {request.order}.")
    size = page_size(request.page_size, MOST_SIZE)
    wanted = Wanted(
        (member.id, *member.merged_accounts),
        request.tournament_id,
        request.order == api.HAND_SORT_BIGGEST_POT,
    )
    # A merge between two pages spoils no token.
    listing = wanted._replace(accounts=(member.id,))
    start = Listed(*read_token(_START, request.page_token, listing)) if request.page_token else Listed()
    found = index.find(wanted, start, size + 1)
    response = api.ListMyHandsResponse(
        next_page_token=token_of(_START, found[size], listing) if found[size:] else ""
    )
    for listed, record in index.records(found[:size]):
        players = players_of(record)
        # The record says whose cards these are, and not the index.
        player = next((at for at, who in enumerate(players) if who.account_id in wanted.accounts), None)
        if player is None:
            continue
        mine = response.hands.add(
            tournament_id=record.tournament_id,
            hand=summary_of(record),
            entry=players[player].entry,
            pot=listed.pot,
        )
        if hand := played_if_possible(record):
            mine.cards.extend(names(cards_seen(hand.seats[player], player)))
            mine.board.extend(names(hand.board))
    return response
