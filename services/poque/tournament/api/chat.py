"""The gateway's calls about chat."""

from typing import Any

from poque.internal.v1 import chat_pb2 as pb
from poque.internal.v1.chat_pb2_grpc import VoiceServiceServicer
from poque.runtime.rpc.guard import caller
from poque.tournament.api.routing import Tournaments


class Voices(VoiceServiceServicer):
    def __init__(self, tournaments: Tournaments) -> None:
        self._tournaments = tournaments

    async def AskToSpeak(self, request: pb.AskToSpeakRequest, context: Any) -> pb.AskToSpeakResponse:
        return await self._tournaments.ask(request, pb.AskToSpeakResponse, caller())

    async def FindPlayers(self, request: pb.FindPlayersRequest, context: Any) -> pb.FindPlayersResponse:
        return await self._tournaments.ask(request, pb.FindPlayersResponse, caller())
