"""poque.v1.RosterService."""

import asyncio
from collections.abc import Sequence
from typing import Any

from poque.errors import BadInput, Code, Refusal
from poque.gateway.accounts.qr_codes import drawn
from poque.gateway.accounts.store import Accounts, checked_name, checked_tag
from poque.gateway.limits import ACCOUNTS_A_REQUEST, ROSTER_BYTES
from poque.inputs.names import account_key, address_of
from poque.inputs.roster import Player, Roster, match_accounts, parse_roster
from poque.inputs.roster.changes import changes_among
from poque.inputs.text import MEGABYTE
from poque.runtime.rpc.guard import caller
from poque.runtime.rpc.pages import MOST_SIZE
from poque.runtime.rpc.peers import Peers
from poque.v1 import lobby_pb2 as lobby
from poque.v1 import roster_pb2 as api
from poque.v1.account_pb2 import ROLE_DIRECTOR, Account
from poque.v1.roster_pb2_grpc import RosterServiceServicer

_LOBBY = "/poque.v1.LobbyService"


class RosterService(RosterServiceServicer):
    def __init__(self, accounts: Accounts, peers: Peers) -> None:
        self._accounts, self._peers = accounts, peers

    async def PreviewRoster(
        self, request: api.PreviewRosterRequest, context: Any
    ) -> api.PreviewRosterResponse:
        # A long list takes long enough to hold up the turns that the gateway has to deliver.
        roster = await asyncio.to_thread(_read, request)
        preview = await asyncio.to_thread(_compared, roster, await self._every_account())
        if any(not row.HasField("account") for row in preview.rows):
            try:
                preview.series.extend(await self._listing_series())
            except Refusal as refusal:
                preview.notes.append(f"The series could not be looked at. {refusal.message}")
        return preview

    async def DrawQrCodes(self, request: api.DrawQrCodesRequest, context: Any) -> api.DrawQrCodesResponse:
        return api.DrawQrCodesResponse(codes=await asyncio.to_thread(drawn, request.links))

    async def _every_account(self) -> list[Account]:
        every, after = await self._accounts.page(b"", MOST_SIZE)
        while after:
            more, after = await self._accounts.page(after, MOST_SIZE)
            every += more
        return [account for account in every if not account.erased]

    async def _listing_series(self) -> list[api.ListingSeries]:
        found, asked = [], lobby.ListSeriesRequest(page_size=MOST_SIZE)
        while True:
            answer = await self._peers.call("tournament", f"{_LOBBY}/ListSeries", asked, caller())
            page = lobby.ListSeriesResponse.FromString(answer)
            for series in page.series:
                if not series.HasField("end_time") and await self._lists_players(series.id):
                    found.append(api.ListingSeries(series_id=series.id, name=series.settings.name))
            if not page.next_page_token:
                return found
            asked.page_token = page.next_page_token

    async def _lists_players(self, series_id: str) -> bool:
        asked = lobby.GetSeriesRequest(series_id=series_id)
        answer = await self._peers.call("tournament", f"{_LOBBY}/GetSeries", asked, caller())
        entries = lobby.GetSeriesResponse.FromString(answer).series.settings.entries
        return bool(entries.roster or entries.invited)


def _read(request: api.PreviewRosterRequest) -> Roster:
    if request.file and request.players:
        raise BadInput("Send a `file` or its `players`, not both.")
    if request.players:
        return Roster(_players(request.players), [])
    source = request.file_name[:200] or "The roster"
    if len(request.file) > ROSTER_BYTES:
        raise BadInput(f"{source}: It is larger than {ROSTER_BYTES // MEGABYTE} MB.")
    return parse_roster(request.file, source, request.sheet[:200] or None, request.encoding[:200] or None)


def _players(sent: Sequence[api.RosterPlayer]) -> list[Player]:
    if len(sent) > ACCOUNTS_A_REQUEST:
        message = f"A roster may have at most {ACCOUNTS_A_REQUEST:,} players."
        raise Refusal(Code.INVALID_ARGUMENT, "TOO_MANY_ITEMS", message)
    players: dict[str, Player] = {}
    for each in sent:
        player = Player(checked_name(each.name), checked_tag(each.tag), each.bot)
        if players.setdefault(account_key(player.name, player.tag), player) is not player:
            message = f"{player.name!r} is there twice. Give each a tag that tells them apart."
            raise Refusal(Code.INVALID_ARGUMENT, "NAME_REPEATED", message)
    return list(players.values())


def _compared(roster: Roster, accounts: list[Account]) -> api.PreviewRosterResponse:
    matches = match_accounts(roster.players, accounts)
    changes = changes_among(matches, accounts)
    preview = api.PreviewRosterResponse(notes=roster.notes, encoding=roster.encoding or "")
    present = set()
    for player in roster.players:
        row = preview.rows.add(player=api.RosterPlayer(**player._asdict()), status=api.ROSTER_STATUS_NEW)
        if account := matches.known.get(player):
            gains_address = address_of(player.tag) and not address_of(account.tag)
            row.status = api.ROSTER_STATUS_ADDRESS_ADDED if gains_address else api.ROSTER_STATUS_KNOWN
            row.account.CopyFrom(account)
            present.add(account.id)
        elif change := changes.get(player):
            row.status = api.ROSTER_STATUS_CHANGED if change.clear else api.ROSTER_STATUS_DOUBTFUL
            row.candidates.extend(change.candidates)
            if change.clear:
                present.add(change.candidates[0].id)
    preview.missing.extend(
        each for each in accounts if not (each.id in present or each.retired or each.role == ROLE_DIRECTOR)
    )
    return preview
