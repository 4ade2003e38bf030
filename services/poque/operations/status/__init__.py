"""What is up and what is wrong: as Redis and the replicas tell it, and as real calls find it."""

from poque.errors import Refusal
from poque.operations.access import Access
from poque.operations.status.calls import call_services
from poque.operations.status.replicas import look_at_replicas
from poque.operations.status.report import Status, mebibytes
from poque.operations.status.storage import look_at_disk, look_at_redis
from poque.operations.status.work import look_at_work
from poque.runtime.cluster.presence import RUNNER, Directory
from poque.runtime.process.credentials import OPERATOR, SERVICES

__all__ = ["Status", "mebibytes", "read_status"]


async def read_status() -> Status:
    status = Status()
    try:
        access = Access.find()
        if access.folder:
            look_at_disk(access.folder, status)
        async with access.redis(timeout_s=5) as redis:
            if await look_at_redis(redis, status):
                directory = Directory(redis, OPERATOR, (*SERVICES, RUNNER))
                await directory.read()
                await look_at_replicas(redis, directory, status)
                await look_at_work(redis, directory, status)
                await call_services(redis, directory, status)
    except Refusal as refusal:
        status.add(refusal.reason, refusal.message)
    return status
