"""What is up and what is wrong, as Redis tells it."""

import json
from collections import Counter
from dataclasses import dataclass, field
from typing import Any

from poque.errors import Refusal
from poque.operations.access import Access
from poque.runtime.cluster.leases import SHARDS, holder_of
from poque.runtime.cluster.presence import LAPSE_MS, RUNNER, WRITERS, Directory
from poque.runtime.process.credentials import OPERATOR, SERVICES
from poque.runtime.process.problems import problems_key
from poque.runtime.redis.keys import FORMAT_KEY, HANDS_KEY, UNRUN_CREWS_KEY
from poque.stored.formats import is_readable, too_new

# The archive empties the list twice a second, so this many means that it is stuck or slow.
BACKLOG_HANDS = 10_000
_NEARLY_FULL = 0.9
# A full Redis refuses a batch while it is still a little under its limit.
_FULL = 0.99

_WITHOUT = {
    "gateway": "No one can connect, and the clocks are stopped.",
    "tournament": "Hands in play go on, but no new one is dealt.",
    "table": "No hand is played, and the clocks are stopped.",
    "dealer": "Hands wait for their cards.",
    "evaluator": "Hands wait at the showdown.",
    "archive": "Finished hands stay in Redis, and there are no histories or backups.",
    "bots": "House bots cannot play, and their tables wait.",
}


@dataclass(frozen=True)
class Problem:
    reason: str
    message: str


@dataclass(frozen=True)
class Replica:
    name: str
    address: str
    up_seconds: int
    # Of a table or tournament replica.
    shards: int | None
    # Of a worker.
    crews: int | None


@dataclass(frozen=True)
class Storage:
    version: str
    format: str | None
    used_bytes: int
    # 0 is no limit.
    max_bytes: int


@dataclass
class Status:
    problems: list[Problem] = field(default_factory=list)
    redis: Storage | None = None
    services: dict[str, list[Replica]] = field(default_factory=dict)
    open_tables: int | None = None
    archive_backlog: int | None = None

    def add(self, reason: str, message: str) -> None:
        self.problems.append(Problem(reason, message))


async def read_status() -> Status:
    status = Status()
    try:
        async with Access.find().redis(timeout_s=5) as redis:
            if await _look_at_redis(redis, status):
                await _look_at_services(redis, status)
    except Refusal as refusal:
        status.add(refusal.reason, refusal.message)
    return status


async def _look_at_redis(redis: Any, status: Status) -> bool:
    """Whether its data can be understood."""
    info, stored = await redis.info(), await redis.get(FORMAT_KEY)
    used, most = info["used_memory"] - info["mem_not_counted_for_evict"], info["maxmemory"]
    stamp = stored.decode(errors="replace") if stored else None
    status.redis = Storage(str(info.get("valkey_version") or info["redis_version"]), stamp, used, most)

    room = f"{mebibytes(used)} of {mebibytes(most)}"
    if most and used >= most * _FULL:
        status.add(
            "REDIS_FULL",
            f"Redis is full ({room}), so play is paused. It resumes once there is room:"
            " raise POQUE_REDIS_MAX_MEMORY.",
        )
    elif most and used >= most * _NEARLY_FULL:
        status.add("REDIS_NEARLY_FULL", f"Redis is nearly full ({room}). Raise POQUE_REDIS_MAX_MEMORY.")
    settings = await redis.config_get("appendonly", "appendfsync", "maxmemory-policy")
    wanted = {"appendonly": "yes", "appendfsync": "always", "maxmemory-policy": "noeviction"}
    if wrong := [f"{name} {value}" for name, value in wanted.items() if settings.get(name) != value]:
        status.add("REDIS_UNSAFE", f"Redis may lose what it has acknowledged. Set {' and '.join(wrong)}.")
    if not stored or is_readable(stored):
        return True
    status.add("UNKNOWN_FORMAT", too_new("Redis holds data of", stored))
    return False


async def _look_at_services(redis: Any, status: Status) -> None:
    directory = Directory(redis, OPERATOR, (*SERVICES, RUNNER))
    await directory.read()
    crews = Counter(member.holder for member in directory.alive(RUNNER).values())
    for role in SERVICES:
        alive = directory.alive(role)
        shards = Counter(map(holder_of, directory.leases.get(role, {}).values()))
        status.services[role] = [
            Replica(
                name,
                member.address,
                (member.beat_ms - member.since_ms) // 1000,
                shards[name] if role in WRITERS else None,
                crews[name] if role == "bots" else None,
            )
            for name, member in sorted(alive.items())
        ]
        for stored in await redis.mget(map(problems_key, alive)) if alive else ():
            for reason, message in json.loads(stored or b"{}").items():
                status.add(reason, message)
        if not alive:
            status.add("SERVICE_DOWN", f"No {role} replica is up. {_WITHOUT[role]}")
        elif role in WRITERS and (unheld := SHARDS - sum(shards[name] for name in alive)):
            message = f"{unheld} of the {SHARDS} {role} shards have no live holder. A takeover takes seconds."
            status.add("SHARDS_UNHELD", message)
    if len(directory.alive("archive")) > 1:
        status.add("SEVERAL_ARCHIVES", "More than one archive is up, and each gets only some hands. Run one.")

    counts = redis.pipeline(transaction=False)
    for shard in range(SHARDS):
        counts.scard(f"table:live:{shard}")
    status.open_tables = sum(await counts.execute())
    status.archive_backlog = backlog = await redis.llen(HANDS_KEY)
    if backlog > BACKLOG_HANDS:
        status.add("ARCHIVE_BEHIND", f"{backlog:,} finished hands wait in Redis. Check the archive's disk.")

    seconds, microseconds = await redis.time()
    lately_ms = seconds * 1000 + microseconds // 1000 - LAPSE_MS
    asked = {name.decode() for name in await redis.zrangebyscore(UNRUN_CREWS_KEY, lately_ms, "+inf")}
    if unrun := sorted(asked - directory.alive(RUNNER).keys()):
        named = ", ".join(unrun[:3]) + (f" and {len(unrun) - 3} more" if unrun[3:] else "")
        status.add("CREWS_UNRUN", f"These crews of house bots have no runner, so their tables wait: {named}.")


def mebibytes(size: int) -> str:
    return f"{size / 2**20:,.1f} MiB"
