"""Whether an archive and a Redis belong together.

The archive has an identity. Redis holds it too, with the id of the last hand that it let go. Data of
format 1 has neither, and is paired when it is first opened.
"""

import asyncio
import secrets
import sqlite3
from pathlib import Path
from typing import Any, NamedTuple

from redis.exceptions import NoPermissionError

from poque.archive import faults, inventory
from poque.archive.database import APPLICATION_ID, Database, reading, tables_of
from poque.archive.faults import Fault
from poque.errors import BadInput
from poque.runtime.redis.keys import HANDS_KEY, MOVED_TOURNAMENTS_KEY
from poque.stored.formats import is_readable, too_new

# A hash of `identity` and `last`. Without `last`, the pairing has only begun.
PAIRING_KEY = "archive:pairing"

# A script that has begun with a deletion may go on writing when Redis is full.
_NOTE = "redis.call('HDEL', KEYS[1], '') redis.call('HSET', KEYS[1], ARGV[1], ARGV[2])"


class Extent(NamedTuple):
    """Whose an archive is, and how far it goes."""

    identity: str = ""
    # With those that a salvage gave up.
    tournaments: int = 0
    last: int = 0
    last_record: bytes = b""


class NotAnArchive(BadInput):
    """A sound database of some other program's."""


def extent_of(file: Path) -> Extent | None:
    """None if there is no archive yet. Raises BadInput if it is of a later release."""
    if not file.exists() or not file.stat().st_size:
        return None
    with reading(file) as database:
        tables = tables_of(database)
        marks = "SELECT * FROM pragma_application_id, pragma_user_version"
        application, version = database.execute(marks).fetchone()
        if not (application or version or tables):
            return None
        if application != APPLICATION_ID:
            raise NotAnArchive(f"{file}: This database is not an archive of poque's.")
        if not is_readable(version):
            raise BadInput(f"{file}: {too_new('The archive is of', version)} Nothing was changed.")
        identity = "identity" in tables and database.execute("SELECT identity FROM identity").fetchone()
        last = database.execute("SELECT id, record FROM hands ORDER BY id DESC LIMIT 1").fetchone()
        counts = {
            "tournaments": "SELECT count(*) FROM tournaments",
            "lost": f"SELECT count(*) FROM lost WHERE kind = '{inventory.TOURNAMENT}'",
        }
        tournaments = sum(database.execute(counts[table]).fetchone()[0] for table in tables & counts.keys())
        return Extent(identity[0] if identity else "", tournaments, *last or ())


async def mismatch(redis: Any, file: Path) -> Fault | None:
    """No hand may be on its way from one to the other meanwhile."""
    try:
        # First, since a tournament may be on its way.
        moved = await redis.hlen(MOVED_TOURNAMENTS_KEY)
    except NoPermissionError:
        raise BadInput(
            "Redis has an earlier release's access list. Restart it with this one's redis.acl."
        ) from None
    try:
        extent = await asyncio.to_thread(extent_of, file)
    except NotAnArchive:
        return faults.replaced(file, "is not an archive of poque's")
    except faults.READ_ERRORS as error:
        if not faults.is_damage(error):
            raise
        return faults.damaged(file, faults.cause_of(error))

    asking = redis.pipeline(transaction=True).hmget(PAIRING_KEY, "identity", "last")
    asking.lpos(HANDS_KEY, extent.last_record if extent else b"")
    (identity, last), place_in_redis = await asking.execute()
    if last is None:
        return await _mismatch_of_unpaired(redis, file, extent, identity)
    if extent is None:
        return faults.missing(file)
    if extent.identity.encode() != identity:
        return faults.replaced(file, "is not the one that goes with the data in Redis")
    if extent.last < int(last):
        return faults.replaced(file, f"is an older copy: it ends at hand {extent.last:,} of {int(last):,}")
    if extent.tournaments < moved:
        return faults.replaced(
            file, f"is an older copy: it has {extent.tournaments:,} of {moved:,} tournaments"
        )
    # Hands that are archived and not yet let go are still in Redis.
    if extent.last > int(last) and place_in_redis is None:
        return faults.redis_data_lost(file, "is cut short or an older copy: it knows less than the archive")
    return None


async def _mismatch_of_unpaired(
    redis: Any, file: Path, extent: Extent | None, begun: bytes | None
) -> Fault | None:
    lost = faults.redis_data_lost(file, "holds none of the data that goes with the archive")
    if extent and extent.identity:
        return None if extent.identity.encode() == begun else lost
    played = await inventory.read_expected(redis)
    if extent is None and inventory.total(played, inventory.HAND) > await redis.llen(HANDS_KEY):
        return faults.missing(file)
    return lost if extent and extent.last and not played else None


async def pair(redis: Any, database: Database) -> None:
    """For two that have no mismatch. It can be cut off at any step and begun again."""
    identity, last = await redis.hmget(PAIRING_KEY, "identity", "last")
    if last is None:
        identity = identity or secrets.token_hex(16).encode()
        await redis.eval(_NOTE, 1, PAIRING_KEY, "identity", identity)
        database.name(identity.decode())
        await redis.eval(_NOTE, 1, PAIRING_KEY, "last", database.last_id())


def readable_identity(file: Path) -> str | None:
    """None if the file is too damaged to say."""
    try:
        return (extent_of(file) or Extent()).identity or None
    except (sqlite3.Error, UnicodeDecodeError, NotAnArchive):
        return None
