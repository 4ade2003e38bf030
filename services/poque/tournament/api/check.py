"""A director's check of settings, before there is a tournament."""

import asyncio
from typing import Any

from poque.errors import Refusal
from poque.plan import SettingError
from poque.runtime.process.clock import now_ms
from poque.runtime.rpc.rights import director
from poque.tournament.api.strategy_warnings import StrategyWarnings
from poque.tournament.api.targets import Targets
from poque.tournament.season.store import Seasons
from poque.v1.check_pb2 import CheckTournamentRequest, CheckTournamentResponse
from poque.v1.check_pb2_grpc import CheckServiceServicer
from poque.wire.check import check


class Checks(CheckServiceServicer):
    def __init__(self, strategies: StrategyWarnings, targets: Targets, seasons: Seasons) -> None:
        self._strategies, self._targets, self._seasons = strategies, targets, seasons

    async def CheckTournament(self, request: CheckTournamentRequest, context: Any) -> CheckTournamentResponse:
        director()
        mistakes = await self._targets.fill_in(request.settings)
        try:
            await self._seasons.require_named(request.settings.season.name)
        except Refusal as refusal:
            mistakes.append(SettingError(("season", "name"), refusal.message))
        # Long settings with many mistakes take a while, and tournaments in play must not wait for that.
        response = await asyncio.to_thread(check, request, now_ms(), mistakes)
        response.warnings.extend(await self._strategies.of(response.settings.house_bots))
        return response
