"""Winning seats in another tournament, and taking them up there (rule 7.4).

The satellite pays a seat's price as a prize, and the target charges it as for any entry. So each one's
ledger adds up by itself, and a seat that is not given is already paid as points.

The satellite offers its seats until they are answered, and the target keeps its first answer to each.
"""

from collections.abc import Iterable
from typing import NamedTuple

from poque.errors import Refusal
from poque.plan import Member
from poque.tournament.machine import abilities, entries, prizes
from poque.tournament.machine.outbox import Why
from poque.tournament.machine.state import Abilities, Entry, Phase, SeatState, Tournament, WonSeat
from poque.words import counted

GIVEN = ""
_REFUSALS = {
    "ALREADY_REGISTERED": "The player has entered it already.",
    "DISQUALIFIED": "The player is disqualified from it.",
    "ENTRIES_CLOSED": "It has started, and its entries have closed.",
    "TOURNAMENT_FULL": "It is full.",
    "CLIENT_CANNOT_PLAY": "The player's client has not declared that it can play its games.",
}


class Claim(NamedTuple):
    """A seat as its target sees it."""

    entry: int  # in the satellite
    member: Member
    declared: Abilities | None
    retired: bool


def award(t: Tournament) -> None:
    """In the step that finishes it. A place wins a seat if all of its tie is within the seats."""
    if t.plan.satellite is None or t.phase is not Phase.FINISHED:
        return
    seats, players = prizes.seats(t), prizes.contenders(t)
    target = t.plan.satellite.target_name
    for entry in t.entries.values():
        if not entry.finish or not t.plays_for_prizes(entry) or entry.disqualified:
            continue
        tie = t.prize_tie(entry.finish)
        if players - tie.start <= seats:
            t.seats_won[entry.number] = WonSeat()
            if not entry.account_id:
                _settle(t, entry, "A house bot takes no seat.")
        elif players - tie.stop < seats:
            why = Why("Players who tie for the last seat share its price as points.")
            t.record("seat", f"{entry.name} has no seat in {target}.", why, entry)
    if not seats and t.pool and t.plan.satellite.price:
        cause = "The pool is too small for one." if players > 1 else "It takes two who play for prizes."
        t.record("seat", f"No seat in {target} is won, and the pool is paid as points.", Why(cause))
    t.out.offers_seats = True


def owed(t: Tournament) -> list[Entry]:
    return [t.entries[number] for number, seat in t.seats_won.items() if seat.state is SeatState.OWED]


def fix_target(t: Tournament, tournament_id: str) -> None:
    """A series' next night changes, so one is settled on before any seat is offered."""
    if not t.seat_target:
        t.seat_target, t.out.offers_seats = tournament_id, True


def take_answers(t: Tournament, answers: Iterable[tuple[int, str]]) -> None:
    for number, answer in answers:
        if t.seats_won[number].state is SeatState.OWED:
            _settle(t, t.entries[number], answer)
            t.out.offers_seats = True


def admit(t: Tournament, satellite_id: str, name: str, price: int, claims: Iterable[Claim]) -> None:
    """In the target, which is not over."""
    answers = t.seat_answers.setdefault(satellite_id, {})
    for claim in claims:
        if claim.entry not in answers:
            answers[claim.entry] = _why_not(t, price, claim)
            if answers[claim.entry] == GIVEN:
                entry = entries.enter(t, claim.member, Why(f"The player won a seat in {name}."))
                entry.abilities = claim.declared or entry.abilities


def answer_to(t: Tournament, satellite_id: str, entry: int) -> str:
    """Why the seat is not given, or `GIVEN`. A target that is over need keep no new answer."""
    over = "It was cancelled." if t.phase is Phase.CANCELLED else "It has finished."
    return t.seat_answers.get(satellite_id, {}).get(entry, over)


def _why_not(t: Tournament, price: int, claim: Claim) -> str:
    """As for a player who registers, but that a seat needs no invitation."""
    settings = t.plan.entries
    if claim.retired:
        return "The player's account is retired."
    try:
        entries.check_may_enter(t, claim.member)
        if claim.declared:
            abilities.require(t, claim.declared)
    except Refusal as refusal:
        return _REFUSALS.get(refusal.reason, "It takes no entry from the player.")
    if t.phase is Phase.PLAYING and not entries.late_registration_open(t):
        return _REFUSALS["ENTRIES_CLOSED"]
    if claim.member.bot and not settings.outside_bots and not settings.lists(claim.member.account_id):
        return "Bots may not enter it."
    if price != t.plan.prizes.price:
        return f"Its price has changed from {price:,} to {t.plan.prizes.price:,}."
    return GIVEN


def _settle(t: Tournament, entry: Entry, answer: str) -> None:
    assert t.plan.satellite is not None
    target, price = t.plan.satellite.target_name, counted(t.plan.satellite.price or 0, "point")
    if answer == GIVEN:
        t.seats_won[entry.number] = WonSeat(SeatState.GIVEN)
        text, reason = f"{entry.name} is given a seat in {target}.", f"It takes {price} of the prize."
    else:
        t.seats_won[entry.number] = WonSeat(SeatState.POINTS, answer)
        text, reason = f"{entry.name} cannot be given a seat in {target}, and keeps its {price}.", answer
    t.record("seat", text, Why(reason), entry)
