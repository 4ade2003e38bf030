"""The gateway's call as a stream opens."""

from typing import Any

from poque.internal.v1.attendance_pb2 import AttendRequest, AttendResponse
from poque.internal.v1.attendance_pb2_grpc import AttendanceServiceServicer
from poque.runtime.rpc.guard import caller
from poque.tournament.api.routing import Tournaments
from poque.tournament.past.archive import Archive
from poque.tournament.past.reader import PastAnswer


class Attendance(AttendanceServiceServicer):
    def __init__(self, tournaments: Tournaments, archive: Archive) -> None:
        self._tournaments, self._archive = tournaments, archive

    async def Attend(self, request: AttendRequest, context: Any) -> AttendResponse:
        answer = await self._tournaments.answer(request, caller())
        response = AttendResponse.FromString(answer.reply)
        response.version = answer.version
        if isinstance(answer, PastAnswer):
            first = request.resume_at if request.HasField("resume_at") else None
            response.ending.CopyFrom(await self._archive.ending(request.tournament_id, first))
        return response
