"""A rule of thumb for draws that are still to come, for many hands at once.

It only values a hand before its discards are known. Luck averages zero under any such rule, and a nearer one
takes more of the noise out of a score.
"""

import numpy as np
from numpy.typing import NDArray

from poque.rules.cards import JOKER, RANKS
from poque.rules.strength.badugi import ACES_FIRST
from poque.rules.strength.judge_batch import Cards, strengths
from poque.rules.strength.judges import Judge
from poque.rules.strength.ranking import CATEGORY_SHIFT

_WORTH_DRAWING_TO = ("nothing", "pair", "two-pair", "three-of-a-kind")
_HIGHEST_LOW = 4 * RANKS.index("9") + 3
_ACES_LOW = np.array([*ACES_FIRST, 0], np.uint8)


def usual_discards(judge: Judge, hands: Cards) -> NDArray[np.bool_]:
    """Which cards are thrown away. A column of `hands` is a hand."""
    return _for_high(judge, hands) if judge.contest.order == "high" else _for_low(judge, hands)


def _for_high(judge: Judge, hands: Cards) -> NDArray[np.bool_]:
    """Keep a made hand, or else the cards that pair, or else the highest."""
    ranks = hands >> 2
    paired = (ranks[:, None] == ranks).sum(axis=0, dtype=np.uint8) > 1
    kept = paired | (hands == JOKER) | ((ranks == ranks.max(axis=0)) & ~paired.any(axis=0))
    if judge.contest.own_cards is None:
        is_made = np.array([category not in _WORTH_DRAWING_TO for category in judge.categories])
        kept |= is_made.take(strengths(judge, hands.T) >> CATEGORY_SHIFT)
    thrown: NDArray[np.bool_] = ~kept
    return thrown


def _for_low(judge: Judge, hands: Cards) -> NDArray[np.bool_]:
    """Throw a card that a lower one spoils: by its rank, or in badugi its suit. Of five, any over a nine."""
    order = judge.contest.order
    cards = hands if order == "deuce-to-seven" else _ACES_LOW.take(hands)
    differences = cards[:, None] ^ cards
    clashes = differences < 4
    if order == "badugi":
        clashes |= differences & 3 == 0
    thrown: NDArray[np.bool_] = (clashes & (cards[:, None] < cards)).any(axis=0)
    if order != "badugi":
        thrown |= cards > (_HIGHEST_LOW if order == "deuce-to-seven" else _ACES_LOW[_HIGHEST_LOW])
    return thrown
