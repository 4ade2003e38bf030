"""Loads a backup into an empty platform whose services are stopped."""

import contextlib
import os
import sqlite3
import tempfile
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import Any, BinaryIO

from redis.exceptions import ResponseError

from poque.archive.database import Database
from poque.archive.past import Past
from poque.errors import BadInput
from poque.internal.v1.table_pb2 import HandRecord, TableSnapshot
from poque.internal.v1.writer_pb2 import Journal
from poque.operations import backup_file, keys
from poque.operations.access import Access
from poque.runtime.cluster.leases import SHARDS
from poque.runtime.cluster.presence import WRITERS, Directory, lease_key
from poque.runtime.journal.journaled_machine import snapshot_of
from poque.runtime.journal.store import journal_key
from poque.runtime.process.clock import now_ms
from poque.runtime.process.credentials import OPERATOR, SERVICES
from poque.runtime.redis.keys import EPOCH_KEY, FORMAT_KEY, MOVED_LINES_KEY, MOVED_TOURNAMENTS_KEY
from poque.runtime.redis.writes import Write
from poque.stored.formats import is_readable, too_new

# What a platform holds that has been started and never used. Its one account is the director's.
_OF_ANY_PLATFORM = (b"poque:", b"presence:", b"lease:", b"bots:", b"dealer:", b"gateway:")
_ACCOUNTS_KEY = "gateway:accounts"
_HOUR_MS = 3_600_000


@dataclass(frozen=True)
class Unpacked:
    """A backup that has been read to its end and found whole."""

    taken_ms: int
    writes: list[Write]
    archive: Path


@contextlib.contextmanager
def unpacked(source: BinaryIO, name: str, folder: Path) -> Iterator[Unpacked]:
    """`folder` is the archive's, so that the copy can be moved into place in one step."""
    with tempfile.TemporaryDirectory(dir=folder, prefix=".restore-") as drafts:
        archive, records = Path(drafts, "archive.sqlite"), []
        archive.touch(mode=0o600)
        with archive.open("wb") as out:
            for record in backup_file.read_records(source, name):
                if record[:1] == [backup_file.ARCHIVE]:
                    out.writelines(record[1:])
                else:
                    records.append(record)
            out.flush()
            os.fsync(out.fileno())
        try:
            (_, data_format, taken), *stored = records
            if not is_readable(data_format):
                raise BadInput(f"{too_new(f'{name} holds data of', data_format)} Nothing was changed.")
            strings = {record[1]: record[3] for record in stored if record[0] == b"string"}
            writes = [write for record in stored for write in keys.writes_of(record)]
            writes += _rewinding(int(taken), int(strings.get(EPOCH_KEY.encode(), 1)))
        except BadInput:
            raise
        except (ValueError, LookupError):
            raise backup_file.damaged(name) from None
        if not archive.stat().st_size:
            raise backup_file.damaged(name)
        try:
            # Opening it checks its format.
            Database(archive).close()
        except BadInput as error:
            raise BadInput(str(error).replace(str(archive), name)) from None
        _drop_later_hands(archive, strings, int(taken))
        _drop_later_tournaments(archive, stored)
        yield Unpacked(int(taken), writes, archive)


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


def _drop_later_hands(archive: Path, strings: dict[bytes, bytes], taken_ms: int) -> None:
    """The archive was copied after Redis. It holds hands in the order that they ended."""

    def is_later(record: HandRecord) -> bool:
        stored = strings.get(journal_key("table", f"{record.tournament_id}/{record.table}").encode())
        if stored is None:
            # The table was yet to open, or else broke so long ago that it is forgotten.
            return record.begin_ms > taken_ms - _HOUR_MS
        snapshot = snapshot_of(Journal.FromString(stored))
        return record.order.number > TableSnapshot.FromString(snapshot).result.number

    with contextlib.closing(sqlite3.connect(archive)) as database, database:
        with contextlib.closing(database.execute("SELECT id, record FROM hands ORDER BY id DESC")) as rows:
            last = next((row for row, record in rows if not is_later(HandRecord.FromString(record))), 0)
        database.execute("DELETE FROM hands WHERE id > ?", [last])


def _drop_later_tournaments(archive: Path, stored: list[backup_file.Record]) -> None:
    """Those that moved after Redis was read are still whole in the backup's keys."""

    def fields(key: str) -> dict[str, bytes]:
        items = next((record[3:] for record in stored if record[:2] == [b"hash", key.encode()]), [])
        return {name.decode(): value for name, value in zip(items[::2], items[1::2], strict=True)}

    with contextlib.closing(Past(archive)) as past:
        past.rewind(
            fields(MOVED_TOURNAMENTS_KEY), {key: int(n) for key, n in fields(MOVED_LINES_KEY).items()}
        )


async def _check_stopped_and_empty(redis: Any, archive: Path) -> None:
    if (stamp := await redis.get(FORMAT_KEY)) is not None and not is_readable(stamp):
        raise _not_empty("Redis holds data of another format")
    directory = Directory(redis, OPERATOR, SERVICES)
    await directory.read()
    if running := [role for role in SERVICES if directory.alive(role)]:
        raise BadInput(f"Stop every service but Redis first. Nothing was changed. Up: {', '.join(running)}.")
    if await redis.hlen(_ACCOUNTS_KEY) > 1:
        raise _not_empty("it has accounts")
    async for key in redis.scan_iter(count=1000):
        if not key.startswith(_OF_ANY_PLATFORM):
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
