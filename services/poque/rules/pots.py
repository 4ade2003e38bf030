"""Pots and their division."""

from bisect import bisect_left
from collections.abc import Sequence
from typing import NamedTuple

from poque.rules.events import Awarded, Event, Half, Returned, Why
from poque.rules.seat import Seat
from poque.rules.showdown import Showdown


class Pot(NamedTuple):
    number: int  # 0 is the main pot
    chips: int
    contenders: tuple[int, ...]


class _Best(NamedTuple):
    strength: int
    winners: tuple[int, ...]


def return_unmatched(seats: Sequence[Seat]) -> Returned | None:
    totals = [seat.put_in - seat.dead for seat in seats]
    *_, second, most = sorted(totals)
    if most == second:
        return None
    seat = seats[totals.index(most)]
    seat.put_in -= most - second
    seat.stack += most - second
    return Returned(seat.player, most - second)


def pots(seats: Sequence[Seat]) -> list[Pot]:
    """One for each different total of those still in, the main pot first. Folded chips only fill them."""
    return _pots_of(seats, [seat.put_in - seat.dead for seat in seats])


def gathered_pots(seats: Sequence[Seat]) -> list[Pot]:
    """As they lie in the middle: without this round's bets, or an ante that no one could match."""
    stakes = [seat.put_in - seat.dead - seat.bet for seat in seats]
    matched = sorted(stakes)[-2]
    return _pots_of(seats, [min(stake, matched) for stake in stakes])


def _pots_of(seats: Sequence[Seat], stakes: list[int]) -> list[Pot]:
    totals = sorted({stakes[seat.player] for seat in seats if seat.is_in})
    dead = sum([seat.dead for seat in seats])
    made, counted = [], 0
    for number, total in enumerate(totals):
        # A mishap can put out a player who has paid more than anyone left; the last pot takes that too.
        chips = dead + sum(stakes if total == totals[-1] else [min(stake, total) for stake in stakes])
        contenders = tuple([seat.player for seat in seats if seat.is_in and stakes[seat.player] >= total])
        made.append(Pot(number, chips - counted, contenders))
        counted = chips
    return made


def award(pot: Pot, showdown: Showdown) -> list[Awarded]:
    """With no showdown no one called. A pot with two winning hands is halved, and high takes the odd chip."""
    contenders = pot.contenders
    if len(contenders) == 1:
        strengths = showdown.get(contenders[0])
        alone: Why = "only-contender" if showdown else "uncalled"
        return [_awarded(pot, pot.chips, contenders, alone, strengths[0] if strengths else None)]
    high, low = _best(contenders, showdown, 0), _best(contenders, showdown, 1)
    if high is None:
        mucked = [player for player in showdown if player in contenders]
        last = next((player for player in contenders if player not in mucked), mucked[-1])
        return [_awarded(pot, pot.chips, (last,), "others-mucked", None)]
    if low is None or low.winners == high.winners:
        return [_won(pot, pot.chips, high)]
    half = pot.chips // 2
    return [_won(pot, pot.chips - half, high, "high"), _won(pot, half, low, "low")]


def knockouts(seats: Sequence[Seat], events: Sequence[Event]) -> dict[int, tuple[int, ...]]:
    """For each player left with no chips, who won the last pot that they could have won, or its high half."""
    broke = [seat for seat in seats if not seat.stack]
    if not broke:
        return {}
    winners = [event.winners for event in events if isinstance(event, Awarded) and event.half != "low"]
    totals = sorted({seat.put_in - seat.dead for seat in seats if seat.is_in})
    # A player whom a mishap put out contends for nothing, so go by the last pot that holds their chips.
    return {
        seat.player: winners[min(bisect_left(totals, seat.put_in - seat.dead), len(totals) - 1)]
        for seat in broke
    }


def _best(contenders: tuple[int, ...], showdown: Showdown, contest: int) -> _Best | None:
    """None if no hand that was shown qualifies."""
    qualified = {
        player: strength
        for player in contenders
        if (hand := showdown.get(player)) and contest < len(hand) and (strength := hand[contest]) is not None
    }
    if not qualified:
        return None
    best = max(qualified.values())
    return _Best(best, tuple([player for player, strength in qualified.items() if strength == best]))


def _won(pot: Pot, chips: int, best: _Best, half: Half | None = None) -> Awarded:
    return _awarded(
        pot, chips, best.winners, "split" if best.winners[1:] else "best-hand", best.strength, half
    )


def _awarded(
    pot: Pot, chips: int, winners: tuple[int, ...], why: Why, strength: int | None, half: Half | None = None
) -> Awarded:
    """Odd chips go one each to the winners, from the dealer's left."""
    share, odd = divmod(chips, len(winners))
    shares = (share + 1,) * odd + (share,) * (len(winners) - odd)
    return Awarded(pot.number, chips, pot.contenders, winners, shares, why, strength, half)
