"""Moves finished hands from Redis to the database: first synced there, and only then dropped here."""

import asyncio
import sqlite3
from concurrent.futures import ThreadPoolExecutor
from typing import cast

from prometheus_client import Counter
from redis.asyncio import Redis

from poque.archive.database import Database
from poque.runtime.process.telemetry import log
from poque.runtime.redis.connection import STORAGE_ERRORS
from poque.runtime.redis.keys import HANDS_KEY

ARCHIVED = Counter("poque_archive_hands", "Hands moved from Redis to the archive.")

BATCH = 1000
_PAUSE_S = 0.4
# A trim that timed out may still arrive after its repeat, so it names the last record that it is to drop.
_TRIM = """
if redis.call('LINDEX', KEYS[1], ARGV[1] - 1) == ARGV[2] then redis.call('LTRIM', KEYS[1], ARGV[1], -1) end
"""


class Drain:
    def __init__(self, redis: Redis, database: Database) -> None:
        self._redis = redis
        self._database = database
        self._trim = redis.register_script(_TRIM)
        self._lock = asyncio.Lock()
        # One thread, since a caller's deadline may free the lock while his batch is still being written.
        self._thread = ThreadPoolExecutor(max_workers=1, thread_name_prefix="drain")

    def close(self) -> None:
        self._thread.shutdown()

    async def run(self) -> None:
        complaint = ""
        while True:
            try:
                await self.catch_up()
                complaint = ""
            except (sqlite3.Error, *STORAGE_ERRORS) as error:
                if (cause := _cause(error)) != complaint:
                    log.warning("hands wait in redis", error=(complaint := cause))
            await asyncio.sleep(_PAUSE_S)

    async def catch_up(self) -> None:
        """Archives every hand that has finished by now."""
        loop = asyncio.get_running_loop()
        async with self._lock:
            while records := cast(list[bytes], await self._redis.lrange(HANDS_KEY, 0, BATCH - 1)):
                if unreadable := await loop.run_in_executor(self._thread, self._database.add, records):
                    log.error("records could not be read, and were put aside", count=unreadable)
                await self._trim([HANDS_KEY], [len(records), records[-1]])
                ARCHIVED.inc(len(records))
                if len(records) < BATCH:
                    return


def _cause(error: Exception) -> str:
    """A message of Redis's may quote a record, and so its cards."""
    return str(error) if isinstance(error, sqlite3.Error) else type(error).__name__
