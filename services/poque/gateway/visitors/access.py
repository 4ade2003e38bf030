"""Whether visitors may read, and what."""

from typing import Any

from redis.asyncio import Redis

from poque.errors import Code, Refusal
from poque.gateway.session import Send
from poque.gateway.visitors.view import events_for_visitor
from poque.internal.v1.writer_pb2 import EncodedResponse
from poque.v1.play_pb2 import WatchRequest

WATCH = "/poque.v1.PlayService/Watch"
_READS = {
    "LobbyService": (
        *("ListTournaments", "GetTournament", "ListEntries", "ListTables"),
        *("ListSeries", "GetSeries", "ListSeriesStandings", "ListRatings"),
    ),
    "FormatService": ("ListRounds", "ListSeats", "ListLevels"),
    "LeagueService": ("GetCrosstable", "GetMatch"),
    "SeasonService": ("GetSeason", "ListSeasons", "ListSeasonStandings"),
}
FOR_VISITORS = frozenset(
    (WATCH, *(f"/poque.v1.{service}/{name}" for service, names in _READS.items() for name in names))
)
# There while they may. It is read for every call and message, so that all gateways heed a change at once.
_KEY = "gateway:public-reading"


class Visitors:
    def __init__(self, redis: Redis) -> None:
        self._redis: Any = redis

    async def are_welcome(self) -> bool:
        return bool(await self._redis.exists(_KEY))

    async def set_welcome(self, are_welcome: bool) -> None:
        await (self._redis.set(_KEY, 1) if are_welcome else self._redis.delete(_KEY))

    async def may_call(self, method: str) -> bool:
        return method in FOR_VISITORS and await self.are_welcome()

    def watching(self, request: WatchRequest, send: Send) -> Send:
        """Narrows a visitor's request, and gives the way to send them their stream."""
        if request.tables or request.HasField("chat"):
            raise token_missing()
        # To resume is to read up to ten minutes of every table's events. The state is cheaper, and enough.
        request.ClearField("cursor")

        async def send_to_visitor(response: EncodedResponse) -> None:
            if not await self.are_welcome():
                raise token_missing()
            await send(EncodedResponse(events=events_for_visitor(response.events), cursor=response.cursor))

        return send_to_visitor


def token_missing() -> Refusal:
    message = "Send your token as the metadata `authorization: Bearer TOKEN`."
    return Refusal(Code.UNAUTHENTICATED, "TOKEN_MISSING", message)
