"""Who speaks first in a round of betting."""

from collections.abc import Sequence

from poque.rules.cards import suit_of
from poque.rules.games import Game
from poque.rules.seat import Seat
from poque.rules.strength.judges import Judge


def by_position(game: Game, opener: int | None) -> int:
    """After the first round."""
    if opener is not None:
        return opener
    return 1 if game.opening == "age" and not game.age_leads else 0


def best_showing(judge: Judge, seats: Sequence[Seat]) -> int:
    """Of equal hands `max` keeps the first, which is the nearest to the dealer's left."""
    return max(seats, key=lambda seat: judge.showing(seat.up)).player


def worst_up_card(judge: Judge, seats: Sequence[Seat]) -> int:
    """It brings it in. Suits rise from clubs to spades, so where low wins the spade is the worst."""
    sign = 1 if judge.contest.order == "high" else -1
    return min(seats, key=lambda seat: (judge.showing(seat.up), sign * suit_of(seat.up[-1]))).player
