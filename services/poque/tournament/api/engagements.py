"""Finds many accounts' entries at once, for a gateway that holds their streams."""

import asyncio
from typing import Any

from redis.asyncio import Redis

from poque.errors import Code, Refusal
from poque.internal.v1.engagements_pb2 import FindEngagementsRequest, FindEngagementsResponse
from poque.internal.v1.engagements_pb2_grpc import EngagementServiceServicer
from poque.internal.v1.tournament_pb2 import TournamentCommand
from poque.runtime.process.telemetry import log
from poque.tournament import keys
from poque.tournament.api.routing import Tournaments
from poque.v1.tournament_pb2 import Tournament

_AT_ONCE = 32


class Engagements(EngagementServiceServicer):
    def __init__(self, tournaments: Tournaments, redis: Redis) -> None:
        self._tournaments = tournaments
        self._redis: Any = redis

    async def FindEngagements(self, request: FindEngagementsRequest, context: Any) -> FindEngagementsResponse:
        ids = set(request.tournament_ids)
        if request.all_open:
            summaries = map(Tournament.FromString, await self._redis.hvals(keys.SUMMARIES))
            ids |= {each.id for each in summaries if not each.HasField("end_time")}
        command = TournamentCommand(find_engagements=FindEngagementsRequest(account_ids=request.account_ids))
        response, waiting = FindEngagementsResponse(), list(ids)
        for first in range(0, len(waiting), _AT_ONCE):
            asked = (self._ask(each, command) for each in waiting[first : first + _AT_ONCE])
            response.MergeFromString(b"".join(await asyncio.gather(*asked)))
        return response

    async def _ask(self, tournament_id: str, command: TournamentCommand) -> bytes:
        try:
            return (await self._tournaments.call(tournament_id, command)).reply
        except Refusal as refusal:
            if refusal.code is Code.UNAVAILABLE:
                raise
            # One that is broken must not keep everyone from their other tournaments.
            log.warning("entries cannot be read", tournament=tournament_id, reason=refusal.reason)
            return b""
