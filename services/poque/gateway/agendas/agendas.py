"""The agendas of the accounts whose own streams this gateway holds.

Nothing is stored and nothing is polled. One task reads the entries that are said to have changed, and those
of all newcomers together, and tells each stream of what differs. So whatever fails, reading again mends it.
"""

import asyncio
from collections.abc import Collection
from contextlib import nullcontext, suppress
from dataclasses import dataclass, field

from poque.errors import Code, Refusal
from poque.gateway.agendas.offers import Offers
from poque.gateway.agendas.turns import TurnWatch
from poque.gateway.listener import Listener
from poque.gateway.session import Backends, Send
from poque.internal.v1.engagements_pb2 import FindEngagementsRequest, FindEngagementsResponse
from poque.internal.v1.writer_pb2 import EncodedResponse
from poque.runtime.cluster.presence import BEAT_MS
from poque.runtime.cluster.willing import Offer
from poque.runtime.process.clock import now_ms
from poque.runtime.rpc.peers import PATIENCE_S
from poque.v1 import tournament_pb2 as api
from poque.v1.agenda_pb2 import AccountEvent, Engagement
from poque.v1.play_pb2 import FollowAccountRequest
from poque.wire.states import OVER

_FIND = "/poque.internal.v1.EngagementService/FindEngagements"
_ACCOUNTS_A_CALL = 2000
# So that changes gather, however fast the play.
_REST_S = 0.02
# A search asks every tournament that is not over, so it is followed by a rest some times as long as it took.
_RESTS_A_SEARCH = 4
_LONGEST_REST_S = 1
# How long a stream's first message waits for its tables.
_TABLES_S = 2


@dataclass(slots=True)
class _Agenda:
    # Each stream, and whether it wants turns. Those that have had their first message are also in `live`.
    streams: dict[Listener, bool] = field(default_factory=dict)
    live: set[Listener] = field(default_factory=set)
    # By tournament.
    engagements: dict[str, Engagement] = field(default_factory=dict)


