"""One player's seat, for blocking code. The stream has its own thread, so slow thinking never stalls it."""

import asyncio
import contextlib
import logging
import queue
import threading
from collections.abc import Callable, Iterator
from functools import partial
from pathlib import Path
from typing import Self, TypeAlias

from poque.client.abilities import own_abilities
from poque.client.action import Action
from poque.client.blocking import Client
from poque.client.runner import Runner
from poque.client.trouble import Report, Trouble, decide
from poque.client.turn import Strategy, Turn
from poque.client.witness import Cutter, SeenFile
from poque.errors import Code, Refusal
from poque.v1 import lobby_pb2
from poque.v1 import tournament_pb2 as api
from poque.v1.chat_pb2 import ChatWanted
from poque.v1.event_pb2 import Event
from poque.v1.game_pb2 import Abilities
from poque.v1.play_pb2 import Join
from poque.v1.play_pb2_grpc import PlayServiceStub
from poque.v1.table_pb2 import FAULT_KIND_UNSPECIFIED, FaultKind

News: TypeAlias = Turn | Event | Trouble

_CUT_S = 5
_log = logging.getLogger("poque.client")


def take_seat(
    client: Client,
    tournament_id: str,
    strategy: Strategy,
    *,
    on_event: Callable[[Event], None] | None = None,
    on_trouble: Report | None = None,
    cut: bool = True,
    seen: Path | str | None = None,
    chat: bool = False,
) -> api.Entry:
    """Registers if need be, plays until the player's place is final, and returns his entry.

    The strategy and the callbacks run in the calling thread, in the order of the stream. Trouble is logged
    unless there is an `on_trouble`. `seen` names a file to add to, for `poque verify --seen`.
    With `chat`, `on_event` gets the lines of chat too.
    """
    report = on_trouble or _log_trouble
    with Seat(client, tournament_id, cut=cut, seen=seen, chat=chat) as seat:
        for news in seat:
            if isinstance(news, Trouble):
                report(news)
            elif isinstance(news, Turn):
                if seat.is_open(news):
                    seat.answer(news, *decide(strategy, news, report))
            else:
                # Only from here, so that a strategy which hangs stays absent and keeps no table waiting.
                if seat.change_in(news) == api.ENTRY_CHANGE_ABSENT:
                    seat.come_back()
                if on_event:
                    _tell(on_event, news, report)
    return seat.entry


class _SharedLoop:
    """One for all of a process's seats: gRPC hands events to any loop that it has known, even closed."""

    def __init__(self) -> None:
        self._loop: asyncio.AbstractEventLoop | None = None
        self._lock = threading.Lock()

    def get(self) -> asyncio.AbstractEventLoop:
        with self._lock:
            if self._loop is None:
                self._loop = asyncio.new_event_loop()
                threading.Thread(target=self._loop.run_forever, name="poque", daemon=True).start()
            return self._loop


_LOOP = _SharedLoop()


