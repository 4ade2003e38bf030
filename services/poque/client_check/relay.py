"""A gRPC server between the client and the gateway. It passes calls on, and trials can meddle with play.

Both ways to play become Follow and Act towards the gateway, so a trial need not know which the client uses.
"""

import asyncio
import contextlib
import time
from collections.abc import AsyncIterator, Awaitable, Callable, Coroutine
from functools import partial
from typing import Any, TypeAlias, TypeVar

import grpc

from poque.client import Action as Choice
from poque.client import Turn
from poque.client.action import WIRE_KINDS
from poque.client.endpoint import Endpoint
from poque.client_check.traffic import Traffic
from poque.errors import Code, Refusal
from poque.v1.event_pb2 import GAP_EXPIRED
from poque.v1.lobby_pb2 import RegisterRequest, RegisterResponse
from poque.v1.lobby_pb2_grpc import LobbyServiceStub
from poque.v1.play_pb2 import ActRequest, ActResponse, FollowRequest, Join, PlayRequest, PlayResponse, Receipt
from poque.v1.play_pb2_grpc import PlayServiceStub
from poque.v1.table_pb2 import Action
from poque.wire.channels import MESSAGE_BYTES, server_options
from poque.wire.errors import error_to_proto
from poque.wire.status import abort, refusal_of

# Gives the messages that the client is to get in place of one.
Edit: TypeAlias = Callable[[PlayResponse], list[PlayResponse]]
# Runs before an action is passed on. It may wait, or raise the Refusal that the client is to get.
Intercept: TypeAlias = Callable[[Action], Awaitable[object]]
Metadata: TypeAlias = tuple[tuple[str, str], ...]
# A Refusal ends the stream, and None ends it with OK.
_Outbox: TypeAlias = asyncio.Queue[PlayResponse | Receipt | Refusal | None]
Result = TypeVar("Result")

_FOLLOW = "/poque.v1.PlayService/Follow"
_CALL_S = 60


