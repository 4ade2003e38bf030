"""One run of the client's command, in a tournament of its own, and the ways to wait on it."""

import asyncio
import contextlib
from collections.abc import AsyncIterator, Callable, Sequence
from dataclasses import dataclass
from typing import TypeAlias

from poque.client_check.cable import Cable
from poque.client_check.coverage import Coverage
from poque.client_check.declarations import Declarations
from poque.client_check.findings import Fault, Skipped, Unfinished
from poque.client_check.opponents import Opponents
from poque.client_check.options import Options, environment_for
from poque.client_check.points import Point
from poque.client_check.process import ClientProcess, running
from poque.client_check.relay import Relay
from poque.client_check.tournaments import Setup
from poque.client_check.traffic import SentTurn, Traffic
from poque.client_check.venue import PLATFORM_S, Venue
from poque.operations.launcher.ports import reserve_ports
from poque.rules.games import Game

Condition: TypeAlias = Callable[[], object]

# An answer that is sent at the deadline has yet to arrive.
_GRACE_S = 1.0
# A client that has registered may wait for the start before it joins.
_JOIN_BEFORE_START_S = 2.0
_MOST_WITHHELD = 200


@dataclass
class Run:
    options: Options
    venue: Venue
    coverage: Coverage
    games: Sequence[Game]
    setup: Setup
    tournament_id: str
    traffic: Traffic
    relay: Relay
    cable: Cable
    opponents: Opponents
    process: ClientProcess

    async def until(self, condition: Condition, seconds: float, *, may_exit: bool = False) -> bool:
        """False if the time runs out. Raises whatever has ended the run meanwhile."""
        traffic = self.traffic
        with contextlib.suppress(TimeoutError):
            async with asyncio.timeout(seconds):
                while not traffic.trouble and not condition():
                    # The verdict on its last action may be why it left.
                    if self.process.status is not None and not may_exit and not traffic.actions_in_flight:
                        raise self._exit_fault()
                    traffic.changed.clear()
                    await traffic.changed.wait()
        if traffic.trouble:
            raise traffic.trouble
        return bool(condition())

    async def begin(self) -> None:
        """Starts the tournament once the client is in it, and returns once its stream is open."""
        traffic, start_s = self.traffic, self.options.start_s
        is_in = (lambda: traffic.calls) if self.options.entered else (lambda: traffic.has_registered)
        try:
            if await self.until(is_in, start_s):
                await self.until(lambda: traffic.cursors, _JOIN_BEFORE_START_S)
                await self._start()
                if await self.until(lambda: traffic.cursors, start_s):
                    return
            what = f"It had not joined after {start_s:g} s.{traffic.last_refusal}"
        except Fault as fault:
            if fault.point or traffic.cursors:
                raise
            what = str(fault)
        raise Fault(f"{what} {self._how_far()}", point=Point.JOIN)

    async def answers(self, turns: Sequence[SentTurn], *, unless: Condition = lambda: False) -> None:
        """Waits until the platform has taken an answer to each."""
        patience_s = self.options.patience_s

        def unanswered() -> list[SentTurn]:
            return [] if unless() else [sent for sent in turns if sent.is_open]

        if await self.until(lambda: not unanswered(), patience_s + _GRACE_S):
            return
        if not await self.until(lambda: not self.traffic.actions_in_flight, PLATFORM_S):
            raise Unfinished("The private platform did not answer an action.")
        if left := unanswered():
            message = f"It left {left[0]} unanswered for {patience_s:g} s.{self.traffic.last_refusal}"
            raise Fault(message, kind=left[0].kind)

    async def takes_a_turn(self, *, unless: Condition = lambda: False) -> None:
        """Waits until a turn has come and is answered, by the client or for it."""
        traffic = self.traffic
        before = len(traffic.played) + traffic.withheld

        def has_come() -> object:
            return len(traffic.played) + traffic.withheld > before or traffic.open_turns or unless()

        await self.platform_brings(has_come)
        await self.answers(traffic.open_turns, unless=unless)

    async def plays(self, turns: int = 0, *, until: Condition = lambda: True) -> None:
        """Waits until the client has answered so many more turns, and the condition holds."""
        traffic = self.traffic
        played, withheld = len(traffic.played) + turns, traffic.withheld

        def is_done() -> object:
            return len(traffic.played) >= played and until()

        while not is_done():
            if traffic.withheld > withheld + _MOST_WITHHELD:
                raise Skipped("It needs a kind of turn that the client can answer.")
            await self.takes_a_turn(unless=is_done)

    async def platform_brings(self, condition: Condition) -> None:
        """Waits for something that needs no more of the client than an open stream."""
        if await self.until(condition, self.options.patience_s):
            return
        if not await self.until(lambda: self.traffic.open_streams or condition(), self.options.patience_s):
            raise Fault(f"It has no stream open, and did not open one.{self.traffic.last_refusal}")
        if not await self.until(condition, PLATFORM_S):
            raise Unfinished("The private platform stopped dealing.")

    async def _start(self) -> None:
        """The client's actions wait meanwhile, since an opponent who had won a pot could not rebuy."""
        is_ready = asyncio.Event()
        self.relay.intercept = lambda _: is_ready.wait()
        await self.venue.start(self.tournament_id, self.setup)
        self.relay.stop_meddling()
        is_ready.set()

    def _exit_fault(self) -> Fault:
        sent = next(iter(self.traffic.open_turns), None)
        when = f", leaving {sent} unanswered" if sent else ""
        return Fault(
            f"It {self.process.exit_words}{when}.{self.traffic.last_refusal}",
            kind=sent.kind if sent else None,
        )

    def _how_far(self) -> str:
        if self.traffic.has_registered:
            return "It registered, but had no stream."
        if self.traffic.calls and self.options.entered:
            return f"It called {', '.join(sorted(self.traffic.calls))}."
        if self.traffic.calls:
            return "It did not register. If it expects the director to enter it, use --entered."
        if self.cable.has_been_reached:
            return "It connected, but made no gRPC call. The private platform has no TLS."
        told = (
            ""
            if self.options.entered
            else ", and the tournament's id as its last argument or as {tournament}"
        )
        return f"It never connected. It is given POQUE_ADDRESS and POQUE_TOKEN{told}."


@contextlib.asynccontextmanager
async def started(
    options: Options, venue: Venue, setup: Setup, declarations: Declarations, coverage: Coverage
) -> AsyncIterator[Run]:
    async with contextlib.AsyncExitStack() as stack:
        # The relay gives each turn its deadline, and no wait of the check's may reach the table's own.
        turn_s = 2 * (options.start_s + PLATFORM_S)
        id = await venue.create(setup, turn_s=turn_s, with_client=options.entered)
        stack.push_async_callback(venue.cancel, id)
        opponents = Opponents(venue.opponents[: setup.opponents])
        await stack.enter_async_context(opponents.playing(venue.channel, id))

        traffic = Traffic(opponents.client_entry, declarations, coverage)
        relay = Relay(venue.channel, venue.client, id, traffic, options.patience_s)
        (port,) = reserve_ports(stack.enter_context(contextlib.ExitStack()), 0)
        cable = Cable(port, await stack.enter_async_context(relay.serving()))
        await cable.plug_in()
        stack.callback(cable.unplug)

        given = id, cable.address, venue.client.token
        process = await stack.enter_async_context(
            running(
                options.command_for(*given), environment_for(*given), traffic.changed.set, echo=options.echo
            )
        )
        yield Run(
            options, venue, coverage, declarations.games, setup, id, traffic, relay, cable, opponents, process
        )
