"""Lets `poque status` call each service through the public port.

It asks gRPC's health service about "ROLE PASS". A pass is a key that it has just put in Redis: so only the
operator or a gateway can have a call made, and sends no lasting secret to a port that may be another's.
"""

import asyncio
from typing import Any

from grpc_health.v1 import health, health_pb2

from poque.errors import Code, Refusal
from poque.internal.v1.table_pb2 import Describe, TableCommand
from poque.runtime.journal.router import Router
from poque.runtime.process.credentials import SERVICES
from poque.runtime.process.service import Service
from poque.runtime.redis.connection import STORAGE_ERRORS
from poque.runtime.redis.keys import probe_key
from poque.runtime.rpc.links import answers
from poque.v1.evaluator_pb2 import RankHandsRequest
from poque.v1.history_pb2 import GetHandRequest
from poque.v1.lobby_pb2 import ListSeriesRequest

_ANSWER_S = 3
# These change nothing and need no data, so the service's own refusal is an answer.
_CALLS = {
    "tournament": ("/poque.v1.LobbyService/ListSeries", ListSeriesRequest(page_size=1)),
    "evaluator": ("/poque.v1.EvaluatorService/RankHands", RankHandsRequest()),
    "archive": ("/poque.v1.HistoryService/GetHand", GetHandRequest()),
}
_DESCRIBE = TableCommand(describe=Describe()).SerializeToString()
_FAILURES = (Code.UNAVAILABLE, Code.INTERNAL, Code.UNAUTHENTICATED)
# The archive's service answers with these, and reports them itself.
_FAULTS_OF_DATA = ("ARCHIVE_MISSING", "ARCHIVE_REPLACED", "ARCHIVE_DAMAGED", "REDIS_DATA_LOST")


class Probes(health.aio.HealthServicer):  # type: ignore[misc]
    """For a service that watches every role."""

    def __init__(self, service: Service, tables: Router) -> None:
        super().__init__()
        self._service, self._tables = service, tables

    async def Check(self, request: Any, context: Any) -> Any:
        role, _, given = request.service.partition(" ")
        try:
            if role not in SERVICES or not await self._service.redis.exists(probe_key(given[:64])):
                return await super().Check(request, context)
            async with asyncio.timeout(_ANSWER_S):
                is_serving = await self._call(role)
        except Refusal as refusal:
            is_serving = refusal.code not in _FAILURES or refusal.reason in _FAULTS_OF_DATA
        except STORAGE_ERRORS:
            is_serving = False
        return health_pb2.HealthCheckResponse(status="SERVING" if is_serving else "NOT_SERVING")

    async def _call(self, role: str) -> bool:
        peers = self._service.peers
        if role in _CALLS:
            await peers.call(role, *_CALLS[role])
        elif role == "table":
            await self._tables.call("status-probe/1", _DESCRIBE)
        elif role != "gateway":
            # The dealer and the workers take no call of the gateway's but this.
            address = peers.any_address(role)
            return address is not None and await answers(peers.channel(address), _ANSWER_S)
        return True
