"""The finished tournaments that a request for a report means. The lobby is asked, as the caller."""

from collections.abc import AsyncIterator

from poque.errors import BadInput, Code, Refusal
from poque.runtime.rpc.guard import caller
from poque.runtime.rpc.pages import MOST_SIZE
from poque.runtime.rpc.peers import Peers
from poque.v1 import lobby_pb2 as lobby
from poque.v1.fair_play_pb2 import GetFairPlayReportRequest
from poque.v1.seasons_pb2 import ListSeasonStandingsRequest, ListSeasonStandingsResponse
from poque.v1.tournament_pb2 import TOURNAMENT_STATE_FINISHED, Tournament
from poque.wire.plan import milliseconds

MOST_TOURNAMENTS = 500
MOST_HANDS = 50_000

_LOBBY = "/poque.v1.LobbyService/"


async def tournaments_meant(peers: Peers, request: GetFairPlayReportRequest) -> list[str]:
    """Their ids, oldest first."""
    first_ms = milliseconds(request.from_time)
    end_ms = milliseconds(request.before_time) if request.HasField("before_time") else float("inf")
    if first_ms >= end_ms:
        raise BadInput("The span of dates must end after it begins.")
    if len(request.tournament_ids) > MOST_TOURNAMENTS:
        raise _too_much()
    if request.series_id:
        series = lobby.GetSeriesRequest(series_id=request.series_id)
        await peers.call("tournament", f"{_LOBBY}GetSeries", series, caller())

    nights = await _nights_of(peers, request.season_id) if request.season_id else None

    starts: dict[str, int] = {}
    hands = 0
    async for each in (
        _named(peers, request) if request.tournament_ids else _finished(peers, request.series_id)
    ):
        if nights is not None and each.id not in nights:
            continue
        # A league would use up the limit of hands, and its bots are made to play each rival differently.
        if each.settings.format == "league" and not (request.tournament_ids or request.series_id):
            continue
        start_ms = milliseconds(each.start_time)
        if (
            first_ms <= start_ms < end_ms
            and request.series_id in ("", each.series_id)
            and each.id not in starts
        ):
            starts[each.id] = start_ms
            hands += each.counts.hands
        if len(starts) > MOST_TOURNAMENTS or hands > MOST_HANDS:
            raise _too_much()
    return sorted(starts, key=lambda id: (starts[id], id))


async def _nights_of(peers: Peers, season_id: str) -> set[str]:
    asked = ListSeasonStandingsRequest(season_id=season_id, page_size=1)
    answer = await peers.call("tournament", "/poque.v1.SeasonService/ListSeasonStandings", asked, caller())
    return {night.tournament_id for night in ListSeasonStandingsResponse.FromString(answer).nights}


async def _named(peers: Peers, request: GetFairPlayReportRequest) -> AsyncIterator[Tournament]:
    for id in request.tournament_ids:
        asked = lobby.GetTournamentRequest(tournament_id=id)
        answer = await peers.call("tournament", f"{_LOBBY}GetTournament", asked, caller())
        tournament = lobby.GetTournamentResponse.FromString(answer).tournament
        if tournament.state != TOURNAMENT_STATE_FINISHED:
            message = f"The tournament {id} has not been played to its end, so no report reads its cards."
            raise Refusal(Code.FAILED_PRECONDITION, "TOURNAMENT_NOT_OVER", message)
        yield tournament


async def _finished(peers: Peers, series_id: str) -> AsyncIterator[Tournament]:
    asked = lobby.ListTournamentsRequest(
        states=[TOURNAMENT_STATE_FINISHED], series_id=series_id, page_size=MOST_SIZE
    )
    while True:
        answer = await peers.call("tournament", f"{_LOBBY}ListTournaments", asked, caller())
        page = lobby.ListTournamentsResponse.FromString(answer)
        for tournament in page.tournaments:
            yield tournament
        if not page.next_page_token:
            return
        asked.page_token = page.next_page_token


def _too_much() -> Refusal:
    message = (
        f"A report reads at most {MOST_TOURNAMENTS} tournaments and {MOST_HANDS:,} hands."
        " Name fewer, or a shorter span of dates."
    )
    return Refusal(Code.INVALID_ARGUMENT, "TOO_MUCH_WORK", message)
