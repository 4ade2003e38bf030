"""A director's check of settings, before there is a tournament."""

import asyncio
from typing import Any

from poque.runtime.process.clock import now_ms
from poque.runtime.rpc.rights import director
from poque.tournament.api.strategy_warnings import StrategyWarnings
from poque.tournament.api.targets import Targets
from poque.v1.check_pb2 import CheckTournamentRequest, CheckTournamentResponse
from poque.v1.check_pb2_grpc import CheckServiceServicer
from poque.wire.check import check


class Checks(CheckServiceServicer):
    def __init__(self, strategies: StrategyWarnings, targets: Targets) -> None:
        self._strategies, self._targets = strategies, targets

    async def CheckTournament(self, request: CheckTournamentRequest, context: Any) -> CheckTournamentResponse:
        director()
        mistakes = await self._targets.fill_in(request.settings)
        # Long settings with many mistakes take a while, and tournaments in play must not wait for that.
        response = await asyncio.to_thread(check, request, now_ms(), mistakes)
        response.warnings.extend(await self._strategies.of(response.settings.house_bots))
        return response
