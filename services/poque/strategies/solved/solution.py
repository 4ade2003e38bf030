"""A stored solution of one round of betting between the dealer, who speaks first, and the age.

Amounts are in blinds. A turn is known by whether the dealer began with a call, and by the raises since.
"""

from bisect import bisect_left, bisect_right
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import TypeAlias

import numpy as np
from numpy.typing import NDArray

COMING_IN = LEAST_RAISE = 2
MOST_RAISE = 8
FOLD, CALL, FIRST_RAISE = range(3)  # the order of a turn's actions
CERTAIN = 255  # a chance is stored in one byte

Sizes: TypeAlias = tuple[int, ...]
# Whether the dealer began with a call, and how many raises there have been.
Stage: TypeAlias = tuple[bool, int]


def neighbours(sizes: Sizes, size: float) -> list[tuple[int, float]]:
    """A raise is read as a mixture of the two known sizes around it. Returns their places and shares."""
    above = bisect_left(sizes, size)
    if sizes[above] == size:
        return [(above, 1.0)]
    share = (size - sizes[above - 1]) / (sizes[above] - sizes[above - 1])
    return [(above - 1, 1 - share), (above, share)]


@dataclass(frozen=True)
class Solution:
    # The least strength in each group of hands that are played alike, weakest first.
    floors: Sequence[int]
    # For a hand's first raise, its second and so on: the sizes that it makes, and those that it knows.
    own_sizes: Sequence[Sizes]
    known_sizes: Sequence[Sizes]
    # By line, group and action. A line's number has a digit for each raise: the place of its size.
    # A group that never takes a line has only noughts there.
    chances: Mapping[Stage, NDArray[np.uint8]]

    @property
    def highest_price(self) -> int:
        """It makes no raise but those listed, so no opponent can take the price past this."""
        return COMING_IN + MOST_RAISE * len(self.known_sizes)

    def sizes_to_make(self, raises: int) -> Sizes:
        return self.own_sizes[raises] if raises < len(self.own_sizes) else ()

    def weights(self, strength: int, called: bool, raises: Sequence[float]) -> list[float]:
        """In proportion to the chance of each action. Empty if it would not have played this way so far.

        Each reading of the opponent's raises counts by how likely it made this player's own raises. So it
        plays as if it had drawn lots for each reading and kept to it, though it remembers nothing.
        """
        group, lines = bisect_right(self.floors, strength) - 1, [(0, 1.0)]
        for before, size in enumerate(raises):
            if (len(raises) - before) % 2:
                if before >= len(self.known_sizes):
                    return []
                sizes = self.known_sizes[before]
                lines = [
                    (line * len(sizes) + place, weight * share)
                    for place, share in neighbours(sizes, size)
                    for line, weight in lines
                ]
            elif size in (sizes := self.sizes_to_make(before)):
                place, chance = sizes.index(size), self.chances[called, before].item
                lines = [
                    (line * len(sizes) + place, weight * chance(line, group, FIRST_RAISE + place))
                    for line, weight in lines
                ]
            else:
                return []
        chances = self.chances[called, len(raises)]
        totals = [0.0] * chances.shape[2]
        for line, weight in lines:
            for action, stored in enumerate(chances[line, group].tolist()):
                totals[action] += weight * stored
        return totals if any(totals) else []

    def save(self, file: Path) -> None:
        arrays: dict[str, NDArray[np.integer]] = {"floors": np.array(self.floors, np.int32)}
        for name, listed in (("own", self.own_sizes), ("known", self.known_sizes)):
            arrays |= {f"{name} {raises}": np.array(sizes, np.uint8) for raises, sizes in enumerate(listed)}
        arrays |= {_name_of(stage): chances for stage, chances in self.chances.items()}
        np.savez_compressed(file, allow_pickle=False, **arrays)

    @classmethod
    def load(cls, file: Path) -> "Solution":
        with np.load(file) as arrays:
            own, known = (
                [tuple(arrays[key].tolist()) for key in sorted(arrays) if key.startswith(name)]
                for name in ("own", "known")
            )
            stages = [(called, raises) for called in (False, True) for raises in range(len(known) + 1)]
            chances = {stage: arrays[_name_of(stage)] for stage in stages if _name_of(stage) in arrays}
            return cls(arrays["floors"].tolist(), own, known, chances)


def _name_of(stage: Stage) -> str:
    called, raises = stage
    return f"{'called' if called else 'raised'} {raises}"
