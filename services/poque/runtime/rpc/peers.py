"""Unary calls to any replica of another service."""

import asyncio
import itertools

import grpc
from google.protobuf.message import Message

from poque.errors import Code, Refusal
from poque.runtime.cluster.presence import BEAT_MS, Directory
from poque.runtime.rpc.guard import CALLER_KEY
from poque.v1.account_pb2 import Account
from poque.wire.channels import direct_options
from poque.wire.status import refusal_of

# How long a caller is kept waiting while a service comes back. It outlasts a takeover.
PATIENCE_S = 10.0
_CALL_S = 30


def new_channel(address: str) -> grpc.aio.Channel:
    return grpc.aio.insecure_channel(address, direct_options())


class Peers:
    def __init__(self, directory: Directory, token: str) -> None:
        self.metadata = (("authorization", f"Bearer {token}"),)
        # The addresses of replicas that are alive, and do not answer us.
        self.cut_off: set[str] = set()
        self._directory = directory
        self._channels: dict[str, grpc.aio.Channel] = {}
        self._closing: set[asyncio.Task[None]] = set()
        self._turn = itertools.count()
        directory.listeners.append(self._close_forgotten)

    def channel(self, address: str) -> grpc.aio.Channel:
        if address not in self._channels:
            self._channels[address] = new_channel(address)
        return self._channels[address]

    async def replace_channel(self, address: str, channel: grpc.aio.Channel) -> None:
        """The calls on the old one are cancelled, and their callers repeat them."""
        old, self._channels[address] = self.channel(address), channel
        await old.close()

    def any_address(self, role: str) -> str | None:
        """Each live replica in turn, but none that is cut off while another is not."""
        addresses = [member.address for member in self._directory.alive(role).values()]
        addresses = [address for address in addresses if address not in self.cut_off] or addresses
        return addresses[next(self._turn) % len(addresses)] if addresses else None

    async def call(
        self,
        role: str,
        method: str,
        request: Message,
        caller: Account | None = None,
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
                    return await rpc(request.SerializeToString(), metadata=metadata, timeout=_CALL_S)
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
