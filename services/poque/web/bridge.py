"""Passes Connect calls to the gateway's gRPC listener under the caller's own token.

It knows no method by name and has no authority of its own, so a browser sees what any other client sees.
"""

import asyncio
import importlib
import pkgutil
import time
from collections.abc import AsyncGenerator, Callable
from contextlib import aclosing, suppress
from functools import partial
from typing import TypeVar

import grpc
from aiohttp import web
from google.protobuf.descriptor import MethodDescriptor
from google.protobuf.message_factory import GetMessageClass

import poque.v1
from poque.errors import Code, Refusal, nearest
from poque.runtime.rpc.door import Ticket, WebDoor
from poque.runtime.rpc.guard import as_refusal, bearer_token
from poque.web import connect
from poque.wire.channels import MESSAGE_BYTES, direct_options
from poque.wire.status import REASON_KEY, refusal_of

# JSON is slow to parse, and a token is not needed to send it, so this is far under gRPC's limit.
REQUEST_BYTES = 64 * 1024
_REQUEST_SECONDS = 10
# A director sends files, which may come by a slow line.
UPLOAD_BYTES = MESSAGE_BYTES
_UPLOAD_SECONDS = 60
# A call may wait for its turn before it is served.
_UNARY_SECONDS = 50
# A message that is larger takes milliseconds to convert, and the gateway's loop has turns to deliver.
_QUICK_BYTES = 16 * 1024

Converted = TypeVar("Converted")


def public_methods() -> dict[str, MethodDescriptor]:
    """By path, all of poque.v1 that takes one request. A browser cannot stream its side of a call."""
    names = [
        module.name for module in pkgutil.iter_modules(poque.v1.__path__) if module.name.endswith("_pb2")
    ]
    return {
        f"/{service.full_name}/{method.name}": method
        for name in names
        for service in importlib.import_module(f"poque.v1.{name}").DESCRIPTOR.services_by_name.values()
        for method in service.methods
        if not method.client_streaming
    }


class Bridge:
    def __init__(self, grpc_address: str, door: WebDoor, *, is_behind_proxy: bool) -> None:
        self._is_behind_proxy = is_behind_proxy
        self._door = door
        self._methods = public_methods()
        self._channel = grpc.aio.insecure_channel(grpc_address, direct_options())

    async def close(self) -> None:
        """Ends the open calls too."""
        await self._channel.close()

    async def handle(self, request: web.Request) -> web.StreamResponse:
        method = self._methods.get(request.path)
        if method is None:
            message = f"No such method is served here.{nearest(request.path[:100], self._methods)}"
            return _refused(Refusal(Code.NOT_FOUND, "UNKNOWN_METHOD", message))
        if request.content_type == connect.ENVELOPED:
            return await self._answer_in_envelopes(request, method)
        if request.content_type == connect.PLAIN and not method.server_streaming:
            return await self._answer_plainly(request, method)
        wanted = connect.ENVELOPED if method.server_streaming else connect.PLAIN
        raise web.HTTPUnsupportedMediaType(text=f"Send this call as {wanted}.")

    async def _answer_plainly(self, request: web.Request, method: MethodDescriptor) -> web.Response:
        response = web.Response(content_type=connect.PLAIN)
        try:
            async with aclosing(self._call(request, method, await _start_of_body(request))) as answers:
                response.body = await anext(answers)
                # Sent from here, so that an answer which is not being read keeps its place.
                with suppress(ConnectionError):
                    await response.prepare(request)
                    await response.write_eof()
        except Exception as error:
            return _refused(as_refusal(error, request.path))
        return response

    async def _answer_in_envelopes(
        self, request: web.Request, method: MethodDescriptor
    ) -> web.StreamResponse:
        """Unary methods may be called so too. A browser then logs no refusal as a failure to load."""
        # The second header keeps nginx from holding events back.
        response = web.StreamResponse(headers={"Content-Type": connect.ENVELOPED, "X-Accel-Buffering": "no"})
        refusal = None
        try:
            async with aclosing(self._call(request, method, await _start_of_body(request))) as answers:
                async for answer in answers:
                    await response.prepare(request)
                    await response.write(connect.envelope(answer))
        except ConnectionError:
            return response
        except Exception as error:
            refusal = as_refusal(error, request.path)
        with suppress(ConnectionError):
            await response.prepare(request)
            await response.write_eof(connect.last_envelope(refusal))
        return response

    async def _call(
        self, request: web.Request, method: MethodDescriptor, body: bytes
    ) -> AsyncGenerator[bytes, None]:
        """Each answer in JSON. Of a large request `body` is the start, and the rest is read in its turn."""
        kind = GetMessageClass(method.input_type)
        write, read = kind.SerializeToString, GetMessageClass(method.output_type).FromString
        metadata, peer = _metadata(request), request.get_extra_info("peername", ("", 0))
        token, host = bearer_token(dict(metadata)), _forwarded_for(request) if self._is_behind_proxy else ""
        is_upload = len(body) > REQUEST_BYTES
        if is_upload and not await self._door.is_director(token):
            raise _too_large()
        async with self._door.enter_by_web(request.path, token, peer, host) as ticket:
            if is_upload:
                body = await _whole_upload(request, body, ticket)
            if request.content_type == connect.ENVELOPED:
                body = connect.open_envelope(body)
            asked = await _converted(partial(connect.read_message, body, kind), len(body), ticket)
            try:
                if not method.server_streaming:
                    unary = self._channel.unary_unary(request.path, write, read)
                    answer = await unary(asked, metadata=metadata, timeout=_UNARY_SECONDS)
                    yield await _converted(partial(connect.write_message, answer), answer.ByteSize(), ticket)
                    return
                ticket.step_aside()
                call = self._channel.unary_stream(request.path, write, read)(asked, metadata=metadata)
                try:
                    async for answer in call:
                        yield connect.write_message(answer)
                finally:
                    call.cancel()
            except grpc.aio.AioRpcError as error:
                raise refusal_of(error) from None


