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
        self.draws += 1
        digest = blake2b(self.draws.to_bytes(8), key=self.seed.encode(), digest_size=16).digest()
        return int.from_bytes(digest) % bound

    def choice(self, items: Sequence[T]) -> T:
        return items[self.below(len(items))]

    def shuffled(self, items: Iterable[T]) -> list[T]:
        order = list(items)
        for last in range(len(order) - 1, 0, -1):
            other = self.below(last + 1)
            order[last], order[other] = order[other], order[last]
        return order
