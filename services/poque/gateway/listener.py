"""One client's stream, as the gateway sees it: what it may hear, and what is queued for it."""

import asyncio
import secrets
from collections.abc import Collection

from poque.errors import Code, Refusal
from poque.gateway.limits import QUEUED_EVENTS, QUEUED_EVENTS_A_SEAT
from poque.v1.play_pb2 import Error, Receipt
from poque.wire.event_batch import EventBatch, Takeover
from poque.wire.fields import Fields

# How long what calls for no answer may wait, to share a message with what does.
_SHARING_WAIT_S = 0.02
_RECEIPT = Fields(Receipt)


class Listener:
    def __init__(
        self,
        account_id: str,
        hashed_token: str,
        *,
        tables: Collection[int],
        turns_only: bool,
        chat_after: int | None = None,
    ) -> None:
        self.id = secrets.token_hex(8)
        self.account_id = account_id
        self.hashed_token = hashed_token
        # The entries that it plays, or else the tables that it watches.
        self.entries: frozenset[int] = frozenset()
        self.tables = frozenset(tables)
        # As it opened: one for each entry, or in a league for each of their matches.
        self.seats = 0
        self.turns_only = turns_only
        # If it wants chat, the number of the last line that it had as it opened.
        self.chat_after = chat_after
        # The tournament's version when this stream took its entries. An earlier takeover is not about it.
        self.since_version = 0
        # Serialized, as the feed has them.
        self.events: list[bytes] = []
        self.receipts: list[bytes] = []
        self.has_news = asyncio.Event()
        self._wakes_soon = False
        self.told_at = asyncio.get_running_loop().time()
        # The tournament is over: send what is queued, and close.
        self.is_last = False
        self.ended: asyncio.Future[Refusal] = asyncio.get_running_loop().create_future()

    def hear(self, batch: EventBatch) -> bool:
        """Queues those of the batch's events that are for this stream. Returns whether to wake it."""
        entries = self.entries
        if not batch.table:
            return self._hear_tournament(batch)
        if self.turns_only:
            events = [batch.events[-1]] if batch.turn_of in entries else []
        elif batch.table in self.tables or not entries.isdisjoint(batch.audience):
            events = self._own_events(batch)
        else:
            return False
        self.events += events
        if events and self.seats > 1 and batch.turn_of not in entries:
            self._wake_soon()
            return False
        return bool(events)

    def tell(self, events: list[bytes]) -> None:
        if events:
            self.events += events
            self.has_news.set()

    def acknowledge(self, turn_id: str, error: Error | None) -> None:
        """The action's events are about to come, so its receipt waits a moment to share their message."""
        receipt = _RECEIPT.turn_id.saying(turn_id)
        if error is not None:
            receipt += _RECEIPT.error.holding(error)
            self.has_news.set()
        else:
            self._wake_soon()
        self.receipts.append(receipt)

    def take(self) -> tuple[list[bytes], list[bytes]]:
        """The events and the receipts that are queued."""
        self.has_news.clear()
        self.told_at, self._wakes_soon = asyncio.get_running_loop().time(), False
        queued, self.events, self.receipts = (self.events, self.receipts), [], []
        return queued

    def end(self, refusal: Refusal) -> None:
        if not self.ended.done():
            self.ended.set_result(refusal)

    def end_if_stalled(self) -> None:
        if len(self.events) + len(self.receipts) > QUEUED_EVENTS + QUEUED_EVENTS_A_SEAT * self.seats:
            message = "This stream was not being read. Open it again with your last cursor."
            self.end(Refusal(Code.RESOURCE_EXHAUSTED, "READER_STALLED", message))

    def _wake_soon(self) -> None:
        if not self._wakes_soon:
            self._wakes_soon = True
            asyncio.get_running_loop().call_later(_SHARING_WAIT_S, self._wake_unless_sent, self.receipts)

    def _wake_unless_sent(self, receipts: list[bytes]) -> None:
        if receipts is self.receipts:
            self.has_news.set()

    def _hear_tournament(self, batch: EventBatch) -> bool:
        if batch.takeover and batch.version > self.since_version and self._is_replaced_by(batch.takeover):
            message = "A newer stream plays this entry now. Do not reconnect."
            self.end(Refusal(Code.ABORTED, "STREAM_REPLACED", message))
        events = self._own_events(batch)
        self.events += events
        self.is_last = self.is_last or batch.last
        # The figures alone are not worth a message to every player. They go with the next one.
        can_wait = batch.only_progress and self.entries and self.entries.isdisjoint(batch.to_entries)
        return batch.last or (bool(events) and not can_wait)

    def _is_replaced_by(self, takeover: Takeover) -> bool:
        return takeover.stream_id != self.id and not self.entries.isdisjoint(takeover.entries)

    def _own_events(self, batch: EventBatch) -> list[bytes]:
        addressed = zip(batch.events, batch.to_entries, strict=True)
        return [event for event, entry in addressed if not entry or entry in self.entries]
