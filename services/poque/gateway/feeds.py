"""The gateway's one reader of the feeds."""

import asyncio
import time
from collections.abc import Mapping
from typing import Any

from redis.asyncio import Redis

from poque.gateway.audience import Audience
from poque.gateway.listener import Listener
from poque.gateway.waker import Waker
from poque.runtime.cluster.presence import BEAT_MS
from poque.runtime.redis.connection import STORAGE_ERRORS, DedicatedConnection
from poque.runtime.redis.feed import BATCHES_FIELD, MOVED_AFTER_MS, entry_number, feed_key
from poque.runtime.redis.keys import EPOCH_KEY
from poque.wire.event_batch import EventBatch, decode_batches

_ENTRIES_A_READ = 64
_AWAY_S = MOVED_AFTER_MS / 1000
_READ_NEWS = ("XREAD", "COUNT", _ENTRIES_A_READ, "BLOCK", 1000, "STREAMS")


class Feeds:
    def __init__(self, redis: Redis) -> None:
        self.epoch = 1
        self.waker = Waker()
        self._redis: Any = redis
        self._connection = DedicatedConnection(redis)
        self._audiences: dict[str, Audience] = {}
        self._reading: asyncio.Task[None] | None = None
        self._wanted = asyncio.Event()
        # When every feed had last been read to its end.
        self._caught_up_s = time.monotonic()

    async def start(self) -> None:
        self.epoch = int(await self._redis.get(EPOCH_KEY) or 1)

    async def join(self, tournament_id: str, listener: Listener) -> Audience:
        key = feed_key(tournament_id)
        if key not in self._audiences:
            audience = Audience(await self.end_of(tournament_id), self.waker)
            if not self._audiences:
                self._caught_up_s = time.monotonic()
            if self._audiences.setdefault(key, audience) is audience:
                # A blocked read knows nothing of the new feed. Positions move only as entries are heard.
                self._wanted.set()
                if self._reading:
                    self._reading.cancel()
        self._audiences[key].members.add(listener)
        return self._audiences[key]

    def leave(self, tournament_id: str, listener: Listener) -> None:
        if audience := self._audiences.get(key := feed_key(tournament_id)):
            audience.leave(listener)
            if not audience.members:
                del self._audiences[key]

    def listeners(self, tournament_id: str) -> list[Listener]:
        audience = self._audiences.get(feed_key(tournament_id))
        return list(audience.members) if audience else []

    def turns_told_at(self, tournament_id: str) -> Mapping[int, float]:
        """By table, when this gateway passed its latest turn on, by the monotonic clock."""
        audience = self._audiences.get(feed_key(tournament_id))
        return audience.turns_told_at if audience else {}

    async def end_of(self, tournament_id: str) -> int:
        """The number that the feed's next entry will have."""
        last = await self._redis.xrevrange(feed_key(tournament_id), count=1)
        return entry_number(last[0][0]) + 1 if last else 0

    async def stored(self, tournament_id: str, first: int, end: int) -> list[list[EventBatch]]:
        """The batches of some entries from `first`, and before `end`. Empty if `first` is no longer kept."""
        span = (f"{self.epoch}-{first}", f"{self.epoch}-{end - 1}")
        entries = await self._redis.xrange(feed_key(tournament_id), *span, _ENTRIES_A_READ)
        if not entries or entry_number(entries[0][0]) != first:
            return []
        return [decode_batches(fields[BATCHES_FIELD.encode()]) for _, fields in entries]

    async def run(self) -> None:
        while True:
            await self._wanted.wait()
            self._wanted.clear()
            self._reading = asyncio.create_task(self._read_on())
            try:
                await asyncio.wait([self._reading])
            finally:
                self._reading.cancel()
            if not self._reading.cancelled():
                self._reading.result()

    async def _read_on(self) -> None:
        while self._audiences:
            after = [
                f"{self.epoch}-{audience.position - 1}" if audience.position else "0-0"
                for audience in self._audiences.values()
            ]
            try:
                asked_s = time.monotonic()
                news = await self._connection.call(*_READ_NEWS, *self._audiences, *after)
                if time.monotonic() - self._caught_up_s > _AWAY_S:
                    await self._drop_those_of_vanished_feeds()
            except STORAGE_ERRORS:
                await asyncio.sleep(BEAT_MS / 1000)
                continue
            if all(len(entries) < _ENTRIES_A_READ for _, entries in news or ()):
                self._caught_up_s = asked_s
            for key, entries in news or ():
                if audience := self._audiences.get(key.decode()):
                    for entry_id, (_, entry) in entries:
                        if (number := entry_number(entry_id)) >= audience.position:
                            audience.hear(number, decode_batches(entry))

    async def _drop_those_of_vanished_feeds(self) -> None:
        """While we were cut off or behind, a tournament may have ended and moved to the archive."""
        audiences, pipeline = dict(self._audiences), self._redis.pipeline(transaction=False)
        for key in audiences:
            pipeline.exists(key)
        for audience, exists in zip(audiences.values(), await pipeline.execute(), strict=True):
            if not exists:
                audience.fall_behind()
