"""What an opponent gains against a stored solution, exactly, with each hand and its removal of cards.

The solution reads a real line of betting as a mixture of the lines that it knows. So a real line is a row of
weights on those, and the chips staked in it are rows too: each weight times the amount.

The bound. Between two sizes, the weights and the chips both change linearly with the size of a raise, so any
one plan gains a quadratic in it. A quadratic never passes the highest of its three Bézier control points.
Two are the sizes themselves, and the third is half of each size read as the other. An opponent who may also
make these impossible raises therefore gains at least as much as one who may make any legal raise.
"""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from itertools import pairwise
from typing import NamedTuple, TypeAlias

import numpy as np

from poque.strategies.solved.solution import (
    CALL,
    CERTAIN,
    COMING_IN,
    FIRST_RAISE,
    FOLD,
    Sizes,
    Solution,
    Stage,
    neighbours,
)
from tools.equilibrium.hands import Hands

# The opponent's sizes in blinds, for a hand's first raise, its second and so on.
Menu: TypeAlias = Sequence[Sequence[float]]
# From the values of the opponent's actions, by line, action and hand, to those of the actions chosen.
Chooser: TypeAlias = Callable[[Stage, np.ndarray], np.ndarray]


class _Lines(NamedTuple):
    """Each by real line and known line."""

    weights: np.ndarray
    bet: np.ndarray  # the speaker's
    other: np.ndarray
    price: np.ndarray

    def called(self) -> "_Lines":
        return _Lines(self.weights, self.other, self.price, self.price)

    def raised(self, read: np.ndarray, added: np.ndarray) -> "_Lines":
        price = np.kron(self.price, read) + np.kron(self.weights, added)
        return _Lines(np.kron(self.weights, read), np.kron(self.other, read), price, price)


@dataclass
class _Turns:
    stage: Stage
    responds: bool  # whether it is the opponent who speaks
    lines: _Lines
    # By known line and group: the chance that the solution plays to a fold here, and to a call.
    to_fold: np.ndarray
    to_call: np.ndarray
    after_call: "_Turns | None"
    after_raise: "_Turns | None"


def best(_stage: Stage, options: np.ndarray) -> np.ndarray:
    return options.max(axis=1)


def gain(hands: Hands, solution: Solution, seat: int, menu: Menu, choose: Chooser = best) -> float:
    """In blinds a hand, of an opponent in `seat`. `choose` is shown the patterns in order, some at a time."""
    raises = [[[(size, size)] for size in sizes] for sizes in menu]
    return _gain(hands, _grow(solution, seat, raises), choose)


def most_gain(hands: Hands, solution: Solution, seat: int, menu: Menu) -> float:
    """No opponent gains more, with any sizes at all. The finer the menu, the tighter the bound."""
    raises = []
    for listed, known in zip(menu, solution.known_sizes, strict=True):
        sizes = sorted({*listed, *known})
        between = [[(low, high), (high, low)] for low, high in pairwise(sizes)]
        raises.append([[(size, size)] for size in sizes] + between)
    return _gain(hands, _grow(solution, seat, raises), best)


# In equal parts: a size as it is read, and as it is paid.
_Raise: TypeAlias = list[tuple[float, float]]


def _grow(solution: Solution, seat: int, raises: Sequence[Sequence[_Raise]]) -> _Turns:
    def grow(stage: Stage, lines: _Lines, reach: np.ndarray) -> _Turns:
        called, before = stage
        if responds := (called + before) % 2 == seat:
            sizes, offered = solution.known_sizes[before], raises[before]
            taken = reach[:, None].repeat(FIRST_RAISE + len(sizes), axis=1)
        else:
            sizes = solution.sizes_to_make(before)
            offered = [[(size, size)] for size in sizes]
            taken = reach[:, None] * solution.chances[stage].transpose(0, 2, 1) / np.float32(CERTAIN)
        after_call = None if called or before else grow((True, 0), lines.called(), taken[:, CALL])
        after_raise = None
        if offered:
            raised = taken[:, FIRST_RAISE:].reshape(-1, reach.shape[1])
            after_raise = grow((called, before + 1), lines.raised(*_readings(sizes, offered)), raised)
        return _Turns(stage, responds, lines, taken[:, FOLD], taken[:, CALL], after_call, after_raise)

    opening = _Lines(*(np.float32([[amount]]) for amount in (1, 0, 1, COMING_IN)))
    return grow((False, 0), opening, np.ones((1, len(solution.floors)), np.float32))


def _readings(known: Sizes, raises: Sequence[_Raise]) -> tuple[np.ndarray, np.ndarray]:
    """By raise and known size: the weight, and the weight times what is added to the price."""
    read, added = np.zeros((2, len(raises), len(known)), np.float32)
    for row, parts in enumerate(raises):
        for size, paid in parts:
            for place, share in neighbours(known, size):
                read[row, place] += share / len(parts)
                added[row, place] += share / len(parts) * paid
    return read, added


def _gain(hands: Hands, tree: _Turns, choose: Chooser) -> float:
    total = 0.0
    for chunk in hands.chunks():
        met, edges = hands.against(chunk)
        total += _values(tree, met.T, edges.T, choose)[0] @ hands.shares[chunk]
    return float(total / hands.opposing)


def _values(turns: _Turns, met: np.ndarray, edges: np.ndarray, choose: Chooser) -> np.ndarray:
    """By real line and the opponent's hand."""
    folded = turns.lines.bet @ (turns.to_fold @ met)
    if turns.after_call:
        called = _values(turns.after_call, met, edges, choose)
    else:
        called = turns.lines.price @ (turns.to_call @ edges)
    if not turns.after_raise:
        return folded + called
    raised = _values(turns.after_raise, met, edges, choose).reshape(len(folded), -1, met.shape[1])
    if turns.responds:
        return choose(turns.stage, np.concatenate([-folded[:, None], called[:, None], raised], axis=1))
    return folded + called + raised.sum(axis=1)
