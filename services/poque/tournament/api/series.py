"""Calls about a series: reading it and its standings, and directing it."""

from typing import Any

from redis.asyncio import Redis

from poque.errors import Code, Refusal
from poque.internal.v1.season_pb2 import SeriesCommand
from poque.plan import Scoring
from poque.runtime.journal.router import Router
from poque.runtime.rpc.guard import caller
from poque.runtime.rpc.ids import with_request_id
from poque.runtime.rpc.pages import page_of
from poque.runtime.rpc.rights import director
from poque.tournament.api.routing import Tournaments, derived_id
from poque.tournament.api.stored import listed_series, ranked_page
from poque.tournament.results.standings import series_standings
from poque.tournament.results.store import Results
from poque.tournament.season import keys
from poque.tournament.season.routing import ask_series
from poque.tournament.season.series import occurrence_id
from poque.v1 import director_pb2, lobby_pb2
from poque.v1.account_pb2 import ROLE_DIRECTOR
from poque.v1.season_pb2 import Series
from poque.v1.tournament_pb2 import TOURNAMENT_STATE_REGISTERING, Tournament


class SeriesHandlers:
    def __init__(self, router: Router, tournaments: Tournaments, redis: Redis, results: Results) -> None:
        self._router = router
        self._tournaments = tournaments
        self._results = results
        self._redis: Any = redis

    async def ListSeries(
        self, request: lobby_pb2.ListSeriesRequest, context: Any
    ) -> lobby_pb2.ListSeriesResponse:
        page = page_of(request)
        stored, total = await ranked_page(self._redis, keys.SERIES_CREATED, keys.SERIES, page)
        return lobby_pb2.ListSeriesResponse(
            series=await self._results.counted_in([Series.FromString(series) for series in stored]),
            next_page_token=page.next_token(total),
        )

    async def GetSeries(
        self, request: lobby_pb2.GetSeriesRequest, context: Any
    ) -> lobby_pb2.GetSeriesResponse:
        series = await listed_series(self._redis, request.series_id)
        if caller().role == ROLE_DIRECTOR:
            whole = await ask_series(self._router, series.id, SeriesCommand(get=True))
            series.settings.entries.CopyFrom(whole.settings.entries)
        return lobby_pb2.GetSeriesResponse(series=(await self._results.counted_in([series]))[0])

    async def ListSeriesStandings(
        self, request: lobby_pb2.ListSeriesStandingsRequest, context: Any
    ) -> lobby_pb2.ListSeriesStandingsResponse:
        page, series = page_of(request), await listed_series(self._redis, request.series_id)
        scoring = Scoring(points=tuple(series.settings.series.points), best=series.settings.series.best)
        table = await self._results.fold(
            ("series", series.id, scoring),
            lambda history: series_standings(history, scoring),
            only=lambda result: result.series_id == series.id,
        )
        return lobby_pb2.ListSeriesStandingsResponse(
            standings=table[page.start : page.stop],
            next_page_token=page.next_token(len(table)),
            total_size=len(table),
        )

    async def create(
        self, request: director_pb2.CreateTournamentRequest
    ) -> director_pb2.CreateTournamentResponse:
        command = SeriesCommand(caller=director(), create=with_request_id(request))
        series = await ask_series(self._router, derived_id(director(), request.request_id), command)
        first = await self._tournament(occurrence_id(series.id, 1))
        return director_pb2.CreateTournamentResponse(tournament=first, series=series)

    async def UpdateSeries(
        self, request: director_pb2.UpdateSeriesRequest, context: Any
    ) -> director_pb2.UpdateSeriesResponse:
        command = SeriesCommand(caller=director(), update=with_request_id(request))
        return director_pb2.UpdateSeriesResponse(series=await self._direct(request.series_id, command))

    async def SkipOccurrence(
        self, request: director_pb2.SkipOccurrenceRequest, context: Any
    ) -> director_pb2.SkipOccurrenceResponse:
        command = SeriesCommand(caller=director(), skip=with_request_id(request))
        return director_pb2.SkipOccurrenceResponse(series=await self._direct(request.series_id, command))

    async def EndSeries(
        self, request: director_pb2.EndSeriesRequest, context: Any
    ) -> director_pb2.EndSeriesResponse:
        command = SeriesCommand(caller=director(), end=with_request_id(request))
        return director_pb2.EndSeriesResponse(series=await self._direct(request.series_id, command))

    async def _direct(self, series_id: str, command: SeriesCommand) -> Series:
        await self._catch_up(series_id)
        return (await self._results.counted_in([await ask_series(self._router, series_id, command)]))[0]

    async def _catch_up(self, series_id: str) -> None:
        """A director who has just started or cancelled an occurrence means the one after it."""
        next_id = (await ask_series(self._router, series_id, SeriesCommand(get=True))).next_tournament_id
        try:
            if next_id and (await self._tournament(next_id)).state != TOURNAMENT_STATE_REGISTERING:
                await ask_series(self._router, series_id, SeriesCommand(occurrence_left=next_id))
        except Refusal as refusal:
            # The series may be opening that occurrence just now.
            if refusal.code is not Code.NOT_FOUND:
                raise

    async def _tournament(self, tournament_id: str) -> Tournament:
        request = lobby_pb2.GetTournamentRequest(tournament_id=tournament_id)
        return (await self._tournaments.ask(request, lobby_pb2.GetTournamentResponse, director())).tournament
