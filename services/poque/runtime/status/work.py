"""The work in hand, and whether any of it is left waiting."""

from typing import Any

from poque.runtime.cluster.leases import SHARDS
from poque.runtime.cluster.presence import LAPSE_MS, RUNNER, Directory
from poque.runtime.redis.backups import read_backups
from poque.runtime.redis.keys import HANDS_KEY, UNRUN_CREWS_KEY
from poque.runtime.status.report import Status
from poque.words import some_of

# The archive empties the list twice a second, so this many means that it is stuck or slow.
BACKLOG_HANDS = 10_000


async def look_at_work(redis: Any, directory: Directory, status: Status) -> None:
    counts = redis.pipeline(transaction=False)
    for shard in range(SHARDS):
        counts.scard(f"table:live:{shard}")
    status.open_tables = sum(await counts.execute())
    status.archive_backlog = backlog = await redis.llen(HANDS_KEY)
    if backlog > BACKLOG_HANDS:
        status.add("ARCHIVE_BEHIND", f"{backlog:,} finished hands wait in Redis. Check the archive's disk.")

    if last_ms := (await read_backups(redis)).last_ms:
        status.last_backup_age_seconds = max(0, directory.redis_ms - last_ms) // 1000

    lately = (directory.redis_ms - LAPSE_MS, directory.redis_ms + LAPSE_MS)
    asked = {name.decode() for name in await redis.zrangebyscore(UNRUN_CREWS_KEY, *lately)}
    if unrun := sorted(asked - directory.alive(RUNNER).keys()):
        message = f"These crews of house bots have no runner, so their tables wait: {some_of(unrun)}."
        status.add("CREWS_UNRUN", message)
