"""Chance that a replay repeats and a player cannot foresee."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from hashlib import blake2b
from typing import TypeVar

T = TypeVar("T")


@dataclass(slots=True)
class SeededRandom:
    """A keyed hash of a counter. Python's `random` may change between versions, and a journal may not."""

    seed: str = ""
    draws: int = 0

    def __repr__(self) -> str:
        return "SeededRandom(secret)"

    def below(self, bound: int) -> int:
        return self._each_below([bound])[0]

    def choice(self, items: Sequence[T]) -> T:
        return items[self.below(len(items))]

    def shuffled(self, items: Iterable[T]) -> list[T]:
        order = list(items)
        last = len(order)
        for other in self._each_below(range(last, 1, -1)):
            last -= 1
            order[last], order[other] = order[other], order[last]
        return order

    def _each_below(self, bounds: Sequence[int]) -> list[int]:
        """The hash is keyed once for all, since a start shuffles a pack for every table."""
        keyed, drawn = blake2b(key=self.seed.encode(), digest_size=16).copy, []
        for count, bound in enumerate(bounds, self.draws + 1):
            hasher = keyed()
            hasher.update(count.to_bytes(8))
            drawn.append(int.from_bytes(hasher.digest()) % bound)
        self.draws += len(drawn)
        return drawn
