"""Which replica writes which keys. Keys fall into shards, and a shard has one holder and a fencing number."""

import hashlib
import itertools
import math
import zlib
from collections.abc import Collection
from functools import lru_cache

from redis.asyncio import Redis

from poque.runtime.cluster.presence import LAPSE_MS, Directory, lease_key, presence_key
from poque.runtime.redis.scripts import NOW

# Part of the stored format: each shard has a set of its live keys.
SHARDS = 64

# A lease reads "HOLDER FENCE", or "- FENCE TIME" once it is released.
_CLAIM = f"""{NOW}
local leases, presence, me, lapse = ARGV[1], ARGV[2], ARGV[3], tonumber(ARGV[4])
local claimed = {{}}
for i = 5, #ARGV do
  local lease = redis.call('HGET', leases, ARGV[i]) or '- 0'
  local holder, fence, released = string.match(lease, '(%S+) (%d+) ?(%d*)')
  local beat = tonumber(string.match(redis.call('HGET', presence, holder) or '', '%S+ %d+ (%d+)'))
  if holder == me or not beat or math.abs(now - beat) >= lapse then
    lease = string.format('%s %d', me, fence + 1)
    redis.call('HSET', leases, ARGV[i], lease)
    claimed[#claimed + 1] = {{tonumber(ARGV[i]), lease, now - (tonumber(released) or beat or now)}}
  end
end
return claimed
"""

_RELEASE = f"""{NOW}
for i = 2, #ARGV, 2 do
  if redis.call('HGET', ARGV[1], ARGV[i]) == ARGV[i + 1] then
    redis.call('HSET', ARGV[1], ARGV[i], string.format('- %s %d', string.match(ARGV[i + 1], ' (%d+)'), now))
  end
end
"""


@lru_cache(maxsize=16_384)
def shard_of(key: str) -> int:
    """A tournament's tables take the shards in turn, so that each replica gets as many as its share."""
    tournament_id, _, table = key.partition("/")
    return (zlib.crc32(tournament_id.encode()) + (int(table) if table.isdecimal() else 0)) % SHARDS


def holder_of(lease: bytes) -> str:
    return lease.partition(b" ")[0].decode()


@lru_cache(maxsize=8)
def share_of(replica: str, replicas: frozenset[str]) -> frozenset[int]:
    """Rendezvous hashing, with no share above the even one: tables wait for the busiest as a level ends.

    When a replica comes or goes, few shards move but its own.
    """
    most = math.ceil(SHARDS / len(replicas))
    shares: dict[str, set[int]] = {name: set() for name in replicas}
    free = set(range(SHARDS))
    for name, shard in sorted(itertools.product(replicas, free), key=_affinity):
        if shard in free and len(shares[name]) < most:
            free.remove(shard)
            shares[name].add(shard)
    return frozenset(shares[replica])


def _affinity(replica_and_shard: tuple[str, int]) -> bytes:
    return hashlib.sha256(repr(replica_and_shard).encode()).digest()


class Leases:
    """The leases that one replica holds."""

    def __init__(self, redis: Redis, directory: Directory) -> None:
        self.held: dict[int, bytes] = {}
        # Not held, yet perhaps in our name in Redis, where no other replica can take them while we live.
        self.unsettled: set[int] = set()
        self._directory = directory
        self._claim = redis.register_script(_CLAIM)
        self._release = redis.register_script(_RELEASE)

    def share(self) -> frozenset[int]:
        directory = self._directory
        return share_of(directory.replica, frozenset({directory.replica, *directory.alive(directory.role)}))

    def taken(self) -> set[int]:
        """Shards that another replica has claimed under a higher fencing number than ours."""
        stored = self._directory.leases[self._directory.role]
        return {
            shard
            for shard, lease in self.held.items()
            if _fence(stored.get(b"%d" % shard, lease)) > _fence(lease)
        }

    async def claim(self, shards: Collection[int]) -> dict[int, tuple[bytes, int]]:
        """Those of the shards that were free: the new lease, and for how many ms no one had tended it.

        That is negative if the clock has been set back since.
        """
        role, me = self._directory.role, self._directory.replica
        self.unsettled.update(shards)
        claimed = await self._claim([], [lease_key(role), presence_key(role), me, LAPSE_MS, *shards])
        self.unsettled.difference_update(shards)
        return {shard: (lease, untended_ms) for shard, lease, untended_ms in claimed}

    def drop(self, shards: Collection[int]) -> None:
        for shard in shards:
            del self.held[shard]
        self.unsettled.update(shards)

    async def release(self, leases: dict[int, bytes]) -> None:
        pairs = [part for shard, lease in leases.items() for part in (str(shard).encode(), lease)]
        await self._release([], [lease_key(self._directory.role), *pairs])
        self.unsettled.difference_update(leases)


def _fence(lease: bytes) -> int:
    return int(lease.split()[1])
