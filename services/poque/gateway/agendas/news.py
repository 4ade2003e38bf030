"""The gateway's one reader of the news of entries."""

import asyncio
from collections.abc import Callable
from typing import Any

from redis.asyncio import Redis

from poque.runtime.cluster.presence import BEAT_MS
from poque.runtime.redis.connection import STORAGE_ERRORS, DedicatedConnection
from poque.runtime.redis.entry_news import ENTRY_NEWS_KEY, KEPT_NEWS, read_news


async def follow_news(
    redis: Redis, on_change: Callable[[str, list[str]], None], on_gap: Callable[[], None]
) -> None:
    """`on_change` gets a tournament and its accounts, or none for all. `on_gap` tells of news missed."""
    connection, last = DedicatedConnection(redis), None
    while True:
        try:
            if last is None:
                latest: Any = await redis.xrevrange(ENTRY_NEWS_KEY, count=1)
                last = latest[0][0] if latest else b"0-0"
                on_gap()
            news = await connection.call("XREAD", "BLOCK", 1000, "STREAMS", ENTRY_NEWS_KEY, last)
        except STORAGE_ERRORS:
            last = None
            await asyncio.sleep(BEAT_MS / 1000)
            continue
        for _, entries in news or ():
            last = entries[-1][0]
            if len(entries) >= KEPT_NEWS:
                on_gap()
            for _, fields in entries:
                on_change(*read_news(*fields))
