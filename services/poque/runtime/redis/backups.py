"""What Redis remembers of backups. The operator's commands write it, and the archive reports on it."""

from typing import Any, NamedTuple

# A hash of the fields below.
BACKUPS_KEY = "archive:backups"


class Backups(NamedTuple):
    # The moment of the last one that was found whole.
    last_ms: int | None
    # None if there is no schedule.
    every_ms: int | None
    # Why the last scheduled one failed, if it did.
    failure: str | None


async def read_backups(redis: Any) -> Backups:
    last, every, failure = await redis.hmget(BACKUPS_KEY, *Backups._fields)
    return Backups(last and int(last), every and int(every), failure and failure.decode())
