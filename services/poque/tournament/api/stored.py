"""Reading the lists that are kept beside the journals, which takes no machine."""

from typing import Any

from poque.runtime.rpc.pages import Page
from poque.tournament.series import keys
from poque.tournament.series.machine import not_found
from poque.tournament.series.routing import checked_series_id
from poque.v1.season_pb2 import Series


async def values_of(redis: Any, key: str, names: list[bytes]) -> list[bytes]:
    return list(await redis.hmget(key, names)) if names else []


async def ranked_page(redis: Any, order: str, values: str, page: Page) -> tuple[list[bytes], int]:
    """A page of a hash's values, highest first by a sorted set of its names, and how many there are."""
    names = await redis.zrevrange(order, page.start, page.stop - 1)
    return await values_of(redis, values, names), await redis.zcard(order)


async def listed_series(redis: Any, series_id: str) -> Series:
    if stored := await redis.hget(keys.SERIES, checked_series_id(series_id)):
        return Series.FromString(stored)
    raise not_found(series_id)
