"""A rule of thumb for the draws of a low game that are still to come, for many hands at once.

It only values a hand before its discards are known. Luck averages zero under any such rule, and a nearer one
takes more of the noise out of a score.
"""

import numpy as np
from numpy.typing import NDArray

from poque.rules.cards import RANKS
from poque.rules.streets import Order
from poque.rules.strength.badugi import ACES_FIRST
from poque.rules.strength.judge_batch import Cards

_HIGHEST_KEPT = 4 * RANKS.index("9") + 3
_ACES_LOW = np.array([*ACES_FIRST, 0], np.uint8)


def usual_discards(order: Order, hands: Cards) -> NDArray[np.bool_]:
    """Those that a lower card spoils, by its rank or in badugi its suit, and in other games any over a nine.

    A column of `hands` is a hand.
    """
    cards = hands if order == "deuce-to-seven" else _ACES_LOW.take(hands)
    differences = cards[:, None] ^ cards
    clashes = differences < 4
    if order == "badugi":
        clashes |= differences & 3 == 0
    thrown = np.asarray((clashes & (cards[:, None] < cards)).any(axis=0))
    if order != "badugi":
        thrown |= cards > (_HIGHEST_KEPT if order == "deuce-to-seven" else _ACES_LOW[_HIGHEST_KEPT])
    return thrown
