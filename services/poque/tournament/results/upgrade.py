"""Gives a line to each tournament that finished before there were lines, from the tournament itself.

Format 1 kept only ratings, and the results of series. Both held names, and both are dropped here. Each step
is written together with its mark, so a kill loses at most a step, and play goes on meanwhile. A tournament
that gets a line both here and from its outcome counts once.
"""

import asyncio
from typing import Any

from redis.asyncio import Redis

from poque.errors import Code, Refusal
from poque.internal.v1.tournament_pb2 import Outcome
from poque.runtime.process.telemetry import log
from poque.runtime.redis.keys import MOVED_TOURNAMENTS_KEY
from poque.runtime.redis.writes import Write
from poque.runtime.rpc.pages import MOST_SIZE
from poque.tournament.api.routing import Tournaments
from poque.tournament.keys import CREATED, SUMMARIES
from poque.tournament.past.archive import Archive
from poque.tournament.past.lists import Lists
from poque.tournament.results import keys
from poque.tournament.results.lines import result_of
from poque.tournament.results.progress import advance, outcomes_counted
from poque.tournament.series.keys import SERIES
from poque.v1 import lobby_pb2 as lobby
from poque.v1.account_pb2 import Account
from poque.v1.tournament_pb2 import TOURNAMENT_STATE_FINISHED, Tournament

_DONE = b"done"
_TOURNAMENTS_A_STEP = 20


class Upgrade:
    def __init__(self, redis: Redis, tournaments: Tournaments, archive: Archive) -> None:
        self._redis: Any = redis
        self._tournaments, self._lists = tournaments, Lists(redis, archive)
        self._running = asyncio.Lock()

    async def begin(self) -> bytes:
        """Takes the series' counts over, which needs only Redis. Returns the mark."""
        while (mark := await self._redis.get(keys.UPGRADED)) is None:
            lists = await self._first_lists()
            writes: list[Write] = [("DEL", keys.RATINGS, keys.RANKS, keys.RATED)]
            for series_id, count in zip(lists, await self._lists.lengths([*lists.values()]), strict=True):
                writes += [("HINCRBY", keys.SERIES_FINISHED, series_id, count), ("DEL", lists[series_id])]
            await advance(self._redis, keys.UPGRADED, None, b"0", writes)
        return bytes(mark)

    async def finish(self) -> None:
        async with self._running:
            while (mark := await self.begin()) != _DONE:
                await self._step(mark)

    async def _step(self, mark: bytes) -> None:
        first = int(mark)
        if ids := await self._redis.zrange(CREATED, first, first + _TOURNAMENTS_A_STEP - 1):
            lines = await asyncio.gather(*map(self._line_of, await self._finished(ids)))
            writes: list[Write] = [("RPUSH", keys.RESULTS, line) for line in lines if line]
            await advance(self._redis, keys.UPGRADED, mark, b"%d" % (first + len(ids)), writes)
        else:
            # From here on ratings take each new line for a new tournament.
            await outcomes_counted(self._redis)
            await advance(self._redis, keys.UPGRADED, mark, _DONE, [])

    async def _finished(self, ids: list[bytes]) -> list[str]:
        pipeline = self._redis.pipeline(transaction=True)
        found = await pipeline.hmget(SUMMARIES, ids).hmget(MOVED_TOURNAMENTS_KEY, ids).execute()
        return [
            id.decode()
            for id, summary, mark in zip(ids, *found, strict=True)
            if Tournament.FromString(summary or mark or b"").state == TOURNAMENT_STATE_FINISHED
        ]

    async def _line_of(self, tournament_id: str) -> bytes | None:
        ask, asked = self._tournaments.ask, lobby.GetTournamentRequest(tournament_id=tournament_id)
        entries = lobby.ListEntriesRequest(tournament_id=tournament_id, page_size=MOST_SIZE)
        try:
            outcome = Outcome(
                tournament=(await ask(asked, lobby.GetTournamentResponse, Account())).tournament
            )
            while True:
                page = await ask(entries, lobby.ListEntriesResponse, Account())
                outcome.results.extend(page.entries)
                if not page.next_page_token:
                    break
                entries.page_token = page.next_page_token
        except Refusal as refusal:
            if refusal.code is Code.UNAVAILABLE:
                raise
            log.error("a tournament's result is lost", tournament=tournament_id, reason=refusal.reason)
            return None
        result = result_of(outcome)
        result.earlier = True
        return result.SerializeToString()

    async def _first_lists(self) -> dict[str, str]:
        return {id.decode(): keys.first_series_results(id.decode()) for id in await self._redis.hkeys(SERIES)}
