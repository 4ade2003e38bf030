"""The lobby's list of tournaments, newest first."""

from collections.abc import AsyncGenerator
from contextlib import aclosing
from typing import Any

from redis.asyncio import Redis

from poque.runtime.redis.keys import MOVED_TOURNAMENTS_KEY
from poque.runtime.rpc.pages import Page, page_of
from poque.tournament import keys
from poque.tournament.api.stored import listed_series
from poque.tournament.past.archive import Archive
from poque.v1 import lobby_pb2
from poque.v1.tournament_pb2 import FINAL_DEAL_STATE_AGREED, Tournament
from poque.wire.dates import date_of

_SCAN = 200


def show_agreed_prizes(summary: Tournament) -> None:
    """The first release's summaries give the ladder even after a deal. A correction writes a new summary."""
    agreed = [share.prize for share in summary.final_deal.shares]
    if summary.final_deal.state != FINAL_DEAL_STATE_AGREED or summary.revision:
        return
    while agreed and not agreed[-1]:
        agreed.pop()
    summary.prizes[: len(agreed)] = agreed
    summary.paid_places = max(summary.paid_places, len(agreed))


class ListingHandlers:
    """Redis knows the order and the state of every tournament, so a list of live ones needs no archive."""

    def __init__(self, redis: Redis, archive: Archive) -> None:
        self._redis: Any = redis
        self._archive = archive

    async def ListTournaments(
        self, request: lobby_pb2.ListTournamentsRequest, context: Any
    ) -> lobby_pb2.ListTournamentsResponse:
        page, response = page_of(request), lobby_pb2.ListTournamentsResponse()
        prefix = f"{(await listed_series(self._redis, request.series_id)).id}-" if request.series_id else ""
        listed: dict[str, Tournament | None] = {}
        key = keys.CHALLENGES if request.challenges else keys.CREATED
        async with aclosing(self._from(key, page.start, prefix)) as found:
            async for at, tournament_id, state, tournament in found:
                if request.states and state not in request.states:
                    continue
                if len(listed) == page.stop - page.start:
                    response.next_page_token = Page(page.start, at).next_token(at + 1)
                    break
                listed[tournament_id] = tournament
        moved = await self._archive.summaries([name for name, each in listed.items() if each is None])
        for tournament_id, tournament in listed.items():
            if tournament is not None:
                response.tournaments.append(tournament)
            elif tournament_id in moved:
                response.tournaments.add().ParseFromString(moved[tournament_id])
        for tournament in response.tournaments:
            tournament.date = date_of(tournament)  # the first release's summaries have none
            show_agreed_prizes(tournament)
        return response

    async def _from(
        self, key: str, position: int, prefix: str
    ) -> AsyncGenerator[tuple[int, str, int, Tournament | None], None]:
        """Each one's position, id and state, and its summary unless it has moved."""
        while ids := await self._redis.zrevrange(key, position, position + _SCAN - 1):
            wanted = {
                at: id.decode() for at, id in enumerate(ids, position) if id.decode().startswith(prefix)
            }
            position += len(ids)
            if not wanted:
                continue
            names, pipeline = [*wanted.values()], self._redis.pipeline(transaction=True)
            pipeline.hmget(keys.SUMMARIES, names).hmget(MOVED_TOURNAMENTS_KEY, names)
            for at, summary, mark in zip(wanted, *await pipeline.execute(), strict=True):
                tournament = Tournament.FromString(summary or mark)
                yield at, wanted[at], tournament.state, tournament if summary else None
