"""Keeps the index of members' hands up with the archive, in short steps between which the drain goes on."""

import asyncio
import sqlite3
import time
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from typing import TypeVar

from google.protobuf.message import DecodeError

from poque.archive.drain import Drain
from poque.archive.hand_index import HandIndex, Reach
from poque.archive.keeper import Unsound
from poque.runtime.process.telemetry import log
from poque.runtime.redis.connection import STORAGE_ERRORS

# With old hands to go through, it rests as long as it works.
_STEP_S = 0.05
_PAUSE_S = 2
# How long a caller waits for the hands that have just ended.
_PATIENCE_S = 2

Result = TypeVar("Result")


class Indexer:
    def __init__(self, file: Path, drain: Drain) -> None:
        self._index, self._drain = HandIndex(file), drain
        self._thread = ThreadPoolExecutor(max_workers=1, thread_name_prefix="index")
        self._reach: Reach | None = None

    def close(self) -> None:
        self._thread.shutdown(cancel_futures=True)
        self._index.close()

    async def run(self) -> None:
        complaint = ""
        while not self._drain.keeper.fault:
            try:
                while not self._has_all(self._drain.last_id):
                    await self._step()
                    await asyncio.sleep(_STEP_S)
                complaint = ""
            except (Unsound, DecodeError, sqlite3.Error, *STORAGE_ERRORS) as error:
                if (cause := type(error).__name__) != complaint:
                    log.warning("the index of members' hands waits", cause=(complaint := cause))
            await asyncio.sleep(_PAUSE_S)

    async def catch_up(self) -> bool:
        """Takes in the hands that have just been archived. Returns whether the index has every hand."""
        last_id, until = self._drain.last_id, time.monotonic() + _PATIENCE_S
        while (self._reach is None or self._reach.last < last_id) and time.monotonic() < until:
            await self._step()
        return self._has_all(last_id)

    async def catch_up_table(self, tournament_id: str, table: int) -> bool:
        """Lists a table's hands, if they are not yet. Returns whether it has listed them all."""
        until = time.monotonic() + _PATIENCE_S
        while not await self._write(lambda index: index.extend_table(tournament_id, table, _STEP_S)):
            if time.monotonic() >= until:
                return False
        return True

    async def use(self, job: Callable[[HandIndex], Result]) -> Result:
        return await asyncio.get_running_loop().run_in_executor(self._thread, job, self._index)

    def _has_all(self, last_id: int) -> bool:
        return self._reach is not None and not self._reach.above and self._reach.last >= last_id

    async def _step(self) -> None:
        self._reach = await self._write(lambda index: index.extend(_STEP_S))

    async def _write(self, job: Callable[[HandIndex], Result]) -> Result:
        keeper = self._drain.keeper
        async with keeper.lock:
            with keeper.using():
                await keeper.require_paired()
                return await self.use(job)
