"""Pots and their division."""

from bisect import bisect_left
from collections.abc import Sequence

from poque.rules.events import Awarded, Event, Half, Returned, Strengths, Why
from poque.rules.record import Record
from poque.rules.seat import Seat
from poque.rules.showdown import Showdown


class Pot(Record):
    number: int  # 0 is the main pot
    chips: int
    contenders: tuple[int, ...]


class _Best(Record):
    strength: int
    winners: tuple[int, ...]


def return_unmatched(seats: Sequence[Seat]) -> Returned | None:
    seat, most, second = seats[0], 0, 0
    for each in seats:
        total = each.put_in - each.dead
        if total > most:
            seat, most, second = each, total, most
        elif total > second:
            second = total
    if most == second:
        return None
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
    dead, still_in, totals = 0, [], set()
    for seat in seats:
        dead += seat.dead
        if seat.is_in:
            still_in.append(seat.player)
            totals.add(stakes[seat.player])
    made: list[Pot] = []
    counted = 0
    for total in sorted(totals)[:-1]:
        chips = dead + sum([min(stake, total) for stake in stakes])
        made.append(Pot(len(made), chips - counted, tuple(still_in)))
        counted, still_in = chips, [player for player in still_in if stakes[player] > total]
    # A mishap can put out a player who has paid more than anyone left; the last pot takes that too.
    return [*made, Pot(len(made), dead + sum(stakes) - counted, tuple(still_in))] if still_in else []


def award(pot: Pot, showdown: Showdown) -> list[Awarded]:
    """With no showdown no one called. A pot with two winning hands is halved, and high takes the odd chip."""
    contenders = pot.contenders
    if len(contenders) == 1:
        strengths = showdown.get(contenders[0])
        alone: Why = "only-contender" if showdown else "uncalled"
        return [_awarded(pot, pot.chips, contenders, alone, strengths[0] if strengths else None)]
    shown = [(player, strengths) for player in contenders if (strengths := showdown.get(player))]
    if (high := _best(shown, 0)) is None:
        mucked = [player for player in showdown if player in contenders]
        last = next((player for player in contenders if player not in mucked), mucked[-1])
        return [_awarded(pot, pot.chips, (last,), "others-mucked", None)]
    low = _best(shown, 1) if len(shown[0][1]) > 1 else None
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


def _best(shown: list[tuple[int, Strengths]], contest: int) -> _Best | None:
    """None if no hand that was shown qualifies."""
    best = None
    for player, strengths in shown:
        if (strength := strengths[contest]) is None:
            continue
        if best is None or strength > best.strength:
            best = _Best(strength, (player,))
        elif strength == best.strength:
            best.winners += (player,)
    return best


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
