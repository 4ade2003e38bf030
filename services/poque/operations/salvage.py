"""Makes a sound archive of all that is left, and pairs it with Redis as that now is. Nothing is deleted."""

import os
import secrets
import sqlite3
import tempfile
from collections.abc import Sequence
from contextlib import closing
from dataclasses import dataclass
from pathlib import Path

from poque.archive import checks, faults, inventory
from poque.archive.database import Database
from poque.archive.inventory import Inventory
from poque.archive.pairing import PAIRING_KEY, mismatch, readable_identity
from poque.archive.past import Past
from poque.errors import BadInput
from poque.operations.access import Access
from poque.operations.archive_rebuild import copy_rows
from poque.operations.restore import require_stopped
from poque.runtime.process.clock import file_stamp
from poque.runtime.redis.keys import FORMAT_KEY, HANDS_KEY, SUMMARIES_KEY
from poque.stored.formats import is_readable, too_new


@dataclass(frozen=True)
class Salvaged:
    held: Inventory
    lost: Inventory
    # The folder that holds the files as they were, if there were any.
    kept: Path | None
    # Redis has none of its data, so nothing says what was played, and no archive goes with it.
    begins_empty: bool
    # Redis knows less than the archive did, so what it has forgotten cannot be counted.
    went_back: bool


async def salvage(access: Access, archive: Path, backups: Sequence[Path]) -> Salvaged | None:
    """`backups` are the archives out of backups. Returns None if there was nothing to do."""
    async with access.redis(timeout_s=300) as redis:
        if (stamp := await redis.get(FORMAT_KEY)) is not None and not is_readable(stamp):
            raise BadInput(f"{too_new('Redis holds data of', stamp)} Nothing was changed.")
        await require_stopped(redis)
        played, waiting = await inventory.read_expected(redis), await redis.lrange(HANDS_KEY, 0, -1)
        is_all_gone = not archive.exists() and not await redis.dbsize()
        fault = await mismatch(redis, archive)
        if not (backups or is_all_gone or fault) and _is_sound(archive, played, waiting):
            return None
        identity, last = await redis.hmget(PAIRING_KEY, "identity", "last")
        identity = identity and identity.decode()
        begins_empty = not (identity or played)

        def is_ours(file: Path) -> bool:
            """One that cannot say whose it is gets the benefit of the doubt, unless Redis is empty."""
            return readable_identity(file) in (None, identity) and not begins_empty

        if not all(map(is_ours, backups)):
            raise BadInput(
                "That backup is not of the data in this Redis, so nothing was taken from it."
                " To go back to it, use `poque restore` with a new data folder or new volumes."
            )
        own = [file for file in (*faults.rescued_copies(archive), archive) if file.exists()]
        sources = [file for file in (*own, *backups) if file.stat().st_size and is_ours(file)]
        identity = identity or secrets.token_hex(16)
        with tempfile.TemporaryDirectory(dir=archive.parent, prefix=".salvage-") as drafts:
            draft = Path(drafts, archive.name)
            last_id = _rebuild(draft, sources, identity, int(last or 0))
            with closing(Past(draft)) as past:
                past.drop_later_editions(id.decode() for id in await redis.hkeys(SUMMARIES_KEY))
            held = inventory.held(draft, waiting)
            _give_up(draft, lost := played - held)
            kept = _set_aside(archive, own)
            draft.replace(archive)
        _sync(archive.parent)
        await redis.hset(PAIRING_KEY, mapping={"identity": identity, "last": last_id})
        went_back = fault is not None and fault.reason == faults.REDIS_DATA_LOST
        return Salvaged(held, lost, kept, begins_empty, went_back)


def _is_sound(archive: Path, played: Inventory, waiting: list[bytes]) -> bool:
    if not archive.exists():
        return True
    if checks.damage_in(archive):
        return False
    return played <= inventory.held(archive, waiting) + inventory.given_up(archive)


def _rebuild(draft: Path, sources: Sequence[Path], identity: str, used_ids: int) -> int:
    """Returns the id of its last hand."""
    with closing(Database(draft)) as database:
        database.stamp()
        database.name(identity)
        Past(draft).close()
        for source in sources:
            copy_rows(source, draft)
        database.skip_ids(used_ids)
        return database.last_id()


def _give_up(draft: Path, lost: Inventory) -> None:
    """Backups are checked against what was played, less this."""
    with closing(sqlite3.connect(draft)) as database, database:
        rows = [(*item, count) for item, count in lost.items()]
        database.executemany("INSERT INTO lost VALUES (?, ?, ?)", rows)


def _set_aside(archive: Path, own: Sequence[Path]) -> Path | None:
    parts = [Path(f"{file}{end}") for file in {archive, *own} for end in ("", "-wal", "-shm")]
    if not (there := [part for part in parts if part.exists()]):
        return None
    kept = Path(tempfile.mkdtemp(dir=archive.parent, prefix=f"kept-{file_stamp()}-"))
    for part in there:
        part.replace(kept / part.name)
    return kept


def _sync(folder: Path) -> None:
    descriptor = os.open(folder, os.O_RDONLY)
    try:
        os.fsync(descriptor)
    finally:
        os.close(descriptor)
