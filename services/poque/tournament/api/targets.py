"""A satellite's target. A machine cannot see another, so this is looked up before its settings reach it."""

from collections.abc import Awaitable, Callable
from typing import Any, NamedTuple

from redis.asyncio import Redis

from poque.errors import Code, Refusal
from poque.inputs.names import folded
from poque.plan import SettingError
from poque.runtime.rpc.rights import director
from poque.tournament.api.routing import Tournaments
from poque.tournament.keys import SUMMARIES
from poque.tournament.series import keys
from poque.v1.lobby_pb2 import GetTournamentRequest, GetTournamentResponse
from poque.v1.season_pb2 import Series
from poque.v1.settings_pb2 import TournamentSettings
from poque.v1.tournament_pb2 import Tournament
from poque.wire.dates import date_of
from poque.wire.plan import price_of

Handler = Callable[[Any, Any], Awaitable[Any]]

TAKING_SETTINGS = ("CreateTournament", "UpdateTournament", "UpdateSeries")
_ONE_NIGHT = "this night only"


async def tournament_meant(redis: Any, target: str) -> str:
    """A series stands for its next night. One that has ended stands for itself, which is no tournament."""
    listed = await redis.hget(keys.SERIES, target)
    return Series.FromString(listed or b"").next_tournament_id or target


class Target(NamedTuple):
    id: str
    name: str
    when: str  # what tells it from a namesake
    price: int


def target_named(wanted: str, targets: list[Target]) -> str:
    """The id that a file means, or else empty. A night that is open has the name of its series."""
    ids = [each.id for each in targets if each.id == wanted]
    ids = ids or [
        each.id for each in targets if folded(each.name) == folded(wanted) and each.when != _ONE_NIGHT
    ]
    return ids[0] if len(ids) == 1 else ""


class Targets:
    def __init__(self, tournaments: Tournaments, redis: Redis) -> None:
        self.tournaments, self._redis = tournaments, redis

    async def open(self) -> list[Target]:
        """The series that go on and the tournaments that take entries, by name."""
        redis: Any = self._redis
        series = [
            each for each in map(Series.FromString, await redis.hvals(keys.SERIES)) if each.next_tournament_id
        ]
        found: list[tuple[Series | Tournament, str]] = [(each, "whichever night is next") for each in series]
        for each in map(Tournament.FromString, await redis.hvals(SUMMARIES)):
            if each.entries_open and not each.HasField("end_time"):
                found.append((each, _ONE_NIGHT if each.series_id else date_of(each) or "no set time"))
        targets = [Target(each.id, each.settings.name, when, price_of(each.settings)) for each, when in found]
        return sorted(targets, key=lambda each: (folded(each.name), each.id))

    def filled_in_for(self, handler: Handler) -> Handler:
        async def handle(request: Any, context: Any) -> Any:
            if mistakes := await self.fill_in(request.settings, getattr(request, "tournament_id", "")):
                raise Refusal(Code.INVALID_ARGUMENT, "BAD_SETTINGS", str(mistakes[0]))
            return await handler(request, context)

        return handle

    async def fill_in(self, settings: TournamentSettings, own_id: str = "") -> list[SettingError]:
        """Gives a satellite's settings its target's name and price, or says what is wrong."""
        satellite = settings.satellite
        if not (named := satellite.target.strip()):
            return []
        caller = director()
        asked = GetTournamentRequest(tournament_id=await tournament_meant(self._redis, named))
        try:
            target = (await self.tournaments.ask(asked, GetTournamentResponse, caller)).tournament
        except Refusal as refusal:
            if refusal.code is not Code.NOT_FOUND:
                raise
            return _wrong("target", f"No tournament has the id {named[:64]!r}, nor a series that goes on.")
        name, price = target.settings.name, price_of(target.settings)
        if named == own_id:
            return _wrong("target", "A satellite cannot give seats in itself.")
        if named == target.id and not target.entries_open:
            return _wrong("target", f"{name} takes no more entries.")
        if satellite.HasField("price") and satellite.price != price:
            return _wrong("price", f"A seat in {name} costs {price:,}, not {satellite.price:,}.")
        satellite.target_name, satellite.price = name, price
        return []


def _wrong(setting: str, cause: str) -> list[SettingError]:
    return [SettingError(("satellite", setting), cause)]
