"""A writer's keys in Redis, and the one fenced write that commits a batch."""

from collections.abc import Collection, Mapping, Sequence
from typing import Any

from redis.asyncio import Redis

from poque.runtime.cluster.presence import lease_key
from poque.runtime.journal.journaled_machine import JournaledMachine
from poque.runtime.process.clock import steady_ms
from poque.runtime.redis.connection import DedicatedConnection
from poque.runtime.redis.feed import BATCHES_FIELD, Window, feed_key
from poque.runtime.redis.keys import EPOCH_KEY
from poque.runtime.redis.writes import RUN_WRITES, Word, Write, words_of
from poque.wire.event_batch import EventBatch, encode_batches

# A script does not roll back, so it checks first and writes last. A full Redis refuses the first write.
# ARGV: the leases' key, the epoch's key; a count, the shards and their leases; a count and (feed, entry)
# pairs; a count and (journal, bytes to append) pairs; then the other writes.
_COMMIT = f"""{RUN_WRITES}
local shards = tonumber(ARGV[3])
for i, lease in ipairs(redis.call('HMGET', ARGV[1], unpack(ARGV, 4, 3 + shards))) do
  if lease ~= ARGV[3 + shards + i] then return false end
end
local at = 4 + 2 * shards
local ids, next_id, feeds = {{}}, (redis.call('GET', ARGV[2]) or '1') .. '-*', tonumber(ARGV[at])
at = at + 1
for i = 1, feeds do
  ids[i] = redis.call('XADD', ARGV[at], next_id, '{BATCHES_FIELD}', ARGV[at + 1])
  at = at + 2
end
local last = at + 2 * tonumber(ARGV[at])
for i = at + 1, last, 2 do redis.call('APPEND', ARGV[i], ARGV[i + 1]) end
run_writes(last + 1)
return ids
"""


def journal_key(role: str, key: str) -> str:
    return f"{role}:journal:{key}"


class Fenced(Exception):
    """Another replica has taken a lease. Nothing was written."""


class Store:
    def __init__(self, redis: Redis, role: str, keep_dormant_ms: int | None) -> None:
        self._redis = redis
        self._role = role
        self._keep_dormant_ms = keep_dormant_ms
        self._connection = DedicatedConnection(redis)
        self._windows: dict[str, Window] = {}
        self._trims: list[Write] = []

    async def live_keys(self, shards: Collection[int]) -> list[str]:
        keys = await self._redis.sunion([self._live_key(shard) for shard in shards])
        return [key.decode() for key in keys]  # type: ignore[union-attr]

    async def journals(self, keys: Sequence[str]) -> list[bytes]:
        stored = await self._redis.mget([journal_key(self._role, key) for key in keys]) if keys else []
        return [journal or b"" for journal in stored]  # type: ignore[misc]

    async def commit(
        self,
        leases: Mapping[int, bytes],
        machines: Collection[JournaledMachine[Any]],
        feeds: Mapping[str, list[EventBatch]],
        writes: Sequence[Write],
    ) -> None:
        shards = {journaled.shard for journaled in machines}
        words: list[Any] = [lease_key(self._role), EPOCH_KEY, len(shards), *shards]
        words += map(leases.__getitem__, shards)

        entries = [encode_batches(batches) for batches in feeds.values()]
        words.append(len(feeds))
        for tournament_id, entry in zip(feeds, entries, strict=True):
            words += (feed_key(tournament_id), entry)

        appends, journal_writes = self._journal_writes(machines)
        trims, self._trims = self._trims, []
        words += (len(appends) // 2, *appends, *words_of((*journal_writes, *writes, *trims)))

        ids = await self._connection.call("EVAL", _COMMIT, 0, *words)
        if ids is None:
            raise Fenced
        for tournament_id, entry, entry_id in zip(feeds, entries, ids, strict=True):
            window = self._windows.setdefault(tournament_id, Window())
            if oldest := window.add(entry_id, len(entry), steady_ms()):
                self._trims.append(("XTRIM", feed_key(tournament_id), "MINID", oldest))

    def forget_feeds_except(self, tournament_ids: Collection[str]) -> None:
        """What was added to the others goes with their next trim, or with their end."""
        self._windows = {name: window for name, window in self._windows.items() if name in tournament_ids}

    def _journal_writes(self, machines: Collection[JournaledMachine[Any]]) -> tuple[list[Word], list[Write]]:
        """Nearly all are appends, which go as bare pairs: Redis spends its time on the count of words."""
        appends: list[Word] = []
        writes: list[Write] = []
        for journaled in machines:
            key = journal_key(self._role, journaled.key)
            command, unsaved = journaled.take_unsaved()
            if command == "APPEND":
                appends += key, unsaved
            else:
                writes.append((command, key, unsaved))
            if journaled.machine.dormant:
                journaled.listed = False
                writes.append(("SREM", self._live_key(journaled.shard), journaled.key))
                if self._keep_dormant_ms:
                    writes.append(("PEXPIRE", key, self._keep_dormant_ms))
            elif not journaled.listed:
                journaled.listed = True
                writes += [("SADD", self._live_key(journaled.shard), journaled.key), ("PERSIST", key)]
        return appends, writes

    def _live_key(self, shard: int) -> str:
        return f"{self._role}:live:{shard}"
