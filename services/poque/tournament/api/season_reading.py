"""Calls that read seasons and members' records."""

import asyncio
from collections.abc import Sequence
from functools import partial
from typing import Any

from redis.asyncio import Redis

from poque.runtime.process.clock import now_ms
from poque.runtime.redis.members import Members, ids_of
from poque.runtime.rpc.guard import caller
from poque.runtime.rpc.pages import Page, page_of
from poque.tournament.api.stored import values_of
from poque.tournament.keys import BALANCES
from poque.tournament.results.member_record import member_results, summed_up
from poque.tournament.results.store import Results
from poque.tournament.season import keys, views
from poque.tournament.season.finals import leaders_now
from poque.tournament.season.state import SeasonState
from poque.tournament.season.store import Seasons
from poque.v1 import seasons_pb2 as api
from poque.v1.account_pb2 import ROLE_DIRECTOR

_CELLS_A_PAGE = 50_000


async def shown(season: SeasonState, members: Members) -> api.Season:
    accounts = await members.current(each.account_id for each in season.finalists or ())
    return views.season(season, accounts, now_ms())


class SeasonReading:
    def __init__(self, redis: Redis, seasons: Seasons, results: Results) -> None:
        self._redis: Any = redis
        self._seasons, self._results, self._members = seasons, results, Members(redis)

    async def GetSeason(self, request: api.GetSeasonRequest, context: Any) -> api.GetSeasonResponse:
        return api.GetSeasonResponse(season=await self._season(request.season_id))

    async def ListSeasons(self, request: api.ListSeasonsRequest, context: Any) -> api.ListSeasonsResponse:
        page = page_of(request)
        ids = await self._redis.zrevrange(keys.SEASONS_CREATED, page.start, page.stop - 1)
        return api.ListSeasonsResponse(
            seasons=[await self._season(id.decode()) for id in ids],
            next_page_token=page.next_token(await self._redis.zcard(keys.SEASONS_CREATED)),
        )

    async def ListSeasonStandings(
        self, request: api.ListSeasonStandingsRequest, context: Any
    ) -> api.ListSeasonStandingsResponse:
        page, season = page_of(request), await self._seasons.read(request.season_id)
        nights, rows = await self._seasons.grid(season)
        page = Page(page.start, min(page.stop, page.start + 1 + _CELLS_A_PAGE // max(1, len(nights))))
        response = await asyncio.to_thread(
            api.ListSeasonStandingsResponse,
            nights=(views.night(season, night) for night in nights),
            standings=(views.standing(season, row, len(nights)) for row in rows[page.start : page.stop]),
            next_page_token=page.next_token(len(rows)),
            total_size=len(rows),
        )
        if final := season.plan.final:
            leaders = await leaders_now(rows, self._members, final.places)
            views.mark_leaders(response.standings, leaders, final.places)
        is_director = caller().role == ROLE_DIRECTOR
        await self._add_balances(
            [r for r in response.standings if is_director or r.account_id == caller().id]
        )
        return response

    async def ListSeasonLines(
        self, request: api.ListSeasonLinesRequest, context: Any
    ) -> api.ListSeasonLinesResponse:
        page, changes = page_of(request), (await self._seasons.read(request.season_id)).changes
        some = changes[page.start : page.stop]
        accounts = await self._members.current(
            id for c in some for id in (c.actor_id, c.adjustment.account_id)
        )
        return api.ListSeasonLinesResponse(
            lines=[views.line(change, accounts) for change in some],
            next_page_token=page.next_token(len(changes)),
        )

    async def ListMemberResults(
        self, request: api.ListMemberResultsRequest, context: Any
    ) -> api.ListMemberResultsResponse:
        page, account = page_of(request), await self._members.one(request.account_id or caller().id)
        results = await self._results.fold(
            ("member", account.id), partial(member_results, account_id=account.id)
        )
        record = summed_up(results)
        record.account_id, record.name = account.id, account.name
        return api.ListMemberResultsResponse(
            record=record,
            results=results[page.start : page.stop],
            next_page_token=page.next_token(len(results)),
        )

    async def _season(self, season_id: str) -> api.Season:
        return await shown(await self._seasons.read(season_id), self._members)

    async def _add_balances(self, rows: Sequence[api.SeasonStanding]) -> None:
        accounts = await self._members.current(row.account_id for row in rows)
        ids = [id.encode() for account in accounts.values() for id in ids_of(account)]
        sums = dict(zip(ids, await values_of(self._redis, BALANCES, ids), strict=True))
        for row in rows:
            if account := accounts.get(row.account_id):
                row.balance = sum(int(sums[id.encode()] or 0) for id in ids_of(account))
