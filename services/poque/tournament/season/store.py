"""Seasons in Redis. Each is a list of changes that only grows, and any replica may add to it."""

from collections.abc import Sequence
from typing import Any

from redis.asyncio import Redis

from poque.errors import Code, Refusal, nearest
from poque.inputs.names import folded
from poque.internal.v1.season_lines_pb2 import SeasonChange
from poque.runtime.redis.writes import RUN_WRITES, Write, words_of
from poque.runtime.rpc.ids import ID
from poque.tournament.results.store import Results
from poque.tournament.season import keys
from poque.tournament.season.state import Grid, SeasonState
from poque.wire.eraser import Eraser

MOST_CHANGES, MOST_MEGABYTES = 10_000, 16

_OVERTAKEN, _NAME_TAKEN = 0, -1
# KEYS: the season's changes, and the names. ARGV: how many changes were read, its name, its id, the writes.
_ADD = f"""{RUN_WRITES}
if redis.call('LLEN', KEYS[1]) ~= tonumber(ARGV[1]) then return {_OVERTAKEN} end
if (redis.call('HGET', KEYS[2], ARGV[2]) or ARGV[3]) ~= ARGV[3] then return {_NAME_TAKEN} end
run_writes(4)
return 1
"""


def _not_found(wanted: str, advice: str = "") -> Refusal:
    return Refusal(Code.NOT_FOUND, "SEASON_NOT_FOUND", f"There is no season {wanted[:100]!r}.{advice}")


def _name_taken(name: str) -> Refusal:
    message = f"Another season is or was named {name!r}. Choose another name."
    return Refusal(Code.ALREADY_EXISTS, "NAME_TAKEN", message)


class Seasons:
    def __init__(self, redis: Redis, results: Results) -> None:
        self._redis: Any = redis
        self._results, self._add = results, redis.register_script(_ADD)

    async def changes(self, season_id: str) -> list[SeasonChange]:
        stored = await self._redis.lrange(keys.season(season_id), 0, -1) if ID.fullmatch(season_id) else []
        return [*map(SeasonChange.FromString, stored)]

    async def read(self, season_id: str) -> SeasonState:
        if changes := await self.changes(season_id):
            return SeasonState(season_id, changes)
        raise _not_found(season_id)

    async def require_named(self, name: str) -> None:
        """An empty name asks for no season."""
        if (name := name.strip()) and not await self._redis.hexists(keys.SEASON_NAMES, folded(name)):
            known = [each.decode() for each in await self._redis.hkeys(keys.SEASON_NAMES)]
            raise _not_found(name, nearest(name[:100], known) or " Create it first.")

    async def require_free(self, name: str, season_id: str) -> None:
        """A season may take back a name that it has had."""
        if await self._redis.hget(keys.SEASON_NAMES, folded(name)) not in (None, season_id.encode()):
            raise _name_taken(name)

    async def add(
        self, season_id: str, before: Sequence[SeasonChange], change: SeasonChange
    ) -> SeasonState | None:
        """None if another change has come since these were read."""
        changes = [*before, change]
        too_large = len(changes) > MOST_CHANGES or sum(c.ByteSize() for c in changes) > MOST_MEGABYTES << 20
        if too_large and not change.HasField("leaders"):
            message = f"A season may have {MOST_CHANGES:,} changes, of {MOST_MEGABYTES} MB in all."
            raise Refusal(Code.FAILED_PRECONDITION, "SEASON_FULL", message)
        season = SeasonState(season_id, changes)
        name = folded(season.plan.name)
        writes: list[Write] = [
            ("RPUSH", keys.season(season_id), change.SerializeToString()),
            ("HSET", keys.SEASON_NAMES, name, season_id),
            ("ZADD", keys.SEASONS_CREATED, changes[0].time_ms, season_id),
            ("ZADD", keys.FINALS_DUE, season.ends_ms, season_id)
            if season.final_pending and season.ends_ms
            else ("ZREM", keys.FINALS_DUE, season_id),
        ]
        words = [len(before), name, season_id, *words_of(writes)]
        outcome = await self._add([keys.season(season_id), keys.SEASON_NAMES], words)
        if outcome == _NAME_TAKEN:
            raise _name_taken(season.plan.name)
        return None if outcome == _OVERTAKEN else season

    async def erase(self, eraser: Eraser) -> None:
        """A change holds no member's name but in what the director typed, and keeps its position for good."""
        for season_id in await self._redis.zrange(keys.SEASONS_CREATED, 0, -1):
            key = keys.season(season_id.decode())
            for position, old in enumerate(await self._redis.lrange(key, 0, -1)):
                if (new := eraser.encoded(SeasonChange, old)) != old:
                    await self._redis.lset(key, position, new)

    async def grid(self, season: SeasonState) -> Grid:
        return await self._results.fold(
            ("season", season.id, len(season.changes)),
            season.grid,
            within=season.scope,
            only=lambda result: season.weight_of(result) is not None,
            added=[*season.imported.values()],
            also_of=season.adjustments,
        )
