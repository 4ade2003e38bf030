"""Loads a backup into an empty platform whose services are stopped."""

import asyncio
import contextlib
import sqlite3
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import Any, BinaryIO

from redis.exceptions import ResponseError

from poque.archive.database import Database
from poque.archive.faults import READ_ERRORS
from poque.archive.pairing import PAIRING_KEY, readable_identity
from poque.archive.past import Past
from poque.errors import BadInput
from poque.internal.v1.table_pb2 import HandRecord, TableSnapshot
from poque.internal.v1.writer_pb2 import Journal
from poque.operations import backup_file
from poque.operations.access import Access
from poque.operations.backup_contents import Contents, opened
from poque.plan.fields import HOUR_MS
from poque.runtime.cluster.leases import SHARDS
from poque.runtime.cluster.presence import LAPSE_MS, WRITERS, Directory, lease_key
from poque.runtime.journal.journaled_machine import snapshot_of
from poque.runtime.journal.store import journal_key
from poque.runtime.process.clock import now_ms
from poque.runtime.process.credentials import OPERATOR, SERVICES
from poque.runtime.redis.backups import BACKUPS_KEY
from poque.runtime.redis.keys import (
    ACCOUNTS_KEY,
    EPOCH_KEY,
    FORMAT_KEY,
    MOVED_LINES_KEY,
    MOVED_TOURNAMENTS_KEY,
    RATED_KEY,
    RESULTS_UPGRADED_KEY,
)
from poque.runtime.redis.writes import Write
from poque.stored.formats import is_readable

# What a platform holds that has been started and never used. Its one account is the director's.
_OF_ANY_PLATFORM = (b"poque:", b"presence:", b"lease:", b"bots:", b"dealer:", b"gateway:", b"archive:")


@dataclass(frozen=True)
class Unpacked:
    """A backup that has been read to its end and found whole."""

    taken_ms: int
    writes: list[Write]
    archive: Path


@contextlib.contextmanager
def unpacked(source: BinaryIO, name: str, folder: Path) -> Iterator[Unpacked]:
    """`folder` is the archive's, so that the copy can be moved into place in one step."""
    with opened(source, name, folder) as backup:
        strings = {record[1]: record[3] for record in backup.records if record[0] == b"string" and record[3:]}
        try:
            rewinding = list(_rewinding(backup.taken_ms, int(strings.get(EPOCH_KEY.encode(), 1))))
            _drop_later_hands(backup.archive, strings, backup.taken_ms)
            _drop_later_tournaments(backup)
            pairing = list(_pairing(backup.archive, backup.taken_ms))
        except (ValueError, *READ_ERRORS):
            raise backup_file.damaged(name) from None
        yield Unpacked(backup.taken_ms, [*backup.writes, *rewinding, *pairing], backup.archive)


async def load(backup: Unpacked, access: Access, archive: Path) -> None:
    async with access.redis(timeout_s=300) as redis:
        await _check_stopped_and_empty(redis, archive)
        # The archive goes first: if we die between the two, the next try is refused and says why.
        for suffix in ("-wal", "-shm"):
            Path(f"{archive}{suffix}").unlink(missing_ok=True)
        backup.archive.replace(archive)
        transaction = redis.pipeline(transaction=True).flushdb()
        for write in backup.writes:
            transaction.execute_command(*write)
        try:
            await transaction.execute()
        except ResponseError:
            archive.unlink()
            raise


def _rewinding(taken_ms: int, epoch: int) -> Iterator[Write]:
    # A new epoch has the dealer replace its secret, and tells old cursors from new. The time is one that no
    # other restore of this backup has used.
    yield ("SET", EPOCH_KEY, max(now_ms(), epoch + 1))
    # Leases read as released at the backup, so that tournaments get back all the time since.
    for role in WRITERS:
        for shard in range(SHARDS):
            yield ("HSET", lease_key(role), shard, f"- 0 {taken_ms}")


def _pairing(archive: Path, taken_ms: int) -> Iterator[Write]:
    yield ("DEL", BACKUPS_KEY)
    yield ("HSET", BACKUPS_KEY, "last_ms", taken_ms)
    with contextlib.closing(Database(archive)) as database:
        # Hands went on to the archive between the reading of Redis and its own.
        if identity := readable_identity(archive):
            yield ("HSET", PAIRING_KEY, "identity", identity, "last", database.last_id())


def _drop_later_hands(archive: Path, strings: dict[bytes, bytes], taken_ms: int) -> None:
    """The archive was copied after Redis. It holds hands in the order that they ended."""

    def is_later(record: HandRecord) -> bool:
        stored = strings.get(journal_key("table", f"{record.tournament_id}/{record.table}").encode())
        if stored is None:
            # The table was yet to open, or else broke so long ago that it is forgotten.
            return record.begin_ms > taken_ms - HOUR_MS
        snapshot = snapshot_of(Journal.FromString(stored))
        return record.order.number > TableSnapshot.FromString(snapshot).result.number

    with contextlib.closing(sqlite3.connect(archive)) as database, database:
        with contextlib.closing(database.execute("SELECT id, record FROM hands ORDER BY id DESC")) as rows:
            last = next((row for row, record in rows if not is_later(HandRecord.FromString(record))), 0)
        database.execute("PRAGMA secure_delete = ON")
        database.execute("DELETE FROM hands WHERE id > ?", [last])


def _drop_later_tournaments(backup: Contents) -> None:
    """Those that moved after Redis was read are still whole in the backup's keys."""
    moved = {id.decode() for id in backup.hash(MOVED_TOURNAMENTS_KEY)}
    lines = {name.decode(): int(count) for name, count in backup.hash(MOVED_LINES_KEY).items()}
    with contextlib.closing(Past(backup.archive)) as past:
        past.rewind(moved, lines)


async def require_stopped(redis: Any) -> None:
    directory = Directory(redis, OPERATOR, SERVICES)
    await directory.read()
    if any(map(directory.alive, SERVICES)):
        # Services that have only just died still look alive.
        await asyncio.sleep(LAPSE_MS / 1000)
        await directory.read()
    if running := [role for role in SERVICES if directory.alive(role)]:
        raise BadInput(f"Stop every service but Redis first. Nothing was changed. Up: {', '.join(running)}.")


async def _check_stopped_and_empty(redis: Any, archive: Path) -> None:
    if (stamp := await redis.get(FORMAT_KEY)) is not None and not is_readable(stamp):
        raise _not_empty("Redis holds data of another format")
    await require_stopped(redis)
    if await redis.hlen(ACCOUNTS_KEY) > 1:
        raise _not_empty("it has accounts")
    async for key in redis.scan_iter(count=1000):
        if not key.startswith((*_OF_ANY_PLATFORM, RATED_KEY.encode(), RESULTS_UPGRADED_KEY.encode())):
            raise _not_empty(f"Redis holds {key.decode(errors='replace')[:60]!r}")
    if archive.exists():
        Database(archive).close()
        with contextlib.closing(sqlite3.connect(archive)) as database:
            if database.execute("SELECT 1 FROM hands LIMIT 1").fetchone():
                raise _not_empty(f"{archive} holds hands")


def _not_empty(why: str) -> BadInput:
    return BadInput(
        f"The platform is not empty: {why}. Nothing was changed. Use a new data folder or new volumes."
    )
