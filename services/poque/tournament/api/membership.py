"""Where a member has played, and the news of changed accounts for tournaments and series."""

import asyncio
from collections.abc import Sequence
from typing import Any

from redis.asyncio import Redis

from poque.errors import Code, Refusal
from poque.internal.v1 import membership_pb2 as pb
from poque.internal.v1.membership_pb2_grpc import MembershipServiceServicer
from poque.internal.v1.season_pb2 import SeriesCommand
from poque.internal.v1.tournament_pb2 import TournamentCommand
from poque.runtime.journal.router import Router
from poque.runtime.process.telemetry import log
from poque.runtime.redis.connection import STORAGE_ERRORS
from poque.runtime.redis.keys import MOVED_TOURNAMENTS_KEY
from poque.runtime.redis.members import Members, ids_of
from poque.tournament import keys
from poque.tournament.api.routing import Tournaments
from poque.tournament.past.archive import Archive
from poque.tournament.season import keys as season_keys
from poque.tournament.season.store import Seasons
from poque.tournament.series import keys as series_keys
from poque.v1.account_pb2 import Account
from poque.v1.lobby_pb2 import GetTournamentRequest, GetTournamentResponse
from poque.v1.tournament_pb2 import Tournament

_PAUSE_S = 2
_SUMMARIES_A_CALL = 200
_AT_ONCE = 16


class Membership(MembershipServiceServicer):
    def __init__(
        self, redis: Redis, router: Router, tournaments: Tournaments, archive: Archive, seasons: Seasons
    ) -> None:
        self._redis: Any = redis
        self._members, self._seasons = Members(redis), seasons
        self._router, self._tournaments, self._archive = router, tournaments, archive

    async def FindInPlay(self, request: pb.FindInPlayRequest, context: Any) -> pb.FindInPlayResponse:
        started = [each for each in await self._not_over() if each.HasField("start_time")]
        return pb.FindInPlayResponse(tournament=await self._first_with([request.account], started))

    async def FindShared(self, request: pb.FindSharedRequest, context: Any) -> pb.FindSharedResponse:
        if (night := await self._imported_with(request.accounts)) is not None:
            return pb.FindSharedResponse(tournament=night)
        # In this order, one that moves meanwhile is read twice and not missed.
        summaries = await self._redis.hvals(keys.SUMMARIES)
        moved = [each.decode() for each in await self._redis.hkeys(MOVED_TOURNAMENTS_KEY)]
        for first in range(0, len(moved), _SUMMARIES_A_CALL):
            summaries += (await self._archive.summaries(moved[first : first + _SUMMARIES_A_CALL])).values()
        possible = [
            each
            for each in map(Tournament.FromString, summaries)
            if not each.HasField("end_time")
            or (each.HasField("start_time") and each.end_time.ToMilliseconds() >= request.since_ms)
        ]
        return pb.FindSharedResponse(tournament=await self._first_with(request.accounts, possible))

    async def SpreadChanges(self, request: pb.SpreadChangesRequest, context: Any) -> pb.SpreadChangesResponse:
        await self._spread(request.account_ids)
        return pb.SpreadChangesResponse()

    async def follow(self) -> None:
        """Spreads every change once more, in case its gateway died first. Any number of replicas may."""
        while True:
            try:
                followed = int(await self._redis.get(keys.ACCOUNT_CHANGES_FOLLOWED) or 0)
                changed = await self._members.changed(followed)
                # A request that was made under the old name has this long to arrive.
                await asyncio.sleep(_PAUSE_S)
                if changed:
                    await self._spread(changed)
                    # A slow replica sets the count back, so that what it overwrote is spread again.
                    await self._redis.set(keys.ACCOUNT_CHANGES_FOLLOWED, followed + len(changed))
            except (Refusal, *STORAGE_ERRORS) as error:
                log.warning("changed accounts must wait", cause=type(error).__name__)
                await asyncio.sleep(_PAUSE_S)

    async def _spread(self, account_ids: Sequence[str]) -> None:
        accounts = await self._members.current(account_ids)
        for account in accounts.values():
            account.ClearField("tag")
        changed = pb.ChangedMembers(accounts=accounts)
        # Series first, so that none opens an occurrence from its old roster after the tournaments are listed.
        series = [series_keys.machine(each.decode()) for each in await self._redis.hkeys(series_keys.SERIES)]
        await self._tell(series, SeriesCommand(changed_members=changed).SerializeToString())
        tournaments = [each.id for each in await self._not_over()]
        await self._tell(tournaments, TournamentCommand(changed_members=changed).SerializeToString())

    async def _tell(self, machines: Sequence[str], command: bytes) -> None:
        async def tell(key: str) -> None:
            try:
                await self._router.call(key, command)
            except Refusal as refusal:
                if refusal.code is Code.UNAVAILABLE:
                    raise
                # One that is broken, or has just moved, must not hold up the others.
                log.warning("changed accounts were refused", machine=key, reason=refusal.reason)

        for first in range(0, len(machines), _AT_ONCE):
            await asyncio.gather(*map(tell, machines[first : first + _AT_ONCE]))

    async def _not_over(self) -> list[Tournament]:
        summaries = map(Tournament.FromString, await self._redis.hvals(keys.SUMMARIES))
        return [each for each in summaries if not each.HasField("end_time")]

    async def _imported_with(self, accounts: Sequence[Account]) -> Tournament | None:
        """A night that was brought in from a spreadsheet is an event too."""
        for season_id in await self._redis.zrange(season_keys.SEASONS_CREATED, 0, -1):
            for night in (await self._seasons.read(season_id.decode())).imported.values():
                placed = {placing.account_id for placing in night.placings}
                if all(placed & set(ids_of(account)) for account in accounts):
                    found = Tournament(id=night.tournament_id)
                    found.settings.name = f"the imported night of {night.date}"
                    found.start_time.FromMilliseconds(night.start_ms)
                    return found
        return None

    async def _first_with(self, accounts: Sequence[Account], among: list[Tournament]) -> Tournament | None:
        async def has_all(tournament: Tournament) -> Tournament | None:
            request = GetTournamentRequest(tournament_id=tournament.id)
            for account in accounts:
                if not (await self._tournaments.ask(request, GetTournamentResponse, account)).entry.number:
                    return None
            return tournament

        for first in range(0, len(among), _AT_ONCE):
            for found in await asyncio.gather(*map(has_all, among[first : first + _AT_ONCE])):
                if found is not None:
                    return found
        return None
