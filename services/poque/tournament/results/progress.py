"""For work that any replica may take up, and that must take effect once."""

import asyncio
from collections.abc import Iterable
from typing import Any

from poque.runtime.redis.writes import RUN_WRITES, Write, words_of
from poque.tournament.keys import OUTCOMES

_POLL_S = 0.05
# ARGV: what the key held when the work began, what it is to hold, then the writes.
_ADVANCE = f"""{RUN_WRITES}
if (redis.call('GET', KEYS[1]) or '') ~= ARGV[1] then return 0 end
redis.call('SET', KEYS[1], ARGV[2])
run_writes(3)
return 1
"""


async def advance(redis: Any, key: str, seen: bytes | None, mark: bytes, writes: Iterable[Write]) -> bool:
    """Moves a mark of progress on with these writes, unless another has moved it since it was seen."""
    return bool(await redis.eval(_ADVANCE, 1, key, seen or b"", mark, *words_of(writes)))


async def outcomes_counted(redis: Any) -> None:
    """Waits until every tournament that has finished by now has its line."""
    for newest, _ in await redis.xrevrange(OUTCOMES, count=1):
        while await redis.xrange(OUTCOMES, max=newest, count=1):
            await asyncio.sleep(_POLL_S)
