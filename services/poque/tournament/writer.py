"""Runs this replica's tournaments: their clocks, their orders to tables, and their crews of house bots."""

import asyncio
from collections import defaultdict
from collections.abc import Callable
from functools import partial
from typing import Any

from poque.internal.v1.tournament_pb2 import HandPlayed, TournamentCommand
from poque.rules import versions
from poque.runtime.cluster.crews import Crew, CrewQueue
from poque.runtime.cluster.presence import CUT, RUNNER
from poque.runtime.journal.answers import Answer
from poque.runtime.journal.machine import Machine
from poque.runtime.journal.router import Router
from poque.runtime.journal.writer import Writer
from poque.runtime.process import chance
from poque.runtime.process.clock import now_ms
from poque.runtime.process.service import Service
from poque.runtime.process.telemetry import log
from poque.tournament.commands.dispatch import TournamentMachine
from poque.tournament.commands.orders import Kind, Order, standing_orders_of
from poque.tournament.failing_orders import FailingOrders
from poque.tournament.machine.state import Tournament
from poque.tournament.outages import NEEDED_TO_PLAY, Outages, borne_out
from poque.wire.fields import Fields

WATCHED = (*NEEDED_TO_PLAY, "archive", "bots", RUNNER, CUT)
_TIME_UP = TournamentCommand(time_up=True).SerializeToString()
_LATEST_RULES = TournamentCommand(rules_version=versions.LATEST).SerializeToString()
_COMMAND, _PLAYED = Fields(TournamentCommand), Fields(HandPlayed)
_RETRY_S = 1
# A table's answers to an order that a later one has overtaken.
_OVERTAKEN = ("TABLE_CLOSED", "STALE_ORDER")