class Seat:
    """Open it with `with`, and iterate over its turns, events and trouble until his place is final.

    With `chat`, the events include each line of chat, once.
    """

    def __init__(
        self,
        client: Client,
        tournament_id: str,
        *,
        cut: bool = True,
        seen: Path | str | None = None,
        chat: bool = False,
    ) -> None:
        self._client, self._tournament_id = client, tournament_id
        self._seen = SeenFile(Path(seen), tournament_id) if seen else None
        try:
            # As of the latest news that was handed out.
            self.entry = entered(client, tournament_id, own_abilities())
        except BaseException:
            self._close_seen()
            raise
        self._cuts = cut
        self._join = Join(tournament_id=tournament_id, chat=ChatWanted() if chat else None)
        # An exception, or None, is the end of the stream.
        self._news: queue.SimpleQueue[News | Exception | None] = queue.SimpleQueue()
        self._listening = threading.Event()

    def __enter__(self) -> Self:
        self._listened = asyncio.run_coroutine_threadsafe(self._listen(), _LOOP.get())
        self._listening.wait()
        return self

    def __exit__(self, *_: object) -> None:
        self._soon(self._task.cancel)
        self._listened.result()
        self._close_seen()

    def __iter__(self) -> Iterator[News]:
        while (news := self._news.get()) is not None:
            if isinstance(news, Exception):
                raise news
            if isinstance(news, Event):
                self._follow_entry(news)
            yield news
            if self.entry.place and not self.entry.provisional:
                return
        # One who withdrew before the start has no entry to read.
        with contextlib.suppress(Refusal):
            self.entry = _own_entry(self._client, self._tournament_id)

    def is_open(self, turn: Turn) -> bool:
        return self._runner.is_open(turn)

    def answer(
        self, turn: Turn, action: Action, stands_in_for: FaultKind.ValueType = FAULT_KIND_UNSPECIFIED
    ) -> None:
        def send() -> None:
            if not self._runner.answer(self.entry.number, turn, action, stands_in_for):
                self._news.put(Trouble("late", "The turn had run out before it was answered."))

        self._soon(send)

    def come_back(self) -> None:
        self._soon(self._runner.reopen)

    def change_in(self, event: Event) -> api.EntryChange.ValueType:
        """What the event says has happened to this player, if anything."""
        changed = event.tournament.entry_changed
        return changed.change if changed.entry.number == self.entry.number else api.ENTRY_CHANGE_UNSPECIFIED

    def _follow_entry(self, event: Event) -> None:
        if event.welcome.entries:
            self.entry = event.welcome.entries[0]
        elif change := self.change_in(event):
            self.entry = event.tournament.entry_changed.entry
            if change == api.ENTRY_CHANGE_WITHDRAWN and not self.entry.place:
                self._news.put(None)

    def _soon(self, work: Callable[[], object]) -> None:
        _LOOP.get().call_soon_threadsafe(work)

    def _close_seen(self) -> None:
        if self._seen:
            self._seen.close()

    async def _listen(self) -> None:
        endpoint = self._client.endpoint
        async with endpoint.asyncio_channel() as channel:
            stub = PlayServiceStub(channel)
            cut_pack = partial(stub.CutPack, metadata=endpoint.metadata, timeout=_CUT_S)
            self._cutter = Cutter(cut_pack, self._tournament_id, self.entry.number, self._seen)
            self._runner = Runner(
                partial(stub.Play, metadata=endpoint.metadata),
                self._join,
                on_turn=lambda _, turn: self._news.put(turn),
                on_event=self._event_came,
                on_trouble=self._news.put,
            )
            cutting = asyncio.create_task(self._cutter.run())
            self._task = asyncio.create_task(self._runner.run())
            self._listening.set()
            await asyncio.wait([self._task])
            cutting.cancel()
            error = None if self._task.cancelled() else self._task.exception()
            self._news.put(error if isinstance(error, Exception) else None)

    def _event_came(self, event: Event) -> None:
        if event.HasField("chat"):
            self._join.chat.after = event.chat.number
        if self._seen:
            self._seen.see(event)
        if self._cuts:
            self._cutter.see(event)
        self._news.put(event)


def _own_entry(client: Client, tournament_id: str) -> api.Entry:
    return client.lobby.GetEntry(lobby_pb2.GetEntryRequest(tournament_id=tournament_id)).entry


def entered(client: Client, tournament_id: str, abilities: Abilities) -> api.Entry:
    """The caller's entry, which is made if there is none."""
    try:
        return _own_entry(client, tournament_id)
    except Refusal as refusal:
        if refusal.code is not Code.NOT_FOUND:
            raise
    request = lobby_pb2.RegisterRequest(tournament_id=tournament_id, abilities=abilities)
    return client.lobby.Register(request).entry


def _tell(on_event: Callable[[Event], None], event: Event, report: Report) -> None:
    try:
        on_event(event)
    except Exception as error:
        report(Trouble("raised", f"on_event raised {type(error).__name__}: {error}", error))


def _log_trouble(trouble: Trouble) -> None:
    _log.warning("%s", trouble.message, exc_info=trouble.error)
