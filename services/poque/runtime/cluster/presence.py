"""Who is alive and where: heartbeats in Redis, and each process's picture of them."""

import asyncio
import secrets
from collections.abc import Callable, Collection
from typing import NamedTuple

from redis.asyncio import Redis

from poque.runtime.process.clock import now_ms
from poque.runtime.process.telemetry import log
from poque.runtime.redis.connection import STORAGE_ERRORS
from poque.runtime.redis.keys import CLOCKS_RUN_KEY
from poque.runtime.redis.scripts import EVEN_WHEN_FULL, NOW, UNLOGGED

BEAT_MS = 250
# A member silent for this long is taken for dead. Being wrong costs time only: fencing keeps the data safe.
LAPSE_MS = 2_000
# The role under which each crew of house bots has a member, held by its runner.
RUNNER = "runner"
# The role under which each cut link has a member, held by the replica whose calls get no answer.
CUT = "cut"
# The roles whose replicas hold leases.
WRITERS = ("table", "tournament")

# Syncing every heartbeat would write gigabytes a day. The first of a run is logged, and one a second while a
# tournament's clock runs: after a crash, those tell how much time to give back.
_BEAT = f"""{NOW}
local key, holder, address, lapse, runs_clocks = KEYS[1], ARGV[1], ARGV[2], tonumber(ARGV[3]), ARGV[4] == '1'
{EVEN_WHEN_FULL}
if runs_clocks then
  {UNLOGGED}
  redis.pcall('SET', '{CLOCKS_RUN_KEY}', 1, 'PX', 2 * lapse)
end
local clocks_run = runs_clocks or redis.call('EXISTS', '{CLOCKS_RUN_KEY}') == 1
local held, run = {{}}, 0
for i = 5, #ARGV do
  local owner, since, beat = string.match(redis.call('HGET', key, ARGV[i]) or '', '(%S+) (%d+) (%d+)')
  local alive = owner and math.abs(now - beat) < lapse
  if owner == holder or not alive then
    since = alive and tonumber(since) or now
    run = math.max(run, now - since)
    local logged = not alive or clocks_run and math.floor(now / 1000) ~= math.floor(beat / 1000)
    redis.set_repl(logged and redis.REPL_ALL or redis.REPL_NONE)
    redis.call('HSET', key, ARGV[i], string.format('%s %d %d %s', holder, since, now, address))
    held[#held + 1] = ARGV[i]
  end
end
-- The dead are kept until their successors have read when they were last alive. One from the future goes
-- sooner, before the clock comes round to it.
if run > lapse then
  redis.set_repl(redis.REPL_ALL)
  local all = redis.call('HGETALL', key)
  for i = 1, #all, 2 do
    local silence = now - string.match(all[i + 1], '%S+ %d+ (%d+)')
    if silence <= -lapse or math.min(silence, run) > 60000 then redis.call('HDEL', key, all[i]) end
  end
end
return held
"""


class Member(NamedTuple):
    """Times are on this process's clock."""

    holder: str
    # The start of its present unbroken run of heartbeats.
    since_ms: int
    beat_ms: int
    address: str
    alive: bool


def presence_key(role: str) -> str:
    return f"presence:{role}"


def lease_key(role: str) -> str:
    return f"lease:{role}"


def cut_name(caller: str, callee: str) -> str:
    return f"{caller}>{callee}"


class Directory:
    """This replica's heartbeat, and what it last read of the roles that it watches."""

    def __init__(self, redis: Redis, role: str, watched: Collection[str]) -> None:
        self.role = role
        self.replica = f"{role}-{secrets.token_hex(4)}"
        self.address = ""
        self.members: dict[str, dict[str, Member]] = {name: {} for name in (role, *watched)}
        # By role and shard: the holder, a space, and its fencing number.
        self.leases: dict[str, dict[bytes, bytes]] = {name: {} for name in WRITERS if name in self.members}
        # Redis's time at the last reading.
        self.redis_ms = 0
        # Whether a tournament's clock runs in this replica.
        self.runs_clocks = False
        # Called after each reading.
        self.listeners: list[Callable[[], None]] = []
        self._redis = redis
        self._beat = redis.register_script(_BEAT)
        self._read = asyncio.Event()
        self._beating = asyncio.Lock()
        self._has_left = False

    def alive(self, role: str) -> dict[str, Member]:
        return {name: member for name, member in self.members[role].items() if member.alive}

    def cut_off(self, callee: str, *, by: str) -> bool:
        """Whether a replica cannot be called just now. Either name may be a replica's or a whole role's."""
        links = (name.partition(">") for name in self.alive(CUT))
        return any(one.startswith(by) and other.startswith(callee) for one, _, other in links)

    async def hold(self, role: str, names: Collection[str]) -> set[str]:
        """Beats for each name that no one else alive holds, and returns those."""
        held = await self._beat(
            [presence_key(role)], [self.replica, self.address, LAPSE_MS, int(self.runs_clocks), *names]
        )
        return {name.decode() for name in held}

    async def let_go(self, role: str, name: str) -> None:
        await self._redis.hdel(presence_key(role), name)

    async def leave(self) -> None:
        """Waits for a beat that is under way. A cancelled one could still reach Redis, and bring us back."""
        self._has_left = True
        async with self._beating:
            await self.let_go(self.role, self.replica)

    async def read(self) -> None:
        pipeline = self._redis.pipeline(transaction=False)
        for role in self.members:
            pipeline.hgetall(presence_key(role))
        for role in self.leases:
            pipeline.hgetall(lease_key(role))
        # Taken first, so that a stall of ours makes heartbeats look older and never newer.
        asked_ms = now_ms()
        *hashes, (seconds, microseconds) = await pipeline.time().execute()  # type: ignore[attr-defined]
        self.redis_ms = redis_ms = seconds * 1000 + microseconds // 1000
        for role, fields in zip(self.members, hashes, strict=False):
            members = {name.decode(): _member(value, redis_ms, asked_ms) for name, value in fields.items()}
            # A heartbeat from the future says nothing: the clock has been set back since.
            self.members[role] = {
                name: member for name, member in members.items() if member.beat_ms - asked_ms < LAPSE_MS
            }
        self.leases = dict(zip(self.leases, hashes[len(self.members) :], strict=True))
        for listener in self.listeners:
            listener()
        self._read.set()
        self._read.clear()

    async def next_reading(self) -> None:
        await self._read.wait()

    async def run(self) -> None:
        failing = False
        while not self._has_left:
            try:
                async with self._beating:
                    await self.hold(self.role, [self.replica])
                await self.read()
            except STORAGE_ERRORS as error:
                if not failing:
                    log.warning("redis is unreachable", error=str(error))
                failing = True
            else:
                if failing:
                    log.info("redis is back")
                failing = False
            await asyncio.sleep(BEAT_MS / 1000)


def _member(value: bytes, redis_ms: int, local_ms: int) -> Member:
    holder, since, beat, address = value.decode().split(" ")
    skew_ms = local_ms - redis_ms
    return Member(holder, int(since) + skew_ms, int(beat) + skew_ms, address, redis_ms - int(beat) < LAPSE_MS)
