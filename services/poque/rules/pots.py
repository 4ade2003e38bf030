"""Pots and their division."""

from collections.abc import Mapping, Sequence
from typing import NamedTuple

from poque.rules.events import Awarded, Returned, Why
from poque.rules.seat import Seat


class Pot(NamedTuple):
    chips: int
    contenders: tuple[int, ...]


def return_unmatched(seats: Sequence[Seat]) -> Returned | None:
    totals = [seat.put_in for seat in seats]
    *_, second, most = sorted(totals)
    if most == second:
        return None
    seat = seats[totals.index(most)]
    seat.put_in = second
    seat.stack += most - second
    return Returned(seat.player, most - second)


def pots(seats: Sequence[Seat]) -> list[Pot]:
    """One for each different total of those still in, the main pot first. Folded chips only fill them."""
    totals = sorted({seat.put_in for seat in seats if seat.is_in})
    made, counted = [], 0
    for total in totals:
        # A mishap can put out a player who has paid more than anyone left; the last pot takes that too.
        is_last = total == totals[-1]
        chips = sum([seat.put_in if is_last else min(seat.put_in, total) for seat in seats])
        contenders = tuple([seat.player for seat in seats if seat.is_in and seat.put_in >= total])
        made.append(Pot(chips - counted, contenders))
        counted = chips
    return made


def award(number: int, pot: Pot, strengths: Mapping[int, int]) -> Awarded:
    """Without strengths no one called. Odd chips go one each to the winners, from the dealer's left."""
    chips, contenders = pot
    if len(contenders) == 1:
        alone: Why = "only-contender" if strengths else "uncalled"
        return Awarded(number, chips, contenders, contenders, (chips,), alone, strengths.get(contenders[0]))
    best = max([strengths[player] for player in contenders])
    winners = tuple([player for player in contenders if strengths[player] == best])
    share, odd = divmod(chips, len(winners))
    shares = (share + 1,) * odd + (share,) * (len(winners) - odd)
    return Awarded(number, chips, contenders, winners, shares, "split" if winners[1:] else "best-hand", best)
