"""Tells lines to the streams that have asked for them.

It looks for news a few times a second, and so wakes no stream more often than that however much is said.
"""

import asyncio
from collections import defaultdict, deque
from collections.abc import Collection, Iterable, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, field

from poque.errors import Refusal
from poque.gateway.chat.hearing import Hearing, Said
from poque.gateway.chat.limits import RECENT_AMONG, RECENT_LINES, WOKEN_STREAMS
from poque.gateway.chat.lines import Lines
from poque.gateway.listener import Listener
from poque.internal.v1.chat_pb2 import KeptLine
from poque.runtime.redis.connection import STORAGE_ERRORS
from poque.v1.chat_pb2 import CHAT_CHANNEL_RAIL
from poque.v1.event_pb2 import Event

_LOOK_EVERY_S = 0.2
_NEWCOMERS_A_LOOK = 200


@dataclass
class _Room:
    """One tournament's streams on this gateway."""

    # Those who have yet to get the recent lines, each with the number of the last line that it has.
    newcomers: dict[Listener, int] = field(default_factory=dict)
    settled: set[Listener] = field(default_factory=set)
    recent: deque[KeptLine] = field(default_factory=lambda: deque(maxlen=RECENT_AMONG))
    # The number up to which the settled have been told. None until the recent lines are read.
    told: int | None = None
    is_telling: bool = False


class Rooms:
    def __init__(self, lines: Lines, hearing: Hearing) -> None:
        self._lines, self._hearing = lines, hearing
        self._rooms: dict[str, _Room] = {}

    def join(self, tournament_id: str, listener: Listener) -> None:
        if listener.chat_after is not None:
            self._rooms.setdefault(tournament_id, _Room()).newcomers[listener] = listener.chat_after

    def leave(self, tournament_id: str, listener: Listener) -> None:
        if room := self._rooms.get(tournament_id):
            room.newcomers.pop(listener, None)
            room.settled.discard(listener)
            if not (room.newcomers or room.settled):
                del self._rooms[tournament_id]

    async def run(self) -> None:
        """Each room is told in a task of its own, so that one whose tournament is down holds up no other."""
        async with asyncio.TaskGroup() as tasks:
            while True:
                await asyncio.sleep(_LOOK_EVERY_S)
                rooms = {id: room for id, room in self._rooms.items() if not room.is_telling}
                with suppress(*STORAGE_ERRORS):
                    numbers = await self._lines.latest_numbers(list(rooms)) if rooms else []
                    for (id, room), latest in zip(rooms.items(), numbers, strict=True):
                        if room.newcomers or latest > (room.told or 0):
                            room.is_telling = True
                            tasks.create_task(self._tell(id, room, latest))

    async def _tell(self, tournament_id: str, room: _Room, latest: int) -> None:
        """What fails has told nothing, and is tried again at the next look."""
        with suppress(Refusal, *STORAGE_ERRORS):
            if room.told is None:
                lines = await self._lines.last(tournament_id, RECENT_AMONG)
            else:
                lines = await self._lines.after(tournament_id, room.told, RECENT_AMONG)
            if lines and room.settled:
                await self._tell_news(tournament_id, room, lines)
            room.recent += lines
            room.told = lines[-1].number if lines else max(latest, room.told or 0)
            if room.newcomers:
                await self._settle(tournament_id, room)
        room.is_telling = False

    async def _tell_news(self, tournament_id: str, room: _Room, lines: Sequence[KeptLine]) -> None:
        news, listeners = await self._hearing.said(lines), list(room.settled)
        in_play: Mapping[str, int] = {}
        if any(said.line.channel == CHAT_CHANNEL_RAIL for said in news):
            in_play = await self._hearing.in_play(tournament_id, {each.account_id for each in listeners})
        playing, watching = defaultdict(list), defaultdict(list)
        for listener in listeners:
            for entry in listener.entries:
                playing[entry].append(listener)
            for table in listener.tables:
                watching[table].append(listener)

        for said in news:
            hearers: Collection[Listener] = listeners
            if table := said.line.table:
                hearers = {*watching[table], *(each for entry in said.entries for each in playing[entry])}
            event = _event(said)
            for listener in hearers:
                if said.is_for(listener.account_id, in_play):
                    listener.events.append(event)
                    # Waking a large field at once would hold up its turns.
                    if len(hearers) <= WOKEN_STREAMS:
                        listener.has_news.set()

    async def _settle(self, tournament_id: str, room: _Room) -> None:
        newcomers = list(room.newcomers)[:_NEWCOMERS_A_LOOK]
        recent = await self._hearing.said(list(room.recent))
        accounts = {each.account_id for each in newcomers}
        in_play = await self._hearing.in_play(tournament_id, accounts) if recent else {}
        for listener in newcomers:
            if (after := room.newcomers.pop(listener, None)) is not None:
                missed = _heard_by(listener, (said for said in recent if said.line.number > after), in_play)
                listener.tell([_event(said) for said in missed[-RECENT_LINES:]])
                room.settled.add(listener)


def _heard_by(listener: Listener, lines: Iterable[Said], in_play: Mapping[str, int]) -> list[Said]:
    tables = {0, *listener.tables, in_play.get(listener.account_id, 0) if listener.entries else 0}
    return [
        said
        for said in lines
        if (said.line.table in tables or not said.entries.isdisjoint(listener.entries))
        and said.is_for(listener.account_id, in_play)
    ]


def _event(said: Said) -> bytes:
    return Event(chat=said.line).SerializeToString()
