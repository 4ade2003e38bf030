"""How good a hand looks to its holder, on one scale for every game."""

from bisect import bisect_left, bisect_right
from collections.abc import Sequence
from functools import lru_cache
from random import Random

from poque.rules.cards import Card
from poque.rules.games import Game
from poque.rules.hand import Hand
from poque.rules.seat import Seat
from poque.rules.strength.judges import judges_of

# With no card in sight one sample serves every hand, so it can be larger.
_SAMPLES, _SAMPLES_IN_THE_DARK = 40, 1000
_MOST_CARDS = 14


def standing(hand: Hand, seat: Seat, rival: Seat) -> float:
    """The share of the pot that the cards would take now, were the rival's hidden ones dealt at random."""
    samples = _samples(hand.game, tuple(hand.board), rival.up, len(rival.cards) - len(rival.up))
    shares = []
    for judge, theirs in zip(hand.judges, samples, strict=True):
        own = _worth(judge.so_far(seat.cards, hand.board))
        shares.append((bisect_left(theirs, own) + bisect_right(theirs, own)) / (2 * len(theirs)))
    return sum(shares) / len(shares)


def lead(hand: Hand, seat: Seat, rival: Seat) -> int:
    """With all cards seen: 1 if the seat would take more than the rival now, -1 if less, and otherwise 0."""
    won = 0
    for judge in hand.judges:
        own, theirs = (_worth(judge.so_far(each.cards, hand.board)) for each in (seat, rival))
        won += (own > theirs) - (own < theirs)
    return (won > 0) - (won < 0)


@lru_cache(maxsize=256)
def _samples(game: Game, board: tuple[Card, ...], up: tuple[Card, ...], hidden: int) -> list[list[int]]:
    """For each contest, the strengths of some hands that the rival might hold, in order."""
    seen = {*board, *up}
    deals = _deals(game)[: _SAMPLES if seen else _SAMPLES_IN_THE_DARK]
    hands = [[*up, *[card for card in deal if card not in seen][:hidden]] for deal in deals]
    return [sorted([_worth(judge.strength(cards, board)) for cards in hands]) for judge in judges_of(game)]


@lru_cache(maxsize=32)
def _deals(game: Game) -> list[Sequence[Card]]:
    """The same ones every time, so that a report can be repeated."""
    luck, cards = Random(0), sorted(game.cards)
    return [bytes(luck.sample(cards, _MOST_CARDS)) for _ in range(_SAMPLES_IN_THE_DARK)]


def _worth(strength: int | None) -> int:
    return -1 if strength is None else strength
