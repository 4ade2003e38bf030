"""Runs this replica's series beside its tournaments."""

import asyncio
import secrets
from functools import partial
from typing import Any

from poque.errors import Code
from poque.internal.v1.season_pb2 import Duty, DutyDone, SeriesCommand
from poque.runtime.journal.answers import Answer
from poque.runtime.journal.machine import Machine
from poque.runtime.journal.router import Router
from poque.runtime.process.service import Service
from poque.runtime.process.telemetry import log
from poque.tournament.commands.orders import Order
from poque.tournament.season.keys import MACHINE_PREFIX
from poque.tournament.season.series import SeriesMachine
from poque.tournament.writer import TournamentWriter

_RESUMED = SeriesCommand(resumed=True).SerializeToString()
_RETRY_S = 5


class SeasonWriter(TournamentWriter):
    def __init__(self, service: Service, tournaments: Router) -> None:
        super().__init__(service)
        self._occurrences = tournaments

    def restore(self, key: str, snapshot: bytes) -> Machine[Any]:
        if key.startswith(MACHINE_PREFIX):
            return SeriesMachine(key.removeprefix(MACHINE_PREFIX), snapshot)
        return super().restore(key, snapshot)

    def resume(self, key: str, machine: Machine[Any], down_since_ms: int) -> None:
        if isinstance(machine, SeriesMachine):
            self.submit(key, _RESUMED)
        else:
            super().resume(key, machine, down_since_ms)

    def run_effect(self, key: str, effect: Order | Duty) -> None:
        if not isinstance(effect, Duty):
            super().run_effect(key, effect)
            return
        if effect.command.HasField("create_tournament"):
            effect.command.seed = secrets.token_hex(32)
        command = effect.command.SerializeToString()
        self._occurrences.send(effect.tournament_id, command, partial(self._duty_answered, key, effect))

    def _duty_answered(self, key: str, duty: Duty, answer: Answer) -> None:
        error = answer.error
        # A series cannot go on without its next occurrence, and a fault is no answer.
        if error and (duty.command.HasField("create_tournament") or error.code == Code.INTERNAL):
            log.error("a series' duty failed", tournament=duty.tournament_id, reason=error.reason)
            asyncio.get_running_loop().call_later(_RETRY_S, self.submit, key, _RESUMED)
        else:
            done = DutyDone(number=duty.number, error=error)
            self.submit(key, SeriesCommand(duty_done=done).SerializeToString())
