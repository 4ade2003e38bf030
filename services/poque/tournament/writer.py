"""Runs this replica's tournaments: their clocks, their orders to tables, and their crews of house bots."""

import asyncio
from collections import defaultdict
from functools import partial
from typing import Any

from poque.internal.v1.table_pb2 import HandResult
from poque.internal.v1.tournament_pb2 import HandPlayed, TournamentCommand
from poque.rules import versions
from poque.runtime.cluster.crews import Crew, CrewQueue
from poque.runtime.cluster.presence import RUNNER
from poque.runtime.journal.answers import Answer
from poque.runtime.journal.machine import Machine
from poque.runtime.journal.router import Router
from poque.runtime.journal.writer import Writer
from poque.runtime.process.clock import now_ms
from poque.runtime.process.service import Service
from poque.runtime.process.telemetry import log
from poque.tournament.commands.dispatch import TournamentMachine
from poque.tournament.commands.orders import Kind, Order, standing_orders
from poque.tournament.machine.state import Tournament

WATCHED = ("table", "gateway", "archive", "bots", RUNNER)
# With no replica of one of these no one can play, so the tournaments' clocks stop (rule 3.5).
_NEEDED = ("gateway", "table")
_TIME_UP = TournamentCommand(time_up=True).SerializeToString()
_LATEST_RULES = TournamentCommand(rules_version=versions.LATEST).SerializeToString()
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
        self._down_since_ms: int | None = None
        # Ahead of the writer's own listener, which may take over a tournament whose deadline has passed.
        service.directory.listeners.insert(0, self._watch_for_outage)
        service.spawn(self._tend_crews())

    def restore(self, key: str, snapshot: bytes) -> Machine[Any]:
        return TournamentMachine(key, snapshot)

    def stamp(self, machine: Machine[Any], command: bytes) -> bytes:
        """Many a command can start a tournament, so each bears the version. Messages concatenate."""
        return command + _LATEST_RULES if isinstance(machine, TournamentMachine) else command

    def resume(self, key: str, machine: Machine[Any], down_since_ms: int) -> None:
        self.submit(key, TournamentCommand(down_since_ms=down_since_ms).SerializeToString())

    def deadline_came(self, key: str, machine: Machine[Any]) -> None:
        if self._down_since_ms is None:
            self.submit(key, _TIME_UP)

    def run_effect(self, key: str, effect: Order) -> None:
        if effect.kind is not Kind.SEAT and (earlier := self._hands.pop((key, effect.table), None)):
            self._tables.give_up(earlier)
        call = self._tables.send(
            f"{key}/{effect.table}", effect.command, partial(self._answered, key, effect)
        )
        if effect.kind is Kind.PLAY:
            self._hands[key, effect.table] = call

    def _answered(self, key: str, order: Order, answer: Answer) -> None:
        if order.kind is Kind.PLAY:
            del self._hands[key, order.table]
        if answer.error is not None:
            if answer.error.reason not in _OVERTAKEN:
                self._failed(key, order.table, answer.error.reason)
        elif order.kind is Kind.PLAY:
            played = HandPlayed(table=order.table, result=HandResult.FromString(answer.reply))
            command = TournamentCommand(hand_played=played).SerializeToString()
            self.submit(key, command, deliver=partial(self._result_taken, key, order.table))
        elif order.kind is Kind.CLOSE:
            self.submit(key, TournamentCommand(table_closed=order.table).SerializeToString())

    def _result_taken(self, key: str, table: int, answer: Answer) -> None:
        if answer.error is not None:
            self._failed(key, table, answer.error.reason)

    def _failed(self, key: str, table: int, reason: str) -> None:
        log.error("an order failed", tournament=key, table=table, reason=reason)
        asyncio.get_running_loop().call_later(_RETRY_S, self._order_again, key, table)

    def _order_again(self, key: str, table: int) -> None:
        if t := self._tournaments().get(key):
            for order in standing_orders(t):
                if order.table == table:
                    self.run_effect(key, order)

    def _tournaments(self) -> dict[str, Tournament]:
        machines = {key: journaled.machine for key, journaled in self.machines.items()}
        return {
            key: machine.tournament
            for key, machine in machines.items()
            if isinstance(machine, TournamentMachine) and machine.tournament
        }

    def _watch_for_outage(self) -> None:
        directory = self._directory
        if missing := [role for role in _NEEDED if not directory.alive(role)]:
            beats = [member.beat_ms for member in directory.members[missing[0]].values()]
            self._down_since_ms = self._down_since_ms or max(beats, default=now_ms())
        elif self._down_since_ms is not None:
            since_ms, self._down_since_ms = self._down_since_ms, None
            for key, t in self._tournaments().items():
                if t.tables:
                    self.resume(key, self.machines[key].machine, since_ms)

    async def _tend_crews(self) -> None:
        while True:
            await self._directory.next_reading()
            for t in self._tournaments().values():
                for number in list(t.crews):
                    await self._crews.ensure_runner(t.id, number, partial(_crew, t, number))


def _crew(t: Tournament, number: int) -> Crew:
    by_strategy: dict[str, list[int]] = defaultdict(list)
    for entry in t.entries.values():
        if entry.crew == number and entry.table:
            by_strategy[entry.strategy].append(entry.number)
    return Crew(t.id, number, dict(by_strategy), human_pace=t.plan.pace == "human")
