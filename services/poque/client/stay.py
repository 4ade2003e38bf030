"""A bot that stays on: it plays every seat that its account is given."""

import asyncio
import contextlib
import queue
import threading
from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import Any, NamedTuple, Protocol, TypeVar

from poque.client.abilities import own_abilities
from poque.client.agenda import follow_account
from poque.client.blocking import Client
from poque.client.lanes import Lanes
from poque.client.loop import LOOP
from poque.client.player import Callbacks, Outcome, Player
from poque.client.runner import PASSING
from poque.client.sitting import Listener
from poque.client.trouble import Report, Trouble
from poque.client.turn import Strategy
from poque.client.witness import SeenFile
from poque.errors import Refusal
from poque.v1 import tournament_pb2 as api
from poque.v1.agenda_pb2 import AccountEvent, Engagement
from poque.v1.event_pb2 import Event
from poque.v1.play_pb2 import FollowAccountRequest
from poque.wire.states import OVER

# An account has 64 streams. With so many open, a tournament is joined only once it has started.
MOST_EARLY_SEATS = 32
_LOOK_S, _PAUSE_S, _LEAVING_S = 0.25, 1.0, 5.0


def stay_on(
    client: Client,
    strategy: Strategy,
    *,
    accept_challenges: bool = False,
    on_event: Callable[[str, Event], None] | None = None,
    on_result: Callable[[api.Entry], None] | None = None,
    on_trouble: Report | None = None,
    cut: bool = True,
    seen: Path | str | None = None,
    until: threading.Event | None = None,
) -> None:
    """Plays every tournament that the account is entered in, now or later, through any outage.

    It returns once `until` is set, and raises Refusal for a bad token. The strategy and its hooks have
    a thread for each table. The callbacks come from several threads, but one at a time. `on_event` gets a
    tournament's id with each of its events, and `on_result` the entry once its part is over.
    """
    with Player(strategy, Lanes(), cut=cut, seen=seen) as player:
        diary = _CallbackDiary(on_event, on_result, on_trouble)
        Stay(client, player, diary, seen=seen).run(accept_challenges=accept_challenges, until=until)


Heard = TypeVar("Heard", bound=Listener)


class Diary(Protocol[Heard]):
    """What a stay tells."""

    def listener_for(self, engagement: Engagement) -> Heard: ...

    def ended(self, listener: Heard, outcome: Outcome) -> None: ...

    def connected(self, engagements: int) -> None: ...

    def report(self, trouble: Trouble) -> None: ...


class _Left(NamedTuple):
    tournament_id: str
    # The engagement that the seat was taken for, if a newer one may call for it again.
    unless_newer_than: Engagement | None


