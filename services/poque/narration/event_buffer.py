"""One table's events, numbered, gathering for a batch."""

from collections.abc import Sequence

from poque.v1.event_pb2 import Event
from poque.wire.event_batch import EventBatch


class EventBuffer:
    """An event is serialized as it is added, so the caller may change the same message and add it again."""

    def __init__(self, table: int, number: int = 0) -> None:
        self.table = table
        self.number = number
        self.events: list[bytes] = []
        self._to_entries: list[int] = []
        self._turn_of = 0

    def add_public(self, event: Event) -> None:
        self.number += 1
        event.table, event.number = self.table, self.number
        self.events.append(event.SerializeToString())
        self._to_entries.append(0)

    def add_private(self, entry: int, event: Event) -> None:
        event.table, event.number, event.to_entry = self.table, self.number, entry
        self.events.append(event.SerializeToString())
        self._to_entries.append(entry)

    def add_turn(self, entry: int, turn: Event) -> None:
        """Nothing may follow a turn in its batch."""
        self.add_private(entry, turn)
        self._turn_of = entry

    def take(self, audience: Sequence[int]) -> EventBatch:
        batch = EventBatch(self.table, self.events, self._to_entries, audience, self._turn_of)
        self.events, self._to_entries, self._turn_of = [], [], 0
        return batch
