"""Asks a stateless service for many things at once, over a standing stream to each of its replicas."""

import asyncio
from collections.abc import Callable, Sequence
from typing import Any, Generic, TypeVar

import grpc
from google.protobuf.message import Message

from poque.runtime.cluster.presence import BEAT_MS
from poque.runtime.process.telemetry import log
from poque.runtime.rpc.peers import PATIENCE_S, Peers
from poque.runtime.rpc.send_queue import MOST_ITEMS, SendQueue
from poque.wire.status import refusal_of

Item = TypeVar("Item")
Result = TypeVar("Result")

_ANSWER_S = 3


class Batcher(Generic[Item, Result]):
    """Sends whatever items are queued as one list, and waits for as long as the service is away."""

    def __init__(
        self,
        peers: Peers,
        role: str,
        method: str,
        request_of: Callable[[Sequence[Item]], Message],
        results_of: Callable[[bytes], Sequence[Result]],
        most_items: int = MOST_ITEMS,
    ) -> None:
        self._peers, self._role, self._method = peers, role, method
        self._request_of, self._results_of = request_of, results_of
        self._queue: SendQueue[tuple[Item, Callable[[Result], None]]] = SendQueue(most_items)
        # By address. A message on an open stream costs a third of what a call does.
        self._streams: dict[str, Any] = {}

    def ask(self, item: Item, answered: Callable[[Result], None]) -> None:
        self._queue.put((item, answered))

    async def run(self) -> None:
        while True:
            batch = await self._queue.take()
            response = await self._response(self._request_of([item for item, _ in batch]))
            for (_, answered), result in zip(batch, self._results_of(response), strict=True):
                answered(result)

    async def _response(self, request: Message) -> bytes:
        clock = asyncio.get_running_loop().time
        complain_at = clock() + PATIENCE_S
        while True:
            reason = "UNAVAILABLE"
            if address := self._peers.any_address(self._role):
                stream = self._stream_to(address)
                try:
                    async with asyncio.timeout(_ANSWER_S):
                        await stream.write(request.SerializeToString())
                        if isinstance(response := await stream.read(), bytes):
                            return response
                except grpc.RpcError as error:
                    reason = refusal_of(error).reason
                except (TimeoutError, asyncio.InvalidStateError):
                    pass
                except asyncio.CancelledError:
                    # Closing a dead replica's channel cancels its calls. Only our own cancellation ends us.
                    if (task := asyncio.current_task()) and task.cancelling():
                        raise
                # An answer that is still on its way must not be taken for the next request's.
                self._streams.pop(address).cancel()
            if clock() >= complain_at:
                complain_at += PATIENCE_S
                log.warning("hands are waiting", peer=self._role, reason=reason)
            await asyncio.sleep(BEAT_MS / 2000)

    def _stream_to(self, address: str) -> Any:
        self._streams = {known: stream for known, stream in self._streams.items() if not stream.done()}
        if address not in self._streams:
            rpc: grpc.aio.StreamStreamMultiCallable[bytes, bytes]
            rpc = self._peers.channel(address).stream_stream(self._method)
            self._streams[address] = rpc(metadata=self._peers.metadata)
        return self._streams[address]