class TournamentWriter(Writer[Machine[Any], Any]):
    def __init__(self, service: Service) -> None:
        super().__init__(service)
        self._tables = Router(service, "table")
        self._crews = CrewQueue(service)
        # The call that waits for each table's hand, by tournament and table.
        self._hands: dict[tuple[str, int], int] = {}
        # In a seeded practice, the answers that wait for those of hands that were ordered earlier.
        self._early: dict[int, Callable[[], None]] = {}
        self._outages = Outages(service.directory)
        # Since when each tournament has been unable to play.
        self._halted_ms: dict[str, int] = {}
        self._failures = FailingOrders(service.problems)
        service.spawn(self._failures.watch())
        # Ahead of the writer's own listener, which may take over a tournament whose deadline has passed.
        service.directory.listeners.insert(0, self._watch_for_outage)
        service.spawn(self._tend_crews())

    def restore(self, key: str, snapshot: bytes) -> Machine[Any]:
        return TournamentMachine(key, snapshot)

    def stamp(self, machine: Machine[Any], command: bytes, now: int) -> bytes:
        """Many a command can start a tournament, so each bears the version. Messages concatenate."""
        return command + _LATEST_RULES if isinstance(machine, TournamentMachine) else command

    def resume(self, key: str, machine: Machine[Any], down_since_ms: int) -> None:
        self._give_time_back(key, machine, down_since_ms, orders_stand=False)

    def resume_after_stall(self, key: str, machine: Machine[Any], down_since_ms: int) -> None:
        """To give a large field's orders again could take long enough to be the next stall."""
        if _tournament_of(machine):
            self._give_time_back(key, machine, down_since_ms, orders_stand=True)
        else:
            self.resume(key, machine, down_since_ms)

    def _give_time_back(
        self, key: str, machine: Machine[Any], down_since_ms: int, *, orders_stand: bool
    ) -> None:
        t, now = _tournament_of(machine), now_ms()
        # It may be taken over in an outage that began before its last holder stopped.
        if t and down_since_ms <= now:
            down_since_ms = min(down_since_ms, self._outages.down_since_ms(t) or now)
        if t and t.tables:
            down_since_ms = borne_out(down_since_ms, self.machines[key].changed_ms, machine.deadline_ms, now)
        self._halted_ms.pop(key, None)
        command = TournamentCommand(down_since_ms=down_since_ms, orders_stand=orders_stand)
        self.submit(key, command.SerializeToString())

    def deadline_came(self, key: str, machine: Machine[Any]) -> None:
        if not self._outages.holds_up(_tournament_of(machine)):
            self.submit(key, _TIME_UP)

    def run_effect(self, key: str, effect: Order) -> None:
        if effect.kind is not Kind.SEAT and (earlier := self._hands.pop((key, effect.table), None)):
            self._tables.give_up(earlier)
        answered = (
            self._answered_in_order if chance.is_fixed() and effect.kind is Kind.PLAY else self._answered
        )
        call = self._tables.send(f"{key}/{effect.table}", effect.command, partial(answered, key, effect))
        if effect.kind is Kind.PLAY:
            self._hands[key, effect.table] = call

    def _answered_in_order(self, key: str, order: Order, answer: Answer) -> None:
        """Who is moved, and who is out first, would otherwise depend on which table was quicker."""
        self._early[self._hands[key, order.table]] = partial(self._answered, key, order, answer)
        while self._hands and (take := self._early.pop(next(iter(self._hands.values())), None)):
            take()

    def _answered(self, key: str, order: Order, answer: Answer) -> None:
        if order.kind is Kind.PLAY:
            del self._hands[key, order.table]
        if answer.error is not None:
            if answer.error.reason not in _OVERTAKEN:
                self._failed(key, order.table, answer.error.reason)
        elif order.kind is Kind.PLAY:
            command = _COMMAND.hand_played.of(_PLAYED.table[order.table] + _PLAYED.result.of(answer.reply))
            self.submit(key, command, deliver=partial(self._result_taken, key, order.table))
        elif order.kind is Kind.CLOSE:
            self.submit(key, TournamentCommand(table_closed=order.table).SerializeToString())

    def _result_taken(self, key: str, table: int, answer: Answer) -> None:
        if answer.error is not None:
            self._failed(key, table, answer.error.reason)

    def _failed(self, key: str, table: int, reason: str) -> None:
        log.error("an order failed", tournament=key, table=table, reason=reason)
        self._failures.add(f"{key}/{table} ({reason})")
        asyncio.get_running_loop().call_later(_RETRY_S, self._order_again, key, table)

    def _order_again(self, key: str, table: int) -> None:
        if t := self._tournaments().get(key):
            for order in standing_orders_of(t, table):
                self.run_effect(key, order)

    def _tournaments(self) -> dict[str, Tournament]:
        return {
            key: t for key, journaled in self.machines.items() if (t := _tournament_of(journaled.machine))
        }

    def _watch_for_outage(self) -> None:
        self._outages.read(now_ms())
        tournaments, before = self._tournaments(), self._halted_ms
        self._directory.runs_clocks = any(t.tables and not t.paused for t in tournaments.values())
        self._halted_ms = {
            key: before.get(key, since_ms)
            for key, t in tournaments.items()
            if (since_ms := self._outages.down_since_ms(t)) is not None
        }
        for key in (before.keys() - self._halted_ms.keys()) & tournaments.keys():
            # The router repeats each order until it is answered. A second copy would only queue behind it.
            down_since_ms = min(before[key], now_ms())
            self._give_time_back(key, self.machines[key].machine, down_since_ms, orders_stand=True)

    async def _tend_crews(self) -> None:
        while True:
            await self._directory.next_reading()
            for t in self._tournaments().values():
                for number in list(t.crews):
                    await self._crews.ensure_runner(t.id, number, partial(_crew, t, number))


def _tournament_of(machine: Machine[Any]) -> Tournament | None:
    return machine.tournament if isinstance(machine, TournamentMachine) else None


def _crew(t: Tournament, number: int) -> Crew:
    by_strategy: dict[str, list[int]] = defaultdict(list)
    for entry in t.entries.values():
        if entry.crew == number and t.is_seated(entry):
            by_strategy[entry.strategy].append(entry.number)
    return Crew(t.id, number, dict(by_strategy), human_pace=t.plan.pace == "human")
