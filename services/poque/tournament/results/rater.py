"""Keeps the ratings in Redis equal to a fold of the results, so that reading them needs no archive."""

import asyncio
import contextlib
from collections.abc import Mapping
from typing import Any

from redis.asyncio import Redis

from poque.errors import Refusal
from poque.internal.v1.results_pb2 import Result
from poque.runtime.process.telemetry import log
from poque.runtime.redis.connection import STORAGE_ERRORS
from poque.runtime.redis.members import Members
from poque.runtime.redis.writes import Write
from poque.tournament.past.archive import ArchiveUnavailable
from poque.tournament.results import keys
from poque.tournament.results.lines import standing
from poque.tournament.results.progress import advance
from poque.tournament.results.ratings import Skill, player_of, rate_all, rating_of
from poque.tournament.results.store import Results, Version
from poque.v1.season_pb2 import Rating

_PAUSE_S = 2
_READERS_WAIT_S = 5
_PAIRS_A_WRITE = 1000


class Rater:
    def __init__(self, redis: Redis, results: Results) -> None:
        self._redis: Any = redis
        self._results, self._members = results, Members(redis)
        self._rating = asyncio.Lock()

    async def follow(self) -> None:
        while True:
            try:
                await self._results.upgraded()
                await self.catch_up()
            except (Refusal, *STORAGE_ERRORS) as error:
                log.warning("ratings must wait", cause=str(error))
            await asyncio.sleep(_PAUSE_S)

    async def settle(self) -> None:
        """For a reader, who takes the ratings as they were if the latest are slow to come."""
        await self._results.version()
        with contextlib.suppress(TimeoutError, ArchiveUnavailable, *STORAGE_ERRORS):
            async with asyncio.timeout(_READERS_WAIT_S):
                await self.catch_up()

    async def catch_up(self) -> None:
        async with self._rating:
            seen, version = await self._redis.get(keys.RATED), await self._results.version()
            if (mark := b"%d %d" % version) != seen:
                rated = Version(*map(int, seen.split())) if seen else None
                await advance(self._redis, keys.RATED, seen, mark, await self._writes(rated, version))

    async def _writes(self, rated: Version | None, version: Version) -> list[Write]:
        if rated and not await self._any_merged(rated.changes):
            new = await self._results.lines(rated.lines, version.lines)
            if not any(line.revision for line in new):
                return await self._rate_next(new)
        # A correction or a merge changes every rating that came after it.
        history = await self._results.as_now(standing(await self._results.lines(0, version.lines)))
        afresh = await asyncio.to_thread(rate_all, history.results, {})
        return [("DEL", keys.RATINGS, keys.RANKS), *await asyncio.to_thread(_storing, afresh)]

    async def _any_merged(self, first_change: int) -> bool:
        changed = await self._members.current(await self._members.changed(first_change))
        return any(account.id != id for id, account in changed.items())

    async def _rate_next(self, lines: list[Result]) -> list[Write]:
        results = (await self._results.as_now(standing(lines))).results
        players = list({player_of(placing) for result in results for placing in result.placings})
        stored = await self._redis.hmget(keys.RATINGS, players) if players else []
        ratings = {who: Rating.FromString(each) for who, each in zip(players, stored, strict=True) if each}
        before = {who: Skill(each.mu, each.sigma, each.tournaments) for who, each in ratings.items()}
        return await asyncio.to_thread(lambda: _storing(rate_all(results, before)))


def _storing(skills: Mapping[str, Skill]) -> list[Write]:
    writes: list[Write] = []
    ratings = [(player, rating_of(player, skill)) for player, skill in skills.items()]
    for first in range(0, len(ratings), _PAIRS_A_WRITE):
        some = ratings[first : first + _PAIRS_A_WRITE]
        writes.append(("HSET", keys.RATINGS, *(w for who, r in some for w in (who, r.SerializeToString()))))
        writes.append(("ZADD", keys.RANKS, *(w for who, r in some for w in (r.rating, who))))
    return writes
