"""The lists that are read from the index, once it has caught up."""

from collections.abc import Collection, Sequence
from typing import Any

from poque.archive import my_hands
from poque.archive.hand_index import HandIndex, Wanted, table_list
from poque.archive.indexer import Indexer
from poque.archive.my_faults import faults_page
from poque.archive.pages import MOST_SIZE, indexed_page
from poque.archive.past_service import PastHandlers
from poque.archive.records import summary_of
from poque.runtime.redis.keys import SUMMARIES_KEY
from poque.runtime.redis.members import ids_of
from poque.runtime.rpc.pages import page_of, page_size
from poque.v1 import history_pb2 as api
from poque.v1.account_pb2 import Account
from poque.v1.tournament_pb2 import Tournament


class IndexedLists:
    def __init__(self, redis: Any, indexer: Indexer, past: PastHandlers) -> None:
        self._redis, self._indexer, self._past = redis, indexer, past

    async def hands(self, member: Account, request: api.ListMyHandsRequest) -> api.ListMyHandsResponse:
        has_all = await self._indexer.catch_up()
        response = await self._indexer.use(lambda index: my_hands.page_of(index, member, request))
        response.incomplete = not has_all
        await self._name_tournaments(response.hands)
        return response

    async def faults(self, member: Account, request: api.ListMyFaultsRequest) -> api.ListMyFaultsResponse:
        has_all = await self._indexer.catch_up()
        response = await self._indexer.use(lambda index: faults_page(index, member, request))
        response.incomplete = not has_all
        await self._name_tournaments(response.faults)
        return response

    async def tournaments(
        self, member: Account, request: api.ListMyTournamentsRequest
    ) -> api.ListMyTournamentsResponse:
        page, has_all = page_of(request), await self._indexer.catch_up()
        ids = await self._indexer.use(lambda index: index.tournaments(ids_of(member)))
        return api.ListMyTournamentsResponse(
            tournament_ids=ids[page.start : page.stop],
            next_page_token=page.next_token(len(ids)),
            incomplete=not has_all,
        )

    async def biggest(self, request: api.ListHandsRequest) -> api.ListHandsResponse:
        has_all = await self._indexer.catch_up_table(request.tournament_id, request.filter.table)
        response = await self._indexer.use(lambda index: biggest_page(index, request))
        response.incomplete = not has_all
        return response

    async def _name_tournaments(self, items: Sequence[api.MyHand | api.MyFault]) -> None:
        titles = await self._names_of({each.tournament_id for each in items})
        for each in items:
            each.tournament_name = titles.get(each.tournament_id, "")

    async def _names_of(self, tournament_ids: Collection[str]) -> dict[str, str]:
        """Redis first, since it lets a tournament go only once the archive has it."""
        if not (ids := list(tournament_ids)):
            return {}
        summaries = dict(zip(ids, await self._redis.hmget(SUMMARIES_KEY, ids), strict=True))
        summaries |= await self._past.summaries([id for id in ids if not summaries[id]])
        return {
            id: Tournament.FromString(summary).settings.name for id, summary in summaries.items() if summary
        }


def biggest_page(index: HandIndex, request: api.ListHandsRequest) -> api.ListHandsResponse:
    wanted = Wanted((table_list(request.filter.table),), request.tournament_id, by_pot=True)
    found, token = indexed_page(index, wanted, page_size(request.page_size, MOST_SIZE), request.page_token)
    response = api.ListHandsResponse(hands=[summary_of(record) for _, record in found], next_page_token=token)
    for hand, (listed, _) in zip(response.hands, found, strict=True):
        hand.pot = listed.pot
    return response
