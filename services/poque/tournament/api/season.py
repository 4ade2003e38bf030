"""The rest of the lobby's and the director's services: lists, series, ratings and the ledger."""

import asyncio
from typing import Any

from redis.asyncio import Redis

from poque.errors import Code, Refusal
from poque.internal.v1.season_pb2 import SeriesCommand, SeriesResult
from poque.plan import Scoring
from poque.runtime.journal.router import Router
from poque.runtime.rpc.guard import caller
from poque.runtime.rpc.ids import with_request_id
from poque.runtime.rpc.pages import Page, page_of
from poque.runtime.rpc.rights import account_meant, director
from poque.tournament import keys as tournament_keys
from poque.tournament.api.handlers import Director, Lobby
from poque.tournament.api.routing import Tournaments, derived_id
from poque.tournament.season import keys
from poque.tournament.season.routing import ask_series, checked_series_id
from poque.tournament.season.series import not_found, occurrence_id
from poque.tournament.season.standings import standings
from poque.v1 import director_pb2, lobby_pb2
from poque.v1.account_pb2 import ROLE_DIRECTOR
from poque.v1.season_pb2 import LedgerLine, Rating, Series, SeriesStanding
from poque.v1.tournament_pb2 import TOURNAMENT_STATE_REGISTERING, Tournament

_SCAN = 200
_TABLES_KEPT = 16


class SeasonLobby(Lobby):
    def __init__(self, router: Router, redis: Redis) -> None:
        super().__init__(Tournaments(router), redis)
        self._router = router
        self._store: Any = redis
        # By series, count of results and scoring, so that a long table is counted once for all its pages.
        self._tables: dict[tuple[str, int, Scoring], list[SeriesStanding]] = {}

    async def ListTournaments(
        self, request: lobby_pb2.ListTournamentsRequest, context: Any
    ) -> lobby_pb2.ListTournamentsResponse:
        page, response = page_of(request), lobby_pb2.ListTournamentsResponse()
        prefix = f"{(await self._listed(request.series_id)).id}-" if request.series_id else ""
        position = page.start
        while ids := await self._store.zrevrange(tournament_keys.CREATED, position, position + _SCAN - 1):
            wanted = {at: id for at, id in enumerate(ids, position) if id.decode().startswith(prefix)}
            for at, summary in zip(
                wanted, await self._values(tournament_keys.SUMMARIES, [*wanted.values()]), strict=True
            ):
                tournament = Tournament.FromString(summary)
                if request.states and tournament.state not in request.states:
                    continue
                if len(response.tournaments) == page.stop - page.start:
                    response.next_page_token = Page(page.start, at).next_token(at + 1)
                    return response
                response.tournaments.append(tournament)
            position += len(ids)
        return response

    async def ListSeries(
        self, request: lobby_pb2.ListSeriesRequest, context: Any
    ) -> lobby_pb2.ListSeriesResponse:
        page = page_of(request)
        stored, total = await self._page(keys.SERIES_CREATED, keys.SERIES, page)
        return lobby_pb2.ListSeriesResponse(
            series=await _counted(self.redis, [Series.FromString(series) for series in stored]),
            next_page_token=page.next_token(total),
        )

    async def GetSeries(
        self, request: lobby_pb2.GetSeriesRequest, context: Any
    ) -> lobby_pb2.GetSeriesResponse:
        series = await self._listed(request.series_id)
        if caller().role == ROLE_DIRECTOR:
            whole = await ask_series(self._router, series.id, SeriesCommand(get=True))
            series.settings.entries.CopyFrom(whole.settings.entries)
        return lobby_pb2.GetSeriesResponse(series=(await _counted(self.redis, [series]))[0])

    async def ListSeriesStandings(
        self, request: lobby_pb2.ListSeriesStandingsRequest, context: Any
    ) -> lobby_pb2.ListSeriesStandingsResponse:
        page, series = page_of(request), await self._listed(request.series_id)
        scoring = Scoring(points=tuple(series.settings.series.points), best=series.settings.series.best)
        count = await self._store.llen(keys.results(series.id))
        if (table := self._tables.get((series.id, count, scoring))) is None:
            stored = await self._store.lrange(keys.results(series.id), 0, count - 1) if count else []
            table = await asyncio.to_thread(standings, [*map(SeriesResult.FromString, stored)], scoring)
            self._tables[series.id, count, scoring] = table
            if len(self._tables) > _TABLES_KEPT:
                del self._tables[next(iter(self._tables))]
        return lobby_pb2.ListSeriesStandingsResponse(
            standings=table[page.start : page.stop],
            next_page_token=page.next_token(len(table)),
            total_size=len(table),
        )

    async def ListRatings(
        self, request: lobby_pb2.ListRatingsRequest, context: Any
    ) -> lobby_pb2.ListRatingsResponse:
        page = page_of(request)
        stored, total = await self._page(keys.RANKS, keys.RATINGS, page)
        ratings = [Rating.FromString(rating) for rating in stored]
        for rank, rating in enumerate(ratings, page.start + 1):
            rating.rank = rank
        return lobby_pb2.ListRatingsResponse(
            ratings=ratings, next_page_token=page.next_token(total), total_size=total
        )

    async def ListLedgerLines(
        self, request: lobby_pb2.ListLedgerLinesRequest, context: Any
    ) -> lobby_pb2.ListLedgerLinesResponse:
        page = page_of(request)
        account_id = account_meant(request.account_id, "Only a director may read another's ledger.")
        pipeline = self._store.pipeline(transaction=True)
        pipeline.lrange(tournament_keys.ledger(account_id), -page.stop, -page.start - 1)
        pipeline.llen(tournament_keys.ledger(account_id))
        pipeline.hget(tournament_keys.BALANCES, account_id)
        lines, total, balance = await pipeline.execute()
        return lobby_pb2.ListLedgerLinesResponse(
            lines=map(LedgerLine.FromString, reversed(lines)),
            next_page_token=page.next_token(total),
            balance=int(balance or 0),
        )

    async def _listed(self, series_id: str) -> Series:
        if stored := await self._store.hget(keys.SERIES, checked_series_id(series_id)):
            return Series.FromString(stored)
        raise not_found(series_id)

    async def _page(self, order: str, values: str, page: Page) -> tuple[list[bytes], int]:
        names = await self._store.zrevrange(order, page.start, page.stop - 1)
        return await self._values(values, names), await self._store.zcard(order)

    async def _values(self, key: str, names: list[bytes]) -> list[bytes]:
        return list(await self._store.hmget(key, names)) if names else []


class SeasonDirector(Director):
    def __init__(self, router: Router, redis: Redis) -> None:
        super().__init__(Tournaments(router))
        self._router = router
        self._redis = redis

    async def CreateTournament(
        self, request: director_pb2.CreateTournamentRequest, context: Any
    ) -> director_pb2.CreateTournamentResponse:
        if not request.settings.schedule.cron.strip():
            return await super().CreateTournament(request, context)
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
        return (await _counted(self._redis, [await ask_series(self._router, series_id, command)]))[0]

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
        return (await self.tournaments.ask(request, lobby_pb2.GetTournamentResponse, director())).tournament


async def _counted(redis: Redis, many: list[Series]) -> list[Series]:
    pipeline = redis.pipeline(transaction=False)
    for series in many:
        pipeline.llen(keys.results(series.id))
    for series, count in zip(many, await pipeline.execute(), strict=True):
        series.finished_tournaments = count
    return many
