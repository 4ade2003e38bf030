"""Saves a running platform."""

from collections.abc import AsyncIterator
from contextlib import suppress
from pathlib import Path
from typing import Any, BinaryIO

import grpc

from poque.errors import BadInput, Code, Refusal
from poque.internal.v1.archive_pb2 import CopyRequest
from poque.internal.v1.archive_pb2_grpc import ArchiveServiceStub
from poque.operations import backup_file, keys
from poque.operations.access import Access
from poque.runtime.cluster.presence import Directory
from poque.runtime.process.credentials import OPERATOR
from poque.runtime.process.disk import require_room
from poque.runtime.redis.backups import BACKUPS_KEY
from poque.runtime.redis.keys import FORMAT_KEY, LATE_CHANGES_KEY
from poque.runtime.rpc.peers import Peers
from poque.stored.formats import is_readable, too_new
from poque.wire.status import refusal_of

_TRIES = 5


async def back_up(access: Access, out: BinaryIO, folder: Path) -> None:
    """`folder` is where `out` is.

    A tournament that is corrected meanwhile may be in the archive's copy without its lines of the ledger.
    """
    for _ in range(_TRIES):
        out.seek(0)
        out.truncate()
        if await _write(access, out, folder):
            return
    raise _no_archive("Finished tournaments kept being corrected meanwhile")


async def _write(access: Access, out: BinaryIO, folder: Path) -> bool:
    """Whether the two parts are of one moment."""
    async with access.redis(timeout_s=300) as redis:
        if (stamp := await redis.get(FORMAT_KEY)) is None:
            raise BadInput("Redis holds no data of poque's, so there is nothing to back up.")
        if not is_readable(stamp):
            raise BadInput(too_new("Redis holds data of", stamp))
        directory = Directory(redis, OPERATOR, ["archive"])
        await directory.read()
        peers = Peers(directory, access.credentials.token)
        if (address := peers.any_address("archive")) is None:
            raise _no_archive("It is down")
        late_changes = await redis.get(LATE_CHANGES_KEY)
        taken_ms, records = await keys.read_all(redis)

    with backup_file.writing(out) as write:
        write([backup_file.TAKEN, stamp, b"%d" % taken_ms])
        require_room(folder, sum(len(word) for record in records for word in record) // 2)
        for record in records:
            write(record)
        # After Redis, so that a hand on its way to the archive is in one of them or in both.
        async for part in _archive_parts(peers, address):
            require_room(folder, len(part))
            write([backup_file.ARCHIVE, part])
    async with access.redis(timeout_s=300) as redis:
        return bool(await redis.get(LATE_CHANGES_KEY) == late_changes)


async def remember(access: Access, taken_ms: int) -> None:
    """For `poque status`. The backup is good even if Redis cannot be told of it."""
    with suppress(Refusal):
        async with access.redis(timeout_s=5) as redis:
            await redis.hset(BACKUPS_KEY, "last_ms", taken_ms)


async def _archive_parts(peers: Peers, address: str) -> AsyncIterator[bytes]:
    async with peers.channel(address) as channel:
        stub: Any = ArchiveServiceStub(channel)
        try:
            async for response in stub.Copy(CopyRequest(), metadata=peers.metadata):
                yield response.data
        except grpc.RpcError as error:
            raise _no_archive(f"It failed with {refusal_of(error).reason}") from None


def _no_archive(why: str) -> Refusal:
    message = f"The archive could not be copied. {why}. No backup was made: see `poque status`."
    return Refusal(Code.UNAVAILABLE, "UNAVAILABLE", message)
