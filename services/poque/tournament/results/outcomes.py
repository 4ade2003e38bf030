"""Follows the starts and ends of tournaments: moves each series on, and counts results exactly once."""

import asyncio
from collections.abc import Awaitable, Callable, Sequence
from typing import Any

from redis.asyncio import Redis

from poque.errors import Code, Refusal
from poque.internal.v1.season_pb2 import SeriesCommand
from poque.internal.v1.tournament_pb2 import Outcome
from poque.runtime.journal.router import Router
from poque.runtime.process.telemetry import log
from poque.runtime.redis.connection import STORAGE_ERRORS
from poque.runtime.redis.writes import RUN_WRITES, words_of
from poque.tournament.keys import OUTCOMES
from poque.tournament.results.store import writes_for
from poque.tournament.series.routing import ask_series

# It may hear of an outcome more than once.
Listener = Callable[[Outcome], Awaitable[None]]

_WAIT_MS = 2000
_RETRY_S = 0.5

# Every replica works on the oldest outcome, and only the one that removes it writes.
# ARGV: an id, then the writes.
_COUNT_ONCE = f"""{RUN_WRITES}
if redis.call('XDEL', KEYS[1], ARGV[1]) == 0 then return 0 end
run_writes(2)
return 1
"""


class Outcomes:
    def __init__(self, redis: Redis, router: Router, listeners: Sequence[Listener] = ()) -> None:
        self._listeners = listeners
        self._redis = redis
        self._router = router
        self._count_once = redis.register_script(_COUNT_ONCE)

    async def follow(self) -> None:
        while True:
            try:
                await self.take_oldest()
            except (Refusal, *STORAGE_ERRORS) as error:
                log.warning("an outcome must wait", cause=str(error))
                await asyncio.sleep(_RETRY_S)

    async def take_oldest(self) -> None:
        found: Any = await self._redis.xread({OUTCOMES: "0"}, count=1, block=_WAIT_MS)
        for _, items in found or ():
            for item_id, fields in items:
                outcome = Outcome.FromString(fields[b"outcome"])
                await self._tell_series(outcome)
                for listener in self._listeners:
                    await listener(outcome)
                words = words_of(await asyncio.to_thread(writes_for, outcome))
                await self._count_once([OUTCOMES], [item_id, *words])

    async def _tell_series(self, outcome: Outcome) -> None:
        tournament = outcome.tournament
        if not tournament.series_id:
            return
        try:
            await ask_series(self._router, tournament.series_id, SeriesCommand(occurrence_left=tournament.id))
        except Refusal as refusal:
            if refusal.code is Code.UNAVAILABLE:
                raise
            # One broken series must not hold up the outcomes of all the others.
            log.error("a series refused an outcome", tournament=tournament.id, reason=refusal.reason)
