"""Stands before every handler: admits the caller, reads the request, and turns errors into refusals."""

import inspect
from collections.abc import AsyncIterator, Awaitable, Callable, Mapping
from contextvars import ContextVar
from operator import methodcaller
from typing import Any

import grpc
from google.protobuf.message import DecodeError

from poque.errors import BadInput, Code, Refusal
from poque.runtime.process.credentials import Credentials, token_hash
from poque.runtime.process.telemetry import log
from poque.runtime.redis.connection import STORAGE_ERRORS, storage_refusal
from poque.v1.account_pb2 import Account
from poque.wire.status import abort

# How the gateway tells another service whose request it is passing on.
CALLER_KEY = "poque-caller-bin"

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
    def __init__(self, admit: Admit) -> None:
        self._admit = admit
        self._guarded: dict[str, Any] = {}

    async def intercept_service(self, continuation: Any, handler_call_details: Any) -> Any:
        method = handler_call_details.method
        if method not in self._guarded:
            handler = await continuation(handler_call_details)
            if handler is None or method.startswith(("/grpc.health.", "/grpc.reflection.")):
                return handler
            self._guarded[method] = self._guard(method, handler)
        return self._guarded[method]

    def _guard(self, method: str, handler: Any) -> Any:
        behaviour = handler.unary_unary or handler.unary_stream or handler.stream_stream

        def read(request: bytes) -> Any:
            try:
                return handler.request_deserializer(request)
            except DecodeError:
                message = f"The request is not a message that {method} takes. Check your protos."
                raise Refusal(Code.INVALID_ARGUMENT, "MALFORMED_REQUEST", message) from None

        async def read_each(requests: AsyncIterator[bytes]) -> AsyncIterator[Any]:
            async for request in requests:
                yield read(request)

        async def guarded(request: Any, context: grpc.aio.ServicerContext[Any, Any]) -> Any:
            try:
                _caller.set(await self._admit(method, dict(context.invocation_metadata() or ())))
                result = behaviour(
                    read_each(request) if handler.request_streaming else read(request), context
                )
                if not inspect.isasyncgen(result):
                    return await result
                async for response in result:
                    await context.write(response)
            except (grpc.aio.BaseError, grpc.RpcError):
                # The caller has gone.
                return None
            except Exception as error:
                await abort(context, as_refusal(error, method))

        if not handler.response_streaming:
            return grpc.unary_unary_rpc_method_handler(guarded, None, handler.response_serializer)
        # A stream may send any message that has the same bytes as the one that its method declares.
        serialize = methodcaller("SerializeToString")
        if handler.request_streaming:
            return grpc.stream_stream_rpc_method_handler(guarded, None, serialize)
        return grpc.unary_stream_rpc_method_handler(guarded, None, serialize)
