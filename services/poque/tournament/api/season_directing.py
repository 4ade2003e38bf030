"""Calls that change a season. Each adds one change to it, however often it arrives."""

import asyncio
import contextlib
from collections.abc import Awaitable, Callable, Iterator
from datetime import timedelta
from typing import Any

from redis.asyncio import Redis

from poque.errors import BadInput, Code, Refusal
from poque.internal.v1.season_lines_pb2 import Adjustment, Imported, SeasonChange
from poque.plan.schedule import from_ms
from poque.plan.scoring import MOST_SEASON_POINTS, hundredths
from poque.plan.season import Final
from poque.plan.sections import MOST_WEIGHT
from poque.runtime.process.clock import now_ms
from poque.runtime.redis.members import Members
from poque.runtime.rpc.ids import reused_request_id, with_request_id
from poque.runtime.rpc.rights import director
from poque.tournament.api.routing import Tournaments, derived_id
from poque.tournament.api.season_reading import shown
from poque.tournament.api.stored import listed_series
from poque.tournament.api.strategy_warnings import Handler
from poque.tournament.commands.receipts import digest
from poque.tournament.commands.requests import check_reason
from poque.tournament.machine.refusals import invalid, not_now
from poque.tournament.season.check import check
from poque.tournament.season.finals import Finals
from poque.tournament.season.imports import imported
from poque.tournament.season.past_file import read_file
from poque.tournament.season.state import SeasonState
from poque.tournament.season.store import Seasons
from poque.v1 import seasons_pb2 as api
from poque.v1.check_pb2 import FieldError
from poque.v1.lobby_pb2 import GetTournamentRequest, GetTournamentResponse
from poque.v1.tournament_pb2 import Tournament
from poque.wire.season import season_from_proto, season_to_proto

# How long a director waits to see the leaders called. That goes on without them.
_CALLING_S = 5


@contextlib.contextmanager
def _as_a_mistake(field: str, response: api.CheckSeasonResponse) -> Iterator[None]:
    try:
        yield
    except Refusal as refusal:
        if refusal.code in (Code.UNAVAILABLE, Code.INTERNAL):
            raise
        response.errors.add(field=field, message=refusal.message)


