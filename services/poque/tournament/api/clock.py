"""What a tournament's clock needs beyond a reading: the levels to come, and word of an outage."""

from typing import Any

from poque.runtime.cluster.presence import Directory
from poque.runtime.rpc.guard import caller
from poque.tournament.api.routing import Tournaments
from poque.tournament.api.strategy_warnings import Handler
from poque.tournament.outages import NEEDED_TO_PLAY
from poque.v1.formats_pb2 import ListLevelsRequest, ListLevelsResponse
from poque.v1.lobby_pb2 import GetTournamentRequest, GetTournamentResponse
from poque.v1.tournament_pb2 import TOURNAMENT_STATE_ON_BREAK, TOURNAMENT_STATE_RUNNING


class ClockHandlers:
    def __init__(self, tournaments: Tournaments, directory: Directory) -> None:
        self._tournaments, self._directory = tournaments, directory

    async def ListLevels(self, request: ListLevelsRequest, context: Any) -> ListLevelsResponse:
        return await self._tournaments.ask(request, ListLevelsResponse, caller())

    def noting_outages(self, get_tournament: Handler) -> Handler:
        """A tournament's machine learns of an outage only when it is over."""

        async def handle(request: GetTournamentRequest, context: Any) -> GetTournamentResponse:
            response: GetTournamentResponse = await get_tournament(request, context)
            is_ticking = response.tournament.state in (TOURNAMENT_STATE_RUNNING, TOURNAMENT_STATE_ON_BREAK)
            if is_ticking and not all(map(self._directory.alive, NEEDED_TO_PLAY)):
                response.tournament.clock.interrupted, response.tournament.clock.running = True, False
            return response

        return handle
