"""poque.v1.PlatformService."""

from typing import Any

from google.protobuf.duration_pb2 import Duration
from redis.asyncio import Redis
from redis.exceptions import NoPermissionError

from poque.gateway.visitors.access import Visitors
from poque.runtime.status import look_at_platform
from poque.runtime.status.remedies import REMEDIES
from poque.runtime.status.report import Replica, Status
from poque.v1 import platform_pb2 as api
from poque.v1.platform_pb2_grpc import PlatformServiceServicer


class PlatformService(PlatformServiceServicer):
    def __init__(self, redis: Redis, visitors: Visitors) -> None:
        self._redis, self._visitors = redis, visitors

    async def GetPlatformStatus(
        self, request: api.GetPlatformStatusRequest, context: Any
    ) -> api.GetPlatformStatusResponse:
        status = Status()
        try:
            await look_at_platform(self._redis, status)
        except NoPermissionError:
            message = "Redis has an earlier release's users, so the gateway cannot read the whole status."
            status.add("REDIS_REFUSED", message)
        return _as_message(status)

    async def GetPlatformSettings(
        self, request: api.GetPlatformSettingsRequest, context: Any
    ) -> api.GetPlatformSettingsResponse:
        return api.GetPlatformSettingsResponse(settings=await self._settings())

    async def UpdatePlatformSettings(
        self, request: api.UpdatePlatformSettingsRequest, context: Any
    ) -> api.UpdatePlatformSettingsResponse:
        if request.settings.HasField("public_reading"):
            await self._visitors.set_welcome(request.settings.public_reading)
        return api.UpdatePlatformSettingsResponse(settings=await self._settings())

    async def _settings(self) -> api.PlatformSettings:
        return api.PlatformSettings(public_reading=await self._visitors.are_welcome())


def _as_message(status: Status) -> api.GetPlatformStatusResponse:
    response = api.GetPlatformStatusResponse(
        open_tables=status.open_tables, archive_backlog=status.archive_backlog
    )
    for problem in status.problems:
        # A replica of a later release may have a problem that this one has never heard of.
        remedy = REMEDIES.get(problem.reason, "")
        response.problems.add(reason=problem.reason, message=problem.message, remedy=remedy)
    for name, replicas in status.services.items():
        response.services.add(name=name, replicas=map(_replica, replicas))
    if redis := status.redis:
        response.redis.version, response.redis.data_format = redis.version, redis.format or ""
        response.redis.used_bytes, response.redis.max_bytes = redis.used_bytes, redis.max_bytes
    if status.last_backup_age_seconds is not None:
        response.last_backup_age.FromSeconds(status.last_backup_age_seconds)
    return response


def _replica(replica: Replica) -> api.ReplicaStatus:
    return api.ReplicaStatus(
        name=replica.name,
        address=replica.address,
        uptime=Duration(seconds=replica.up_seconds),
        shards=replica.shards,
        crews=replica.crews,
    )
