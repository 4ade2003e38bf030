"""The messages by which a satellite's seats reach its target."""

from dataclasses import asdict

from poque.internal.v1.satellite_pb2 import SeatAnswer, SeatAnswers, SeatClaim, SeatOffer
from poque.tournament.commands.requests import declared_in
from poque.tournament.machine import satellites
from poque.tournament.machine.state import Entry, Tournament
from poque.v1.game_pb2 import Abilities
from poque.v1.settings_pb2 import Member
from poque.wire.plan import member_from_proto

# So that no message is large, and no step of the target's is long.
SEATS_AN_OFFER = 200


def next_offer(t: Tournament) -> SeatOffer | None:
    if not (t.plan.satellite and (owed := satellites.owed(t))):
        return None
    return SeatOffer(
        satellite_id=t.id,
        satellite_name=t.plan.name,
        target=t.plan.satellite.target,
        tournament_id=t.seat_target,
        price=t.plan.satellite.price or 0,
        claims=map(_claim_of, owed[:SEATS_AN_OFFER]),
    )


def admit(t: Tournament, offer: SeatOffer) -> None:
    claims = [
        satellites.Claim(
            each.entry,
            member_from_proto(each.member),
            declared_in(each.abilities) if each.HasField("abilities") else None,
            each.retired,
        )
        for each in offer.claims
    ]
    satellites.admit(t, offer.satellite_id, offer.satellite_name, offer.price, claims)


def answers_to(t: Tournament, offer: SeatOffer) -> bytes:
    answers = [
        SeatAnswer(entry=each.entry, refusal=satellites.answer_to(t, offer.satellite_id, each.entry))
        for each in offer.claims
    ]
    return SeatAnswers(answers=answers).SerializeToString()


def take_answers(t: Tournament, answers: SeatAnswers) -> None:
    satellites.take_answers(t, [(each.entry, each.refusal) for each in answers.answers])


def _claim_of(entry: Entry) -> SeatClaim:
    declared = entry.abilities
    return SeatClaim(
        entry=entry.number,
        member=Member(account_id=entry.account_id, name=entry.name, bot=entry.bot),
        abilities=Abilities(**asdict(declared)) if declared else None,
    )
