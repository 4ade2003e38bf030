"""Stands before every handler: admits the caller, reads the request, and turns errors into refusals."""

import asyncio
import contextlib
import inspect
from collections.abc import AsyncIterator, Awaitable, Callable, Mapping
from contextvars import ContextVar
from functools import partial
from operator import methodcaller
from typing import Any

import grpc
from google.protobuf.message import DecodeError

from poque.errors import BadInput, Code, Refusal
from poque.runtime.process.credentials import Credentials, token_hash
from poque.runtime.process.telemetry import log
from poque.runtime.redis.connection import STORAGE_ERRORS, storage_refusal
from poque.runtime.rpc.door import Door, Ticket
from poque.v1.account_pb2 import Account
from poque.wire.status import abort

# How the gateway tells another service whose request it is passing on.
CALLER_KEY = "poque-caller-bin"
OPEN_TO_ALL = ("/grpc.health.", "/grpc.reflection.")
# For a request to arrive, once it is its turn.
_ARRIVAL_S = 60
# A two-way stream may be opened well before its first message, and must not keep others waiting.
_FIRST_MESSAGE_S = 1

Metadata = Mapping[str, Any]
# Given a method's path and the call's metadata, says who calls or raises a Refusal.
Admit = Callable[[str, Metadata], Awaitable[Account]]

_caller: ContextVar[Account] = ContextVar("caller")


def caller() -> Account:
    """Whose request the running handler serves. It is empty if a service asks for itself."""
    return _caller.get()


def bearer_token(metadata: Metadata) -> str:
    scheme, _, token = str(metadata.get("authorization", "")).partition(" ")
    return token.strip() if scheme.lower() == "bearer" else ""


def services_only(credentials: Credentials) -> Admit:
    async def admit(method: str, metadata: Metadata) -> Account:
        if token_hash(bearer_token(metadata)) not in credentials.callers:
            raise Refusal(
                Code.UNAUTHENTICATED, "SERVICES_ONLY", "This service is internal. Call the gateway."
            )
        return Account.FromString(metadata.get(CALLER_KEY, b""))

    return admit


def require_service(name: str, credentials: Credentials, context: grpc.aio.ServicerContext[Any, Any]) -> None:
    """For a method that only one of a service's callers has any use for."""
    token = bearer_token(dict(context.invocation_metadata() or ()))
    if credentials.callers.get(token_hash(token)) != name:
        raise Refusal(Code.PERMISSION_DENIED, "WRONG_SERVICE", f"Only the {name} may call this method.")


def as_refusal(error: Exception, method: str) -> Refusal:
    """An unforeseen error's text stays in the log, since it might name a card."""
    if isinstance(error, Refusal):
        return error
    if isinstance(error, BadInput):
        return Refusal(Code.INVALID_ARGUMENT, "BAD_REQUEST", str(error))
    if isinstance(error, STORAGE_ERRORS):
        return storage_refusal(error)
    log.error("a handler failed", method=method, exc_info=error)
    return Refusal(Code.INTERNAL, "INTERNAL", "The platform failed on this request. Tell its operator.")


class Guard(grpc.aio.ServerInterceptor):
    """A public server has a door, at which each call waits before its request is read."""

    def __init__(self, admit: Admit, door: Door | None = None) -> None:
        self._admit, self._door = admit, door
        self._guarded: dict[str, Any] = {}

    async def intercept_service(self, continuation: Any, handler_call_details: Any) -> Any:
        method = handler_call_details.method
        if method not in self._guarded:
            handler = await continuation(handler_call_details)
            if handler is None or (method.startswith(OPEN_TO_ALL) and not self._door):
                return handler
            self._guarded[method] = self._guard(_Method(method, handler))
        return self._guarded[method]

    def _guard(self, method: "_Method") -> Any:
        handler = method.handler
        serve = partial(method.serve_through, self._door) if self._door else method.serve

        async def guarded(request: Any, context: grpc.aio.ServicerContext[Any, Any]) -> Any:
            try:
                _caller.set(await self._admit(method.path, dict(context.invocation_metadata() or ())))
                return await serve(request, context)
            except (grpc.aio.BaseError, grpc.RpcError):
                # The caller has gone.
                return None
            except Exception as error:
                refusal = as_refusal(error, method.path)
                _let_go_of_frames(error)
                await abort(context, refusal)

        # A stream may send any message that has the same bytes as the one that its method declares.
        serialize = (
            methodcaller("SerializeToString") if handler.response_streaming else handler.response_serializer
        )
        # On the wire every call is a two-way stream. Served as one, it is read and written when we choose.
        if handler.request_streaming or self._door:
            return grpc.stream_stream_rpc_method_handler(guarded, None, serialize)
        if handler.response_streaming:
            return grpc.unary_stream_rpc_method_handler(guarded, None, serialize)
        return grpc.unary_unary_rpc_method_handler(guarded, None, serialize)


class _Method:
    def __init__(self, path: str, handler: Any) -> None:
        self.path, self.handler = path, handler
        self._behaviour = handler.unary_unary or handler.unary_stream or handler.stream_stream

    async def serve(self, request: Any, context: Any) -> Any:
        read = self._read_each if self.handler.request_streaming else self._read
        result = self._behaviour(read(request), context)
        if not inspect.isasyncgen(result):
            return await result
        async for response in result:
            await context.write(response)
        return None

    async def serve_through(self, door: Door, requests: AsyncIterator[bytes], context: Any) -> None:
        async with door.enter(self.path, caller(), context.peer()) as ticket:
            if self.handler.request_streaming:
                asyncio.get_running_loop().call_later(_FIRST_MESSAGE_S, ticket.step_aside)
                await self.serve(_each_held(requests, ticket), context)
                return
            request = await _only_request(context)
            ticket.hold(len(request))
            # A probe of a service that hangs must not hold up the probes of the others.
            if self.handler.response_streaming or self.path.startswith(OPEN_TO_ALL):
                ticket.step_aside()
            if self.handler.response_streaming:
                await self.serve(request, context)
            else:
                # An answer that its caller does not read keeps its place.
                await context.write(await ticket.run(self.serve(request, context)))

    def _read(self, request: bytes) -> Any:
        try:
            return self.handler.request_deserializer(request)
        except DecodeError:
            message = f"The request is not a message that {self.path} takes. Check your protos."
            raise Refusal(Code.INVALID_ARGUMENT, "MALFORMED_REQUEST", message) from None

    async def _read_each(self, requests: AsyncIterator[bytes]) -> AsyncIterator[Any]:
        async for request in requests:
            yield self._read(request)


def _let_go_of_frames(error: BaseException | None) -> None:
    """They hold the request in a cycle, and the collector, which counts objects and not bytes, comes late."""
    while error:
        error.__traceback__ = None
        error = error.__context__


async def _only_request(context: Any) -> bytes:
    with contextlib.suppress(TimeoutError):
        async with asyncio.timeout(_ARRIVAL_S):
            if isinstance(request := await context.read(), bytes):
                return request
    raise Refusal(Code.INVALID_ARGUMENT, "MALFORMED_REQUEST", "The request did not arrive whole.")


async def _each_held(requests: AsyncIterator[bytes], ticket: Ticket) -> AsyncIterator[bytes]:
    async for request in requests:
        ticket.hold(len(request))
        ticket.step_aside()
        yield request
