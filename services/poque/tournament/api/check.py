"""A director's check of settings, drafts and files. Long ones take a while, so the work is in threads."""

import asyncio
from collections import Counter
from typing import Any

from google.protobuf.json_format import MessageToDict

from poque.errors import BadInput, Code, Refusal
from poque.inputs.names import Player, folded, visible
from poque.inputs.tournament_draft import draft_of, filled_draft, read_draft
from poque.inputs.tournament_file import read_uploaded_file
from poque.inputs.tournament_writing import file_text, listed_ids
from poque.plan import Plan, SettingError
from poque.plan.mistakes import MOST_MISTAKES
from poque.runtime.process.clock import now_ms
from poque.runtime.rpc.rights import director
from poque.tournament.api import drafts
from poque.tournament.api.strategy_warnings import StrategyWarnings
from poque.tournament.api.targets import Targets, target_named
from poque.tournament.season.store import Seasons
from poque.v1 import check_pb2 as api
from poque.v1.check_pb2_grpc import CheckServiceServicer
from poque.v1.lobby_pb2 import GetTournamentRequest, GetTournamentResponse
from poque.v1.settings_pb2 import TournamentSettings
from poque.wire.check import check, field_error
from poque.wire.plan import plan_from_proto, plan_to_proto

_MOST_NAME_CHARS = 100


class Checks(CheckServiceServicer):
    def __init__(self, strategies: StrategyWarnings, targets: Targets, seasons: Seasons) -> None:
        self._strategies, self._targets, self._seasons = strategies, targets, seasons
        self._tournaments = targets.tournaments

    async def CheckTournament(
        self, request: api.CheckTournamentRequest, context: Any
    ) -> api.CheckTournamentResponse:
        director()
        return await self._check(request, await self._unknown_in(request.settings))

    async def GetDraftOptions(
        self, request: api.GetDraftOptionsRequest, context: Any
    ) -> api.GetDraftOptionsResponse:
        director()
        targets, strategies = await self._targets.open(), await self._strategies.installed()
        return await asyncio.to_thread(
            drafts.draft_options, now_ms(), request.zone[:100], targets, strategies
        )

    async def CheckDraft(self, request: api.CheckDraftRequest, context: Any) -> api.CheckDraftResponse:
        caller, response = director(), api.CheckDraftResponse()
        if request.tournament_id:
            asked = GetTournamentRequest(tournament_id=request.tournament_id)
            tournament = (await self._tournaments.ask(asked, GetTournamentResponse, caller)).tournament
            response.amendable.extend(drafts.amendable(tournament))
        plan, mistakes = await asyncio.to_thread(_read, request, response)
        if plan:
            settings = await asyncio.to_thread(plan_to_proto, plan, members=True)
            if not response.amendable:
                mistakes += drafts.missed_starts(plan, now_ms())
                mistakes += await self._unknown_in(settings, request.tournament_id)
        if mistakes or not plan:
            response.errors.extend(field_error(each.place, each.cause) for each in mistakes[:MOST_MISTAKES])
            return response
        whole = api.CheckTournamentRequest(settings=settings, entrants=request.entrants)
        if response.amendable:
            # Its start is behind it, which is no cause for a warning.
            whole.after_time.FromMilliseconds(0)
        checked = await self._check(whole, [])
        for error in checked.errors:
            response.errors.add(field=error.field.removeprefix("settings."), message=error.message)
        if not checked.errors:
            response.MergeFrom(
                api.CheckDraftResponse(
                    warnings=checked.warnings, settings=checked.settings, preview=checked.preview
                )
            )
        return response

    async def ReadTournamentFile(
        self, request: api.ReadTournamentFileRequest, context: Any
    ) -> api.ReadTournamentFileResponse:
        director()
        name = visible(request.file_name[:_MOST_NAME_CHARS]) or "The file"
        try:
            file = await asyncio.to_thread(read_uploaded_file, request.content, name, now_ms())
            accounts = await self._tournaments.members.every() if file.players else []
            plan, left_out = await asyncio.to_thread(file.with_known_accounts, accounts)
        except BadInput as error:
            return api.ReadTournamentFileResponse(mistakes=str(error).split("\n"))
        response = api.ReadTournamentFileResponse(omissions=[*file.unread, *left_out])
        draft = await asyncio.to_thread(draft_of, plan, {each.id: each.name for each in accounts})
        if satellite := plan.satellite:
            draft["satellite"]["target"] = target_named(satellite.target, await self._targets.open())
            if not draft["satellite"]["target"]:
                cause = f"{satellite.target!r} is not the name of one event that takes entries."
                response.omissions.append(f"{name}: satellite.target: {cause} Choose it in the form.")
        response.draft.update(draft)
        return response

    async def WriteTournamentFile(
        self, request: api.WriteTournamentFileRequest, context: Any
    ) -> api.WriteTournamentFileResponse:
        director()
        plan = await asyncio.to_thread(plan_from_proto, request.settings)
        lists_anyone = any(ids for _, _, ids in listed_ids(plan))
        accounts = await self._tournaments.members.every() if lists_anyone else []
        namesakes = Counter(folded(each.name) for each in accounts)
        players = {
            id: Player(each.name, each.tag if namesakes[folded(each.name)] > 1 else "")
            for each in accounts
            for id in (each.id, *each.merged_accounts)
        }
        target = ""
        if satellite := plan.satellite:
            # A name serves on another platform too, but only if it leads back here.
            leads_back = target_named(satellite.target_name, await self._targets.open()) == satellite.target
            target = satellite.target_name if leads_back else ""
        return await asyncio.to_thread(_written, plan, players, target)

    async def _unknown_in(self, settings: TournamentSettings, own_id: str = "") -> list[SettingError]:
        """The mistakes that only the platform can see. It fills in a satellite's target."""
        mistakes = await self._targets.fill_in(settings, own_id)
        try:
            await self._seasons.require_named(settings.season.name)
        except Refusal as refusal:
            mistakes.append(SettingError(("season", "name"), refusal.message))
        return mistakes

    async def _check(
        self, request: api.CheckTournamentRequest, found: list[SettingError]
    ) -> api.CheckTournamentResponse:
        response = await asyncio.to_thread(check, request, now_ms(), found)
        response.warnings.extend(await self._strategies.of(response.settings.house_bots))
        return response


def _read(
    request: api.CheckDraftRequest, response: api.CheckDraftResponse
) -> tuple[Plan | None, list[SettingError]]:
    try:
        draft = MessageToDict(request.draft)
    except ValueError:
        raise Refusal(Code.INVALID_ARGUMENT, "BAD_REQUEST", "draft: A number in it is not finite.") from None
    plan, mistakes = read_draft(draft, now_ms())
    if plan:
        response.filled.update(filled_draft(plan))
    return plan, mistakes


def _written(plan: Plan, players: dict[str, Player], target: str) -> api.WriteTournamentFileResponse:
    response = api.WriteTournamentFileResponse(text=file_text(plan, players.get, target))
    response.draft.update(draft_of(plan, {id: player.name for id, player in players.items()}))
    return response
