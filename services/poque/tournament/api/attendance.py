"""The gateway's call as a stream opens."""

from typing import Any

from poque.internal.v1.attendance_pb2 import AttendRequest, AttendResponse
from poque.internal.v1.attendance_pb2_grpc import AttendanceServiceServicer
from poque.runtime.rpc.guard import caller
from poque.tournament.api.routing import Tournaments


class Attendance(AttendanceServiceServicer):
    def __init__(self, tournaments: Tournaments) -> None:
        self._tournaments = tournaments

    async def Attend(self, request: AttendRequest, context: Any) -> AttendResponse:
        answer = await self._tournaments.answer(request, caller())
        response = AttendResponse.FromString(answer.reply)
        response.version = answer.version
        return response
