"""Which accounts will take a challenge. Only gateways can tell, and the tournament service needs to know.

An offer counts while the gateway that holds its stream is alive, so a kill leaves none behind.
"""

from collections import defaultdict
from collections.abc import Mapping
from typing import Any, NamedTuple

from poque.runtime.cluster.presence import Directory
from poque.v1.game_pb2 import Abilities

# Among the keys of accounts, which the tournament service may read. "REPLICA STREAM ACCOUNT" -> Abilities.
_KEY = "gateway:accounts-willing"


class Offer(NamedTuple):
    stream_id: str
    account_id: str


async def publish_offers(redis: Any, directory: Directory, offers: Mapping[Offer, Abilities]) -> None:
    """Writes only what has changed, and drops those of gateways that are forgotten."""
    own = {" ".join((directory.replica, *offer)): abilities for offer, abilities in offers.items()}
    stored = {field.decode() for field in await redis.hkeys(_KEY)}
    others = directory.members["gateway"].keys() - {directory.replica}
    if gone := [field for field in stored - own.keys() if field.split()[0] not in others]:
        await redis.hdel(_KEY, *gone)
    if new := {field: own[field].SerializeToString() for field in own.keys() - stored}:
        await redis.hset(_KEY, mapping=new)


async def live_offers(redis: Any, directory: Directory) -> dict[str, list[Abilities]]:
    """By account, what each of its willing streams can play."""
    stored = [(*field.decode().split(), value) for field, value in (await redis.hgetall(_KEY)).items()]
    if any(replica not in directory.members["gateway"] for replica, *_ in stored):
        # That gateway may have started since the last reading.
        await directory.next_reading()
    offers, gateways = defaultdict(list), directory.alive("gateway")
    for replica, _, account_id, abilities in stored:
        if replica in gateways:
            offers[account_id].append(Abilities.FromString(abilities))
    return dict(offers)
