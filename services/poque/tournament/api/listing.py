"""The lobby's list of tournaments, newest first."""

from collections.abc import AsyncGenerator, AsyncIterator, Iterable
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
from poque.wire.states import OVER

_SCAN = 200
# Gives the position and the id of each that has not moved, from a position on. KEYS: the order, and the
# summaries.
_UNMOVED = """#!lua flags=no-writes
local found = {}
for _, id in ipairs(redis.call('HKEYS', KEYS[2])) do
  local at = redis.call('ZREVRANK', KEYS[1], id)
  if at and at >= tonumber(ARGV[1]) then found[#found + 1] = {at, id} end
end
return found
"""

# Positions in the list, each with its id.
_Batch = Iterable[tuple[int, bytes]]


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
        self._archive, self._unmoved = archive, redis.register_script(_UNMOVED)

    async def ListTournaments(
        self, request: lobby_pb2.ListTournamentsRequest, context: Any
    ) -> lobby_pb2.ListTournamentsResponse:
        page, response = page_of(request), lobby_pb2.ListTournamentsResponse()
        prefix = f"{(await listed_series(self._redis, request.series_id)).id}-" if request.series_id else ""
        listed: dict[str, Tournament | None] = {}
        key = keys.CHALLENGES if request.challenges else keys.CREATED
        # Only those that are over have moved, and in time they are nearly all.
        walk = (
            self._unmoved_from if request.states and set(request.states).isdisjoint(OVER) else self._all_from
        )
        async with aclosing(walk(key, page.start)) as batches, aclosing(self._read(batches, prefix)) as found:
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

    async def _all_from(self, key: str, position: int) -> AsyncGenerator[_Batch, None]:
        while ids := await self._redis.zrevrange(key, position, position + _SCAN - 1):
            yield enumerate(ids, position)
            position += len(ids)

    async def _unmoved_from(self, key: str, position: int) -> AsyncGenerator[_Batch, None]:
        found = sorted(await self._unmoved([key, keys.SUMMARIES], [position]))
        for first in range(0, len(found), _SCAN):
            yield found[first : first + _SCAN]

    async def _read(
        self, batches: AsyncIterator[_Batch], prefix: str
    ) -> AsyncGenerator[tuple[int, str, int, Tournament | None], None]:
        """Each one's position, id and state, and its summary unless it has moved."""
        async for batch in batches:
            wanted = {at: id.decode() for at, id in batch if id.decode().startswith(prefix)}
            if not wanted:
                continue
            names, pipeline = [*wanted.values()], self._redis.pipeline(transaction=True)
            pipeline.hmget(keys.SUMMARIES, names).hmget(MOVED_TOURNAMENTS_KEY, names)
            for at, summary, mark in zip(wanted, *await pipeline.execute(), strict=True):
                tournament = Tournament.FromString(summary or mark)
                yield at, wanted[at], tournament.state, tournament if summary else None
