"""What is up and what is wrong: as Redis and the replicas tell it, and as real calls find it."""

from typing import Any

from poque.runtime.cluster.presence import RUNNER, Directory
from poque.runtime.process.credentials import OPERATOR, SERVICES
from poque.runtime.status.calls import call_services
from poque.runtime.status.replicas import look_at_replicas
from poque.runtime.status.report import Status
from poque.runtime.status.storage import look_at_redis
from poque.runtime.status.work import look_at_work


async def look_at_platform(redis: Any, status: Status) -> None:
    """As the operator or the gateway. If Redis fails, `status` keeps what was found until then."""
    if await look_at_redis(redis, status):
        directory = Directory(redis, OPERATOR, (*SERVICES, RUNNER))
        await directory.read()
        await look_at_replicas(redis, directory, status)
        await look_at_work(redis, directory, status)
        await call_services(redis, directory, status)
