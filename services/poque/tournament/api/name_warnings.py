"""Warns a director who creates what may be there already."""

from typing import Any

from redis.asyncio import Redis

from poque.inputs.names import folded
from poque.runtime.redis.connection import STORAGE_ERRORS
from poque.tournament import keys
from poque.tournament.series.keys import SERIES
from poque.v1.season_pb2 import Series
from poque.v1.tournament_pb2 import Tournament
from poque.words import some_of


class NameWarnings:
    def __init__(self, redis: Redis) -> None:
        self._redis: Any = redis

    async def of(self, created: Tournament) -> list[str]:
        name, own = created.settings.name, created.series_id or created.id
        try:
            series = map(Series.FromString, await self._redis.hvals(SERIES))
            tournaments = map(Tournament.FromString, await self._redis.hvals(keys.SUMMARIES))
        except STORAGE_ERRORS:
            # It has been created, so the request must not fail now.
            return []
        others: list[Series | Tournament] = [*series, *(each for each in tournaments if not each.series_id)]
        found = sorted(
            f"the {other.DESCRIPTOR.name.lower()} {other.id}"
            for other in others
            if other.id != own
            and not other.HasField("end_time")
            and folded(other.settings.name) == folded(name)
        )
        undo = f"end the series {own}" if created.series_id else f"cancel the tournament {own}"
        warning = f"{name!r} is also the name of {some_of(found)}. If you meant only one, {undo}."
        return [warning] if found else []