async def _converted(convert: Callable[[], Converted], size: int, ticket: Ticket) -> Converted:
    began = time.monotonic()
    try:
        return convert() if size <= _QUICK_BYTES else await asyncio.to_thread(convert)
    finally:
        ticket.charge(time.monotonic() - began)


async def _start_of_body(request: web.Request) -> bytes:
    return await _read(request, REQUEST_BYTES + 1, _REQUEST_SECONDS)


async def _whole_upload(request: web.Request, start: bytes, ticket: Ticket) -> bytes:
    if (size := request.content_length or UPLOAD_BYTES) > UPLOAD_BYTES:
        raise _too_large()
    ticket.hold(size)
    body = start + await _read(request, UPLOAD_BYTES + 1 - len(start), _UPLOAD_SECONDS)
    if len(body) > UPLOAD_BYTES:
        raise _too_large()
    return body


def _too_large() -> Refusal:
    message = f"A request over HTTP may hold {REQUEST_BYTES:,} bytes, and a director's {UPLOAD_BYTES:,}."
    return Refusal(Code.RESOURCE_EXHAUSTED, "MESSAGE_TOO_LARGE", message)


async def _read(request: web.Request, most_bytes: int, seconds: float) -> bytes:
    try:
        async with asyncio.timeout(seconds):
            return await request.content.readexactly(most_bytes)
    except asyncio.IncompleteReadError as ended:
        return ended.partial
    except (TimeoutError, ConnectionError, web.RequestPayloadError):
        raise Refusal(
            Code.INVALID_ARGUMENT, "MALFORMED_REQUEST", "The request did not arrive whole."
        ) from None


def _forwarded_for(request: web.Request) -> str:
    """The proxy adds the last address. Any before it are the caller's own word."""
    return ",".join(request.headers.getall("X-Forwarded-For", ())).rpartition(",")[2].strip()[:64]


def _metadata(request: web.Request) -> tuple[tuple[str, str], ...]:
    """Nothing but the token goes on. One that gRPC could not carry is as good as none."""
    header = request.headers.get("Authorization", "")
    return (("authorization", header),) if header and header.isascii() and header.isprintable() else ()


def _refused(refusal: Refusal) -> web.Response:
    return web.Response(
        status=connect.HTTP_STATUS[refusal.code],
        body=connect.write_error(refusal),
        content_type=connect.PLAIN,
        headers={REASON_KEY: refusal.reason},
    )
