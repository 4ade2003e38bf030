"""One player's seat, for blocking code. The stream has its own thread, so slow thinking never stalls it."""

import asyncio
import contextlib
import importlib
import queue
import threading
from collections import deque
from collections.abc import Callable, Iterator
from functools import partial
from pathlib import Path
from typing import Self, TypeAlias

from poque.client.abilities import own_abilities
from poque.client.action import Action
from poque.client.blocking import Client
from poque.client.loop import LOOP
from poque.client.runner import Runner
from poque.client.trouble import Trouble
from poque.client.turn import Turn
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
_SHARING_WAIT_S = 0.001
# On Windows, Ctrl-C does not break into a wait.
_BLINK_S = 0.5


class Seat:
    """Open it with `with`, and iterate over its turns, events and trouble until the place is final.

    With `chat`, the events include each line of chat, once. Set `leagues` if you can hold a turn at several
    tables at once: you may answer them in any order, from any thread. Without `register`, it needs an entry.
    """

    def __init__(
        self,
        client: Client,
        tournament_id: str,
        *,
        cut: bool = True,
        seen: Path | str | None = None,
        chat: bool = False,
        leagues: bool = False,
        register: bool = True,
    ) -> None:
        self._client, self._tournament_id = client, tournament_id
        self._seen = SeenFile(Path(seen), tournament_id) if seen else None
        abilities = own_abilities(leagues=leagues)
        try:
            # As of the latest news that was handed out.
            self.entry = (
                entered(client, tournament_id, abilities) if register else _own_entry(client, tournament_id)
            )
        except BaseException:
            self._close_seen()
            raise
        self._cuts = cut
        # The kinds of event that no one would look at.
        self._unwanted: frozenset[str] = frozenset()
        self._join = Join(
            tournament_id=tournament_id, abilities=abilities, chat=ChatWanted() if chat else None
        )
        # An exception, or None, is the end of the stream.
        self._news: queue.SimpleQueue[News | Exception | None] = queue.SimpleQueue()
        self._listening = threading.Event()
        self._answers_due: deque[tuple[Turn, Action, FaultKind.ValueType]] = deque()
        self._sharing: asyncio.TimerHandle | None = None

    def __enter__(self) -> Self:
        self._listened = asyncio.run_coroutine_threadsafe(self._listen(), LOOP.get())
        self._listening.wait()
        return self

    def __exit__(self, *_: object) -> None:
        self._soon(self._task.cancel)
        self._listened.result()
        self._close_seen()

    def __iter__(self) -> Iterator[News]:
        while (news := self._next_news()) is not None:
            if isinstance(news, Exception):
                raise news
            if isinstance(news, Event) and not news.table:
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
        """Give `stands_in_for` if the action takes the place of a bot's error or illegal answer."""
        self._answers_due.append((turn, action, stands_in_for))
        # A timer that is running sends it without the loop being woken.
        if not self._sharing or len(self._answers_due) >= self._runner.turns_open:
            self._soon(self._send_answers)

    def come_back(self) -> None:
        self._soon(self._runner.reopen)

    def change_in(self, event: Event) -> api.EntryChange.ValueType:
        """What the event says has happened to this player, if anything."""
        changed = event.tournament.entry_changed
        return changed.change if changed.entry.number == self.entry.number else api.ENTRY_CHANGE_UNSPECIFIED

    def _send_answers(self, *, may_wait: bool = True) -> None:
        """While other tables' turns are being answered, it waits a moment so that all share a message."""
        due = self._answers_due
        if may_wait and 0 < len(due) < self._runner.turns_open:
            self._sharing = self._sharing or LOOP.get().call_later(
                _SHARING_WAIT_S, partial(self._send_answers, may_wait=False)
            )
            return
        if self._sharing:
            self._sharing.cancel()
            self._sharing = None
        while due:
            if not self._runner.answer(self.entry.number, *due.popleft()):
                self._news.put(Trouble("late", "The turn had run out before it was answered."))

    def _next_news(self) -> News | Exception | None:
        if not self._news.empty():
            return self._news.get()
        while True:
            with contextlib.suppress(queue.Empty):
                return self._news.get(timeout=_BLINK_S)

    def _follow_entry(self, event: Event) -> None:
        if event.welcome.entries:
            self.entry = event.welcome.entries[0]
        elif change := self.change_in(event):
            self.entry = event.tournament.entry_changed.entry
            if change == api.ENTRY_CHANGE_WITHDRAWN and not self.entry.place:
                self._news.put(None)

    def _soon(self, work: Callable[[], object]) -> None:
        LOOP.get().call_soon_threadsafe(work)

    def _close_seen(self) -> None:
        if self._seen:
            self._seen.close()

    async def _listen(self) -> None:
        endpoint = self._client.endpoint
        async with endpoint.asyncio_channel() as channel:
            stub = PlayServiceStub(channel)
            cut_pack = partial(stub.CutPack, metadata=endpoint.metadata, timeout=_CUT_S)
            self._runner = Runner(
                partial(stub.Play, metadata=endpoint.metadata),
                self._join,
                on_turn=lambda _, turn: self._news.put(turn),
                on_event=self._event_came,
                on_trouble=self._news.put,
                unwanted=self._unwanted,
            )
            self._cutter = Cutter(
                cut_pack, self._runner.cut, self._tournament_id, self.entry.number, self._seen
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


def __getattr__(name: str) -> object:
    # Programs import it from here too. Its module stands on this one, so it cannot be imported at the top.
    if name == "take_seat":
        return importlib.import_module("poque.client.player").take_seat
    raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
