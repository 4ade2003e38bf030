"""Calls about a series: reading it and its standings, and directing it."""

from typing import Any

from redis.asyncio import Redis

from poque.errors import Code, Refusal
from poque.internal.v1.season_pb2 import SeriesCommand
from poque.plan import Scoring
from poque.runtime.journal.router import Router
from poque.runtime.process.clock import now_ms
from poque.runtime.rpc.guard import caller
from poque.runtime.rpc.ids import with_request_id
from poque.runtime.rpc.pages import page_of
from poque.runtime.rpc.rights import director
from poque.tournament.api.routing import Tournaments, derived_id
from poque.tournament.api.stored import listed_series, ranked_page
from poque.tournament.results.catalogue import Scope
from poque.tournament.results.standings import series_standings
from poque.tournament.results.store import Results
from poque.tournament.series import keys
from poque.tournament.series.machine import occurrence_id
from poque.tournament.series.nights import coming_nights, tournaments_of
from poque.tournament.series.routing import ask_series
from poque.v1 import director_pb2, lobby_pb2
from poque.v1.account_pb2 import ROLE_DIRECTOR
from poque.v1.season_pb2 import Series
from poque.v1.tournament_pb2 import TOURNAMENT_STATE_REGISTERING, Tournament

_NIGHTS_SHOWN = 12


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
            series=await self._shown([Series.FromString(series) for series in stored], nights=0),
            next_page_token=page.next_token(total),
        )

    async def GetSeries(
        self, request: lobby_pb2.GetSeriesRequest, context: Any
    ) -> lobby_pb2.GetSeriesResponse:
        series = await listed_series(self._redis, request.series_id)
        if caller().role == ROLE_DIRECTOR:
            whole = await ask_series(self._router, series.id, SeriesCommand(get=True))
            series.settings.entries.CopyFrom(whole.settings.entries)
        return lobby_pb2.GetSeriesResponse(series=(await self._shown([series]))[0])

    async def ListSeriesStandings(
        self, request: lobby_pb2.ListSeriesStandingsRequest, context: Any
    ) -> lobby_pb2.ListSeriesStandingsResponse:
        page, series = page_of(request), await listed_series(self._redis, request.series_id)
        scoring = Scoring(points=tuple(series.settings.series.points), best=series.settings.series.best)
        table = await self._results.fold(
            ("series", series.id, scoring),
            lambda history: series_standings(history, scoring),
            within=Scope(series=[series.id]),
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
        return director_pb2.CreateTournamentResponse(
            tournament=first, series=(await self._shown([series]))[0]
        )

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

    async def RestoreOccurrence(
        self, request: director_pb2.RestoreOccurrenceRequest, context: Any
    ) -> director_pb2.RestoreOccurrenceResponse:
        command = SeriesCommand(caller=director(), restore=with_request_id(request))
        return director_pb2.RestoreOccurrenceResponse(series=await self._direct(request.series_id, command))

    async def EndSeries(
        self, request: director_pb2.EndSeriesRequest, context: Any
    ) -> director_pb2.EndSeriesResponse:
        command = SeriesCommand(caller=director(), end=with_request_id(request))
        return director_pb2.EndSeriesResponse(series=await self._direct(request.series_id, command))

    async def _direct(self, series_id: str, command: SeriesCommand) -> Series:
        command.moved_to_ms = await self._catch_up(series_id)
        return (await self._shown([await ask_series(self._router, series_id, command)]))[0]

    async def _catch_up(self, series_id: str) -> int:
        """A director who has just started or cancelled an occurrence means the one after it.

        Returns the time that the open occurrence was moved to, or 0.
        """
        series = await ask_series(self._router, series_id, SeriesCommand(get=True))
        if not series.next_tournament_id:
            return 0
        try:
            occurrence = await self._tournament(series.next_tournament_id)
        except Refusal as refusal:
            # The series may be opening that occurrence just now.
            if refusal.code is not Code.NOT_FOUND:
                raise
            return 0
        if occurrence.state != TOURNAMENT_STATE_REGISTERING:
            await ask_series(self._router, series_id, SeriesCommand(occurrence_left=occurrence.id))
            return 0
        return 0 if occurrence.due_time == series.next_start_time else occurrence.due_time.ToMilliseconds()

    async def _shown(self, many: list[Series], nights: int = _NIGHTS_SHOWN) -> list[Series]:
        """As callers see them: a series itself does not know where its open occurrence was moved to."""
        known = await tournaments_of(self._redis, many)
        for series in many:
            coming = coming_nights(series, known, now_ms(), nights) if nights else []
            series.ClearField("nights")
            series.nights.extend(coming)
            if (occurrence := known.get(series.next_tournament_id)) and occurrence.HasField("due_time"):
                series.next_start_time.CopyFrom(occurrence.due_time)
        return await self._results.counted_in(many)

    async def _tournament(self, tournament_id: str) -> Tournament:
        request = lobby_pb2.GetTournamentRequest(tournament_id=tournament_id)
        return (await self._tournaments.ask(request, lobby_pb2.GetTournamentResponse, director())).tournament
