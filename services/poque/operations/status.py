"""`poque status`, which reads Redis as the operator and so needs no service to be up."""

from poque.archive.watch import lack_of_room
from poque.errors import Refusal
from poque.operations.access import Access
from poque.runtime.status import look_at_platform
from poque.runtime.status.report import Status


async def read_status() -> Status:
    status = Status()
    try:
        access = Access.find()
        # The archive reports this too, but through Redis, which a full disk stops.
        if access.folder and (message := lack_of_room(access.folder.archive, access.folder.redis)):
            status.add("DISK_NEARLY_FULL", message)
        async with access.redis(timeout_s=5) as redis:
            await look_at_platform(redis, status)
    except Refusal as refusal:
        status.add(refusal.reason, refusal.message)
    return status
