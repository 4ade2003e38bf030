"""The ways in which a pot can be given, and how much better they explain two players' pots than habit does.

That ratio averages at most 1 in honest play, so chance reaches R no more than once in R.
"""

import math
from collections.abc import Callable, Iterator, Sequence
from itertools import product
from typing import NamedTuple, TypeAlias

import numpy as np

from poque.archive.fair_play.choices import Choice

# The shares of their contested pots that a player might try to give.
_SHARES = np.array([0.15, 0.3, 0.5, 0.7])
# How often one who is giving a pot plays as usual all the same.
_SLIPS = 0.1
# A gift can fail, as when the taker folds first. The attempt still tells, but the chips did not flow.
_MOST_IF_NOT_TAKEN = 10.0


class Judged(NamedTuple):
    """A choice, with the chances of a fold and, failing that, of a raise. None where there could be none."""

    choice: Choice
    folds: float | None
    raises: float | None


class Intent(NamedTuple):
    """None means as usual."""

    folds: bool | None = None
    raises: bool | None = None


# Two players' choices against each other in one hand, in order.
Pot: TypeAlias = Sequence[Judged]
# Given a choice of the giver's, and whether it is their first in the pot.
Way: TypeAlias = Callable[[Choice, bool], Intent]

_AS_USUAL = Intent()
_YIELDS = Intent(folds=True, raises=False)
_CALLS = Intent(folds=False)
_PRESSES = Intent(folds=False, raises=True)

_WAYS: dict[str, Way] = {
    "folds any hand": lambda choice, is_first: _YIELDS,
    "folds the better hand": lambda choice, is_first: Intent(folds=True) if choice.lead > 0 else _AS_USUAL,
    "raises and then folds": lambda choice, is_first: _PRESSES if is_first else _YIELDS,
    "calls with any hand": lambda choice, is_first: _CALLS,
    "calls only when behind": lambda choice, is_first: _CALLS if choice.lead < 0 else _YIELDS,
    "bets and calls only when behind": lambda choice, is_first: (
        _YIELDS if choice.lead >= 0 else _CALLS if choice.faced_bet else _PRESSES
    ),
}


def evidence(pots: Sequence[Pot], giver: str) -> float:
    """The ratio's natural logarithm. It is averaged over ways and shares, so trying many earns nothing."""
    ratios = np.array([_ratios(pot, giver) for pot in pots])
    logs = np.log(1 - _SHARES + _SHARES * ratios[:, :, np.newaxis]).sum(axis=0).ravel()
    return float(np.logaddexp.reduce(logs)) - math.log(len(logs))


def oddness(pot: Pot, giver: str) -> float:
    """Above 1 if some way of giving explains the pot better than habit."""
    return max(_ratios(pot, giver))


def _ratios(pot: Pot, giver: str) -> list[float]:
    """For each way, with a taker who plays as usual, bets throughout, or stays and bets at the end."""
    own = [each for each in pot if each.choice.player == giver]
    theirs = [each for each in pot if each.choice.player != giver]
    givers = [
        math.prod(_ratio(each, way(each.choice, each is own[0])) for each in own) for way in _WAYS.values()
    ]
    takers = (
        1.0,
        math.prod(_ratio(each, _PRESSES) for each in theirs),
        math.prod(_ratio(each, _PRESSES if each.choice.spot.is_last_round else _CALLS) for each in theirs),
    )
    most = math.inf if own and own[0].choice.lost_to_rival else _MOST_IF_NOT_TAKEN
    return [min(gives * takes, most) for gives, takes in product(givers, takers)]


def _ratio(judged: Judged, intent: Intent) -> float:
    return math.prod(_ratios_of_deeds(judged, intent))


def _ratios_of_deeds(judged: Judged, intent: Intent) -> Iterator[float]:
    choice = judged.choice
    for meant, did, chance in (
        (intent.folds, choice.folded, judged.folds),
        (intent.raises, choice.raised, judged.raises),
    ):
        if meant is not None and chance is not None:
            yield _SLIPS + (1 - _SLIPS) * (did == meant) / (chance if did else 1 - chance)
