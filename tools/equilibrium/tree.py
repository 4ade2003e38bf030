"""One round of betting between two players, as the solver sees it."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

import numpy as np

from poque.strategies.solved.solution import COMING_IN, Sizes, Stage

DEALER, AGE = SEATS = 0, 1  # in the order in which they speak


@dataclass(eq=False)
class Turns:
    """All the turns of one stage. They offer the same actions, so each array has an item for each line."""

    stage: Stage
    speaker: int
    bet: np.ndarray  # what a fold loses
    price: np.ndarray  # what a call stakes
    sizes: Sizes
    after_call: "Turns | None"  # None where a call brings the showdown
    after_raise: "Turns | None"  # for each line in turn, a line for each size

    def __iter__(self) -> Iterator["Turns"]:
        yield self
        yield from self.after_call or ()
        yield from self.after_raise or ()


def betting_tree(
    sizes: Sequence[Sequence[Sizes]], posted: tuple[int, int] = (0, 1), price: int = COMING_IN
) -> Turns:
    """`sizes[seat][n]` are that seat's raises after n others. Where the list ends, it may not raise."""

    def grow(called: bool, raises: int, bet: np.ndarray, other: np.ndarray, price: np.ndarray) -> Turns:
        speaker = (called + raises) % 2
        offered = sizes[speaker][raises] if raises < len(sizes[speaker]) else ()
        after_call = None if called or raises else grow(not called, 0, other, price, price)
        after_raise = None
        if offered:
            raised = np.add.outer(price, np.float32(offered)).ravel()
            after_raise = grow(called, raises + 1, other.repeat(len(offered)), raised, raised)
        return Turns((called, raises), speaker, bet, price, offered, after_call, after_raise)

    bet, other, coming_in = (np.float32([amount]) for amount in (*posted, price))
    return grow(called=False, raises=0, bet=bet, other=other, price=coming_in)
