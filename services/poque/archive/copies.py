"""ArchiveService: a copy of the database, for a backup."""

import asyncio
import shutil
import tempfile
from collections.abc import AsyncIterator
from pathlib import Path
from typing import Any

import grpc

from poque.archive.database import copy_database
from poque.archive.drain import Drain
from poque.errors import Code, Refusal
from poque.internal.v1 import archive_pb2 as pb
from poque.internal.v1 import archive_pb2_grpc
from poque.runtime.process.credentials import OPERATOR
from poque.runtime.process.disk import has_room
from poque.runtime.process.service import Service
from poque.runtime.rpc.guard import require_service

_PART_BYTES = 1 << 20
_COPY_PREFIX = ".poque-archive-copy-"


class Copies(archive_pb2_grpc.ArchiveServiceServicer):
    def __init__(self, service: Service, drain: Drain) -> None:
        self._service, self._drain = service, drain
        for left_by_a_crash in service.settings.archive.parent.glob(f"{_COPY_PREFIX}*"):
            shutil.rmtree(left_by_a_crash, ignore_errors=True)

    async def Copy(
        self, request: pb.CopyRequest, context: grpc.aio.ServicerContext[Any, Any]
    ) -> AsyncIterator[pb.CopyResponse]:
        require_service(OPERATOR, self._service.credentials, context)
        file = self._service.settings.archive
        with self._drain.keeper.using():
            await self._drain.catch_up()
            if not has_room(file.parent, file.stat().st_size):
                raise Refusal(Code.UNAVAILABLE, "DISK_NEARLY_FULL", "The archive has no room for its copy.")
            # Beside the database, which may be the only place that a container can write.
            with tempfile.TemporaryDirectory(dir=file.parent, prefix=_COPY_PREFIX) as folder:
                copy = Path(folder, file.name)
                await asyncio.to_thread(copy_database, file, copy)
                with copy.open("rb") as source:
                    while data := await asyncio.to_thread(source.read, _PART_BYTES):
                        yield pb.CopyResponse(data=data)
