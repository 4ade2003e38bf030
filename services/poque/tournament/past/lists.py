"""Lists that only grow: records, ledgers and results. Their older lines are in the archive."""

import asyncio
from bisect import bisect_left
from collections.abc import Callable, Sequence
from typing import Any, NamedTuple

from redis.asyncio import Redis

from poque.internal.v1.past_pb2 import Lines
from poque.runtime.redis.keys import MOVED_LINES_KEY
from poque.tournament.past.archive import Archive

_LISTS_A_MOVE = 200
_LINES_A_MOVE = 200
_BYTES_A_PUT = 4 << 20
_LINES_A_REWRITE = 16
_ALL = 2**31

# Drops lines only if no one else has meanwhile. KEYS: the counts, then lists. ARGV: each list's first
# position and count of lines.
_DROP = """
for i = 2, #KEYS do
  local start, count = ARGV[2 * i - 3], ARGV[2 * i - 2]
  if (redis.call('HGET', KEYS[1], KEYS[i]) or '0') == start then
    redis.call('HINCRBY', KEYS[1], KEYS[i], count)
    redis.call('LTRIM', KEYS[i], count, -1)
  end
end
"""
# Positions count from the end if ARGV[3] is 1. Gives the count moved, the whole length, the span that was
# asked for, and those of its lines that are here.
_READ = """#!lua flags=no-writes
local moved = tonumber(redis.call('HGET', KEYS[1], KEYS[2]) or 0)
local total = moved + redis.call('LLEN', KEYS[2])
local start, stop = math.min(ARGV[1], total), math.min(ARGV[2], total)
if ARGV[3] == '1' then start, stop = total - stop, total - start end
local here = stop > moved and redis.call('LRANGE', KEYS[2], math.max(start - moved, 0), stop - moved - 1)
return {moved, total, start, stop, here or {}, KEYS[3] and redis.call('HGET', KEYS[3], ARGV[4]) or '0'}
"""


class Part(NamedTuple):
    lines: list[bytes]  # oldest first
    total: int  # the length of the whole list
    sum: int


class Lists:
    def __init__(self, redis: Redis, archive: Archive) -> None:
        self._redis: Any = redis
        self._archive = archive
        self._drop, self._read = redis.register_script(_DROP), redis.register_script(_READ)

    async def lengths(self, names: Sequence[str]) -> list[int]:
        pipeline = self._redis.pipeline(transaction=True)
        for name in names:
            pipeline.hget(MOVED_LINES_KEY, name).llen(name)
        counts = await pipeline.execute()
        return [int(moved or 0) + here for moved, here in zip(counts[::2], counts[1::2], strict=True)]

    async def read(
        self,
        name: str,
        start: int,
        stop: int,
        *,
        from_end: bool = False,
        sum_in: tuple[str, str] | None = None,
    ) -> Part:
        """`sum_in` is a hash and its field that sum the list up, to be read at the same moment."""
        sums, field = ([sum_in[0]], sum_in[1]) if sum_in else ([], "")
        moved, total, start, stop, here, summed = await self._read(
            [MOVED_LINES_KEY, name, *sums], [start, stop, int(from_end), field]
        )
        return Part(await self._archive.lines(name, start, min(stop, moved)) + here, total, int(summed))

    async def at(self, name: str, positions: Sequence[int]) -> dict[int, bytes]:
        """By position, for positions in rising order. A salvaged archive may have lost some."""
        if not positions:
            return {}
        moved, _, start, _, here, _ = await self._read(
            [MOVED_LINES_KEY, name], [positions[0], positions[-1] + 1, 0, ""]
        )
        lines = dict(enumerate(here, max(start, moved)))
        lines |= await self._archive.lines_at(name, positions[: bisect_left(positions, moved)])
        return {position: lines[position] for position in positions if position in lines}

    async def move(self, names: Sequence[str]) -> None:
        """All their lines so far: first synced there, and only then dropped here."""
        waiting = list(names)
        while waiting:
            some, waiting = waiting[:_LISTS_A_MOVE], waiting[_LISTS_A_MOVE:]
            lists = await self._oldest_lines(some)
            taken = _putful(lists)
            if not taken:
                continue
            await self._archive.put_lines(taken)
            spans = [number for each in taken for number in (each.start, len(each.lines))]
            await self._drop([MOVED_LINES_KEY, *(each.list for each in taken)], spans)
            done = {each.list: len(each.lines) for each in taken}
            waiting += [
                each.list
                for each in lists
                if len(each.lines) == _LINES_A_MOVE or done.get(each.list) != len(each.lines)
            ]

    async def rewrite(self, name: str, change: Callable[[bytes], bytes]) -> bool:
        """Whether any line changed. They move first, since a mover may have the old ones on their way."""
        lines = (await self.read(name, 0, _ALL)).lines
        changes = await asyncio.to_thread(
            lambda: [(old, new) for old in lines if (new := change(old)) != old]
        )
        if changes:
            await self.move([name])
        for first in range(0, len(changes), _LINES_A_REWRITE):
            await self._archive.rewrite_lines(name, dict(changes[first : first + _LINES_A_REWRITE]))
        return bool(changes)

    async def _oldest_lines(self, names: Sequence[str]) -> list[Lines]:
        pipeline = self._redis.pipeline(transaction=True).hmget(MOVED_LINES_KEY, names)
        for name in names:
            pipeline.lrange(name, 0, _LINES_A_MOVE - 1)
        starts, *lists = await pipeline.execute()
        return [
            Lines(list=name, start=int(start or 0), lines=lines)
            for name, start, lines in zip(names, starts, lists, strict=True)
            if lines
        ]


def _putful(lists: Sequence[Lines]) -> list[Lines]:
    """As many of the first lines as one call may carry. The result of a large field can be a megabyte."""
    taken, size = [], 0
    for each in lists:
        taken.append(part := Lines(list=each.list, start=each.start))
        for line in each.lines:
            part.lines.append(line)
            if (size := size + len(line)) >= _BYTES_A_PUT:
                return taken
    return taken
