"""PastService. It has a thread of its own, so that the lobby does not wait behind an export."""

import asyncio
import sqlite3
from collections.abc import Callable, Collection
from concurrent.futures import ThreadPoolExecutor
from typing import Any, TypeVar

from poque.archive.keeper import Keeper
from poque.archive.past import Past
from poque.errors import Code, Refusal
from poque.internal.v1 import past_pb2 as pb
from poque.internal.v1.past_pb2_grpc import PastServiceServicer
from poque.runtime.process.clock import now_ms
from poque.runtime.process.service import Service
from poque.runtime.redis.keys import MOVED_LINES_KEY, MOVED_TOURNAMENTS_KEY
from poque.runtime.rpc.guard import require_service

Result = TypeVar("Result")


class PastHandlers(PastServiceServicer):
    def __init__(self, service: Service, keeper: Keeper) -> None:
        self._credentials = service.credentials
        self._redis: Any = service.redis
        self._keeper = keeper
        # Held from asking Redis what has moved until a put is done.
        self._putting = asyncio.Lock()
        self._past = Past(service.settings.archive)
        self._thread = ThreadPoolExecutor(max_workers=1, thread_name_prefix="past")

    def close(self) -> None:
        self._thread.shutdown(cancel_futures=True)
        self._past.close()

    async def PutTournament(self, request: pb.PutTournamentRequest, context: Any) -> pb.PutTournamentResponse:
        async with self._putting:
            moved = await self._redis.hexists(MOVED_TOURNAMENTS_KEY, request.tournament_id)
            await self._write(context, lambda: self._past.put_tournament(request, now_ms(), has_moved=moved))
        return pb.PutTournamentResponse()

    async def PutLines(self, request: pb.PutLinesRequest, context: Any) -> pb.PutLinesResponse:
        async with self._putting:
            names = [some.list for some in request.lists]
            counts = await self._redis.hmget(MOVED_LINES_KEY, names) if names else []
            moved = {name: int(count or 0) for name, count in zip(names, counts, strict=True)}
            await self._write(context, lambda: self._past.put_lines(request.lists, moved))
        return pb.PutLinesResponse()

    async def RewriteLines(self, request: pb.RewriteLinesRequest, context: Any) -> pb.RewriteLinesResponse:
        async with self._putting:
            await self._write(
                context, lambda: self._past.rewrite_lines(request.list, request.old, request.new)
            )
        return pb.RewriteLinesResponse()

    async def GetSnapshot(self, request: pb.GetSnapshotRequest, context: Any) -> pb.GetSnapshotResponse:
        journal = await self._work(context, lambda: self._past.journal(request.tournament_id))
        return pb.GetSnapshotResponse(journal=journal)

    async def GetSummaries(self, request: pb.GetSummariesRequest, context: Any) -> pb.GetSummariesResponse:
        summaries = await self._work(context, lambda: self._past.summaries(request.tournament_ids))
        return pb.GetSummariesResponse(summaries=summaries)

    async def GetLines(self, request: pb.GetLinesRequest, context: Any) -> pb.GetLinesResponse:
        return await self._work(context, lambda: self._past.lines(request.list, request.start, request.stop))

    async def GetLinesAt(self, request: pb.GetLinesAtRequest, context: Any) -> pb.GetLinesAtResponse:
        return await self._work(context, lambda: self._past.lines_at(request.list, request.positions))

    async def GetEnding(self, request: pb.GetEndingRequest, context: Any) -> pb.GetEndingResponse:
        ending = await self._work(context, lambda: self._past.ending(request.tournament_id, now_ms()))
        wanted = max(0, ending.end - request.first) if request.HasField("first") else 0
        del ending.entries[: max(0, len(ending.entries) - wanted)]
        return pb.GetEndingResponse(ending=ending)

    async def summaries(self, ids: Collection[str]) -> dict[str, bytes]:
        """For the archive's own use."""
        return await asyncio.get_running_loop().run_in_executor(self._thread, self._past.summaries, ids)

    async def _write(self, context: Any, put: Callable[[], None]) -> None:
        """The answer lets Redis forget, so it is given only for a file that is still sound."""
        await self._work(context, put)
        self._keeper.require_sound()

    async def _work(self, context: Any, job: Callable[[], Result]) -> Result:
        require_service("tournament", self._credentials, context)
        try:
            with self._keeper.using():
                return await asyncio.get_running_loop().run_in_executor(self._thread, job)
        except sqlite3.Error as error:
            raise Refusal(Code.UNAVAILABLE, "UNAVAILABLE", f"The archive cannot be used: {error}.") from None
