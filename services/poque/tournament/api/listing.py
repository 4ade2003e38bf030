"""The lobby's list of tournaments, newest first."""

from typing import Any

from redis.asyncio import Redis

from poque.runtime.rpc.pages import Page, page_of
from poque.tournament import keys
from poque.tournament.api.stored import listed_series, values_of
from poque.v1 import lobby_pb2
from poque.v1.tournament_pb2 import Tournament

_SCAN = 200


class ListingHandlers:
    def __init__(self, redis: Redis) -> None:
        self._redis: Any = redis

    async def ListTournaments(
        self, request: lobby_pb2.ListTournamentsRequest, context: Any
    ) -> lobby_pb2.ListTournamentsResponse:
        page, response = page_of(request), lobby_pb2.ListTournamentsResponse()
        prefix = f"{(await listed_series(self._redis, request.series_id)).id}-" if request.series_id else ""
        position = page.start
        while ids := await self._redis.zrevrange(keys.CREATED, position, position + _SCAN - 1):
            wanted = {at: id for at, id in enumerate(ids, position) if id.decode().startswith(prefix)}
            for at, summary in zip(
                wanted, await values_of(self._redis, keys.SUMMARIES, [*wanted.values()]), strict=True
            ):
                tournament = Tournament.FromString(summary)
                if request.states and tournament.state not in request.states:
                    continue
                if len(response.tournaments) == page.stop - page.start:
                    response.next_page_token = Page(page.start, at).next_token(at + 1)
                    return response
                response.tournaments.append(tournament)
            position += len(ids)
        return response
