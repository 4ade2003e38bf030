"""Takes a satellite's offer of seats to its target, and the answers back.

It acts only on offers that were committed, and keeps nothing that matters: a satellite that is taken over
makes its offer again.
"""

import asyncio

from poque.errors import Code, Refusal
from poque.internal.v1.satellite_pb2 import SeatAnswer, SeatAnswers, SeatOffer
from poque.internal.v1.tournament_pb2 import TournamentCommand
from poque.runtime.process.service import Service
from poque.runtime.process.telemetry import log
from poque.runtime.redis.connection import STORAGE_ERRORS
from poque.runtime.redis.members import Members
from poque.tournament.api.routing import Tournaments
from poque.tournament.api.targets import tournament_meant
from poque.tournament.writer import TournamentWriter
from poque.v1.account_pb2 import Account
from poque.words import some_of

_RETRY_S = 2


class SeatCourier:
    def __init__(self, service: Service, writer: TournamentWriter, tournaments: Tournaments) -> None:
        self._service, self._writer, self._tournaments = service, writer, tournaments
        # By satellite. An offer that a later one has replaced is not tried again.
        self._latest: dict[str, SeatOffer] = {}
        # Likewise: why its offer keeps failing.
        self._waiting: dict[str, str] = {}

    def carry(self, offer: SeatOffer) -> None:
        self._latest[offer.satellite_id] = offer
        self._service.spawn(self._until_answered(offer))

    async def _until_answered(self, offer: SeatOffer) -> None:
        key, has_failed = offer.satellite_id, False
        while self._latest.get(key) is offer and key in self._writer.machines:
            try:
                self._writer.submit(key, (await self._answer(offer)).SerializeToString())
                break
            except (Refusal, *STORAGE_ERRORS) as error:
                # A fault is no answer, for the target may have given the seats.
                log.warning("a satellite's seats must wait", tournament=key, cause=str(error))
                if has_failed:
                    self._waiting[key] = error.reason if isinstance(error, Refusal) else "Redis"
                    self._report()
                has_failed = True
                await asyncio.sleep(_RETRY_S)
        if self._latest.get(key) is offer:
            del self._latest[key]
            self._waiting.pop(key, None)
            self._report()

    def _report(self) -> None:
        named = some_of([f"{key} ({cause})" for key, cause in sorted(self._waiting.items())])
        message = f"The seats won in these satellites cannot reach their targets yet: {named}."
        self._service.problems.set("SEATS_OWED", message if named else None)

    async def _answer(self, offer: SeatOffer) -> TournamentCommand:
        if not offer.tournament_id:
            return TournamentCommand(seat_target=await tournament_meant(self._service.redis, offer.target))
        accounts = await Members(self._service.redis).current(each.member.account_id for each in offer.claims)
        for claim in offer.claims:
            if account := accounts.get(claim.member.account_id):
                claim.member.account_id, claim.member.name = account.id, account.name
                claim.retired = account.retired or account.erased
        try:
            answers = await self._tournaments.ask(offer, SeatAnswers, Account())
        except Refusal as refusal:
            if refusal.code is not Code.NOT_FOUND:
                raise
            cause = "Its series has no night to come."
            answers = SeatAnswers(
                answers=[SeatAnswer(entry=each.entry, refusal=cause) for each in offer.claims]
            )
        return TournamentCommand(seat_answers=answers)
