"""Calls about one tournament, a player's or a director's."""

from collections.abc import Callable, Coroutine
from typing import Any, TypeVar

from google.protobuf.message import Message

from poque.runtime.rpc.guard import caller
from poque.runtime.rpc.ids import checked_tournament_id, tournament_not_found
from poque.runtime.rpc.pages import page_of
from poque.runtime.rpc.rights import director, require_active, require_open
from poque.tournament import keys
from poque.tournament.api.name_warnings import NameWarnings
from poque.tournament.api.routing import Tournaments, derived_id
from poque.tournament.api.series import SeriesHandlers
from poque.tournament.past.lists import Lists
from poque.v1 import director_pb2, formats_pb2, league_pb2, live_director_pb2, lobby_pb2, roll_call_pb2
from poque.v1.account_pb2 import Account
from poque.v1.tournament_pb2 import RecordLine

R = TypeVar("R", bound=Message)


def _routed(response: type[R], who: Callable[[], Account]) -> Callable[..., Coroutine[Any, Any, R]]:
    """A handler that leaves the request to the tournament's machine."""

    async def handle(self: "TournamentHandlers", request: Any, context: Any) -> R:
        return await self.tournaments.ask(request, response, who())

    return handle


class TournamentHandlers:
    def __init__(
        self, tournaments: Tournaments, series: SeriesHandlers, lists: Lists, names: NameWarnings
    ) -> None:
        self.tournaments = tournaments
        self._series = series
        self._lists = lists
        self._names = names

    GetTournament = _routed(lobby_pb2.GetTournamentResponse, caller)
    ListEntries = _routed(lobby_pb2.ListEntriesResponse, caller)
    GetEntry = _routed(lobby_pb2.GetEntryResponse, caller)
    ListTables = _routed(lobby_pb2.ListTablesResponse, caller)
    ListRounds = _routed(formats_pb2.ListRoundsResponse, caller)
    ListSeats = _routed(formats_pb2.ListSeatsResponse, caller)
    GetCrosstable = _routed(league_pb2.GetCrosstableResponse, caller)
    GetMatch = _routed(league_pb2.GetMatchResponse, caller)
    Register = _routed(lobby_pb2.RegisterResponse, caller)
    Withdraw = _routed(lobby_pb2.WithdrawResponse, caller)
    ReEnter = _routed(lobby_pb2.ReEnterResponse, caller)
    Rebuy = _routed(lobby_pb2.RebuyResponse, caller)
    DeclineRebuy = _routed(lobby_pb2.DeclineRebuyResponse, caller)
    TakeAddOn = _routed(lobby_pb2.TakeAddOnResponse, caller)
    SetStandingChoices = _routed(lobby_pb2.SetStandingChoicesResponse, caller)
    SitOut = _routed(lobby_pb2.SitOutResponse, caller)
    ComeBack = _routed(lobby_pb2.ComeBackResponse, caller)
    ProposeFinalDeal = _routed(lobby_pb2.ProposeFinalDealResponse, caller)
    AnswerFinalDeal = _routed(lobby_pb2.AnswerFinalDealResponse, caller)

    async def ListRecordLines(
        self, request: lobby_pb2.ListRecordLinesRequest, context: Any
    ) -> lobby_pb2.ListRecordLinesResponse:
        key, page = keys.record(checked_tournament_id(request.tournament_id)), page_of(request)
        lines, total, _ = await self._lists.read(key, *page)
        # Every record begins with the tournament's creation.
        if not total:
            raise tournament_not_found(request.tournament_id)
        return lobby_pb2.ListRecordLinesResponse(
            lines=map(RecordLine.FromString, lines), next_page_token=page.next_token(total)
        )

    async def CreateTournament(
        self, request: director_pb2.CreateTournamentRequest, context: Any
    ) -> director_pb2.CreateTournamentResponse:
        if request.settings.schedule.cron.strip() or request.settings.schedule.reopen:
            created = await self._series.create(request)
        else:
            id = derived_id(director(), request.request_id)
            created = await self.tournaments.create(id, request, director())
        created.warnings.extend(await self._names.of(created.tournament))
        return created

    AmendTournament = _routed(live_director_pb2.AmendTournamentResponse, director)
    SetTurnClock = _routed(live_director_pb2.SetTurnClockResponse, director)
    ExtendEntries = _routed(live_director_pb2.ExtendEntriesResponse, director)
    RemoveNoShow = _routed(live_director_pb2.RemoveNoShowResponse, director)
    ListRollCall = _routed(roll_call_pb2.ListRollCallResponse, director)

    async def PutBackNoShow(
        self, request: live_director_pb2.PutBackNoShowRequest, context: Any
    ) -> live_director_pb2.PutBackNoShowResponse:
        if request.entry:
            asked = lobby_pb2.GetEntryRequest(tournament_id=request.tournament_id, entry=request.entry)
            entry = (await self.tournaments.ask(asked, lobby_pb2.GetEntryResponse, director())).entry
            if entry.no_show and (account := await self.tournaments.members.get(entry.account_id)):
                require_open(account)
                require_active(account)
        return await self.tournaments.ask(request, live_director_pb2.PutBackNoShowResponse, director())

    UpdateTournament = _routed(director_pb2.UpdateTournamentResponse, director)
    UpdateLevels = _routed(director_pb2.UpdateLevelsResponse, director)
    StartTournament = _routed(director_pb2.StartTournamentResponse, director)
    PauseTournament = _routed(director_pb2.PauseTournamentResponse, director)
    ResumeTournament = _routed(director_pb2.ResumeTournamentResponse, director)
    CancelTournament = _routed(director_pb2.CancelTournamentResponse, director)
    AddTime = _routed(director_pb2.AddTimeResponse, director)
    SetLevel = _routed(director_pb2.SetLevelResponse, director)
    AddPlayer = _routed(director_pb2.AddPlayerResponse, director)
    AddHouseBots = _routed(director_pb2.AddHouseBotsResponse, director)
    WithdrawPlayer = _routed(director_pb2.WithdrawPlayerResponse, director)
    DisqualifyPlayer = _routed(director_pb2.DisqualifyPlayerResponse, director)
    SetChat = _routed(director_pb2.SetChatResponse, director)
    SilencePlayer = _routed(director_pb2.SilencePlayerResponse, director)
    Announce = _routed(director_pb2.AnnounceResponse, director)
