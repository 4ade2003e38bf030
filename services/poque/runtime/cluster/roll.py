"""Which replicas should be running, and when each has died.

A replica signs the roll as it starts, and takes itself off only when it is told to stop. So one that is on
the roll and silent is lost, and one that finds its place taken has been started after a death.
"""

import asyncio
import os
import socket
from typing import Any, NamedTuple

import msgspec
from redis.asyncio import Redis

from poque.runtime.cluster.presence import LAPSE_MS, presence_key
from poque.runtime.redis.scripts import EVEN_WHEN_FULL, NOW
from poque.wire.hosts import is_loopback

# The role under which the services note each start of Redis.
REDIS = "redis"
# How `poque up` tells a process the name of its place.
PLACE_VARIABLE = "SUPERVISED_AS"
RESTARTS_KEPT = 5
# A replica has this long from its start to its first heartbeat.
STARTING_MS = 4_000

# A newcomer, such as a container that was made anew, takes the place of one that is lost.
_SIGN = f"""{NOW}
local presence, place, replica, is_starting, listeners = ARGV[1], ARGV[2], ARGV[3], ARGV[4] == '1', ARGV[5]
local restarts, stored = '', redis.call('HGET', KEYS[1], place)
{EVEN_WHEN_FULL}
if stored then
  local before = cjson.decode(stored)
  if before[1] == replica or not is_starting then return end
  restarts = string.sub(before[3] .. string.format(' %015d', now), -16 * {RESTARTS_KEPT})
else
  local roll = redis.call('HGETALL', KEYS[1])
  for i = 1, #roll, 2 do
    local other = cjson.decode(roll[i + 1])
    local beat = string.match(redis.call('HGET', presence, other[1]) or '', '%S+ %d+ (%d+)') or 0
    if math.abs(now - beat) >= {LAPSE_MS} and math.abs(now - other[2]) >= {STARTING_MS} then
      redis.call('HDEL', KEYS[1], roll[i])
      break
    end
  end
end
redis.call('HSET', KEYS[1], place, cjson.encode({{replica, string.format('%d', now), restarts, listeners}}))
"""

_STRIKE = """
local stored = redis.call('HGET', KEYS[1], ARGV[1])
if stored and cjson.decode(stored)[1] == ARGV[2] then redis.call('HDEL', KEYS[1], ARGV[1]) end
"""


class Listeners(msgspec.Struct, frozen=True):
    """A gateway's public ports."""

    host: str
    port: int
    web_port: int
    tls: bool
    # If a proxy stands in front: the name that it serves, and its HOST:PORT.
    domain: str | None = None
    proxy: str | None = None


class Signature(NamedTuple):
    """Times are on Redis's clock."""

    replica: str
    started_ms: int
    # The last few starts that followed a death, oldest first.
    restarts_ms: list[int]
    listeners: Listeners | None


def roll_key(role: str) -> str:
    return f"presence:roll:{role}"


def own_place(internal_host: str, internal_port: int) -> str:
    """A name that stays the same when this process is started again."""
    # Hosts may share a name, as clones of one image do, so an address of its own is better.
    host = socket.gethostname() if is_loopback(internal_host) else internal_host
    return os.environ.get(PLACE_VARIABLE) or f"{host}:{internal_port}".removesuffix(":0")


async def read_roll(redis: Any, role: str) -> dict[str, Signature]:
    """By place."""
    roll = {}
    for place, stored in sorted((await redis.hgetall(roll_key(role))).items()):
        replica, started, restarts, listeners = msgspec.json.decode(stored)
        roll[place.decode()] = Signature(
            replica,
            int(started),
            list(map(int, restarts.split())),
            msgspec.json.decode(listeners, type=Listeners | None),
        )
    return roll


class Roll:
    """One replica's place on it."""

    def __init__(self, redis: Redis, role: str, place: str, replica: str) -> None:
        self.listeners: Listeners | None = None
        self._role, self._place, self._replica = role, place, replica
        self._redis = redis
        self._sign, self._strike = redis.register_script(_SIGN), redis.register_script(_STRIKE)
        self._has_signed = self._is_struck = False
        self._signing = asyncio.Lock()

    async def sign(self) -> None:
        """It writes only what is new, so call it often: a stalled replica may have lost its place."""
        own: list[Any] = [
            self._place,
            self._replica,
            int(not self._has_signed),
            msgspec.json.encode(self.listeners),
        ]
        async with self._signing:
            if self._is_struck:
                return
            await self._sign([roll_key(self._role)], [presence_key(self._role), *own])
            self._has_signed = True
        run_id = (await self._redis.info("server"))["run_id"]
        await self._sign([roll_key(REDIS)], [presence_key(REDIS), REDIS, run_id, 1, "null"])

    async def strike(self) -> None:
        self._is_struck = True
        async with self._signing:
            await self._strike([roll_key(self._role)], [self._place, self._replica])
