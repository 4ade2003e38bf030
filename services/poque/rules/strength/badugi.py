"""Badugi: the largest set of cards that differ in both rank and suit.

With the cards in order from the lowest, which of them play depends only on their pattern: each card's suit,
and whether it pairs the card before. A table of patterns says which.
"""

from collections.abc import Sequence
from functools import lru_cache
from itertools import accumulate, combinations

from poque.rules.cards import JOKER, RANK_WORDS, RANKS, Card, rank_of, suit_of
from poque.rules.strength.lows import ACE_LOW, heights_in, low_strength
from poque.rules.strength.ranking import CATEGORY_SHIFT

# A card as `4 * height + suit`, so that the aces sort first.
ACES_FIRST = tuple(4 * (ACE_LOW.index(rank_of(card)) + 1) + suit_of(card) for card in range(JOKER))
PAIRS = 4  # added to a suit in a pattern


@lru_cache(maxsize=1 << 14)
def places_that_play(pattern: tuple[int, ...]) -> tuple[int, ...]:
    """From the highest card down."""
    heights = list(accumulate(mark < PAIRS for mark in pattern))
    sets = [
        places[::-1]
        for size in range(1, 5)
        for places in combinations(range(len(pattern)), size)
        if size == len({heights[at] for at in places}) == len({suit_of(pattern[at]) for at in places})
    ]
    return min(sets, key=lambda places: (-len(places), [heights[at] for at in places]))


class Badugi:
    categories = ("one-card", "two-card", "three-card", "badugi")

    def __init__(self, pack: frozenset[Card]) -> None:
        self._naturals = pack - {JOKER}

    def strength(self, own: Sequence[Card], board: Sequence[Card] = ()) -> int | None:
        cards = [*own, *board]
        if JOKER in cards:
            cards.remove(JOKER)
            return max(self.strength(cards, [card]) or 0 for card in self._naturals)
        pattern, heights = [], [0]
        for card in sorted([ACES_FIRST[card] for card in cards]):
            pattern.append(card & 3 | PAIRS * (card >> 2 == heights[-1]))
            heights.append(card >> 2)
        if not pattern:
            return None
        places = places_that_play(tuple(pattern))
        return low_strength(len(places) - 1, [heights[at + 1] for at in places])

    def describe(self, strength: int) -> str:
        """Such as "badugi 8-6-4-A" or "three-card 6-4-A"."""
        ranks = "-".join(RANKS[ACE_LOW[height - 1]] for height in heights_in(strength))
        return f"{self.categories[strength >> CATEGORY_SHIFT]} {ranks}"

    def top_card(self, strength: int) -> str:
        return RANK_WORDS[ACE_LOW[heights_in(strength)[0] - 1]]
