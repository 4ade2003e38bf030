"""Which strategies each worker can play. Only a worker can tell, and the tournament service needs to know."""

from typing import Any, TypeAlias

import msgspec

from poque.runtime.cluster.presence import Directory

_KEY = "bots:strategies"  # a worker's replica -> its Repertoire in JSON

# Each installed strategy, and why it cannot load: "" if it can.
Repertoire: TypeAlias = dict[str, str]


async def publish_repertoire(redis: Any, directory: Directory, repertoire: Repertoire) -> None:
    """Writes only what has changed, and drops those of workers that are forgotten."""
    stored, own = await redis.hgetall(_KEY), msgspec.json.encode(repertoire)
    if stored.pop(directory.replica.encode(), None) != own:
        await redis.hset(_KEY, directory.replica, own)
    known = directory.members[directory.role]
    if known and (gone := [replica for replica in stored if replica.decode() not in known]):
        await redis.hdel(_KEY, *gone)


async def live_repertoires(redis: Any, directory: Directory) -> list[Repertoire]:
    workers = list(directory.alive("bots"))
    stored = await redis.hmget(_KEY, workers) if workers else []
    return [msgspec.json.decode(each, type=Repertoire) for each in stored if each]
