"""The tournament service's calls to the archive."""

import asyncio
from collections.abc import Mapping, Sequence
from typing import TypeVar

from google.protobuf.message import Message

from poque.errors import Code, Refusal
from poque.internal.v1 import past_pb2 as pb
from poque.runtime.rpc.peers import PATIENCE_S, Peers

R = TypeVar("R", bound=Message)

# The lobby's summaries wait behind a call.
_POSITIONS_A_CALL = 1000


class ArchiveUnavailable(Refusal):
    def __init__(self, cause: Refusal | None) -> None:
        message = (
            "That is kept in the archive, which cannot be read now. Tournaments that are not over go on."
            " Try again shortly, or tell the operator."
        )
        super().__init__(Code.UNAVAILABLE, "ARCHIVE_UNAVAILABLE", message)
        self.cause = cause


class Archive:
    """Each call raises ArchiveUnavailable unless it is answered."""

    def __init__(self, peers: Peers) -> None:
        self._peers = peers

    async def put_tournament(self, request: pb.PutTournamentRequest) -> None:
        await self._call("PutTournament", request, pb.PutTournamentResponse)

    async def put_lines(self, lists: Sequence[pb.Lines]) -> None:
        await self._call("PutLines", pb.PutLinesRequest(lists=lists), pb.PutLinesResponse)

    async def rewrite_lines(self, name: str, changes: Mapping[bytes, bytes]) -> None:
        request = pb.RewriteLinesRequest(list=name, old=changes.keys(), new=changes.values())
        await self._call("RewriteLines", request, pb.RewriteLinesResponse)

    async def journal(self, tournament_id: str) -> bytes:
        request = pb.GetSnapshotRequest(tournament_id=tournament_id)
        return (await self._call("GetSnapshot", request, pb.GetSnapshotResponse)).journal

    async def summaries(self, ids: Sequence[str]) -> dict[str, bytes]:
        if not ids:
            return {}
        request = pb.GetSummariesRequest(tournament_ids=ids)
        return dict((await self._call("GetSummaries", request, pb.GetSummariesResponse)).summaries)

    async def lines(self, name: str, start: int, stop: int) -> list[bytes]:
        lines: list[bytes] = []
        while start < stop:
            request = pb.GetLinesRequest(list=name, start=start, stop=stop)
            response = await self._call("GetLines", request, pb.GetLinesResponse)
            lines += response.lines
            start = response.next
        return lines

    async def lines_at(self, name: str, positions: Sequence[int]) -> dict[int, bytes]:
        lines: dict[int, bytes] = {}
        while positions:
            request = pb.GetLinesAtRequest(list=name, positions=positions[:_POSITIONS_A_CALL])
            response = await self._call("GetLinesAt", request, pb.GetLinesAtResponse)
            lines.update(response.lines)
            positions = positions[response.covered :]
        return lines

    async def ending(self, tournament_id: str, first: int | None) -> pb.Ending:
        request = pb.GetEndingRequest(tournament_id=tournament_id, first=first)
        return (await self._call("GetEnding", request, pb.GetEndingResponse)).ending

    async def _call(self, method: str, request: Message, response: type[R]) -> R:
        try:
            # One that hangs is waited for no longer than one that is down.
            async with asyncio.timeout(PATIENCE_S):
                reply = await self._peers.call("archive", f"/poque.internal.v1.PastService/{method}", request)
        except Refusal as refusal:
            raise ArchiveUnavailable(refusal) from None
        except TimeoutError:
            raise ArchiveUnavailable(None) from None
        return response.FromString(reply)
