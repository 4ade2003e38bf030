"""Tests the link to each replica that this one calls, over the channel that its real calls take."""

import asyncio
import contextlib
from collections import Counter
from collections.abc import Mapping, Set

import grpc

from poque.runtime.cluster.presence import CUT, Directory, cut_name
from poque.runtime.process.credentials import callees_of
from poque.runtime.process.problems import Problems
from poque.runtime.redis.connection import STORAGE_ERRORS
from poque.runtime.rpc.peers import Peers, new_channel

_EVERY_S = 1.0
# Counted in tries and not in seconds, so that a stall of our own is not taken for a cut.
_MISSES = 3


async def answers(channel: grpc.aio.Channel, timeout_s: float) -> bool:
    check: grpc.aio.UnaryUnaryMultiCallable[bytes, bytes]
    check = channel.unary_unary("/grpc.health.v1.Health/Check")
    # Closing a dead replica's channel cancels its calls, which `gather` tells from our own cancellation.
    [reply] = await asyncio.gather(check(b"", timeout=timeout_s), return_exceptions=True)
    return isinstance(reply, bytes)


async def watch_links(directory: Directory, peers: Peers, problems: Problems) -> None:
    roles = [role for role in callees_of(directory.role) if role in directory.members]
    misses: Counter[str] = Counter()
    told: set[str] = set()
    while roles:
        called = {name: member.address for role in roles for name, member in directory.alive(role).items()}
        _, *answered = await asyncio.gather(
            asyncio.sleep(_EVERY_S), *(_is_whole(peers, address) for address in called.values())
        )
        known = {name for role in roles for name in directory.members[role]}
        misses = count_misses(misses, dict(zip(called, answered, strict=True)), known)
        cut = sorted(name for name in called if misses[name] >= _MISSES)
        peers.cut_off = {called[name] for name in cut}
        whom = ", ".join(f"{name} at {called[name]}" for name in cut)
        message = (
            f"{directory.replica} gets no answer from {whom}. Check the network between them, both ways."
        )
        problems.set("LINK_CUT", message if cut else None)
        with contextlib.suppress(*STORAGE_ERRORS):
            await _tell(directory, {cut_name(directory.replica, name) for name in cut}, told)


def count_misses(before: Counter[str], answered: Mapping[str, bool | None], known: Set[str]) -> Counter[str]:
    """One that was not called keeps counting, since a step of the clock makes all seem dead for a moment."""
    silent = {name for name, ok in answered.items() if not ok} | ((before.keys() & known) - answered.keys())
    return Counter({name: before[name] + 1 for name in silent})


async def _is_whole(peers: Peers, address: str) -> bool:
    """After a cut, TCP waits ever longer to try again. A new connection finds a mended link at once."""
    if address not in peers.cut_off:
        return await answers(peers.channel(address), _EVERY_S)
    fresh = new_channel(address)
    by_old, by_fresh = await asyncio.gather(
        answers(peers.channel(address), _EVERY_S), answers(fresh, _EVERY_S)
    )
    if by_fresh and not by_old:
        await peers.replace_channel(address, fresh)
    else:
        await fresh.close()
    return by_old or by_fresh


async def _tell(directory: Directory, cuts: set[str], told: set[str]) -> None:
    """Those who keep clocks read these, so that a cut costs no player any time."""
    told |= cuts
    if cuts:
        await directory.hold(CUT, cuts)
    for mended in told - cuts:
        await directory.let_go(CUT, mended)
        told.remove(mended)
