"""poque.v1.ChallengeService (rule 9.5)."""

import asyncio
from collections import Counter
from typing import Any

from poque.errors import BadInput, Code, Refusal
from poque.internal.v1.tournament_pb2 import TournamentCommand
from poque.plan import Plan
from poque.runtime.process.service import Service
from poque.runtime.process.settings import Settings
from poque.runtime.process.telemetry import log
from poque.runtime.redis.connection import STORAGE_ERRORS
from poque.runtime.rpc.guard import caller
from poque.runtime.rpc.ids import reused_request_id, with_request_id
from poque.runtime.rpc.pages import page_of
from poque.runtime.rpc.rights import require_active
from poque.tournament.api.routing import Tournaments, derived_id
from poque.tournament.challenges.opponents import Opponents
from poque.tournament.challenges.slots import Slot, Slots
from poque.tournament.challenges.terms import settings_for
from poque.tournament.commands.requests import declared_in
from poque.tournament.machine.abilities import lacking
from poque.tournament.machine.refusals import not_now
from poque.v1 import challenge_pb2 as api
from poque.v1.account_pb2 import ROLE_DIRECTOR, Account
from poque.v1.challenge_pb2_grpc import ChallengeServiceServicer
from poque.v1.director_pb2 import CancelTournamentRequest, CancelTournamentResponse, CreateTournamentRequest
from poque.v1.game_pb2 import GameChoice
from poque.v1.lobby_pb2 import (
    GetTournamentRequest,
    GetTournamentResponse,
    ListEntriesRequest,
    ListEntriesResponse,
)
from poque.v1.tournament_pb2 import Tournament
from poque.wire.plan import plan_from_proto, plan_to_proto
from poque.wire.players import player_id, strategy_in

_LOOK_EVERY_S = 2


class Challenges(ChallengeServiceServicer):
    def __init__(self, service: Service, settings: Settings, tournaments: Tournaments) -> None:
        self._limits = api.ChallengeLimits(
            at_once=settings.challenges,
            an_account=settings.challenges_an_account,
            hands=settings.challenge_hands,
        )
        self._tournaments = tournaments
        self._slots = Slots(service.redis, self._limits)
        self._opponents = Opponents(service.redis, service.directory)

    async def ListOpponents(
        self, request: api.ListOpponentsRequest, context: Any
    ) -> api.ListOpponentsResponse:
        page, slots = page_of(request), await self._slots.held()
        game = GameChoice(name=request.game)
        plan = self._plan(api.CreateChallengeRequest(game=game)) if game.name else None
        listed = await self._opponents.listed(plan) if self._limits.at_once else []
        others = [each for each in listed if each.player_id != caller().id]
        challenged = Counter(slot.opponent_id for slot in slots)
        for each in others:
            each.busy = not each.house and challenged[each.player_id] >= self._limits.an_account
        return api.ListOpponentsResponse(
            opponents=others[page.start : page.stop],
            next_page_token=page.next_token(len(others)),
            limits=self._limits,
            running=len(slots),
        )

    async def CreateChallenge(
        self, request: api.CreateChallengeRequest, context: Any
    ) -> api.CreateChallengeResponse:
        id = derived_id(caller(), f"challenge/{with_request_id(request).request_id}")
        # A repeat is answered even if the opponent has gone since, or there is no more room.
        if not await self._slots.was_created(id):
            await self._create(await self._slots.take(await self._slot_for(id, request)))
        return api.CreateChallengeResponse(tournament=await self._as_asked(id, request))

    async def CancelChallenge(
        self, request: api.CancelChallengeRequest, context: Any
    ) -> api.CancelChallengeResponse:
        found = await self._get(request.tournament_id)
        if not (found.entry.number or caller().role == ROLE_DIRECTOR):
            message = "Only its players and a director may cancel a challenge."
            raise Refusal(Code.PERMISSION_DENIED, "NOT_YOUR_ENTRY", message)
        if not found.tournament.challenge:
            raise not_now(
                "NOT_A_CHALLENGE", "That tournament is no challenge. Only a director can cancel it."
            )
        asked = CancelTournamentRequest(tournament_id=request.tournament_id, reason="It was called off.")
        try:
            await self._tournaments.ask(asked, CancelTournamentResponse, caller())
        except Refusal as refusal:
            if refusal.reason != "TOURNAMENT_OVER":
                raise
        return api.CancelChallengeResponse(tournament=(await self._get(request.tournament_id)).tournament)

    async def tend(self) -> None:
        """Creates any challenge whose replica died after taking its slot. Any number of replicas may."""
        while True:
            await asyncio.sleep(_LOOK_EVERY_S)
            try:
                for slot in await self._slots.held():
                    if not await self._slots.was_created(slot.tournament_id):
                        await self._create(slot)
            except (Refusal, *STORAGE_ERRORS) as error:
                log.warning("a challenge must wait", cause=type(error).__name__)

    def _plan(self, request: api.CreateChallengeRequest) -> Plan:
        return plan_from_proto(settings_for(request, self._limits.hands))

    async def _slot_for(self, id: str, request: api.CreateChallengeRequest) -> Slot:
        if not self._limits.at_once:
            raise not_now("CHALLENGES_OFF", "The operator has turned challenges off.")
        require_active(challenger := caller())
        if request.opponent_id in ("", challenger.id):
            raise BadInput("Name an opponent other than yourself. ListOpponents gives their ids.")
        plan = self._plan(request)
        if lacked := lacking(declared_in(request.abilities), plan):
            message = f"Your client has not declared in `abilities` that it can play {' or '.join(lacked)}."
            raise not_now("CLIENT_CANNOT_PLAY", message)
        opponent = await self._opponents.require(request.opponent_id, plan)
        players = [challenger, opponent] if opponent else [challenger]
        settings = settings_for(request, self._limits.hands, players, strategy_in(request.opponent_id))
        creation = TournamentCommand(
            caller=Account(id=challenger.id, name=challenger.name),
            create_tournament=CreateTournamentRequest(settings=settings),
        )
        return Slot(id, challenger.id, request.opponent_id, creation)

    async def _create(self, slot: Slot) -> None:
        request, challenger = slot.creation.create_tournament, slot.creation.caller
        try:
            await self._tournaments.create(slot.tournament_id, request, challenger, challenge=True)
        except Refusal as refusal:
            # Without an answer it may yet be created, so it keeps its slot.
            if refusal.code is not Code.UNAVAILABLE:
                await self._slots.free(slot.tournament_id)
            raise

    async def _get(self, id: str) -> GetTournamentResponse:
        return await self._tournaments.ask(
            GetTournamentRequest(tournament_id=id), GetTournamentResponse, caller()
        )

    async def _as_asked(self, id: str, request: api.CreateChallengeRequest) -> Tournament:
        """Refuses a request that bears the id of a different one."""
        tournament = (await self._get(id)).tournament
        listed = await self._tournaments.ask(
            ListEntriesRequest(tournament_id=id), ListEntriesResponse, caller()
        )
        opponents = [player_id(each.account_id, each.strategy) for each in listed.entries if each.number != 1]
        made = tournament.settings
        asked = plan_to_proto(plan_from_proto(settings_for(request, request.hands or self._limits.hands)))
        if request.opponent_id not in opponents or (asked.game, asked.league) != (made.game, made.league):
            raise reused_request_id()
        return tournament
