"""Runs this replica's series beside its tournaments, and carries what one machine asks of another."""

import asyncio
import secrets
from functools import partial
from typing import Any

from poque.errors import Code, Refusal
from poque.internal.v1.satellite_pb2 import SeatOffer
from poque.internal.v1.season_pb2 import Duty, DutyDone, SeriesCommand
from poque.internal.v1.tournament_pb2 import TournamentCommand
from poque.runtime.journal.answers import Answer
from poque.runtime.journal.machine import Machine
from poque.runtime.journal.router import Router
from poque.runtime.process.service import Service
from poque.runtime.process.telemetry import log
from poque.runtime.redis.connection import STORAGE_ERRORS
from poque.runtime.redis.members import Members
from poque.tournament.api.listed_members import note_changed_members
from poque.tournament.api.routing import Tournaments
from poque.tournament.commands.dispatch import MOVED
from poque.tournament.commands.orders import Kind, Order
from poque.tournament.past.reader import PastTournaments
from poque.tournament.seat_courier import SeatCourier
from poque.tournament.series.keys import MACHINE_PREFIX
from poque.tournament.series.machine import SeriesMachine
from poque.tournament.writer import TournamentWriter
from poque.wire.errors import error_to_proto

_RESUMED = SeriesCommand(resumed=True).SerializeToString()
_RETRY_S = 5
_FAULTS = (Code.INTERNAL, Code.UNAVAILABLE)


class SeriesWriter(TournamentWriter):
    def __init__(self, service: Service, tournaments: Router, past: PastTournaments) -> None:
        super().__init__(service)
        self._occurrences, self._past, self._spawn = tournaments, past, service.spawn
        self._members = Members(service.redis)
        self._routed = Tournaments(tournaments, past, self._members)
        self._courier = SeatCourier(service, self, self._routed)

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
        if isinstance(effect, Duty):
            self._spawn(self._send(key, effect))
        elif effect.kind is Kind.OFFER:
            self._courier.carry(SeatOffer.FromString(effect.command))
        else:
            super().run_effect(key, effect)

    async def _send(self, key: str, duty: Duty) -> None:
        try:
            if earlier_id := duty.command.occurrence.earlier_id:
                duty.command.occurrence.earlier = await self._state_of(earlier_id)
            await note_changed_members(duty.command, self._members)
        except (Refusal, *STORAGE_ERRORS) as error:
            log.warning("a series' duty must wait", tournament=duty.tournament_id, cause=str(error))
            self._try_again(key)
            return
        if duty.command.HasField("create_tournament"):
            duty.command.seed = secrets.token_hex(32)
        command = duty.command.SerializeToString()
        self._occurrences.send(duty.tournament_id, command, partial(self._duty_answered, key, duty))

    async def _state_of(self, tournament_id: str) -> bytes:
        try:
            return (await self._routed.call(tournament_id, TournamentCommand(get_state=True))).reply
        except Refusal as refusal:
            if refusal.code is Code.UNAVAILABLE:
                raise
            log.error("a night opens without its entries", earlier=tournament_id, reason=refusal.reason)
            return b""

    def _try_again(self, key: str) -> None:
        asyncio.get_running_loop().call_later(_RETRY_S, self.submit, key, _RESUMED)

    async def _ask_archive(self, key: str, duty: Duty) -> None:
        try:
            answer = await self._past.answer(duty.tournament_id, duty.command.SerializeToString())
        except Refusal as refusal:
            answer = Answer(0, error=error_to_proto(refusal))
        self._duty_answered(key, duty, answer)

    def _duty_answered(self, key: str, duty: Duty, answer: Answer) -> None:
        error = answer.error
        if error and error.reason == MOVED:
            self._spawn(self._ask_archive(key, duty))
        # A series cannot go on without its next occurrence, and a fault is no answer.
        elif error and (duty.command.HasField("create_tournament") or error.code in _FAULTS):
            log.error("a series' duty failed", tournament=duty.tournament_id, reason=error.reason)
            self._try_again(key)
        else:
            done = DutyDone(number=duty.number, error=error)
            self.submit(key, SeriesCommand(duty_done=done).SerializeToString())
