"""poque.v1.RollCallService. Streams are written down nowhere: each gateway is asked for its own."""

import asyncio
from typing import Any

import grpc

from poque.errors import Code, Refusal
from poque.gateway.agendas.agendas import Agendas
from poque.gateway.feeds import Feeds
from poque.internal.v1.streams_pb2 import GetOpenStreamsRequest, GetOpenStreamsResponse
from poque.internal.v1.streams_pb2_grpc import StreamsServiceServicer, StreamsServiceStub
from poque.runtime.cluster.presence import LAPSE_MS
from poque.runtime.process.service import Service
from poque.runtime.rpc.guard import bearer_token, caller
from poque.runtime.rpc.peers import PATIENCE_S
from poque.v1.roll_call_pb2 import ListRollCallRequest, ListRollCallResponse
from poque.v1.roll_call_pb2_grpc import RollCallServiceServicer


class RollCall(RollCallServiceServicer, StreamsServiceServicer):
    def __init__(self, service: Service, feeds: Feeds, agendas: Agendas) -> None:
        self._agendas = agendas
        self._directory, self._peers, self._feeds = service.directory, service.peers, feeds

    async def ListRollCall(self, request: ListRollCallRequest, context: Any) -> ListRollCallResponse:
        roll = ListRollCallResponse.FromString(
            await self._peers.call("tournament", "/poque.v1.RollCallService/ListRollCall", request, caller())
        )
        listed = [line.entry.account_id for line in roll.lines]
        asked = GetOpenStreamsRequest(tournament_id=request.tournament_id, account_ids=listed)
        answers = await self._ask_the_others(asked, bearer_token(dict(context.invocation_metadata())))
        answers.append(await self.GetOpenStreams(asked, context))
        players = {account for answer in answers for account in answer.players}
        spectators = {account for answer in answers for account in answer.spectators}
        online = {account for answer in answers for account in answer.online}
        for line in roll.lines:
            line.online = line.entry.account_id in online
            line.connected = line.entry.account_id in players
            line.watching = line.entry.account_id in spectators
        return roll

    async def GetOpenStreams(self, request: GetOpenStreamsRequest, context: Any) -> GetOpenStreamsResponse:
        streams = [each for each in self._feeds.listeners(request.tournament_id) if not each.ended.done()]
        return GetOpenStreamsResponse(
            players={each.account_id for each in streams if each.entries},
            spectators={each.account_id for each in streams if not each.entries},
            online=self._agendas.online_among(request.account_ids),
        )

    async def _ask_the_others(self, asked: GetOpenStreamsRequest, token: str) -> list[GetOpenStreamsResponse]:
        """One that does not answer is asked again, until it does or is taken for dead with its streams."""
        directory = self._directory
        try:
            async with asyncio.timeout(PATIENCE_S):
                while True:
                    await directory.next_reading()
                    others = directory.alive("gateway")
                    others.pop(directory.replica, None)
                    answers = await asyncio.gather(
                        *(self._ask(other.address, asked, token) for other in others.values())
                    )
                    if None not in answers:
                        return [answer for answer in answers if answer is not None]
        except TimeoutError:
            message = "A gateway does not answer, so not every stream can be counted. Try again shortly."
            raise Refusal(Code.UNAVAILABLE, "UNAVAILABLE", message) from None

    async def _ask(
        self, address: str, asked: GetOpenStreamsRequest, token: str
    ) -> GetOpenStreamsResponse | None:
        stub: Any = StreamsServiceStub(self._peers.channel(address))
        try:
            answer: GetOpenStreamsResponse = await stub.GetOpenStreams(
                asked, metadata=[("authorization", f"Bearer {token}")], timeout=LAPSE_MS / 1000
            )
        except grpc.RpcError:
            return None
        return answer
