"""A table's turns: their ids, and what became of the latest, so that a refusal can say."""

import re

from poque.errors import Code, Refusal
from poque.internal.v1.table_pb2 import TableSnapshot

# An absent player's turns pass by the hundred before a slow answer arrives.
REMEMBERED = 1024
_ALL_REMEMBERED = (1 << REMEMBERED) - 1
_NUMBER = re.compile(r"[1-9][0-9]*")


class Turns:
    def __init__(self, table: int, stored: TableSnapshot) -> None:
        self._prefix = f"{table}."
        self.count = stored.turn_number
        # The lowest bit is the latest turn's.
        self._timed_out = int.from_bytes(stored.turns_timed_out)
        self._forgotten = stored.turns_forgotten if stored.HasField("turns_forgotten") else self.count

    def store(self, snapshot: TableSnapshot) -> None:
        snapshot.turn_number, snapshot.turns_forgotten = self.count, self._forgotten
        snapshot.turns_timed_out = self._timed_out.to_bytes((self._timed_out.bit_length() + 7) // 8)

    def open(self) -> str:
        """Returns the new turn's id."""
        self.count += 1
        self._timed_out = self._timed_out << 1 & _ALL_REMEMBERED
        return f"{self._prefix}{self.count}"

    def time_out(self) -> None:
        self._timed_out |= 1

    def abandon(self) -> None:
        """The open turn ends neither by an answer nor by the clock."""
        self._forgotten = self.count

    def not_open(self, turn_id: str, *, is_seated: bool) -> Refusal:
        """For any id but the open turn's. `is_seated` is whether anyone sits at the table."""
        fate, advice = self._fate(turn_id.removeprefix(self._prefix)), "Wait for your next turn."
        if fate is None:
            fate = "its table has opened no turn of that id" if is_seated else "no such table is in play"
            advice = "Check the tournament, and send the `id` of a turn that you were sent."
        return Refusal(Code.FAILED_PRECONDITION, "TURN_NOT_OPEN", f"That turn is not open: {fate}. {advice}")

    def _fate(self, number: str) -> str | None:
        if not _NUMBER.fullmatch(number) or (turns_since := self.count - int(number)) < 0:
            return None
        if int(number) <= self._forgotten or turns_since >= REMEMBERED:
            return "it is over"
        return "it timed out" if self._timed_out >> turns_since & 1 else "it has been answered"
