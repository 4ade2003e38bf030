"""Reports slow troubles: a stalled archive, a disk that is filling, backups that have stopped."""

import asyncio
import shutil
from contextlib import suppress
from pathlib import Path

from prometheus_client import Gauge

from poque.archive.drain import Drain
from poque.runtime.process.clock import now_ms
from poque.runtime.process.service import Service
from poque.runtime.redis.backups import Backups, read_backups
from poque.runtime.redis.connection import STORAGE_ERRORS

LAST_BACKUP = Gauge("poque_last_backup_timestamp_seconds", "The moment of the last whole backup, or 0")

_LOOK_EVERY_S = 1
_ENOUGH_BYTES = 1 << 30
_ENOUGH_SHARE = 0.1
_BACKUP_GRACE_MS = 3_600_000


async def watch(service: Service, drain: Drain | None) -> None:
    settings, problems, began_ms = service.settings, service.problems, now_ms()
    while True:
        problems.set("ARCHIVE_STALLED", drain.stall() if drain else None)
        problems.set("DISK_NEARLY_FULL", lack_of_room(settings.archive, settings.redis_folder))
        with suppress(*STORAGE_ERRORS):
            backups = await read_backups(service.redis)
            LAST_BACKUP.set((backups.last_ms or 0) / 1000)
            problems.set(
                "BACKUP_FAILED", backups.failure and f"The scheduled backup failed. {backups.failure}"
            )
            problems.set("BACKUP_OVERDUE", overdue(backups, began_ms, now_ms()))
        await asyncio.sleep(_LOOK_EVERY_S)


def lack_of_room(archive: Path, redis_folder: Path | None) -> str | None:
    """The message names no figure that changes, since each change is a write to Redis."""
    short = []
    with suppress(OSError):
        # A backup begins with a copy of the archive, beside it.
        if _is_nearly_full(archive.parent, needed=archive.stat().st_size if archive.exists() else 0):
            short.append(f"the archive ({archive.parent})")
    with suppress(OSError):
        if redis_folder and _is_nearly_full(redis_folder, needed=0):
            short.append("Redis's log")
    if not short:
        return None
    return f"There is little room on disk for {' and '.join(short)}. Make some: play stops if Redis has none."


def _is_nearly_full(folder: Path, needed: int) -> bool:
    disk = shutil.disk_usage(folder)
    return disk.free < needed + min(_ENOUGH_BYTES, disk.total * _ENOUGH_SHARE)


def overdue(backups: Backups, began_ms: int, now_ms: int) -> str | None:
    """Only time that the platform has been up counts, so one that is new or was switched off is not late."""
    if not backups.every_ms:
        return None
    if now_ms - max(backups.last_ms or 0, began_ms) <= backups.every_ms + _BACKUP_GRACE_MS:
        return None
    return "The scheduled backup is over an hour late. Take one now, and see that the schedule is running."
