"""Unary calls to any replica of another service."""

import asyncio
import itertools
from collections.abc import Callable, Sequence
from typing import Generic, TypeVar

import grpc
from google.protobuf.message import Message

from poque.errors import Code, Refusal
from poque.runtime.guard import CALLER_KEY
from poque.runtime.outbox import Outbox
from poque.runtime.presence import BEAT_MS, Directory
from poque.runtime.telemetry import log
from poque.transport.options import channel_options
from poque.transport.status import refusal_of
from poque.v1.account_pb2 import Account

# How long a caller is kept waiting while a service comes back. It outlasts a takeover.
PATIENCE_S = 10.0

Item = TypeVar("Item")
Result = TypeVar("Result")


class Peers:
    def __init__(self, directory: Directory, token: str) -> None:
        self.metadata = (("authorization", f"Bearer {token}"),)
        self._directory = directory
        self._channels: dict[str, grpc.aio.Channel] = {}
        self._closing: set[asyncio.Task[None]] = set()
        self._turn = itertools.count()
        directory.listeners.append(self._close_forgotten)

    def channel(self, address: str) -> grpc.aio.Channel:
        if address not in self._channels:
            options = [*channel_options(), ("grpc.enable_http_proxy", 0)]
            self._channels[address] = grpc.aio.insecure_channel(address, options)
        return self._channels[address]

    def any_address(self, role: str) -> str | None:
        """Each live replica in turn."""
        addresses = [member.address for member in self._directory.alive(role).values()]
        return addresses[next(self._turn) % len(addresses)] if addresses else None

    async def call(
        self,
        role: str,
        method: str,
        request: Message,
        caller: Account | None = None,
        *,
        timeout_s: float = 30,
    ) -> bytes:
        """The serialized response of "/package.Service/Method". A call that got no answer is repeated."""
        metadata: tuple[tuple[str, str | bytes], ...] = self.metadata
        if caller is not None:
            metadata += ((CALLER_KEY, caller.SerializeToString()),)
        loop = asyncio.get_running_loop()
        give_up_at = loop.time() + PATIENCE_S
        while loop.time() < give_up_at:
            if address := self.any_address(role):
                try:
                    rpc: grpc.aio.UnaryUnaryMultiCallable[bytes, bytes]
                    rpc = self.channel(address).unary_unary(method)
                    return await rpc(request.SerializeToString(), metadata=metadata, timeout=timeout_s)
                except grpc.RpcError as error:
                    if (refusal := refusal_of(error)).reason != "UNREACHABLE":
                        raise refusal from None
                except asyncio.CancelledError:
                    # Closing a dead replica's channel cancels its calls. Only our own cancellation ends us.
                    if (task := asyncio.current_task()) and task.cancelling():
                        raise
            await asyncio.sleep(BEAT_MS / 2000)
        raise Refusal(Code.UNAVAILABLE, "UNAVAILABLE", f"The {role} service is down. Try again shortly.")

    def _close_forgotten(self) -> None:
        known = {member.address for role in self._directory.members.values() for member in role.values()}
        for address in self._channels.keys() - known:
            closing = asyncio.create_task(self._channels.pop(address).close(grace=5))
            self._closing.add(closing)
            closing.add_done_callback(self._closing.discard)


class Batcher(Generic[Item, Result]):
    """Sends whatever items are queued as one list, and waits for as long as the service is away."""

    MOST_ITEMS = 500

    def __init__(
        self,
        peers: Peers,
        role: str,
        method: str,
        request_of: Callable[[Sequence[Item]], Message],
        results_of: Callable[[bytes], Sequence[Result]],
    ) -> None:
        self._peers, self._role, self._method = peers, role, method
        self._request_of, self._results_of = request_of, results_of
        self._queue: Outbox[tuple[Item, Callable[[Result], None]]] = Outbox()

    def ask(self, item: Item, answered: Callable[[Result], None]) -> None:
        self._queue.put((item, answered))

    async def run(self) -> None:
        while True:
            queued = await self._queue.take()
            for first in range(0, len(queued), self.MOST_ITEMS):
                batch = queued[first : first + self.MOST_ITEMS]
                results = await self._results([item for item, _ in batch])
                for (_, answered), result in zip(batch, results, strict=True):
                    answered(result)

    async def _results(self, items: list[Item]) -> Sequence[Result]:
        request = self._request_of(items)
        while True:
            try:
                return self._results_of(
                    await self._peers.call(self._role, self._method, request, timeout_s=3)
                )
            except Refusal as refusal:
                log.warning("hands are waiting", peer=self._role, reason=refusal.reason)
                await asyncio.sleep(BEAT_MS / 1000)
