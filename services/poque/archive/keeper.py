"""Watches over the archive's file. From the first sign of a fault, it is neither written nor read."""

import asyncio
import os
import sqlite3
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import Any, NamedTuple

from poque.archive import faults
from poque.archive.checks import damage_in
from poque.archive.faults import Fault
from poque.archive.pairing import mismatch
from poque.errors import Code, Refusal
from poque.runtime.process.clock import file_stamp
from poque.runtime.process.telemetry import log
from poque.runtime.redis.connection import STORAGE_ERRORS

_LOOK_EVERY_S = 1
# It reads the whole file after a change, but for no more than this share of the time.
_READING_SHARE = 0.02
# A failing disk changes a file without a trace.
_READ_AT_LEAST_EVERY_S = 24 * 3600


class Unsound(Refusal):
    def __init__(self, fault: Fault) -> None:
        message = "The archive is out of use, so there are no histories for now. Tell its operator."
        super().__init__(Code.UNAVAILABLE, fault.reason, message)


class _Look(NamedTuple):
    inode: int
    size: int
    changed_ns: int


class Keeper:
    def __init__(self, redis: Any, file: Path, report: Callable[[str, str], None]) -> None:
        self.fault: Fault | None = None
        # Held while hands are on their way from Redis.
        self.lock = asyncio.Lock()
        self._redis, self._file, self._report = redis, file, report
        self._held: sqlite3.Connection | None = None
        self._inode: int | None = None
        self._look_at_fault: _Look | None = None
        self._is_closed = False

    def hold(self) -> None:
        """Keeps the file open, so that it can still be read if it is deleted."""
        self._held = sqlite3.connect(self._file, check_same_thread=False)
        self._held.execute("PRAGMA schema_version")
        self._inode = self._file.stat().st_ino

    def close(self) -> None:
        self._is_closed = True
        self._let_go()

    def require_sound(self) -> None:
        if not self.fault and self._has_moved():
            was_replaced = faults.replaced(self._file, "was replaced while it was in use")
            self._found(was_replaced if self._file.exists() else faults.missing(self._file))
        if self.fault:
            raise Unsound(self.fault)

    async def require_paired(self) -> None:
        """With the lock held."""
        self.require_sound()
        if fault := await mismatch(self._redis, self._file):
            self.require_sound()
            self._found(fault)
        self.require_sound()

    @contextmanager
    def using(self) -> Iterator[None]:
        """An error that shows the file to be damaged becomes a fault, and is raised as Unsound."""
        try:
            yield
        except sqlite3.Error as error:
            self.require_sound()
            if faults.is_damage(error):
                self._found(faults.damaged(self._file, faults.cause_of(error)))
            self.require_sound()
            raise

    async def run(self) -> None:
        """Ends when there has been a fault, and something has been done that may have mended it."""
        reading = asyncio.create_task(self._read_after_changes())
        try:
            while not self.fault:
                with suppress(Unsound, sqlite3.Error, *STORAGE_ERRORS):
                    self.require_sound()
                    async with self.lock:
                        await self.require_paired()
                await asyncio.sleep(_LOOK_EVERY_S)
        finally:
            reading.cancel()
        await asyncio.to_thread(self._let_go)
        await self._wait_for_mending(self.fault)

    async def _read_after_changes(self) -> None:
        last_read, read_at = None, 0.0
        while not self.fault:
            began, look = time.monotonic(), self._look()
            if look != last_read or began - read_at > _READ_AT_LEAST_EVERY_S:
                with suppress(Unsound, sqlite3.Error):
                    self.require_sound()
                    if cause := await asyncio.to_thread(damage_in, self._file, lambda: self._is_closed):
                        self.require_sound()
                        self._found(faults.damaged(self._file, cause))
                    last_read, read_at = look, began
            await asyncio.sleep(max(_LOOK_EVERY_S, (time.monotonic() - began) / _READING_SHARE))

    async def _wait_for_mending(self, fault: Fault) -> None:
        if fault.reason == faults.missing(self._file).reason:
            # By now it can name the rescued copy.
            self._report(*faults.missing(self._file))
        at_fault = before = self._look_at_fault
        while True:
            await asyncio.sleep(_LOOK_EVERY_S)
            # Twice the same, since a file may be in the middle of being copied.
            if (look := self._look()) and look == before != at_fault:
                return
            before = look
            with suppress(sqlite3.Error, *STORAGE_ERRORS):
                if fault.reason == faults.REDIS_DATA_LOST and not await mismatch(self._redis, self._file):
                    return

    def _found(self, fault: Fault) -> None:
        if not self.fault:
            self.fault, self._look_at_fault = fault, self._look()
            self._report(*fault)

    def _let_go(self) -> None:
        held, self._held = self._held, None
        if held is None:
            return
        if has_moved := self._has_moved():
            self._rescue(held)
        if self.fault or has_moved:
            # Left beside the file's name, these pages would be laid over whichever file is put there.
            with suppress(sqlite3.Error):
                held.execute("PRAGMA wal_checkpoint(TRUNCATE)")
        if not has_moved:
            self._look_at_fault = self._look()
        held.close()

    def _rescue(self, held: sqlite3.Connection) -> None:
        copy = Path(f"{self._file}.rescued-{file_stamp()}")
        draft = copy.with_name(f"{copy.name}.part")
        try:
            draft.touch(mode=0o600)
            held.execute("VACUUM INTO ?", [str(draft)])
            with draft.open("rb") as written:
                os.fsync(written.fileno())
            draft.replace(copy)
        except (OSError, sqlite3.Error) as error:
            log.error("the archive could not be rescued", error=str(error))
            with suppress(OSError):
                draft.unlink()

    def _has_moved(self) -> bool:
        return self._inode is not None and ((look := self._look()) is None or look.inode != self._inode)

    def _look(self) -> _Look | None:
        try:
            found = self._file.stat()
        except OSError:
            return None
        return _Look(found.st_ino, found.st_size, found.st_mtime_ns)
