"""One table's events, numbered, gathering for a batch."""

from collections.abc import Sequence

from poque.v1.event_pb2 import Event
from poque.wire.event_batch import EventBatch
from poque.wire.fields import Fields

EVENT = Fields(Event)


class EventBuffer:
    """An event is added as the bytes of its kind alone, such as `EVENT.acted.of(...)`."""

    def __init__(self, table: int, number: int = 0) -> None:
        self.table = table
        self.number = number
        self.events: list[bytes] = []
        self._to_entries: list[int] = []
        self._turn_of = 0
        self._table = EVENT.table[table]
        # The table and the number of the latest public event, which a private one bears too.
        self._head = self._table + EVENT.number[number]

    def add_public(self, kind: bytes) -> None:
        self.number += 1
        self._head = head = self._table + EVENT.number[self.number]
        self.events.append(head + kind)
        self._to_entries.append(0)

    def add_private(self, entry: int, kind: bytes) -> None:
        self.events.append(self._head + EVENT.to_entry[entry] + kind)
        self._to_entries.append(entry)

    def add_turn(self, entry: int, turn: bytes) -> None:
        """Of a serialized Turn. Nothing may follow it in its batch."""
        self.add_private(entry, EVENT.turn.of(turn))
        self._turn_of = entry

    def take(self, audience: Sequence[int]) -> EventBatch:
        batch = EventBatch(self.table, self.events, self._to_entries, audience, self._turn_of)
        self.events, self._to_entries, self._turn_of = [], [], 0
        return batch
