"""What a replica knows to be wrong, told to `poque status` through Redis and to Prometheus."""

import asyncio
import contextlib

import msgspec
from prometheus_client import Gauge
from redis.asyncio import Redis

from poque.runtime.process.telemetry import log
from poque.runtime.redis.connection import STORAGE_ERRORS
from poque.runtime.redis.scripts import UNLOGGED

PROBLEM = Gauge("poque_problem", "1 while this replica has the problem that `poque status` names", ["reason"])

_RENEW_S = 2
# A replica that dies takes its problems with it.
_KEEP_S = 30
# A write that a cut link held up may reach Redis after the problem is mended, so one deletion is not enough.
_DELETIONS = 60
# It begins with a deletion, so that it may write when Redis is full.
_TELL = f"{UNLOGGED}\nredis.call('DEL', KEYS[1])\nredis.call('SET', KEYS[1], ARGV[1], 'EX', {_KEEP_S})"


def problems_key(replica: str) -> str:
    """A JSON object of messages by reason."""
    return f"presence:problems:{replica}"


class Problems:
    """A replica with no problem writes nothing."""

    def __init__(self, redis: Redis, replica: str) -> None:
        self._redis, self._key = redis, problems_key(replica)
        self._tell = redis.register_script(_TELL)
        self._messages: dict[str, str] = {}
        self._changed = asyncio.Event()

    def set(self, reason: str, message: str | None) -> None:
        """The message says what is wrong and what to do. None says that it is mended."""
        if message == self._messages.get(reason):
            return
        if message is None:
            del self._messages[reason]
            log.info("mended", reason=reason)
        else:
            if reason not in self._messages:
                log.error("a problem", reason=reason, detail=message)
            self._messages[reason] = message
        PROBLEM.labels(reason).set(message is not None)
        self._changed.set()

    async def run(self) -> None:
        deletions_due = 0
        while True:
            with contextlib.suppress(TimeoutError):
                await asyncio.wait_for(self._changed.wait(), _RENEW_S)
            self._changed.clear()
            with contextlib.suppress(*STORAGE_ERRORS):
                if self._messages:
                    deletions_due = _DELETIONS
                    await self._tell([self._key], [msgspec.json.encode(self._messages)])
                elif deletions_due:
                    await self._redis.delete(self._key)
                    deletions_due -= 1