class Stay:
    def __init__(self, client: Client, player: Player, diary: Diary[Any], *, seen: Path | str | None) -> None:
        if seen:
            # A bad name is refused now, and not when the first tournament comes.
            SeenFile(Path(seen), "").close()
        self._client, self._player, self._diary = client, player, diary
        self._inbox: queue.SimpleQueue[AccountEvent | Trouble | _Left | BaseException] = queue.SimpleQueue()
        # All by tournament, and forgotten when it is over.
        self._wanted: dict[str, Engagement] = {}
        self._seats: dict[str, threading.Thread] = {}
        self._left: dict[str, Engagement | None] = {}

    def run(self, *, accept_challenges: bool, until: threading.Event | None = None) -> None:
        """Until the event is set or the player is closed."""
        request = FollowAccountRequest(
            accept_challenges=own_abilities(leagues=True) if accept_challenges else None
        )
        following = asyncio.run_coroutine_threadsafe(self._follow(request), LOOP.get())
        try:
            while not (self._player.closed.is_set() or (until and until.is_set())):
                with contextlib.suppress(queue.Empty):
                    self._hear(self._inbox.get(timeout=_LOOK_S))
                    self._take_seats()
        finally:
            following.cancel()
            self._player.close()
            for seat in self._seats.values():
                seat.join(_LEAVING_S)

    async def _follow(self, request: FollowAccountRequest) -> None:
        try:
            await follow_account(self._client.endpoint, request, self._inbox.put, self._inbox.put)
        except Exception as error:
            self._inbox.put(error)

    def _hear(self, news: AccountEvent | Trouble | _Left | BaseException) -> None:
        match news:
            case BaseException():
                raise news
            case Trouble():
                self._diary.report(news)
            case _Left(id, engagement):
                self._seats.pop(id).join()
                self._left[id] = engagement
            case _ if news.HasField("agenda"):
                self._wanted = {
                    each.tournament_id: each for each in news.agenda.engagements if _is_to_play(each)
                }
                self._diary.connected(len(self._wanted))
            case _ if _is_to_play(news.engagement):
                self._wanted[news.engagement.tournament_id] = news.engagement
            case _:
                self._wanted.pop(news.engagement.tournament_id, None)

    def _take_seats(self) -> None:
        self._left = {
            id: engagement
            for id, engagement in self._left.items()
            if id in self._wanted and (engagement is None or engagement is self._wanted[id])
        }
        for id, engagement in self._wanted.items():
            is_early = engagement.state == api.TOURNAMENT_STATE_REGISTERING
            if id in self._seats or id in self._left or (is_early and len(self._seats) >= MOST_EARLY_SEATS):
                continue
            self._seats[id] = threading.Thread(
                target=self._sit, args=[engagement], name="poque-seat", daemon=True
            )
            self._seats[id].start()

    def _sit(self, engagement: Engagement) -> None:
        try:
            for_good = self._play(engagement)
        except BaseException as error:
            self._inbox.put(error)
        else:
            self._inbox.put(_Left(engagement.tournament_id, None if for_good else engagement))

    def _play(self, engagement: Engagement) -> bool:
        """Says whether the seat is left for good. One who withdrew may be entered again."""
        listener, closed = self._diary.listener_for(engagement), self._player.closed
        while not closed.is_set():
            try:
                outcome = self._player.sit(self._client, engagement.tournament_id, listener, register=False)
            except Refusal as refusal:
                if refusal.code in PASSING:
                    closed.wait(_PAUSE_S)
                    continue
                # To take the seat back from another client would start a tug of war.
                self._inbox.put(
                    Trouble("disconnected", f"Its seat in {engagement.name} is left. {refusal.message}")
                )
                return refusal.reason == "STREAM_REPLACED"
            if not closed.is_set():
                self._diary.ended(listener, outcome)
            return bool(outcome.entry.place) or outcome.tournament.state in OVER
        return True


def _is_to_play(engagement: Engagement) -> bool:
    """A challenge is played by the client that made it."""
    entry = engagement.entry
    is_out = entry.state == api.ENTRY_STATE_WITHDRAWN or (entry.place and not entry.provisional)
    return bool(engagement.tournament_id) and not (
        is_out or engagement.state in OVER or engagement.challenge.made_by_you
    )


class _CallbackDiary:
    def __init__(
        self,
        on_event: Callable[[str, Event], None] | None,
        on_result: Callable[[api.Entry], None] | None,
        on_trouble: Report | None,
    ) -> None:
        self._on_event, self._on_result, self._lock = on_event, on_result, threading.Lock()
        self._on_trouble = on_trouble and partial(self._alone, on_trouble)
        self._callbacks = Callbacks(None, self._on_trouble)

    def listener_for(self, engagement: Engagement) -> Listener:
        on_event = self._on_event and partial(self._alone, self._on_event, engagement.tournament_id)
        return Callbacks(on_event, self._on_trouble)

    def ended(self, listener: Listener, outcome: Outcome) -> None:
        if self._on_result:
            self._callbacks.tell("on_result", partial(self._alone, self._on_result), outcome.entry)

    def connected(self, engagements: int) -> None:
        """No callback asks."""

    def report(self, trouble: Trouble) -> None:
        self._callbacks.report(trouble)

    def _alone(self, callback: Callable[..., None], *news: object) -> None:
        with self._lock:
            callback(*news)
