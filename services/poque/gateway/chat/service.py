"""poque.v1.ChatService."""

import secrets
from typing import Any

from poque.errors import BadInput, Code, Refusal
from poque.gateway.chat.changes import Changes
from poque.gateway.chat.hearing import Hearing, speaker_of
from poque.gateway.chat.limits import LINE_CHARS
from poque.gateway.chat.lines import Lines
from poque.gateway.chat.mutes import Mutes
from poque.gateway.chat.rooms import Rooms
from poque.inputs.names import folded, visible
from poque.internal.v1.chat_pb2 import AskToSpeakRequest, AskToSpeakResponse, KeptLine
from poque.runtime.process.service import Service
from poque.runtime.redis.members import Members
from poque.runtime.rpc.guard import caller
from poque.runtime.rpc.ids import checked_tournament_id, with_request_id
from poque.runtime.rpc.pages import bad_page_token, page_size
from poque.v1 import chat_pb2 as api
from poque.v1.account_pb2 import ROLE_DIRECTOR, Account
from poque.v1.chat_pb2_grpc import ChatServiceServicer


class ChatService(ChatServiceServicer):
    def __init__(self, service: Service) -> None:
        self._peers, self._members = service.peers, Members(service.redis)
        self._lines, self._mutes = Lines(service.redis), Mutes(service.redis)
        self._hearing = Hearing(service.peers, self._members, self._mutes)
        self._changes = Changes(service.redis, self._lines, self._mutes)
        self.rooms = Rooms(self._lines, self._hearing)
        service.spawn(self.rooms.run())
        service.spawn(self._changes.run())

    async def Say(self, request: api.SayRequest, context: Any) -> api.SayResponse:
        id, me = checked_tournament_id(with_request_id(request).tournament_id), caller()
        line = KeptLine(
            account_id=me.id,
            by_director=me.role == ROLE_DIRECTOR,
            text=_checked_text(request.text),
            nonce=secrets.token_bytes(6),
        )
        if number := await self._lines.number_given(me.id, request):
            lines = [each for each in await self._lines.after(id, number - 1, 1) if each.number == number]
        else:
            line.place.CopyFrom(await self._place_for(request))
            line.number = await self._lines.add(line, request)
            lines = [line]
        if said := await self._hearing.said(lines):
            return api.SayResponse(line=said[0].line)
        # The speaker may have been erased while the line was on its way.
        await self._changes.drop_erased(id)
        return api.SayResponse()

    async def ListChatLines(
        self, request: api.ListChatLinesRequest, context: Any
    ) -> api.ListChatLinesResponse:
        id, me = checked_tournament_id(request.tournament_id), caller().id
        size, token = page_size(request.page_size), request.page_token or "0"
        if not (token.isascii() and token.isdigit() and len(token) < 19):
            raise bad_page_token()
        lines = await self._lines.after(id, max(request.after, int(token)), size + 1)
        # After the lines, so that none is newer than what is known of the reader.
        in_play = await self._hearing.in_play(id, [me])
        return api.ListChatLinesResponse(
            lines=[
                said.line
                for said in await self._hearing.said(lines[:size])
                if said.is_for(me, in_play, with_muted=request.with_muted)
            ],
            next_page_token=str(lines[size - 1].number) if lines[size:] else "",
        )

    async def Mute(self, request: api.MuteRequest, context: Any) -> api.MuteResponse:
        account = await self._account(request.account_id)
        if account.id == caller().id:
            raise BadInput("You cannot mute yourself.")
        await self._mutes.add(caller().id, account.id)
        return api.MuteResponse(speaker=speaker_of(account))

    async def Unmute(self, request: api.UnmuteRequest, context: Any) -> api.UnmuteResponse:
        account = await self._account(request.account_id)
        await self._mutes.remove(caller().id, account.id)
        return api.UnmuteResponse(speaker=speaker_of(account))

    async def ListMutes(self, request: api.ListMutesRequest, context: Any) -> api.ListMutesResponse:
        found = await self._members.current(await self._mutes.muted_by(caller().id))
        accounts = {account.id: account for account in found.values() if not account.erased}.values()
        return api.ListMutesResponse(
            speakers=map(speaker_of, sorted(accounts, key=lambda each: (folded(each.name), each.id)))
        )

    async def _place_for(self, request: api.SayRequest) -> AskToSpeakResponse:
        if request.channel not in api.ChatChannel.values():
            raise BadInput(f"There is no channel {request.channel}.")
        if request.table and request.channel not in (api.CHAT_CHANNEL_UNSPECIFIED, api.CHAT_CHANNEL_TABLE):
            raise BadInput("Only a table's channel takes a table.")
        asked = AskToSpeakRequest(
            tournament_id=request.tournament_id, channel=request.channel, table=request.table
        )
        method = "/poque.internal.v1.VoiceService/AskToSpeak"
        return AskToSpeakResponse.FromString(await self._peers.call("tournament", method, asked, caller()))

    async def _account(self, account_id: str) -> Account:
        account = (await self._members.current([account_id[:100]])).get(account_id)
        if account is None or account.erased:
            message = f"There is no account {account_id[:40]!r}. A line's speaker has the id."
            raise Refusal(Code.NOT_FOUND, "ACCOUNT_NOT_FOUND", message)
        return account


def _checked_text(typed: str) -> str:
    # The Arabic letter mark steers the direction of text too.
    text = visible(typed.replace("\u061c", "")) if len(typed) <= 4 * LINE_CHARS else typed
    if not 0 < len(text) <= LINE_CHARS:
        raise Refusal(Code.INVALID_ARGUMENT, "BAD_TEXT", f"A line has from 1 to {LINE_CHARS} characters.")
    return text
