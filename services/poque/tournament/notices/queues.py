"""Notices on their way: a queue in Redis for each address, which any replica may serve. All expire."""

from collections.abc import Sequence
from hashlib import sha256
from typing import Any

from redis.asyncio import Redis

from poque.inputs.names import folded
from poque.internal.v1.notices_pb2 import Notice
from poque.plan.fields import DAY_MS, HOUR_MS, SECOND_MS
from poque.runtime.process.clock import now_ms
from poque.tournament import keys
from poque.tournament.notices.address import SEND_S, Address
from poque.tournament.notices.words import FRESH_MS
from poque.v1.tournament_pb2 import TOURNAMENT_STATE_REGISTERING, Tournament
from poque.wire.eraser import Eraser
from poque.wire.plan import milliseconds

# In an hour: about one name, about all fast tournaments and sit-and-gos together, and about all the others.
MOST_A_NAME, MOST_CASUAL, MOST_SCHEDULED = 6, 12, 60
_PREFIX = "tournament:notices:"
# After each failure running. When these are used up, the notice is given up for the next.
_PAUSES_S = (1, 3, 30, 120, 600)
# Longer than a send can take, so no other replica sends the same notice meanwhile.
_TURN_MS = 2 * SEND_S * SECOND_MS
# It outlasts the wait for a weekly night's next notice.
_FAILURES_MS = 8 * DAY_MS

# KEYS: the notice's mark, two counts, then the queues. ARGV: the notice, and the two counts' limits.
_ADD = f"""
if not redis.call('SET', KEYS[1], '', 'NX', 'PX', {2 * FRESH_MS}) then return 0 end
for i = 2, 3 do
  if tonumber(redis.call('GET', KEYS[i]) or 0) >= tonumber(ARGV[i]) then return 0 end
end
for i = 2, 3 do
  if redis.call('INCR', KEYS[i]) == 1 then redis.call('PEXPIRE', KEYS[i], {HOUR_MS}) end
end
for i = 4, #KEYS do
  redis.call('RPUSH', KEYS[i], ARGV[1])
  redis.call('PEXPIRE', KEYS[i], {FRESH_MS})
end
return 1
"""
# KEYS: a queue and its turn. Returns the first notice to the one replica that gets the turn.
_TAKE = f"""
local first = redis.call('LINDEX', KEYS[1], 0)
return first and redis.call('SET', KEYS[2], '', 'NX', 'PX', {_TURN_MS}) and first
"""


class Queues:
    def __init__(self, redis: Redis, addresses: Sequence[Address]) -> None:
        self._redis: Any = redis
        self._addresses = addresses
        self._add, self._take = redis.register_script(_ADD), redis.register_script(_TAKE)

    async def add(self, notice: Notice, about: Tournament) -> None:
        """Once, however often it is offered, and not at all in a burst."""
        if notice.stale_ms <= now_ms():
            return
        is_casual = about.settings.pace == "fast" or not about.HasField("due_time")
        kind, most = ("casual", MOST_CASUAL) if is_casual else ("scheduled", MOST_SCHEDULED)
        # A digest, since the name may have to be erased.
        name = sha256(folded(about.settings.name).encode()).hexdigest()[:16]
        names = (f"seen:{notice.id}", f"count:name:{name}", f"count:{kind}")
        queues = [_key("queue", address) for address in self._addresses]
        await self._add(
            [*(_PREFIX + name for name in names), *queues], [notice.SerializeToString(), MOST_A_NAME, most]
        )

    async def serve(self, address: Address) -> bool:
        """Deals with the address's first notice. False if there is none, or it is not our turn."""
        queue, turn, failures = (_key(name, address) for name in ("queue", "turn", "failures"))
        if not (stored := await self._take([queue, turn])):
            return False
        notice, writes = Notice.FromString(stored), self._redis.pipeline(transaction=True)
        if await self._is_stale(notice):
            writes.lrem(queue, 1, stored).delete(turn)
        elif fault := await address.send(notice):
            count, _ = await self.failures(address)
            writes.set(failures, f"{count + 1} {fault}", px=_FAILURES_MS)
            if (tries := count % (len(_PAUSES_S) + 1)) < len(_PAUSES_S):
                writes.expire(turn, _PAUSES_S[tries])
            else:
                writes.lrem(queue, 1, stored).delete(turn)
        else:
            writes.lrem(queue, 1, stored).delete(turn, failures)
        await writes.execute()
        return True

    async def erase(self, eraser: Eraser) -> None:
        """A notice that may name them is not sent."""
        for queue in (_key("queue", address) for address in self._addresses):
            for stored in await self._redis.lrange(queue, 0, -1):
                if eraser.may_be_in(stored):
                    await self._redis.lrem(queue, 0, stored)

    async def failures(self, address: Address) -> tuple[int, str]:
        """How many running, and the last."""
        stored = await self._redis.get(_key("failures", address)) or b"0"
        count, _, fault = stored.decode().partition(" ")
        return int(count), fault

    async def forget_failures(self, address: Address) -> None:
        await self._redis.delete(_key("failures", address))

    async def _is_stale(self, notice: Notice) -> bool:
        if notice.open_tournament_id:
            t = Tournament.FromString(
                await self._redis.hget(keys.SUMMARIES, notice.open_tournament_id) or b""
            )
            if t.state != TOURNAMENT_STATE_REGISTERING or milliseconds(t.due_time) != notice.due_ms:
                return True
        return notice.stale_ms <= now_ms()


def _key(name: str, address: Address) -> str:
    return f"{_PREFIX}{name}:{address.digest}"
