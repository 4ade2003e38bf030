"""The streams that follow one tournament, indexed so that a batch costs only as much as its hearers."""

import asyncio
import time
from collections.abc import Callable, Iterable

from msgspec.structs import replace

from poque.errors import Code, Refusal
from poque.gateway.listener import Listener
from poque.gateway.waker import Waker
from poque.wire.event_batch import EventBatch

_Index = dict[int, set[Listener]]
_NO_ONE: frozenset[Listener] = frozenset()


class Audience:
    def __init__(self, position: int, waker: Waker) -> None:
        self._waker = waker
        # The number of the feed's next entry.
        self.position = position
        # Every stream that holds this audience open, live or not yet.
        self.members: set[Listener] = set()
        # The batches that have come while a stream waits for its first state.
        self.held: dict[Listener, list[EventBatch]] = {}
        # The members that are the gateway's own, and are given every table's batches.
        self.taps: dict[Listener, Callable[[EventBatch], None]] = {}
        # By table, when its latest turn was passed on, by the monotonic clock.
        self.turns_told_at: dict[int, float] = {}
        self._live: set[Listener] = set()
        self._players: _Index = {}
        self._turn_takers: _Index = {}
        self._watchers: _Index = {}
        self._moved = asyncio.Event()

    def go_live(self, listener: Listener) -> None:
        self._live.add(listener)
        for index, number in self._places_of(listener):
            index.setdefault(number, set()).add(listener)

    def leave(self, listener: Listener) -> None:
        self.members.discard(listener)
        self.held.pop(listener, None)
        self.taps.pop(listener, None)
        if listener in self._live:
            self._live.remove(listener)
            for index, number in self._places_of(listener):
                index[number].remove(listener)
                if not index[number]:
                    del index[number]

    async def reach(self, position: int) -> None:
        while self.position < position:
            self._moved.clear()
            await self._moved.wait()

    def hear(self, number: int, batches: list[EventBatch]) -> None:
        if number != self.position:
            self.fall_behind()
        for held in self.held.values():
            held += batches
        now = time.monotonic()
        for batch in batches:
            if batch.turn_of:
                self.turns_told_at[batch.table] = now
            if batch.table:
                self._hear_table(batch)
            else:
                self._hear_tournament(batch)
        self.position = number + 1
        self._moved.set()

    def fall_behind(self) -> None:
        for listener in self.members:
            message = "The gateway fell behind. Open the stream again with your last cursor."
            listener.end(Refusal(Code.UNAVAILABLE, "UNAVAILABLE", message))

    def _hear_table(self, batch: EventBatch) -> None:
        """Its players are woken at once, and its spectators in turn."""
        for listener in self._playing_at_table(batch):
            if listener.hear(batch):
                listener.has_news.set()
        if watchers := self._watchers.get(batch.table):
            addressed = zip(batch.events, batch.to_entries, strict=True)
            if public := [event for event, entry in addressed if not entry]:
                for watcher in watchers:
                    watcher.events += public
                self._waker.wake(watchers)
        for tap in self.taps.values():
            tap(batch)

    def _playing_at_table(self, batch: EventBatch) -> Iterable[Listener]:
        takers = self._turn_takers.get(batch.turn_of, _NO_ONE)
        if not self._players:
            return takers
        hearers = set(takers)
        for entry in batch.audience:
            hearers |= self._players.get(entry, _NO_ONE)
        return hearers

    def _hear_tournament(self, batch: EventBatch) -> None:
        """Each stream is given only its own part, for a start has an event for every player of the field."""
        places: dict[int, list[int]] = {}
        for place, entry in enumerate(batch.to_entries):
            places.setdefault(entry, []).append(place)
        public = places.get(0, [])
        for_anyone, woken = _part_of(batch, public), []
        for listener in self._of_tournament(batch):
            own = [place for entry in _common(listener.entries, places) for place in places[entry]]
            if listener.hear(_part_of(batch, sorted(public + own)) if own else for_anyone):
                woken.append(listener)
        self._waker.wake(woken)

    def _of_tournament(self, batch: EventBatch) -> Iterable[Listener]:
        entries = {*batch.to_entries, *(batch.takeover.entries if batch.takeover else ())}
        if batch.last or 0 in entries:
            return self._live
        indexes = (self._players, self._turn_takers)
        return {listener for entry in entries for index in indexes for listener in index.get(entry, ())}

    def _places_of(self, listener: Listener) -> list[tuple[_Index, int]]:
        by_entry = self._turn_takers if listener.turns_only else self._players
        return [(by_entry, entry) for entry in listener.entries] + [
            (self._watchers, table) for table in listener.tables
        ]


def _common(entries: frozenset[int], places: dict[int, list[int]]) -> Iterable[int]:
    """A crew's stream has many entries, and most batches are for few."""
    return entries.intersection(places) if len(places) < len(entries) else filter(places.get, entries)


def _part_of(batch: EventBatch, places: list[int]) -> EventBatch:
    events, to_entries = [batch.events[at] for at in places], [batch.to_entries[at] for at in places]
    return replace(batch, events=events, to_entries=to_entries)
