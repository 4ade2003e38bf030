"""One instance of a strategy, in any number of seats."""

import threading
from collections.abc import Callable
from pathlib import Path
from typing import Any, NamedTuple, Self

from poque.client.blocking import Client
from poque.client.lanes import Lanes
from poque.client.sitting import Listener, Sitting, Thinker
from poque.client.trouble import Report, Trouble, raised
from poque.client.turn import Strategy
from poque.client.watchdog import Watchdog
from poque.v1 import tournament_pb2 as api
from poque.v1.event_pb2 import Event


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
    """Registers if need be, plays until the player's place is final, and returns the entry.

    The strategy, its hooks and the callbacks run in the calling thread, in the order of the stream. Only in a
    league do the strategy and its hooks have a thread for each match. Trouble is logged unless there is an
    `on_trouble`. `seen` names a file to add to, for `poque verify --seen`. With `chat`, `on_event` gets the
    lines of chat too.
    """
    with Player(strategy, Lanes(), inline=True, cut=cut, seen=seen) as player:
        return player.sit(client, tournament_id, Callbacks(on_event, on_trouble), chat=chat).entry


class Callbacks(Listener):
    def __init__(self, on_event: Callable[[Event], None] | None, on_trouble: Report | None) -> None:
        self._on_event, self._on_trouble = on_event, on_trouble
        self.wants_details = on_event is not None

    def see(self, event: Event) -> None:
        if self._on_event:
            self.tell("on_event", self._on_event, event)

    def report(self, trouble: Trouble) -> None:
        (self._on_trouble or super().report)(trouble)

    def tell(self, name: str, callback: Callable[[Any], None], news: object) -> None:
        try:
            callback(news)
        except Exception as error:
            self.report(raised(name, error))


class Outcome(NamedTuple):
    entry: api.Entry
    # As its stream last told it.
    tournament: api.Tournament


class Player:
    """Closing it ends every seat, and the lanes."""

    def __init__(
        self, strategy: Strategy, lanes: Lanes, *, inline: bool = False, cut: bool, seen: Path | str | None
    ) -> None:
        self._thinker = Thinker(strategy, lanes, Watchdog(), inline)
        self._cut, self._seen = cut, seen
        self._lock = threading.Lock()
        self._sittings: set[Sitting] = set()
        self.closed = threading.Event()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def close(self) -> None:
        with self._lock:
            self.closed.set()
            for sitting in self._sittings:
                sitting.leave()
        self._thinker.lanes.close()
        self._thinker.watchdog.close()

    def sit(
        self,
        client: Client,
        tournament_id: str,
        listener: Listener,
        *,
        chat: bool = False,
        register: bool = True,
    ) -> Outcome:
        """Plays one tournament. Each thread may sit in another."""
        with Sitting(
            client,
            tournament_id,
            self._thinker,
            listener,
            cut=self._cut,
            seen=self._seen,
            chat=chat,
            register=register,
        ) as sitting:
            with self._lock:
                self._sittings.add(sitting)
                if self.closed.is_set():
                    sitting.leave()
            try:
                sitting.play()
            finally:
                with self._lock:
                    self._sittings.remove(sitting)
        return Outcome(sitting.entry, sitting.tournament)
