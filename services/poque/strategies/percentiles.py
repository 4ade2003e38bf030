"""How a hand stands among those that an opponent might hold."""

from bisect import bisect_left, bisect_right
from collections.abc import Sequence
from functools import lru_cache
from random import Random

from poque.rules.cards import Card
from poque.rules.games import Game, variant_of
from poque.rules.strength.ranking import Ranking
from poque.strategies.drawing import cards_to_keep

_SAMPLE = 1000  # hands: enough to place one within a point or two


def is_five_card_high(game: Game) -> bool:
    """Whether each player has five cards, and the highest win. Only such games fit these tables."""
    form = variant_of(game).form
    return game.contests == ("high",) and form.cards_each == 5 and not form.board_cards


def share_beaten(strength: float, others: Sequence[float]) -> float:
    """`others` are sorted. A tie counts as half."""
    return (bisect_left(others, strength) + bisect_right(others, strength)) / (2 * len(others))


@lru_cache(maxsize=64)
def as_dealt(ranking: Ranking, pack: frozenset[Card]) -> list[int]:
    return sorted(ranking.strength(cards[:5]) for cards in _deals(pack))


@lru_cache(maxsize=64)
def after_the_draw(ranking: Ranking, pack: frozenset[Card]) -> list[int]:
    return sorted(
        ranking.strength((cards_to_keep(ranking, cards[:5]) + cards[5:])[:5]) for cards in _deals(pack)
    )


@lru_cache(maxsize=64)
def share_with_openers(ranking: Ranking, pack: frozenset[Card]) -> float:
    return sum(ranking.opens(cards[:5]) for cards in _deals(pack)) / _SAMPLE


@lru_cache(maxsize=1 << 14)
def behind_the_board(ranking: Ranking, showing: tuple[int, ...]) -> list[int]:
    """What a stud player holds, for each rank that his hole card might be. `showing` is of ranks."""
    holes = [rank for rank in ranking.ranks if showing.count(rank) < 4]
    return sorted(ranking.work_out([*showing, hole], suited=False) for hole in holes)


@lru_cache(maxsize=8)
def _deals(pack: frozenset[Card]) -> list[list[Card]]:
    """Five cards and five to draw from, the same in every process."""
    luck, cards = Random(0), sorted(pack)
    return [luck.sample(cards, 10) for _ in range(_SAMPLE)]
