"""Kept lines as people get them: under their speakers' present names, and only where they may be heard."""

from collections.abc import Container, Iterable, Mapping, Sequence
from typing import NamedTuple

from poque.gateway.chat.mutes import Mutes
from poque.internal.v1.chat_pb2 import FindPlayersRequest, FindPlayersResponse, KeptLine
from poque.runtime.redis.members import Members
from poque.runtime.rpc.peers import Peers
from poque.v1.account_pb2 import Account
from poque.v1.chat_pb2 import CHAT_CHANNEL_RAIL, ChatLine
from poque.v1.settings_pb2 import Member


class Said(NamedTuple):
    line: ChatLine
    entries: frozenset[int]  # those who sat at its table
    muters: Container[str]

    def is_for(self, account_id: str, in_play: Container[str], *, with_muted: bool = False) -> bool:
        if self.line.channel == CHAT_CHANNEL_RAIL and account_id in in_play:
            return False
        return with_muted or self.line.by_director or account_id not in self.muters


class Hearing:
    def __init__(self, peers: Peers, members: Members, mutes: Mutes) -> None:
        self._peers, self._members, self._mutes = peers, members, mutes

    async def said(self, lines: Sequence[KeptLine]) -> list[Said]:
        """Without the lines of erased members, which may have yet to be dropped."""
        accounts = await self._members.current(line.account_id for line in lines)
        muters = await self._mutes.muters_of({account.id for account in accounts.values()})
        return [
            Said(_shown(line, account), frozenset(line.place.entries), muters[account.id])
            for line in lines
            if (account := accounts.get(line.account_id)) and not account.erased
        ]

    async def in_play(self, tournament_id: str, account_ids: Iterable[str]) -> Mapping[str, int]:
        """Those of the accounts that may not hear the rail, each with its table or 0."""
        request = FindPlayersRequest(tournament_id=tournament_id, account_ids=account_ids)
        answer = await self._peers.call("tournament", "/poque.internal.v1.VoiceService/FindPlayers", request)
        return dict(FindPlayersResponse.FromString(answer).tables)


def speaker_of(account: Account) -> Member:
    return Member(account_id=account.id, name=account.name, bot=account.bot)


def _shown(kept: KeptLine, account: Account) -> ChatLine:
    line = ChatLine(
        number=kept.number,
        channel=kept.place.channel,
        table=kept.place.table,
        speaker=speaker_of(account),
        by_director=kept.by_director,
        text=kept.text,
    )
    line.time.FromMilliseconds(kept.number)
    return line
