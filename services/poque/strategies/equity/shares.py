"""From the hands that the players might end with to a share of the pot."""

from collections.abc import Sequence
from typing import NamedTuple, TypeAlias

import numpy as np
from numpy.typing import NDArray

from poque.rules.strength.judge_batch import Strengths

Chances: TypeAlias = NDArray[np.float64]

DOUBT = 0.3  # the chance that an opponent's betting means nothing


class Showdowns(NamedTuple):
    """One contest: a row for each board that may come, and a column for each hand that you may end with."""

    mine: Strengths
    # For each opponent, the share of their hands that yours beats, stacked on that which it beats or ties.
    against: Sequence[Chances]


def compared(mine: Strengths, theirs: Strengths) -> Chances:
    """An entry of `Showdowns.against`. Both have a row for each board."""
    rows, hands = theirs.shape
    # Lifting each row above the one before lets one search serve them all.
    row = np.arange(rows)[:, None]
    field, sought = np.sort(theirs + (row << 32), axis=None), mine + (row << 32)
    beaten: Chances = (field.searchsorted(np.array([sought, sought + 1])) - row * hands) / hands
    return beaten


def shares(contests: Sequence[Showdowns], ranges: Sequence[float]) -> Chances:
    """What each of your hands takes of the pot, if each opponent has the best such share of theirs."""
    if len(contests) == 1:
        return _wins(contests[0], ranges)
    # A bet speaks for one half or the other, and so says less of each.
    high, low = (_wins(contest, [best**0.5 for best in ranges]) for contest in contests)
    no_low = np.prod([ties for _, ties in contests[1].against], axis=0)
    return np.where(contests[1].mine > 0, high + low, high + high * no_low) / 2


def _wins(contest: Showdowns, ranges: Sequence[float]) -> Chances:
    wins = np.ones(contest.mine.shape)
    for beaten, best in zip(contest.against, ranges, strict=True):
        outright, or_tied = DOUBT * beaten + np.maximum(0, beaten - (1 - best)) * ((1 - DOUBT) / best)
        wins *= (outright + or_tied) / 2
    return wins
