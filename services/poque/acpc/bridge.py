"""An entry in a league, with an agent at each of its matches."""

import asyncio
from collections import deque
from collections.abc import Callable
from dataclasses import dataclass

from poque.acpc.agents import Agent, Agents, NoAgent
from poque.acpc.lines import Terms
from poque.acpc.match import Match
from poque.client import Action, Seat, Trouble, Turn
from poque.errors import BadInput
from poque.v1 import table_pb2
from poque.v1 import tournament_pb2 as api
from poque.v1.event_pb2 import Event

_TO_THE_FIELD = {api.ENTRY_CHANGE_REGISTERED: 1, api.ENTRY_CHANGE_WITHDRAWN: -1}


@dataclass
class Tally:
    """Of the hands that ended while the bridge ran."""

    hands: int = 0
    chips: int = 0


class Bridge:
    """`report` is given a kind of trouble and a sentence."""

    def __init__(
        self, league: api.Tournament, agents: Agents, terms: Terms, report: Callable[[str, str], None]
    ) -> None:
        self._league, self._agents, self._terms, self.report = league, agents, terms, report
        self.tally = Tally()
        self._rivals = league.counts.entrants  # until the start, and house bots apart
        self._spares: deque[asyncio.Task[Agent]] = deque()
        self._matches: dict[int, Match] = {}  # by table
        self._serving: dict[int, asyncio.Task[None]] = {}
        self._leaving: list[asyncio.Task[None]] = []
        self._is_absent = self._is_coming = False

    async def start_agents(self) -> None:
        """Waits until there is one for each match that is foreseen. Raises NoAgent."""
        # The first alone, so that a wrong command fails only once.
        self._spares.append(asyncio.create_task(self._agents.next()))
        await self._spares[0]
        self._start_spares()
        await asyncio.gather(*self._spares)

    def _start_spares(self) -> None:
        """An agent may take longer to load than a turn lasts."""
        bots = self._league.settings.house_bots
        while len(self._spares) < max(bots.fill_to - 1, self._rivals + sum(bots.counts.values())):
            self._spares.append(asyncio.create_task(self._agents.next()))

    async def play(self, seat: Seat, on_event: Callable[[Event], None]) -> None:
        """Until the entry's place is final."""
        self._seat = seat
        loop, queue = asyncio.get_running_loop(), asyncio.Queue[Turn | Event | Trouble | None]()

        def pass_on() -> None:
            try:
                for news in seat:
                    loop.call_soon_threadsafe(queue.put_nowait, news)
            finally:
                loop.call_soon_threadsafe(queue.put_nowait, None)

        passing = asyncio.create_task(asyncio.to_thread(pass_on))
        while (news := await queue.get()) is not None:
            if isinstance(news, Event):
                self._see(news)
                on_event(news)
            elif isinstance(news, Trouble):
                self.report(news.kind, news.message.rstrip("."))
            elif seat.is_open(news):
                self._match_at(news.table).take_turn(news)
        await passing

    async def close(self) -> None:
        """Hangs up on every agent, and waits for those that are ours to end."""
        tasks = [*self._serving.values(), *self._spares]
        for task in tasks:
            task.cancel()
        outcomes = await asyncio.gather(*tasks, return_exceptions=True)
        await asyncio.gather(
            *self._leaving, *(each.dismiss() for each in outcomes if isinstance(each, Agent))
        )
        for outcome in outcomes:
            if isinstance(outcome, Exception) and not isinstance(outcome, NoAgent):
                raise outcome

    def answer(self, turn: Turn, action: Action, fault: table_pb2.FaultKind.ValueType) -> None:
        self._seat.answer(turn, action, fault)

    def _see(self, event: Event) -> None:
        changed = event.tournament.entry_changed
        if event.table:
            self._see_at_table(event)
        elif event.welcome.entries:
            self._is_absent, self._rivals = False, event.welcome.tournament.counts.entrants - 1
            self._is_coming = event.welcome.tournament.state == api.TOURNAMENT_STATE_REGISTERING
        elif self._seat.change_in(event):
            self._is_absent = changed.entry.absent
        elif not changed.entry.strategy:
            self._rivals += _TO_THE_FIELD.get(changed.change, 0)
        if self._is_coming and not self._serving:
            self._start_spares()
        self._come_back_if_able()

    def _see_at_table(self, event: Event) -> None:
        if event.HasField("hand_began") or event.table_state.HasField("hand"):
            self._match_at(event.table)
        if (match := self._matches.get(event.table)) is None:
            return
        if event.HasField("hand_state") or event.table_state.HasField("hand"):
            self._check_terms(event.hand_state if event.HasField("hand_state") else event.table_state.hand)
        match.see(event)
        if event.HasField("hand_ended"):
            stacks = {each.entry: each.amount for each in event.hand_ended.stacks}
            self.tally.hands += 1
            self.tally.chips += stacks[self._seat.entry.number] - self._league.settings.stack
        if event.seating_changed.closed:
            del self._matches[event.table]
            self._serving[event.table].cancel()

    def _check_terms(self, hand: table_pb2.HandView) -> None:
        """The director may edit a league until it starts, and the agents have been told the old game."""
        level, first = self._league.clock.level, hand.players[0]
        is_settled = hand.pot == 0
        same_stack = is_settled or first.stack + first.put_in == self._league.settings.stack
        if (hand.game, hand.stakes) != (level.game, level.stakes) or not same_stack:
            raise BadInput("The league's game, stakes or stack have been changed. Run this command again.")

    def _come_back_if_able(self) -> None:
        """Only for an agent that has shown life, so that one which hangs keeps no table waiting."""
        if self._is_absent and any(
            each.has_missed_a_turn and each.is_responsive for each in self._matches.values()
        ):
            self._is_absent = False
            for match in self._matches.values():
                match.has_missed_a_turn = False
            self._seat.come_back()

    def _match_at(self, table: int) -> Match:
        if table not in self._matches:
            self._matches[table] = match = Match(self._seat.entry.number, self._terms, self)
            self._serving[table] = asyncio.create_task(self._serve(table, match))
        return self._matches[table]

    async def _serve(self, table: int, match: Match) -> None:
        """Keeps an agent at the match until it is cancelled."""
        failures = 0
        while failures != self._agents.most_failures:
            try:
                await self._converse(
                    await (self._spares.popleft() if self._spares else self._agents.next()), match
                )
                cause = "The agent hung up"
            except NoAgent as error:
                cause = str(error)
            failures += 1
            self.report("failed", f"{cause}, at table {table}")
        self.report(
            "abandoned", f"The agent failed {failures} times at table {table}. The timeout rule plays on"
        )
        match.give_up()
        self._come_back_if_able()

    async def _converse(self, agent: Agent, match: Match) -> None:
        try:
            match.attach(agent.send)
            self._come_back_if_able()
            async for line in agent.lines():
                match.hear(line)
                self._come_back_if_able()
        finally:
            match.detach()
            self._leaving.append(asyncio.create_task(agent.dismiss()))
