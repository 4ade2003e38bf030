"""Follows the starts and ends of tournaments: moves each series on, and counts results exactly once."""

import asyncio
from typing import Any

from redis.asyncio import Redis

from poque.errors import Code, Refusal
from poque.internal.v1.season_pb2 import SeriesCommand
from poque.internal.v1.tournament_pb2 import Outcome
from poque.runtime.journal.router import Router
from poque.runtime.process.telemetry import log
from poque.runtime.redis.connection import STORAGE_ERRORS
from poque.runtime.redis.writes import RUN_WRITES, Write, words_of
from poque.tournament.keys import OUTCOMES
from poque.tournament.season import keys
from poque.tournament.season.ratings import player_of, rate
from poque.tournament.season.routing import ask_series
from poque.tournament.season.standings import result_of
from poque.v1.season_pb2 import Rating

_WAIT_MS = 2000
_RETRY_S = 0.5
_PAIRS_A_WRITE = 1000

# Every replica works on the oldest outcome, and only the one that removes it writes. Ratings change in no
# other way, so those that it read are still current. ARGV: an id, then the writes.
_COUNT_ONCE = f"""{RUN_WRITES}
if redis.call('XDEL', KEYS[1], ARGV[1]) == 0 then return 0 end
run_writes(2)
return 1
"""


class Outcomes:
    def __init__(self, redis: Redis, router: Router) -> None:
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
                words = words_of(await self._writes(outcome))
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

    async def _writes(self, outcome: Outcome) -> list[Write]:
        if not outcome.results:
            return []
        players = list({player_of(entry) for entry in outcome.results})
        stored: Any = await self._redis.hmget(keys.RATINGS, players)
        # A large field takes long enough to hold up the tournaments in play.
        return await asyncio.to_thread(_counting, outcome, dict(zip(players, stored, strict=True)))


def _counting(outcome: Outcome, stored: dict[str, bytes | None]) -> list[Write]:
    writes: list[Write] = []
    if series_id := outcome.tournament.series_id:
        writes.append(("RPUSH", keys.results(series_id), result_of(outcome.results).SerializeToString()))
    before = {player: Rating.FromString(rating) for player, rating in stored.items() if rating}
    after = list(rate(outcome.results, before).items())
    for first in range(0, len(after), _PAIRS_A_WRITE):
        some = after[first : first + _PAIRS_A_WRITE]
        writes.append(("HSET", keys.RATINGS, *(w for who, r in some for w in (who, r.SerializeToString()))))
        writes.append(("ZADD", keys.RANKS, *(w for who, r in some for w in (r.rating, who))))
    return writes
