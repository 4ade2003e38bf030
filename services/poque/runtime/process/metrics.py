"""The metrics that every service reports of itself and of Redis."""

import asyncio
import contextlib

from prometheus_client import Gauge
from redis.asyncio import Redis

from poque.runtime.redis.connection import STORAGE_ERRORS

READY = Gauge("poque_ready", "1 while this replica reaches Redis, serves, and holds its share of any leases")
_USED = Gauge("poque_redis_memory_bytes", "The memory that Redis uses")
_MOST = Gauge("poque_redis_max_memory_bytes", "The memory at which Redis is full, or 0 for no limit")

_LOOK_EVERY_S = 5


async def watch_redis_memory(redis: Redis) -> None:
    while True:
        with contextlib.suppress(*STORAGE_ERRORS):
            memory = await redis.info("memory")
            _USED.set(memory["used_memory"])
            _MOST.set(memory["maxmemory"])
        await asyncio.sleep(_LOOK_EVERY_S)
