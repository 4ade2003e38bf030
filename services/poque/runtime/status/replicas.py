"""Which replicas are up, which should be, and what each says is wrong."""

import json
from collections import Counter
from typing import Any

from poque.plan.fields import HOUR_MS
from poque.runtime.cluster.leases import SHARDS, holder_of
from poque.runtime.cluster.presence import LAPSE_MS, RUNNER, WRITERS, Directory
from poque.runtime.cluster.roll import REDIS, RESTARTS_KEPT, STARTING_MS, Signature, read_roll
from poque.runtime.process.credentials import SERVICES
from poque.runtime.process.problems import problems_key
from poque.runtime.status.report import Replica, Status

# So many deaths running, none of them longer ago than this from the next, or the last from now.
_QUICK_DEATHS, _SHORT_LIFE_MS = 3, 10_000
# After two, the next death may have come already, and be hidden until its heartbeat lapses.
_UNPROVEN_MS = 2 * LAPSE_MS

_WITHOUT = {
    "gateway": "No one can connect, and the clocks are stopped.",
    "tournament": "Hands in play go on, but no new one is dealt.",
    "table": "No hand is played, and the clocks are stopped.",
    "dealer": "Hands wait for their cards.",
    "evaluator": "Hands wait at the showdown.",
    "archive": "Finished hands stay in Redis, and there are no histories or backups.",
    "bots": "House bots cannot play, and their tables wait.",
}


async def look_at_replicas(redis: Any, directory: Directory, status: Status) -> None:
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

    run_id = (await redis.info("server"))["run_id"]
    for role in (REDIS, *SERVICES):
        for place, signature in (await read_roll(redis, role)).items():
            if role == REDIS and signature.replica != run_id:
                # No service has noted this start yet.
                signature.restarts_ms.append(directory.redis_ms)
            process = f"The {role} process" + ("" if place == role else f" at {place}")
            if _is_lost(signature, role, directory):
                message = f"{process} ({signature.replica}) is dead, hung or cut off from Redis."
                status.add("REPLICA_LOST", f"{message} Another does its work.")
            if deaths := deaths_of(signature, directory.redis_ms):
                reason, how = deaths
                status.add(reason, f"{process} {how}. Its log says why.")


def deaths_of(signature: Signature, now_ms: int) -> tuple[str, str] | None:
    """The reason and some words, if the process dies more than chance would have it."""
    restarts = [at_ms for at_ms in signature.restarts_ms if abs(now_ms - at_ms) < HOUR_MS]
    last = restarts[-_QUICK_DEATHS:]
    lives = [abs(end - start) for start, end in zip(last, [*last[1:], now_ms], strict=False)]
    is_unproven = len(lives) > 1 and lives[-2] < _SHORT_LIFE_MS and lives[-1] < _UNPROVEN_MS
    if is_unproven or (len(lives) == _QUICK_DEATHS and max(lives) < _SHORT_LIFE_MS):
        return "KEEPS_DYING", "keeps dying within seconds of its start"
    if len(restarts) >= RESTARTS_KEPT:
        return "DIES_OFTEN", f"has died at least {RESTARTS_KEPT} times in an hour"
    return None


def _is_lost(signature: Signature, role: str, directory: Directory) -> bool:
    """With no twin up, it is the whole service that is down."""
    if role == REDIS or not (alive := directory.alive(role)) or signature.replica in alive:
        return False
    return bool(signature.restarts_ms) or abs(directory.redis_ms - signature.started_ms) > STARTING_MS
