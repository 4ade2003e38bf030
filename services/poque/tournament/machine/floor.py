"""The tables by size, so that no decision has to look at every table."""

from bisect import bisect_left, insort
from collections.abc import Iterable
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from poque.tournament.machine.state import Table


class Floor:
    """Lists are sorted by table number, so a floor rebuilt from a snapshot makes the same choices.

    Take a table off before changing its size, and put it back after.
    """

    def __init__(self, seats: int, tables: Iterable["Table"]) -> None:
        self._all: list[list[int]] = [[] for _ in range(seats + 1)]
        self._idle: list[list[int]] = [[] for _ in range(seats + 1)]
        self.hands_in_play = 0
        for table in tables:
            self.put(table)

    def put(self, table: "Table") -> None:
        insort(self._all[table.size], table.number)
        self.hands_in_play += 1
        if table.hand is None:
            self.hand_ended(table)

    def take(self, table: "Table") -> None:
        _remove(self._all[table.size], table.number)
        if table.hand is None:
            self.hand_began(table)
        self.hands_in_play -= 1

    def hand_began(self, table: "Table") -> None:
        _remove(self._idle[table.size], table.number)
        self.hands_in_play += 1

    def hand_ended(self, table: "Table") -> None:
        insort(self._idle[table.size], table.number)
        self.hands_in_play -= 1

    def sizes(self) -> list[int]:
        """The sizes that some table has, smallest first."""
        return [size for size, numbers in enumerate(self._all) if numbers]

    def smallest(self) -> list[int]:
        return next(filter(None, self._all))

    def smallest_idle(self) -> list[int]:
        return next(filter(None, self._idle), [])

    def idle(self, size: int) -> list[int]:
        return self._idle[size]


def _remove(numbers: list[int], number: int) -> None:
    del numbers[bisect_left(numbers, number)]