class Agendas:
    def __init__(self, backends: Backends, offers: Offers) -> None:
        self._backends, self._offers = backends, offers
        # By account.
        self._agendas: dict[str, _Agenda] = {}
        # By tournament.
        self._watches: dict[str, TurnWatch] = {}
        # By tournament, the accounts whose entries have changed. None is all of them.
        self._changed: dict[str, set[str] | None] = {}
        self._newcomers: dict[Listener, asyncio.Event] = {}
        self._has_gap = False
        self._search_at = 0.0
        self._work = asyncio.Event()

    def online_among(self, account_ids: Collection[str]) -> list[str]:
        return [each for each in account_ids if each in self._agendas]

    def note_change(self, tournament_id: str, account_ids: Collection[str]) -> None:
        here = self.online_among(account_ids)
        if not account_ids and self._agendas:
            self._changed[tournament_id] = None
        elif here and (known := self._changed.setdefault(tournament_id, set())) is not None:
            known.update(here)
        self._work.set()

    def note_gap(self) -> None:
        self._has_gap = True
        self._work.set()

    async def follow(self, listener: Listener, send: Send, request: FollowAccountRequest) -> None:
        """Serves one stream until it is cancelled."""
        offer, is_willing = Offer(listener.id, listener.account_id), request.HasField("accept_challenges")
        async with self._offers.standing(offer, request.accept_challenges) if is_willing else nullcontext():
            await self._follow(listener, send, wants_turns=request.turns)

    async def _follow(self, listener: Listener, send: Send, *, wants_turns: bool) -> None:
        agenda = self._agendas.setdefault(listener.account_id, _Agenda())
        agenda.streams[listener] = wants_turns
        try:
            await self._open(listener, agenda)
            while True:
                listener.has_news.clear()
                listener.told_at = asyncio.get_running_loop().time()
                events, listener.events = listener.events, []
                await send(EncodedResponse(events=events))
                await listener.has_news.wait()
        finally:
            self._newcomers.pop(listener, None)
            agenda.live.discard(listener)
            del agenda.streams[listener]
            for engagement in agenda.engagements.values():
                self._mind_turns(agenda, engagement)
            if not agenda.streams:
                del self._agendas[listener.account_id]

    async def run(self) -> None:
        while True:
            await self._work.wait()
            self._work.clear()
            try:
                await self._read_changes()
                await self._search()
            except Refusal:
                self.note_gap()
                await asyncio.sleep(BEAT_MS / 1000)
            await asyncio.sleep(_REST_S)

    async def _open(self, listener: Listener, agenda: _Agenda) -> None:
        self._newcomers[listener] = is_read = asyncio.Event()
        self._work.set()
        try:
            await asyncio.wait_for(is_read.wait(), PATIENCE_S)
        except TimeoutError:
            message = "The tournament service is down. Try again shortly."
            raise Refusal(Code.UNAVAILABLE, "UNAVAILABLE", message) from None
        wants_turns = agenda.streams[listener]
        with suppress(TimeoutError):
            async with asyncio.timeout(_TABLES_S):
                for tournament_id in list(agenda.engagements):
                    if wants_turns and (watch := self._watches.get(tournament_id)):
                        await watch.is_current.wait()

        first = AccountEvent()
        first.agenda.read_time.FromMilliseconds(now_ms())
        for tournament_id, engagement in agenda.engagements.items():
            first.agenda.engagements.append(engagement)
            if wants_turns and (watch := self._watches.get(tournament_id)):
                first.agenda.turns.extend(watch.turns_of(engagement.entry.number))
        listener.events.append(first.SerializeToString())
        agenda.live.add(listener)

    async def _read_changes(self) -> None:
        changed, self._changed = self._changed, {}
        reads = (self._read(accounts or self._agendas, [each]) for each, accounts in changed.items())
        # None may outlive this round, or its answer could follow a later one's.
        for outcome in await asyncio.gather(*reads, return_exceptions=True):
            if outcome is not None:
                raise outcome

    async def _search(self) -> None:
        """Reads the whole agendas of newcomers, or after a gap of everyone."""
        if not (self._newcomers or self._has_gap):
            return
        loop = asyncio.get_running_loop()
        if (began := loop.time()) < self._search_at:
            loop.call_later(self._search_at - began, self._work.set)
            return
        newcomers = dict(self._newcomers)
        accounts = set(self._agendas) if self._has_gap else {each.account_id for each in newcomers}
        self._has_gap = False
        # One that has ended unheard of is no longer among the open.
        known = {each for account_id in accounts for each in self._agendas[account_id].engagements}
        await self._read(accounts, known, all_open=True)
        for listener, is_read in newcomers.items():
            self._newcomers.pop(listener, None)
            is_read.set()
        self._search_at = loop.time() + min(_RESTS_A_SEARCH * (loop.time() - began), _LONGEST_REST_S)

    async def _read(
        self, accounts: Collection[str], tournaments: Collection[str], *, all_open: bool = False
    ) -> None:
        ids = list(accounts)
        for first in range(0, len(ids), _ACCOUNTS_A_CALL):
            request = FindEngagementsRequest(
                account_ids=ids[first : first + _ACCOUNTS_A_CALL],
                tournament_ids=tournaments,
                all_open=all_open,
            )
            found = await self._backends.peers.call("tournament", _FIND, request)
            for engagement in FindEngagementsResponse.FromString(found).engagements:
                # A copy, since a part would keep the whole answer in memory.
                self._take(Engagement.FromString(engagement.SerializeToString()))

    def _take(self, engagement: Engagement) -> None:
        if (agenda := self._agendas.get(engagement.entry.account_id)) is None:
            return
        is_past = engagement.state in OVER or engagement.entry.state == api.ENTRY_STATE_WITHDRAWN
        known = agenda.engagements.pop(engagement.tournament_id, None)
        if not is_past:
            agenda.engagements[engagement.tournament_id] = engagement
        self._mind_turns(agenda, engagement)
        if engagement != known and (known or not is_past):
            told = [AccountEvent(engagement=engagement).SerializeToString()]
            for listener in agenda.live:
                listener.tell(told)

    def _mind_turns(self, agenda: _Agenda, engagement: Engagement) -> None:
        tournament_id, entry = engagement.tournament_id, engagement.entry
        watch = self._watches.get(tournament_id)
        tables = [entry.table] if entry.table else entry.tables
        if tables and tournament_id in agenda.engagements and any(agenda.streams.values()):
            if watch is None:
                watch = self._watches[tournament_id] = TurnWatch(
                    self._backends, tournament_id, self._tell_turn
                )
            watch.add(entry.number, entry.account_id, tables)
        elif watch:
            watch.remove(entry.number)
            if not watch.seats:
                del self._watches[tournament_id]

    def _tell_turn(self, account_id: str, event: AccountEvent) -> None:
        agenda, told = self._agendas[account_id], [event.SerializeToString()]
        for listener in agenda.live:
            if agenda.streams[listener]:
                listener.tell(told)