class Relay(grpc.GenericRpcHandler):
    """`player` is the gateway with the client's token. Each turn is given `turn_s` from when it is sent."""

    def __init__(
        self, channel: grpc.aio.Channel, player: Endpoint, tournament_id: str, traffic: Traffic, turn_s: float
    ) -> None:
        self.edit: Edit | None = None
        self.intercept: Intercept | None = None
        self.expired_cursors: set[str] = set()
        self._channel, self._player, self._tournament_id = channel, player, tournament_id
        self._traffic, self._turn_s = traffic, turn_s
        self._play = PlayServiceStub(channel)
        self._outboxes: list[_Outbox] = []
        self._tasks: set[asyncio.Task[Any]] = set()
        # A FollowResponse is a PlayResponse with no receipts.
        self._handlers: dict[str, Any] = {
            "/poque.v1.LobbyService/Register": grpc.unary_unary_rpc_method_handler(
                self._register, RegisterRequest.FromString, RegisterResponse.SerializeToString
            ),
            "/poque.v1.PlayService/Play": grpc.stream_stream_rpc_method_handler(
                self._serve_play, PlayRequest.FromString, PlayResponse.SerializeToString
            ),
            _FOLLOW: grpc.unary_stream_rpc_method_handler(
                self._serve_follow, FollowRequest.FromString, PlayResponse.SerializeToString
            ),
            "/poque.v1.PlayService/Act": grpc.unary_unary_rpc_method_handler(
                self._serve_act, ActRequest.FromString, ActResponse.SerializeToString
            ),
        }

    @contextlib.asynccontextmanager
    async def serving(self) -> AsyncIterator[int]:
        """Gives its port."""
        server = grpc.aio.server(handlers=[self], options=server_options(MESSAGE_BYTES))
        port = server.add_insecure_port("127.0.0.1:0")
        await server.start()
        try:
            yield port
        finally:
            await server.stop(None)
            for task in self._tasks:
                task.cancel()
            await asyncio.gather(*self._tasks, return_exceptions=True)

    def service(self, handler_call_details: Any) -> Any:
        method = handler_call_details.method
        self._traffic.called(method)
        if method in self._handlers:
            return self._handlers[method]
        if method.startswith("/grpc.reflection."):
            return grpc.stream_stream_rpc_method_handler(
                partial(_pass_on, self._channel.stream_stream(method))
            )
        # On the wire, one answer is a stream of one.
        passing = partial(_pass_on, self._channel.unary_stream(method), traffic=self._traffic, method=method)
        return grpc.unary_stream_rpc_method_handler(passing)

    # What a trial can do.

    def stop_meddling(self) -> None:
        self.edit = self.intercept = None
        self.expired_cursors = set()

    def send(self, item: PlayResponse | Refusal) -> None:
        """To the client's open streams. After a Refusal they are sent nothing more."""
        for outbox in self._outboxes:
            outbox.put_nowait(item)

    async def act_for_client(self, turn: Turn, choice: Choice) -> None:
        action = Action(turn_id=turn.id, kind=WIRE_KINDS[choice.kind], raise_to=choice.to)
        request = ActRequest(tournament_id=self._tournament_id, action=action)
        # A stream that resumes may bring a turn that is long over.
        with contextlib.suppress(grpc.RpcError):
            await self._play.Act(
                request, metadata=self._player.metadata, timeout=_CALL_S, wait_for_ready=True
            )

    # The client's calls.

    async def _register(self, request: RegisterRequest, context: Any) -> RegisterResponse:
        self._traffic.registering(request)
        try:
            response = await LobbyServiceStub(self._channel).Register(request, metadata=_token_of(context))
        except grpc.RpcError as error:
            self._traffic.refused("Register", refusal := refusal_of(error))
            await abort(context, refusal)
        self._traffic.has_registered = True
        self._traffic.changed.set()
        return response

    async def _serve_play(self, requests: AsyncIterator[PlayRequest], context: Any) -> None:
        first = await anext(requests, PlayRequest())
        if not first.HasField("join"):
            self._traffic.refused("stream", refusal := _bad_join())
            await abort(context, refusal)
        await self._serve_stream(first.join, context, partial(self._take_actions, first, requests, context))

    async def _serve_follow(self, request: FollowRequest, context: Any) -> None:
        await self._serve_stream(request.join, context)

    async def _serve_act(self, request: ActRequest, context: Any) -> ActResponse:
        if refusal := await self._act(request, _token_of(context)):
            await abort(context, refusal)
        return ActResponse()

    # Events.

    async def _serve_stream(
        self, join: Join, context: Any, *beside: Callable[[_Outbox], Coroutine[Any, Any, None]]
    ) -> None:
        traffic, outbox = self._traffic, _Outbox()
        traffic.joining(join)
        tasks = [self._spawn(self._follow(join, _token_of(context), outbox))]
        self._outboxes.append(outbox)
        traffic.open_streams += 1
        try:
            cursor = ""
            while (item := await outbox.get()) is not None:
                if isinstance(item, Refusal):
                    traffic.refused("stream", item)
                    await abort(context, item)
                if not cursor:
                    # Only now, since the gateway sends no receipt without a cursor.
                    tasks += [self._spawn(work(outbox)) for work in beside]
                message = PlayResponse(receipts=[item], cursor=cursor) if isinstance(item, Receipt) else item
                cursor = message.cursor
                self._start_clocks(message)
                traffic.told(message)
                await context.write(message)
            traffic.ended_with_ok = True
        finally:
            self._outboxes.remove(outbox)
            traffic.open_streams -= 1
            traffic.changed.set()
            for task in tasks:
                task.cancel()

    async def _follow(self, join: Join, token: Metadata, outbox: _Outbox) -> None:
        request, has_expired = FollowRequest(join=join), join.cursor in self.expired_cursors
        if has_expired:
            request.join.cursor = ""
        follow = self._channel.unary_stream(_FOLLOW, FollowRequest.SerializeToString, PlayResponse.FromString)
        call = follow(request, metadata=token)
        try:
            async for message in call:
                if has_expired and message.events and message.events[0].HasField("welcome"):
                    message.events[0].welcome.gap = GAP_EXPIRED
                self._withhold_failed_kinds(message)
                for edited in self.edit(message) if self.edit else [message]:
                    outbox.put_nowait(edited)
            outbox.put_nowait(None)
        except grpc.RpcError as error:
            outbox.put_nowait(refusal_of(error))
        finally:
            call.cancel()

    def _withhold_failed_kinds(self, message: PlayResponse) -> None:
        for index, event in reversed(list(enumerate(message.events))):
            if event.HasField("turn") and self._traffic.is_withheld(turn := Turn(event.turn)):
                self._spawn(self.act_for_client(turn, turn.stay()))
                del message.events[index]
                self._traffic.withheld += 1
                self._traffic.changed.set()

    def _start_clocks(self, message: PlayResponse) -> None:
        """The table's own clock is set long, so that holding a turn back costs the client no time."""
        deadline_ms = round(1000 * (time.time() + self._turn_s))
        for event in message.events:
            if event.HasField("turn"):
                stamps = [event.turn.hand.deadline, event.turn.bank_time]
            elif event.HasField("turn_began"):
                stamps = [event.turn_began.deadline, event.turn_began.bank_time]
            else:
                continue
            for stamp in stamps:
                stamp.FromMilliseconds(deadline_ms)

    # Actions.

    async def _take_actions(
        self, first: PlayRequest, requests: AsyncIterator[PlayRequest], context: Any, outbox: _Outbox
    ) -> None:
        tournament_id, token = first.join.tournament_id, _token_of(context)

        async def take(request: PlayRequest) -> None:
            for action in request.actions:
                refusal = await self._act(ActRequest(tournament_id=tournament_id, action=action), token)
                error = error_to_proto(refusal) if refusal else None
                outbox.put_nowait(Receipt(turn_id=action.turn_id, error=error))

        await take(first)
        async for request in requests:
            if request.HasField("join"):
                outbox.put_nowait(_bad_join())
                return
            await take(request)

    async def _act(self, request: ActRequest, token: Metadata) -> Refusal | None:
        if sent := self._traffic.turns.get(request.action.turn_id):
            sent.answers.append(request.action)
            try:
                if sent.is_open and self.intercept:
                    await self.intercept(request.action)
            except Refusal as refusal:
                return refusal
        # The verdict is noted even if the client hangs up without waiting for it.
        return await asyncio.shield(self._spawn(self._ask_gateway(request, token)))

    async def _ask_gateway(self, request: ActRequest, token: Metadata) -> Refusal | None:
        refusal = None
        self._traffic.actions_in_flight += 1
        try:
            await self._play.Act(request, metadata=token, timeout=_CALL_S)
        except grpc.RpcError as error:
            refusal = refusal_of(error)
        finally:
            self._traffic.actions_in_flight -= 1
        self._traffic.answered(request.action, refusal)
        return refusal

    def _spawn(self, work: Coroutine[Any, Any, Result]) -> asyncio.Task[Result]:
        self._tasks.add(task := asyncio.create_task(work))
        task.add_done_callback(self._tasks.discard)
        return task


async def _pass_on(
    rpc: Any, request: Any, context: Any, *, traffic: Traffic | None = None, method: str = ""
) -> None:
    call = rpc(request, metadata=_token_of(context))
    try:
        async for response in call:
            await context.write(response)
    except grpc.aio.AioRpcError as error:
        if traffic and error.code() == grpc.StatusCode.UNAUTHENTICATED:
            traffic.refused(method.rpartition("/")[2], refusal_of(error))
        await context.abort(error.code(), error.details() or "", tuple(error.trailing_metadata() or ()))
    finally:
        call.cancel()


def _token_of(context: Any) -> Metadata:
    return tuple((key, value) for key, value in context.invocation_metadata() if key == "authorization")


def _bad_join() -> Refusal:
    return Refusal(
        Code.INVALID_ARGUMENT, "BAD_JOIN", "A stream's first request holds `join`, and no other does."
    )
