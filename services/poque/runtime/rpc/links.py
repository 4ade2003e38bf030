"""Tests the link to each replica that this one calls, over the channel that its real calls take."""

import asyncio
from collections import Counter

import grpc

from poque.runtime.cluster.presence import Directory
from poque.runtime.process.credentials import callees_of
from poque.runtime.process.problems import Problems
from poque.runtime.rpc.peers import Peers

_EVERY_S = 1.0
# Counted in tries and not in seconds, so that a stall of our own is not taken for a cut.
_MISSES = 3


async def answers(peers: Peers, address: str, timeout_s: float) -> bool:
    check: grpc.aio.UnaryUnaryMultiCallable[bytes, bytes]
    check = peers.channel(address).unary_unary("/grpc.health.v1.Health/Check")
    # Closing a dead replica's channel cancels its calls, which `gather` tells from our own cancellation.
    [reply] = await asyncio.gather(check(b"", timeout=timeout_s), return_exceptions=True)
    return isinstance(reply, bytes)


async def watch_links(directory: Directory, peers: Peers, problems: Problems) -> None:
    roles = [role for role in callees_of(directory.role) if role in directory.members]
    misses: Counter[str] = Counter()
    while roles:
        called = {
            f"{name} at {member.address}": member.address
            for role in roles
            for name, member in directory.alive(role).items()
        }
        _, *answered = await asyncio.gather(
            asyncio.sleep(_EVERY_S), *(answers(peers, address, _EVERY_S) for address in called.values())
        )
        misses = Counter(
            {peer: misses[peer] + 1 for peer, ok in zip(called, answered, strict=True) if not ok}
        )
        cut = ", ".join(peer for peer in sorted(misses) if misses[peer] >= _MISSES)
        message = f"{directory.replica} gets no answer from {cut}. Check the network between them, both ways."
        problems.set("LINK_CUT", message if cut else None)
