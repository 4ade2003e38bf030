"""Moves finished hands from Redis to the database: first synced there, and only then dropped here."""

import asyncio
import sqlite3
import time
from concurrent.futures import ThreadPoolExecutor
from typing import cast

from prometheus_client import Counter
from redis.asyncio import Redis

from poque.archive.database import Database
from poque.archive.keeper import Keeper, Unsound
from poque.archive.pairing import PAIRING_KEY
from poque.runtime.process.telemetry import log
from poque.runtime.redis.connection import STORAGE_ERRORS
from poque.runtime.redis.keys import HANDS_KEY

ARCHIVED = Counter("poque_archive_hands", "Hands moved from Redis to the archive.")

BATCH = 1000
_PAUSE_S = 0.4
_STALLED_AFTER_S = 10
# A trim that timed out may still arrive after its repeat, so it names the last record that it is to drop.
_TRIM = """
if redis.call('LINDEX', KEYS[1], ARGV[1] - 1) == ARGV[2] then
  redis.call('LTRIM', KEYS[1], ARGV[1], -1)
  redis.call('HSET', KEYS[2], 'last', ARGV[3])
end
"""


class Drain:
    def __init__(self, redis: Redis, database: Database, keeper: Keeper) -> None:
        self.keeper = keeper
        self.last_id = database.last_id()
        self._redis = redis
        self._database = database
        self._trim = redis.register_script(_TRIM)
        self._writing_since: float | None = None
        self._disk_error = ""
        # One thread, since a caller's deadline may free the lock while their batch is still being written.
        self._thread = ThreadPoolExecutor(max_workers=1, thread_name_prefix="drain")

    def close(self) -> None:
        self._thread.shutdown()

    def stall(self) -> str | None:
        """What to tell the operator, if hands wait because the file will not take them."""
        is_slow = (
            self._writing_since is not None and time.monotonic() - self._writing_since > _STALLED_AFTER_S
        )
        if self.keeper.fault or not (self._disk_error or is_slow):
            return None
        return (
            f"The archive takes no hands ({self._disk_error or 'its disk does not answer'}), so they stay in"
            " Redis. Make room on its disk, or close any other program that has it open."
        )

    async def run(self) -> None:
        complaint = ""
        while not self.keeper.fault:
            try:
                await self.catch_up()
                complaint = ""
            except (Unsound, sqlite3.Error, *STORAGE_ERRORS) as error:
                if (cause := _cause(error)) != complaint:
                    log.warning("hands wait in redis", error=(complaint := cause))
            await asyncio.sleep(_PAUSE_S)

    async def catch_up(self) -> None:
        """Archives every hand that has finished by now."""
        loop = asyncio.get_running_loop()
        async with self.keeper.lock:
            while records := cast(list[bytes], await self._redis.lrange(HANDS_KEY, 0, BATCH - 1)):
                with self.keeper.using():
                    await self.keeper.require_paired()
                    last_id = await loop.run_in_executor(self._thread, self._store, records)
                # The file may have gone while they were written.
                self.keeper.require_sound()
                self.last_id = last_id
                await self._trim([HANDS_KEY, PAIRING_KEY], [len(records), records[-1], last_id])
                ARCHIVED.inc(len(records))
                if len(records) < BATCH:
                    return

    def _store(self, records: list[bytes]) -> int:
        self._writing_since = time.monotonic()
        try:
            if unreadable := self._database.add(records):
                log.error("records could not be read, and were put aside", count=unreadable)
        except sqlite3.Error as error:
            self._disk_error = str(error)
            raise
        finally:
            self._writing_since = None
        self._disk_error = ""
        return self._database.last_id()


def _cause(error: Exception) -> str:
    """A message of Redis's may quote a record, and so its cards."""
    return str(error) if isinstance(error, sqlite3.Error) else type(error).__name__
