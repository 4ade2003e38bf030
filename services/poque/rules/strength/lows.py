"""What beats what among lows.

A low's strength is laid out as a high hand's is, and the higher still wins: the category's place, then the
deciding cards, each counted down from 15 by its height. A height is from 1 up, and 0 is a missing card.
"""

from collections.abc import Sequence

from poque.rules.cards import ACE, RANK_WORDS, RANKS
from poque.rules.game_table import RANKINGS, SETS
from poque.rules.strength.ranking import CATEGORY_SHIFT, WILD, Ranking, deciding_ranks, name_of

ACE_LOW = (ACE, *range(ACE))  # ranks from the lowest up
_ACE_HIGH = tuple(range(ACE + 1))


def low_strength(place: int, heights: Sequence[int]) -> int:
    return (place + 1 << CATEGORY_SHIFT) - 1 - sum(height << 16 - 4 * at for at, height in enumerate(heights))


def heights_in(strength: int) -> list[int]:
    return [15 - counted_down for counted_down in deciding_ranks(strength) if counted_down < 15]


class Lowball:
    """Ace-to-five, eight-low or deuce-to-seven: a ranking of high hands, upside down."""

    def __init__(self, pack: str, *, ace_to_five: bool, eight_or_better: bool) -> None:
        self._high = Ranking(pack, SETS if ace_to_five else RANKINGS["modern"], low_ace=False)
        self._upwards = ACE_LOW if ace_to_five else _ACE_HIGH
        self.categories = self._high.categories[::-1]
        nine = self._upwards.index(RANKS.index("9")) + 1
        self._to_beat = low_strength(len(self.categories) - 1, [nine]) if eight_or_better else None

    def work_out(self, ranks: Sequence[int], *, suited: bool) -> int:
        """The strength of up to five cards, or 0 if they do not qualify."""
        strength = self.unqualified(ranks, suited=suited)
        return strength if self._to_beat is None or (len(ranks) == 5 and strength > self._to_beat) else 0

    def unqualified(self, ranks: Sequence[int], *, suited: bool) -> int:
        if WILD in ranks:
            naturals = [rank for rank in ranks if rank != WILD]
            spare = [rank for rank in self._high.ranks if naturals.count(rank) < 4]
            return max(self.unqualified([*naturals, rank], suited=False) for rank in spare)
        category = self._high.category(self._high.work_out(ranks, suited=suited))
        heights = sorted([self._upwards.index(rank) + 1 for rank in ranks], reverse=True)
        return low_strength(self.categories.index(category), sorted(heights, key=heights.count, reverse=True))

    def describe(self, strength: int) -> str:
        """Such as "seven-five low" or "a pair of threes"."""
        category = self.categories[strength >> CATEGORY_SHIFT]
        ranks = [self._upwards[height - 1] for height in heights_in(strength)]
        if category == "nothing":
            return "-".join(RANK_WORDS[rank] for rank in ranks[:2]) + " low"
        return name_of(category, ranks)

    def top_card(self, strength: int) -> str:
        return RANK_WORDS[self._upwards[heights_in(strength)[0] - 1]]
