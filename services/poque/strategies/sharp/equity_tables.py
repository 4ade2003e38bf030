"""What hands are dealt in a game and what they become, sampled when the game is first met.

A *grade* is a band of showdown strengths. A *holding* is a kind of hand that a player might have now. An
*outlook* gives the chance that a holding ends in each grade, and a *range* the chance of each holding.
"""

from collections.abc import Collection, Sequence
from functools import lru_cache
from itertools import combinations
from math import comb
from typing import NamedTuple, TypeAlias

import numpy as np
from numpy.typing import NDArray

from poque.rules.cards import ALL_CARDS, Card
from poque.rules.strength.batch import CARD_KEYS, Integers, strengths, strengths_of_keys
from poque.rules.strength.ranking import CATEGORY_SHIFT, KEYS, Ranking
from poque.strategies.drawing import best_four, cards_to_keep

Floats: TypeAlias = NDArray[np.float64]
Indices: TypeAlias = NDArray[np.intp]

_DEALS = 10_000
_DRAWS_A_DEAL = 10
_GRADES = 128  # about
_COARSE = 8  # a grade ignores the last two of a strength's five ranks
_MOST_RUNOUTS = 1500


class Holdings(NamedTuple):
    """Five cards as dealt."""

    dealt: Floats  # the range of a player of whom nothing is known
    outlooks: Floats
    pat_outlooks: Floats  # if he takes no cards
    takes: Floats  # how many cards the book draws
    opens: Floats  # the share that has openers
    lacks: Floats  # by card, the share of each holding that is without it


class EquityTables:
    def __init__(self, ranking: Ranking, pack: frozenset[Card], form: str) -> None:
        self.ranking = ranking
        self.pack = sorted(pack)
        packs = np.tile(np.array(self.pack, np.uint8), (_DEALS, 1))
        packs = np.random.default_rng(0).permuted(packs, axis=1)
        hands = packs[:, :5]
        dealt = strengths(ranking, hands)
        if form == "draw":
            kept = [cards_to_keep(ranking, hand) for hand in hands.tolist()]
            takes = np.array([5 - len(cards) for cards in kept])
            final = self._drawn(kept, takes, packs[:, 5:])
        else:
            takes, final = np.zeros(_DEALS, np.intp), dealt[:, None]
        self._grades = self._grading(final)
        self.grade_count = int(self._grades[-1]) + 1
        self.certain = np.eye(self.grade_count)  # the outlooks of finished hands
        kinds = self._kinds(hands, dealt, takes) if form == "draw" else self.grade(dealt)
        self.holdings = self._holdings(hands, kinds, dealt, final, takes)

    def grade(self, strength: Integers) -> Indices:
        return self._grades.take(strength >> _COARSE)

    def outlook(self, kept: Sequence[Card], served: Integers) -> Floats:
        """Of these cards, when filled up with each of `served`, which come from `runouts`."""
        final = strengths_of_keys(self.ranking, served + sum(KEYS[card] for card in kept))
        return np.bincount(self.grade(final), minlength=self.grade_count) / len(served)

    def unseen(self, seen: Collection[Card]) -> Indices:
        return np.array([card for card in self.pack if card not in seen], np.intp)

    def _drawn(self, kept: list[list[Card]], takes: Indices, stocks: NDArray[np.uint8]) -> Integers:
        sums = CARD_KEYS[stocks[:, : _DRAWS_A_DEAL + 5]].cumsum(axis=1, dtype=np.int32)
        ends = np.arange(_DRAWS_A_DEAL) + takes[:, None]
        served = np.take_along_axis(sums, ends, axis=1) - sums[:, :_DRAWS_A_DEAL]
        held = np.array([sum(KEYS[card] for card in cards) for cards in kept], np.int32)
        return strengths_of_keys(self.ranking, served + held[:, None])

    def _grading(self, final: Integers) -> Indices:
        """Grades are narrowest at the top, where the large pots are played, and never span two categories."""
        shares = 1 - np.linspace(1, 0, _GRADES)[1:] ** 2
        edges = np.quantile(final >> _COARSE, shares, method="lower")
        categories = np.arange(1, len(self.ranking.categories) + 1) << CATEGORY_SHIFT - _COARSE
        return np.union1d(edges, categories[:-1]).searchsorted(np.arange(categories[-1]), side="right")

    def _kinds(self, hands: NDArray[np.uint8], dealt: Integers, takes: Indices) -> Indices:
        """Before the draw, hands are alike in category, top rank and draw; four-card draws in their odds."""
        kinds = (dealt >> CATEGORY_SHIFT - 4).astype(np.intp)
        for deal in np.flatnonzero((takes == 1) & (dealt >> CATEGORY_SHIFT == 0)):
            kinds[deal] = -1 - round(16 * best_four(self.ranking, hands[deal].tolist())[0])
        return 6 * kinds + takes

    def _holdings(
        self, hands: NDArray[np.uint8], kinds: Indices, dealt: Integers, final: Integers, takes: Indices
    ) -> Holdings:
        _, holding, counts = np.unique(kinds, return_inverse=True, return_counts=True)

        def tally(values: NDArray[np.integer], width: int) -> Floats:
            cells = (holding[:, None] * width + values).ravel()
            return np.bincount(cells, minlength=len(counts) * width).reshape(-1, width) / counts[:, None]

        opens = [self.ranking.opens(hand) for hand in hands.tolist()]
        return Holdings(
            dealt=counts / _DEALS,
            outlooks=tally(self.grade(final), self.grade_count) / final.shape[1],
            pat_outlooks=tally(self.grade(dealt)[:, None], self.grade_count),
            takes=np.bincount(holding, takes) / counts,
            opens=np.bincount(holding, opens) / counts,
            lacks=np.maximum(1 - tally(hands, len(ALL_CARDS)).T, 0.01),
        )


equity_tables = lru_cache(maxsize=16)(EquityTables)


def runouts(unseen: Indices, count: int) -> Integers:
    """The sum of keys of each set of so many cards that could come, or of a fair sample of them."""
    keys: Integers = CARD_KEYS.take(unseen).take(picks(len(unseen), count, _MOST_RUNOUTS))
    return np.asarray(keys.sum(axis=0, dtype=np.int32))


@lru_cache(maxsize=512)
def picks(cards: int, count: int, most: int) -> Indices:
    """A column for each way to pick `count` of `cards`. If there are too many, each card comes as often."""
    if comb(cards, count) <= most:
        return np.array(list(combinations(range(cards), count)), np.intp).T.copy()
    sets_a_shuffle = cards // count
    shuffles = np.tile(np.arange(cards), (most // sets_a_shuffle, 1))
    shuffles = np.random.default_rng(0).permuted(shuffles, axis=1)
    return shuffles[:, : sets_a_shuffle * count].reshape(-1, count).T.copy()
