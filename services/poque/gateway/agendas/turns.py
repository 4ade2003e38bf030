"""Whose turn it is in one tournament, among the accounts that have asked this gateway to say."""

import asyncio
from collections import defaultdict
from collections.abc import Callable, Iterable
from typing import NamedTuple

from poque.errors import Refusal
from poque.gateway.listener import Listener
from poque.gateway.session import Backends
from poque.runtime.cluster.presence import BEAT_MS
from poque.runtime.redis.connection import STORAGE_ERRORS
from poque.v1.agenda_pb2 import AccountEvent, OpenTurn
from poque.v1.event_pb2 import Event
from poque.wire.event_batch import EventBatch


class _Seats(NamedTuple):
    account_id: str
    # One, or in a league one for each match.
    tables: frozenset[int]


class _Turn(NamedTuple):
    entry: int
    message: OpenTurn


class TurnWatch:
    """It follows the feed once for all of them. A table is asked only about a seat that is new to it."""

    def __init__(
        self, backends: Backends, tournament_id: str, tell: Callable[[str, AccountEvent], None]
    ) -> None:
        self._backends, self._tournament_id, self._tell = backends, tournament_id, tell
        # By entry.
        self.seats: dict[int, _Seats] = {}
        # By table: its open turn if that is one of theirs, and the version of the table that said so.
        self._turns: dict[int, _Turn] = {}
        self._versions: dict[int, int] = {}
        self._unasked: set[int] = set()
        self._work = asyncio.Event()
        self.is_current = asyncio.Event()
        self._task = asyncio.create_task(self._run())

    def add(self, entry: int, account_id: str, tables: Iterable[int]) -> None:
        known, seats = self.seats.get(entry), _Seats(account_id, frozenset(tables))
        self.seats[entry] = seats
        if new := seats.tables - known.tables if known and known.account_id == account_id else seats.tables:
            self._unasked |= new
            self.is_current.clear()
            self._work.set()

    def remove(self, entry: int) -> None:
        """It stops when no one is left."""
        if entry not in self.seats:
            return
        for table in [table for table, turn in self._turns.items() if turn.entry == entry]:
            self._replace(table, None)
        del self.seats[entry]
        if not self.seats:
            self._task.cancel()

    def turns_of(self, entry: int) -> list[OpenTurn]:
        return [turn.message for turn in self._turns.values() if turn.entry == entry]

    async def _run(self) -> None:
        feeds = self._backends.feeds
        while True:
            # It holds the feed open, and is ended if the gateway falls behind.
            reader = Listener("", "", tables=(), turns_only=False)
            reader.ended.add_done_callback(lambda _: self._work.set())
            try:
                (await feeds.join(self._tournament_id, reader)).taps[reader] = self._hear
                self._unasked.update(self._turns, *(seats.tables for seats in self.seats.values()))
                while not reader.ended.done():
                    self._work.clear()
                    await self._ask_tables()
                    if not self._unasked:
                        self.is_current.set()
                    await self._work.wait()
            except (Refusal, *STORAGE_ERRORS):
                await asyncio.sleep(BEAT_MS / 1000)
            finally:
                feeds.leave(self._tournament_id, reader)

    async def _ask_tables(self) -> None:
        tables, self._unasked = list(self._unasked), set()
        entries: defaultdict[int, list[int]] = defaultdict(list)
        for entry, seats in self.seats.items():
            for table in seats.tables:
                entries[table].append(entry)
        asked = (self._backends.describe(self._tournament_id, table, entries[table]) for table in tables)
        for table, (version, events) in zip(tables, await asyncio.gather(*asked), strict=True):
            if version >= self._versions.get(table, 0):
                self._versions[table] = version
                self._replace(table, next((event for event in events if event.HasField("turn")), None))

    def _hear(self, batch: EventBatch) -> None:
        table = batch.table
        if table not in self._turns and self.seats.keys().isdisjoint(batch.audience):
            return
        if batch.version <= self._versions.get(table, 0):
            return
        if batch.turn_of or any(map(_ends_a_turn, batch.events)):
            self._versions[table] = batch.version
            self._replace(table, Event.FromString(batch.events[-1]) if batch.turn_of in self.seats else None)

    def _replace(self, table: int, event: Event | None) -> None:
        old, new = self._turns.pop(table, None), None
        if event and event.to_entry in self.seats:
            message = OpenTurn(
                tournament_id=self._tournament_id,
                table=table,
                turn_id=event.turn.id,
                deadline=event.turn.hand.deadline,
            )
            new = self._turns[table] = _Turn(event.to_entry, message)
        if old and not (new and new.message.turn_id == old.message.turn_id):
            self._tell(self.seats[old.entry].account_id, AccountEvent(turn_closed=old.message))
        if new and new != old:
            self._tell(self.seats[new.entry].account_id, AccountEvent(turn_opened=new.message))


def _ends_a_turn(serialized: bytes) -> bool:
    event = Event.FromString(serialized)
    return event.HasField("acted") or event.seating_changed.closed
