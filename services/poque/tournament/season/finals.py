"""Calls a season's leaders to its final, once it has ended (rule 8.1).

They are first chosen in one change of the season, so that every replica calls the same ones. Each call can be
repeated, and a second change then says how it went.
"""

import asyncio
from collections.abc import Sequence
from typing import Any

from redis.asyncio import Redis

from poque.errors import Code, Refusal
from poque.internal.v1.season_lines_pb2 import Leaders, SeasonChange
from poque.internal.v1.tournament_pb2 import Qualifier
from poque.plan.season import Final
from poque.runtime.process.clock import now_ms
from poque.runtime.process.telemetry import log
from poque.runtime.redis.connection import STORAGE_ERRORS
from poque.runtime.redis.members import Members
from poque.tournament.api.routing import Tournaments
from poque.tournament.keys import SUMMARIES
from poque.tournament.results.lines import Accounts, heading_of
from poque.tournament.results.progress import outcomes_counted
from poque.tournament.results.standings import Row
from poque.tournament.season import keys
from poque.tournament.season.state import WAITING, SeasonState
from poque.tournament.season.store import Seasons
from poque.v1.account_pb2 import ROLE_DIRECTOR, Account
from poque.v1.seasons_pb2 import Finalist
from poque.v1.settings_pb2 import Member
from poque.v1.tournament_pb2 import Tournament

_PAUSE_S = 2
_THE_SEASON = Account(id="season", name="The season", role=ROLE_DIRECTOR)


def leaders(rows: Sequence[Row], accounts: Accounts, places: int) -> list[Finalist]:
    """One who cannot play gives way to the next, and all who tie for the last place are in."""
    able = [
        row
        for row in rows
        if row.hundredths > 0 and (it := accounts.get(row.account_id)) and not (it.retired or it.revoked)
    ]
    cut = able[:places][-1].rank if able else 0
    return [
        Finalist(account_id=row.account_id, rank=row.rank, state=WAITING) for row in able if row.rank <= cut
    ]


async def leaders_now(rows: Sequence[Row], members: Members, places: int) -> list[Finalist]:
    """It reads no more accounts than it must."""
    count = places
    while True:
        some = rows[: (count := 2 * count)]
        chosen = leaders(some, await members.current(row.account_id for row in some), places)
        is_cut = len(chosen) >= places and some[-1].rank > chosen[-1].rank
        if is_cut or len(some) == len(rows) or some[-1].hundredths <= 0:
            return chosen


class Finals:
    def __init__(self, redis: Redis, seasons: Seasons, tournaments: Tournaments) -> None:
        self._redis: Any = redis
        self._seasons, self._tournaments, self._members = seasons, tournaments, Members(redis)

    async def follow(self) -> None:
        while True:
            await asyncio.sleep(_PAUSE_S)
            try:
                for season_id in await self._redis.zrangebyscore(keys.FINALS_DUE, "-inf", now_ms()):
                    await self.call(await self._seasons.read(season_id.decode()))
            except (Refusal, *STORAGE_ERRORS) as error:
                log.warning("a final must wait", cause=str(error))

    async def call(self, season: SeasonState) -> None:
        """Does nothing before its time, and stops if the season changes meanwhile."""
        final, ends_ms = season.plan.final, season.ends_ms
        if not (final and season.final_pending and ends_ms and ends_ms <= now_ms()):
            return
        if season.finalists is not None:
            await self._note(season, [await self._seat(season, final, each) for each in season.finalists])
        elif not await self._has_a_night_left(season, final):
            await outcomes_counted(self._redis)
            rows = (await self._seasons.grid(season)).rows
            if chosen := await self._note(season, await leaders_now(rows, self._members, final.places)):
                await self.call(chosen)

    async def _note(self, season: SeasonState, finalists: list[Finalist]) -> SeasonState | None:
        change = SeasonChange(time_ms=now_ms(), leaders=Leaders(finalists=finalists))
        return await self._seasons.add(season.id, season.changes, change)

    async def _has_a_night_left(self, season: SeasonState, final: Final) -> bool:
        async for _, summary in self._redis.hscan_iter(SUMMARIES, count=100):
            tournament = Tournament.FromString(summary)
            night = heading_of(tournament)
            is_owed = tournament.HasField("start_time") or (night.start_ms and season.covers(night))
            if (
                is_owed
                and not night.end_ms
                and tournament.id != final.tournament_id
                and season.weight_of(night)
            ):
                return True
        return False

    async def _seat(self, season: SeasonState, final: Final, chosen: Finalist) -> Finalist:
        account = (await self._members.current([chosen.account_id]))[chosen.account_id]
        qualifier = Qualifier(
            tournament_id=final.tournament_id,
            member=Member(account_id=account.id, name=account.name, bot=account.bot),
            reason=f"The player is among the leaders of {season.plan.name}.",
            enter=final.entry == "enter",
        )
        try:
            await self._tournaments.answer(qualifier, _THE_SEASON)
        except Refusal as refusal:
            if refusal.code is Code.UNAVAILABLE:
                raise
            return Finalist(account_id=account.id, rank=chosen.rank, state="refused", refusal=refusal.reason)
        state = "entered" if qualifier.enter else "invited"
        return Finalist(account_id=account.id, rank=chosen.rank, state=state)
