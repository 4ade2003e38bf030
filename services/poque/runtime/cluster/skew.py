"""Notices that this host's clock is not Redis's, as after a step of one of them."""

import asyncio
import contextlib

from redis.asyncio import Redis

from poque.runtime.process.clock import now_ms
from poque.runtime.process.problems import Problems
from poque.runtime.redis.connection import STORAGE_ERRORS

_LOOK_EVERY_S = 1
_MOST_MS = 2_000


def skew_of(asked_ms: int, redis_ms: int, answered_ms: int) -> str | None:
    """Redis read its clock at some time between the two readings of ours, however slow the answer."""
    if redis_ms < min(asked_ms, answered_ms) - _MOST_MS:
        return "ahead of"
    return "behind" if redis_ms > max(asked_ms, answered_ms) + _MOST_MS else None


async def watch_skew(redis: Redis, replica: str, problems: Problems) -> None:
    while True:
        await asyncio.sleep(_LOOK_EVERY_S)
        with contextlib.suppress(*STORAGE_ERRORS):
            asked_ms = now_ms()
            seconds, microseconds = await redis.time()
            skew = skew_of(asked_ms, seconds * 1000 + microseconds // 1000, now_ms())
            message = (
                f"The clock of {replica} is over {_MOST_MS // 1000} s {skew} Redis's, so players may be shown"
                " wrong times. Set the hosts' clocks right, and keep them in step with NTP."
            )
            problems.set("CLOCKS_DIFFER", message if skew else None)
