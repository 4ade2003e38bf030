"""One stream: it opens with the full state or resumes from a cursor, and then follows the feed."""

import asyncio
import re
from collections import defaultdict
from collections.abc import Awaitable, Callable, Sequence
from dataclasses import dataclass
from functools import partial
from itertools import islice, starmap

from poque.errors import Code, Refusal
from poque.gateway.audience import Audience
from poque.gateway.chat.rooms import Rooms
from poque.gateway.feeds import Feeds
from poque.gateway.listener import Listener
from poque.internal.v1.attendance_pb2 import AttendRequest, AttendResponse
from poque.internal.v1.past_pb2 import Ending
from poque.internal.v1.table_pb2 import Describe, Description, TableCommand
from poque.internal.v1.writer_pb2 import EncodedResponse
from poque.runtime.journal.router import Router
from poque.runtime.rpc.guard import caller
from poque.runtime.rpc.peers import Peers
from poque.v1.event_pb2 import GAP_EXPIRED, GAP_REWOUND, GAP_UNSPECIFIED, Event, Gap
from poque.v1.play_pb2 import Join
from poque.wire.event_batch import decode_batches

_CURSOR = re.compile(r"(.+)\.([0-9]{1,15})\.([0-9]{1,15})")
# All the crews of a large field may open their streams together, and no call waits long for its answer.
_TABLES_AT_ONCE = 250

Send = Callable[[EncodedResponse], Awaitable[None]]


@dataclass(frozen=True)
class Backends:
    feeds: Feeds
    peers: Peers
    tables: Router
    chat: Rooms

    async def describe(
        self, tournament_id: str, table: int, viewers: list[int], *, turns_only: bool = False
    ) -> tuple[int, Sequence[Event]]:
        """A table's version, and the events that show it to these entries."""
        command = TableCommand(describe=Describe(entries=viewers, turns_only=turns_only)).SerializeToString()
        answer = await self.tables.call(f"{tournament_id}/{table}", command)
        return answer.version, Description.FromString(answer.reply).events


class Session:
    def __init__(self, backends: Backends, tournament_id: str, listener: Listener, send: Send) -> None:
        self._backends = backends
        self._feeds = backends.feeds
        self._tournament_id = tournament_id
        self._listener = listener
        self._send = send
        # Where the feed ended, if it has moved to the archive.
        self._moved_end = 0

    async def run(self, cursor: str, join: Join | None) -> None:
        """Returns when the tournament is over. `join` is None for a spectator."""
        listener, resume_at = self._listener, self._read_cursor(cursor)
        try:
            audience = await self._feeds.join(self._tournament_id, listener)
            gap = GAP_UNSPECIFIED if resume_at is None else await self._resume(audience, join, *resume_at)
            if gap is not None:
                await self._open(audience, join, gap)
            audience.go_live(listener)
            self._backends.chat.join(self._tournament_id, listener)
            while True:
                is_last = listener.is_last
                await self._flush(max(audience.position, self._moved_end))
                if is_last:
                    return
                await listener.has_news.wait()
        finally:
            self._feeds.leave(self._tournament_id, listener)
            self._backends.chat.leave(self._tournament_id, listener)

    async def _open(self, audience: Audience, join: Join | None, gap: Gap.ValueType) -> None:
        """Each state has a version, so of the batches that come meanwhile only the later ones follow it."""
        listener = self._listener
        audience.held[listener] = []
        attended = await self._attend(join)
        viewers: defaultdict[int, list[int]] = defaultdict(list, {table: [0] for table in listener.tables})
        for entry, table in attended.tables.items():
            viewers[table].append(entry)
        for match in attended.matches:
            viewers[match.table].append(match.entry)
        describe = partial(self._backends.describe, self._tournament_id, turns_only=listener.turns_only)
        asked, answers = starmap(describe, viewers.items()), []
        while some := list(islice(asked, _TABLES_AT_ONCE)):
            answers += await asyncio.gather(*some)
        await audience.reach(await self._feeds.end_of(self._tournament_id))

        attended.welcome.gap = gap
        listener.events.append(Event(welcome=attended.welcome).SerializeToString())
        versions = {0: attended.version}
        for table, (version, events) in zip(viewers, answers, strict=True):
            versions[table] = version
            listener.events += [
                event.SerializeToString()
                for event in events
                if event.HasField("turn") or not listener.turns_only
            ]
        # Any other table is one that the player has left, until the tournament says more.
        may_have_moved = False
        for batch in audience.held.pop(listener):
            if batch.version > versions[batch.table] if batch.table in versions else may_have_moved:
                may_have_moved = may_have_moved or not batch.table
                listener.hear(batch)
        listener.is_last = listener.is_last or attended.over

    async def _resume(
        self, audience: Audience, join: Join | None, epoch: int, position: int
    ) -> Gap.ValueType | None:
        """Sends what was missed. Returns why not, if that cannot be done."""
        if epoch != self._feeds.epoch:
            return GAP_REWOUND
        attended = await self._attend(join, position)
        if attended.HasField("ending"):
            return self._resume_from_archive(attended.ending, position)
        end = await self._feeds.end_of(self._tournament_id)
        if position > end:
            return GAP_EXPIRED
        await audience.reach(end)
        while position < audience.position:
            if not (missed := await self._feeds.stored(self._tournament_id, position, audience.position)):
                return GAP_EXPIRED
            for batches in missed:
                position += 1
                for batch in batches:
                    self._listener.hear(batch)
                if len(self._listener.events) > 500:
                    await self._flush(position)
        self._listener.is_last = self._listener.is_last or attended.over
        return None

    def _resume_from_archive(self, ending: Ending, position: int) -> Gap.ValueType | None:
        if position + len(ending.entries) != ending.end:
            return GAP_EXPIRED
        for entry in ending.entries:
            for batch in decode_batches(entry):
                self._listener.hear(batch)
        self._listener.is_last = True
        return None

    async def _attend(self, join: Join | None, resume_at: int | None = None) -> AttendResponse:
        listener = self._listener
        request = AttendRequest(
            tournament_id=self._tournament_id,
            entries=join.entries if join else (),
            stream_id=listener.id,
            spectator=join is None,
            abilities=join.abilities if join else None,
            resume_at=resume_at,
        )
        method = "/poque.internal.v1.AttendanceService/Attend"
        attended = AttendResponse.FromString(
            await self._backends.peers.call("tournament", method, request, caller())
        )
        listener.entries = frozenset(entry.number for entry in attended.welcome.entries)
        listener.seats = max(len(listener.entries), len(attended.matches))
        listener.since_version = attended.version
        self._moved_end = attended.ending.end
        return attended

    async def _flush(self, position: int) -> None:
        listener = self._listener
        if listener.ended.done():
            # The feed may have gone on without it, so no cursor may be sent.
            raise listener.ended.result()
        events, receipts = listener.take()
        cursor = f"{self._tournament_id}.{self._feeds.epoch}.{position}"
        await self._send(EncodedResponse(events=events, cursor=cursor, receipts=receipts))

    def _read_cursor(self, cursor: str) -> tuple[int, int] | None:
        if not cursor:
            return None
        if (parts := _CURSOR.fullmatch(cursor[:200])) is None or parts[1] != self._tournament_id:
            message = "That is not a cursor of this tournament. Send none to get the full state."
            raise Refusal(Code.INVALID_ARGUMENT, "BAD_CURSOR", message)
        return int(parts[2]), int(parts[3])
