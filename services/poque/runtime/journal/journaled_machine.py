"""One machine in memory, beside the journal that would rebuild it."""

import asyncio
import zlib
from collections.abc import Callable
from typing import Any, Generic, TypeVar

from poque.internal.v1.writer_pb2 import Journal, JournalEntry
from poque.runtime.cluster.leases import shard_of
from poque.runtime.journal.answers import Deliver
from poque.runtime.journal.machine import Machine
from poque.wire.fields import Fields

M = TypeVar("M", bound=Machine[Any])

# A journal is compacted once it outgrows both this and a few snapshots, so a command's cost is constant.
_JOURNAL_BYTES = 64 * 1024
_SNAPSHOTS_A_JOURNAL = 4
_COMPRESS_FROM_BYTES = 2048
_ENTRY = Fields(JournalEntry)


def snapshot_of(journal: Journal) -> bytes:
    return zlib.decompress(journal.snapshot) if journal.compressed else journal.snapshot


class JournaledMachine(Generic[M]):
    def __init__(self, key: str, stored: bytes, restore: Callable[[str, bytes], M]) -> None:
        self.key = key
        self.shard = shard_of(key)
        self.tournament_id = key.partition("/")[0]
        self._restore = restore
        self._journal = bytearray(stored)
        # How much of the journal Redis has. Zero once it must be written anew.
        self._saved_bytes = len(stored)
        self._compact_at_bytes = len(stored) + _JOURNAL_BYTES
        self.rebuild()
        # Whether the key is in its shard's set of live keys.
        self.listed = not self.machine.dormant
        self.waiting: list[tuple[int, Deliver]] = []
        self.timer: asyncio.TimerHandle | None = None
        self.timer_ms = 0
        self.used_ms = 0

    def rebuild(self) -> None:
        journal = Journal.FromString(bytes(self._journal))
        self.machine = self._restore(self.key, snapshot_of(journal))
        for command, time_ms in zip(journal.commands, journal.times_ms, strict=True):
            self.machine.apply(command, time_ms)
        self.version = journal.version + len(journal.commands)
        # By the clock of the replica that held it then. 0 if it is not known.
        self.changed_ms = journal.times_ms[-1] if journal.times_ms else journal.changed_ms

    def record(self, command: bytes, now_ms: int, *, compact: bool) -> None:
        self.version += 1
        self.changed_ms = now_ms
        due = compact or len(self._journal) > self._compact_at_bytes or self.machine.dormant
        if not (due and self.compact()):
            self._journal += _ENTRY.time_ms[now_ms] + _ENTRY.command.of(command)

    def compact(self) -> bool:
        snapshot = self.machine.snapshot()
        if snapshot is None:
            return False
        compressed = len(snapshot) >= _COMPRESS_FROM_BYTES
        stored = zlib.compress(snapshot, 1) if compressed else snapshot
        journal = Journal(
            snapshot=stored, compressed=compressed, version=self.version, changed_ms=self.changed_ms
        )
        self._journal = bytearray(journal.SerializeToString())
        self._saved_bytes = 0
        self._compact_at_bytes = len(stored) + max(_JOURNAL_BYTES, _SNAPSHOTS_A_JOURNAL * len(stored))
        return True

    def take_unsaved(self) -> tuple[str, bytes]:
        """The Redis command and the bytes that bring the stored journal up to date."""
        saved, self._saved_bytes = self._saved_bytes, len(self._journal)
        return "APPEND" if saved else "SET", bytes(self._journal[saved:])

    def stop_timer(self) -> None:
        if self.timer:
            self.timer.cancel()
            self.timer = None
