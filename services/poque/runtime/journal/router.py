"""Takes a command to whichever replica holds its key, again and again until it is answered."""

import asyncio
import itertools
from functools import lru_cache
from typing import Any

import grpc
from msgspec import Struct

from poque.errors import Code, Refusal
from poque.internal.v1.writer_pb2 import ExchangeRequest
from poque.internal.v1.writer_pb2_grpc import WriterServiceStub
from poque.runtime.cluster.leases import SHARDS, holder_of, shard_of
from poque.runtime.journal.answers import Answer, Deliver, answers_from_proto
from poque.runtime.process.service import Service
from poque.runtime.rpc.peers import PATIENCE_S, Peers
from poque.runtime.rpc.send_queue import SendQueue
from poque.wire.errors import error_from_proto

_shard_of = lru_cache(maxsize=16_384)(shard_of)


class _Call(Struct):
    id: int
    key: str
    command: bytes
    deliver: Deliver
    # None while it waits for a replica to go to.
    link: "_Link | None" = None


class _Link:
    """One stream to one replica."""

    def __init__(self, peers: Peers, address: str, answered: Deliver) -> None:
        self.calls: SendQueue[_Call] = SendQueue()
        self.task = asyncio.create_task(self._run(peers, address, answered))

    async def _run(self, peers: Peers, address: str, answered: Deliver) -> None:
        stream: Any = WriterServiceStub(peers.channel(address)).Exchange(metadata=peers.metadata)

        async def send() -> None:
            while True:
                calls = await self.calls.take()
                request = ExchangeRequest(
                    ids=[call.id for call in calls],
                    keys=[call.key for call in calls],
                    commands=[call.command for call in calls],
                )
                await stream.write(request)

        sending = asyncio.create_task(send())
        try:
            async for response in stream:
                for answer in answers_from_proto(response):
                    answered(answer)
        except grpc.RpcError:
            pass
        finally:
            stream.cancel()
            sending.cancel()
            await asyncio.gather(sending, return_exceptions=True)


class Router:
    """A command may arrive more than once and out of order, so it must be one that can be repeated."""

    def __init__(self, service: Service, role: str) -> None:
        self._role = role
        self._directory = service.directory
        self._peers = service.peers
        self._ids = itertools.count(1)
        self._pending: dict[int, _Call] = {}
        self._links: dict[str, _Link] = {}
        self._routes: list[_Link | None] = [None] * SHARDS
        self._has_strays = False
        self._directory.listeners.append(self._reroute)

    def send(self, key: str, command: bytes, deliver: Deliver) -> int:
        call_id = next(self._ids)
        self._pending[call_id] = pending = _Call(call_id, key, command, deliver)
        self._dispatch(pending, self._routes[_shard_of(key)])
        return call_id

    def give_up(self, call_id: int) -> None:
        """Stops waiting. The command may have been applied all the same."""
        self._pending.pop(call_id, None)

    async def call(self, key: str, command: bytes, *, timeout_s: float = PATIENCE_S) -> Answer:
        """The answer, or its refusal raised."""
        answered: asyncio.Future[Answer] = asyncio.get_running_loop().create_future()
        call_id = self.send(
            key, command, lambda answer: None if answered.done() else answered.set_result(answer)
        )
        try:
            async with asyncio.timeout(timeout_s):
                answer = await answered
        except TimeoutError:
            message = f"The {self._role} service did not answer. Send the same request again shortly."
            raise Refusal(Code.UNAVAILABLE, "UNAVAILABLE", message) from None
        finally:
            self.give_up(call_id)
        if answer.error is not None:
            raise error_from_proto(answer.error)
        return answer

    def _dispatch(self, pending: _Call, link: _Link | None) -> None:
        pending.link = link
        if link:
            link.calls.put(pending)
        else:
            self._has_strays = True

    def _answered(self, answer: Answer) -> None:
        if answer.elsewhere:
            if pending := self._pending.get(answer.call_id):
                self._dispatch(pending, None)
        elif pending := self._pending.pop(answer.call_id, None):
            pending.deliver(answer)

    def _reroute(self) -> None:
        leases, members = self._directory.leases[self._role], self._directory.members[self._role]
        holders = [members.get(holder_of(leases.get(b"%d" % shard, b"-"))) for shard in range(SHARDS)]
        addresses = {holder.address for holder in holders if holder}
        for address, link in list(self._links.items()):
            if address not in addresses or link.task.done():
                self._links.pop(address).task.cancel()
        for address in addresses - self._links.keys():
            self._links[address] = _Link(self._peers, address, self._answered)

        routes = [self._links[holder.address] if holder else None for holder in holders]
        if routes == self._routes and not self._has_strays:
            return
        self._routes, self._has_strays = routes, False
        for pending in self._pending.values():
            route = routes[_shard_of(pending.key)]
            if route is None or route is not pending.link:
                self._dispatch(pending, route)