class SeasonDirecting:
    def __init__(self, redis: Redis, seasons: Seasons, finals: Finals, tournaments: Tournaments) -> None:
        self._redis, self._members = redis, Members(redis)
        self._seasons, self._finals, self._tournaments = seasons, finals, tournaments

    def checking(self, handler: Handler) -> Handler:
        """For a call that takes a tournament's settings. A misspelt season would count nothing."""

        async def handle(request: Any, context: Any) -> Any:
            await self._seasons.require_named(request.settings.season.name)
            return await handler(request, context)

        return handle

    async def CheckSeason(self, request: api.CheckSeasonRequest, context: Any) -> api.CheckSeasonResponse:
        director()
        present = (await self._seasons.read(request.season_id)).plan.final if request.season_id else None
        response, final = await asyncio.to_thread(check, request), request.settings.final
        with _as_a_mistake("settings.name", response):
            await self._seasons.require_free(request.settings.name.strip(), request.season_id)
        is_kept = present and (final.tournament_id, final.places, final.entry or "invite") == (
            present.tournament_id,
            present.places,
            present.entry,
        )
        if final.tournament_id and not is_kept:
            with _as_a_mistake("settings.final.tournament_id", response):
                await self._require_not_over(final.tournament_id)
        return response

    async def CreateSeason(self, request: api.CreateSeasonRequest, context: Any) -> api.CreateSeasonResponse:
        season_id = derived_id(director(), with_request_id(request).request_id)
        season = await self._change(season_id, request, lambda: self._settings(request.settings, None))
        return api.CreateSeasonResponse(season=await shown(season, self._members))

    async def UpdateSeason(self, request: api.UpdateSeasonRequest, context: Any) -> api.UpdateSeasonResponse:
        async def change(season: SeasonState) -> SeasonChange:
            return await self._settings(request.settings, season.plan.final)

        return api.UpdateSeasonResponse(season=await self._direct(request, change))

    async def EndSeason(self, request: api.EndSeasonRequest, context: Any) -> api.EndSeasonResponse:
        async def change(season: SeasonState) -> SeasonChange:
            return SeasonChange(end=True)

        return api.EndSeasonResponse(season=await self._direct(request, change))

    async def CountTowardsSeason(
        self, request: api.CountTowardsSeasonRequest, context: Any
    ) -> api.CountTowardsSeasonResponse:
        async def change(season: SeasonState) -> SeasonChange:
            made = SeasonChange(count=request.count)
            count = made.count
            count.weight = count.weight if count.HasField("weight") else 1
            if not 0 <= count.weight <= MOST_WEIGHT:
                raise invalid("BAD_AMOUNT", f"A weight is from 0 to {MOST_WEIGHT}, not {count.weight:g}.")
            if count.HasField("series_id"):
                await listed_series(self._redis, count.series_id)
            elif count.tournament_id not in season.imported:
                await self._tournament(count.tournament_id)
            return made

        return api.CountTowardsSeasonResponse(season=await self._direct(request, change))

    async def AdjustSeasonPoints(
        self, request: api.AdjustSeasonPointsRequest, context: Any
    ) -> api.AdjustSeasonPointsResponse:
        async def change(season: SeasonState) -> SeasonChange:
            if not request.reason.strip():
                raise invalid("BAD_TEXT", "Give the reason for changing a member's points.")
            if not 0.01 <= abs(request.points) <= MOST_SEASON_POINTS:
                raise invalid("BAD_AMOUNT", f"Add or take away from 0.01 to {MOST_SEASON_POINTS:,} points.")
            account = await self._members.one(request.account_id)
            return SeasonChange(
                adjustment=Adjustment(account_id=account.id, hundredths=hundredths(request.points))
            )

        return api.AdjustSeasonPointsResponse(season=await self._direct(request, change))

    async def ImportSeasonNights(
        self, request: api.ImportSeasonNightsRequest, context: Any
    ) -> api.ImportSeasonNightsResponse:
        director()
        season = await self._seasons.read(request.season_id)
        accounts = await self._members.current(
            r.account_id for night in request.nights for r in night.results
        )
        # It is already tomorrow somewhere.
        today = (from_ms(now_ms()) + timedelta(days=1)).date().isoformat()
        try:
            nights = await asyncio.to_thread(imported, request.nights, season.plan, accounts, today)
        except BadInput as error:
            raise invalid("BAD_RESULTS", str(error)) from None
        differing = [night for night in nights if season.imported.get(night.tournament_id) != night]
        new = [night for night in differing if night.tournament_id not in season.imported]
        ids, present = {night.tournament_id for night in nights}, (await self._seasons.grid(season)).nights
        other_dates = {night.result.date for night in present if night.result.tournament_id not in ids}

        async def change() -> SeasonChange:
            return SeasonChange(imported=Imported(nights=differing))

        if differing and not request.validate_only:
            await self._change(season.id, request, change)
        return api.ImportSeasonNightsResponse(
            added=len(new),
            replaced=len(differing) - len(new),
            unchanged=len(nights) - len(differing),
            shared_dates=sorted(other_dates & {night.date for night in new}),
        )

    async def ImportSeasonFile(
        self, request: api.ImportSeasonFileRequest, context: Any
    ) -> api.ImportSeasonFileResponse:
        director()
        season, accounts = await self._seasons.read(request.season_id), await self._members.every()
        response = await asyncio.to_thread(read_file, request, season.plan.first_date, accounts)
        if response.errors:
            return response
        nights = api.ImportSeasonNightsRequest(
            season_id=season.id,
            nights=response.nights,
            validate_only=request.validate_only,
            reason=request.reason,
            request_id=request.request_id,
        )
        try:
            response.outcome.CopyFrom(await self.ImportSeasonNights(nights, context))
        except Refusal as refusal:
            if refusal.reason != "BAD_RESULTS":
                raise
            return api.ImportSeasonFileResponse(errors=[FieldError(field="file", message=refusal.message)])
        return response

    async def _direct(
        self, request: Any, change: Callable[[SeasonState], Awaitable[SeasonChange]]
    ) -> api.Season:
        director()
        season = await self._seasons.read(request.season_id)
        changed = await self._change(season.id, request, lambda: change(season))
        with contextlib.suppress(TimeoutError, Refusal):
            async with asyncio.timeout(_CALLING_S):
                await self._finals.call(changed)
        return await shown(await self._seasons.read(season.id), self._members)

    async def _change(
        self, season_id: str, request: Any, make: Callable[[], Awaitable[SeasonChange]]
    ) -> SeasonState:
        check_reason(with_request_id(request).reason)
        asked = director().id, request.request_id
        while True:
            before = await self._seasons.changes(season_id)
            if first := next((each for each in before if (each.actor_id, each.request_id) == asked), None):
                if first.digest != digest(request):
                    raise reused_request_id()
                return SeasonState(season_id, before)
            change = await make()
            change.actor_id, change.request_id = asked
            change.time_ms, change.digest, change.reason = now_ms(), digest(request), request.reason.strip()
            if season := await self._seasons.add(season_id, before, change):
                return season

    async def _settings(self, settings: api.SeasonSettings, present: Final | None) -> SeasonChange:
        plan = season_from_proto(settings)
        if plan.final and plan.final != present:
            await self._require_not_over(plan.final.tournament_id, "final.tournament_id: ")
        return SeasonChange(settings=season_to_proto(plan))

    async def _require_not_over(self, tournament_id: str, place: str = "") -> None:
        if (await self._tournament(tournament_id)).HasField("end_time"):
            raise not_now("TOURNAMENT_OVER", f"{place}That tournament is over.")

    async def _tournament(self, tournament_id: str) -> Tournament:
        asked = GetTournamentRequest(tournament_id=tournament_id)
        return (await self._tournaments.ask(asked, GetTournamentResponse, director())).tournament
