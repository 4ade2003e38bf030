"""The archive service's process. Run one replica: a second would take some of the hands to its own disk."""

import asyncio
import shutil
import tempfile
from collections.abc import AsyncIterator
from contextlib import closing
from pathlib import Path
from typing import Any

import grpc

from poque.archive.database import Database, copy_database
from poque.archive.drain import Drain
from poque.archive.handlers import Histories
from poque.archive.past_service import PastHandlers
from poque.internal.v1 import archive_pb2 as pb
from poque.internal.v1 import archive_pb2_grpc, past_pb2_grpc
from poque.runtime.process.credentials import OPERATOR
from poque.runtime.process.service import Service
from poque.runtime.process.settings import Settings
from poque.runtime.rpc.guard import require_service
from poque.v1 import history_pb2_grpc

_PART_BYTES = 1 << 20
_COPY_PREFIX = ".poque-archive-copy-"


class Copies(archive_pb2_grpc.ArchiveServiceServicer):
    def __init__(self, service: Service, drain: Drain) -> None:
        self._service, self._drain = service, drain

    async def Copy(
        self, request: pb.CopyRequest, context: grpc.aio.ServicerContext[Any, Any]
    ) -> AsyncIterator[pb.CopyResponse]:
        require_service(OPERATOR, self._service.credentials, context)
        await self._drain.catch_up()
        file = self._service.settings.archive
        # Beside the database, which may be the only place that a container can write.
        with tempfile.TemporaryDirectory(dir=file.parent, prefix=_COPY_PREFIX) as folder:
            copy = Path(folder, file.name)
            await asyncio.to_thread(copy_database, file, copy)
            with copy.open("rb") as source:
                while data := await asyncio.to_thread(source.read, _PART_BYTES):
                    yield pb.CopyResponse(data=data)


async def serve(settings: Settings) -> None:
    service = Service("archive", settings, watched=["tournament", "dealer"])
    with (
        closing(Database(settings.archive)) as written,
        closing(Database(settings.archive)) as read,
        closing(Drain(service.redis, written)) as drain,
        closing(Histories(service.peers, drain, read)) as histories,
        closing(PastHandlers(service)) as past,
    ):
        written.stamp()
        for left_by_a_crash in settings.archive.parent.glob(f"{_COPY_PREFIX}*"):
            shutil.rmtree(left_by_a_crash, ignore_errors=True)
        history_pb2_grpc.add_HistoryServiceServicer_to_server(histories, service.server)
        archive_pb2_grpc.add_ArchiveServiceServicer_to_server(Copies(service, drain), service.server)
        past_pb2_grpc.add_PastServiceServicer_to_server(past, service.server)
        service.spawn(drain.run())
        await service.run()
