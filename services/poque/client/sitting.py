"""A strategy in one seat: its turns and hooks are called, its faults reported, and its absences ended."""

import contextlib
import itertools
import logging
import queue
import threading
import time
from collections.abc import Callable, Iterator
from dataclasses import dataclass, replace
from functools import partial
from pathlib import Path

from poque.client.blocking import Client
from poque.client.hooks import HandResult, call_hook, hooks_of
from poque.client.lanes import Job, Lanes
from poque.client.offers import Question, questions_in, send_answer
from poque.client.results import Results
from poque.client.seat import Seat
from poque.client.trouble import HookTrouble, Trouble, decide, traceback_of
from poque.client.turn import Strategy, Turn
from poque.client.watchdog import Call, Hung, Watchdog
from poque.errors import BadInput, Refusal
from poque.v1 import tournament_pb2 as api
from poque.v1.event_pb2 import Event
from poque.v1.lobby_pb2 import GetEntryRequest
from poque.v1.table_pb2 import Move
from poque.wire.players import player_id

# How long a hook is awaited, and how long hooks that have fallen behind get once the place is final.
HOOK_S, CATCH_UP_S = 10.0, 30.0
MOST_STUCK_THREADS = 200
_LOOK_UP_S = 2.0
# Most of a stream, and nothing that a sitting itself needs.
_DETAILS = frozenset(
    {
        "cut_made",
        "pack_opened",
        "hand_began",
        "hand_state",
        "posted",
        "turn_began",
        "cards_dealt",
        "cards_received",
        "board_dealt",
        "cards_shown",
        "cards_mucked",
    }
)
_NUMBERS = itertools.count()
log = logging.getLogger("poque.client")


class Listener:
    """What a sitting tells. Override what you want to hear."""

    # If not, it may be told no more of a hand than its moves and its end.
    wants_details = True

    def see(self, event: Event) -> None:
        """In the sitting's thread, as `report` is."""

    def report(self, trouble: Trouble) -> None:
        log.warning("%s", trouble.message, exc_info=trouble.error)

    def before(self, turn: Turn) -> None:
        """In the thread that is about to ask the strategy."""

    def lost(self, turn: Turn, kind: str) -> None:
        """In any thread: the turn went to the timeout rule, by trouble of this kind."""


@dataclass(frozen=True)
class Thinker:
    """A strategy, and what all of its seats share."""

    strategy: Strategy
    lanes: Lanes
    watchdog: Watchdog
    # Whether, outside a league, it is called in the sitting's own thread.
    inline: bool


class Sitting(Seat):
    def __init__(
        self,
        client: Client,
        tournament_id: str,
        thinker: Thinker,
        listener: Listener,
        *,
        cut: bool,
        seen: Path | str | None,
        chat: bool,
        register: bool,
    ) -> None:
        super().__init__(
            client, tournament_id, cut=cut, seen=seen, chat=chat, leagues=True, register=register
        )
        # As of the latest news.
        self.tournament = api.Tournament(id=tournament_id)
        self._thinker, self._listener, self._hooks = thinker, listener, hooks_of(thinker.strategy)
        if not (listener.wants_details or seen):
            self._unwanted = _DETAILS - Results.READS if self._hooks.hand_ended else _DETAILS
        self._number = next(_NUMBERS)
        self._results = Results()
        self._player_ids: dict[int, str] = {}
        self._answers: dict[tuple[str, tuple[int, ...]], bool] = {}
        self._is_league = self._is_over = self._has_left = False
        self._lanes_used: set[tuple[int, int]] = set()
        # What a job raised that is no fault of the bot's, and ends the sitting.
        self._escaped: BaseException | None = None
        self._is_absent = False
        # The tables where the clock took the last turn, and those whose lane has yet to reach a `_return`.
        self._missed: set[int] = set()
        self._returning: set[int] = set()

    def play(self) -> None:
        """Until the place is final, or `leave` is called."""
        try:
            for news in self:
                if self._has_left:
                    break
                if isinstance(news, Trouble):
                    self._listener.report(news)
                elif isinstance(news, Turn):
                    self._turn_came(news)
                else:
                    self._see(news)
            self._is_over = True
            self._catch_up()
        finally:
            self._is_over = True
            for lane in self._lanes_used:
                self._thinker.lanes.drop(lane)
        if self._escaped:
            raise self._escaped

    def leave(self, error: BaseException | None = None) -> None:
        """From any thread."""
        self._escaped, self._has_left = self._escaped or error, True
        self._news.put(None)

    # The news, in the sitting's thread.

    def _turn_came(self, turn: Turn) -> None:
        if self._hooks.hand_ended:
            entries = (player.entry for player in turn.hand.players)
            self._player_ids.update(zip(entries, turn.message.player_ids, strict=False))
        self._queue(turn.table, partial(self._take_turn, turn))

    def _see(self, event: Event) -> None:
        if not event.table:
            self._see_tournament(event)
        elif event.HasField("acted"):
            self._see_move(event.table, event.acted.move)
        self._listener.see(event)
        if self._hooks.hand_ended and (result := self._results.see(event, self.entry.number)):
            self._queue(event.table, partial(self._tell_result, result))

    def _see_tournament(self, event: Event) -> None:
        for told in (event.welcome, event.tournament.tournament_changed):
            if told.HasField("tournament"):
                self.tournament = told.tournament
                self._is_league = told.tournament.settings.HasField("league")
        for question in questions_in(event, self.entry, self.tournament):
            if getattr(self._hooks, question.hook):
                self._queue(0, partial(self._answer_offer, question))
        if self.change_in(event) == api.ENTRY_CHANGE_ABSENT:
            self._is_absent = True
            self._queue_return()

    def _see_move(self, table: int, move: Move) -> None:
        if move.entry == self.entry.number:
            (self._missed.add if move.timed_out else self._missed.discard)(table)
        if self._is_absent and move.timed_out:
            self._queue_return()

    def _queue_return(self) -> None:
        """It comes back by way of a table's lane, so that a strategy which hangs keeps no table waiting."""
        for table in (self._missed or {0}) - self._returning:
            self._returning.add(table)
            self._queue(table, partial(self._return, table))

    def _catch_up(self) -> None:
        """Waits for the last hands' results to be told, and for a call that is overdue to be found hung."""
        lanes, until = self._thinker.lanes, time.monotonic() + CATCH_UP_S
        while not self._has_left:
            calls = [call for call in self._thinker.watchdog.calls() if call.lane in self._lanes_used]
            waited_for = set(filter(lanes.is_busy, self._lanes_used)) - {
                each.lane for each in calls if each.is_hung
            }
            with contextlib.suppress(queue.Empty):
                while True:
                    if isinstance(news := self._news.get(timeout=0.02 if waited_for else 0), Trouble):
                        self._listener.report(news)
            if not waited_for:
                return
            if any(call.is_debugged for call in calls):
                until = time.monotonic() + CATCH_UP_S
            elif time.monotonic() > until:
                message = (
                    f"The hooks had not caught up {CATCH_UP_S:g} seconds after the end, and are told no more."
                )
                self._listener.report(HookTrouble("late", message))
                return

    # Jobs, each in its table's lane.

    @property
    def _is_inline(self) -> bool:
        return self._thinker.inline and not self._is_league

    def _lane(self, table: int) -> tuple[int, int]:
        """Outside a league there is one, so that calls keep their order when the player is moved."""
        return self._number, table if self._is_league else 0

    def _queue(self, table: int, job: Job) -> None:
        if self._is_inline:
            job()
        else:
            self._lanes_used.add(lane := self._lane(table))
            self._thinker.lanes.put(lane, partial(self._run, job))

    def _run(self, job: Job) -> None:
        try:
            job()
        except Hung:
            pass
        except BaseException as error:
            if isinstance(error, KeyboardInterrupt) and threading.current_thread() is threading.main_thread():
                raise
            self.leave(error)

    def _report(self, trouble: Trouble) -> None:
        (self._listener.report if self._is_inline else self._news.put)(trouble)

    def _take_turn(self, turn: Turn) -> None:
        def is_awaited() -> bool:
            return self.is_open(turn) and not self._is_over

        def lose(trouble: Trouble) -> None:
            self._listener.lost(turn, trouble.kind)
            self._report(trouble)

        if not is_awaited():
            return
        self._listener.before(turn)
        with self._watching(
            turn.table, "The strategy did not return, and its turn ran out.", is_awaited, turn
        ) as call:
            answer = decide(self._thinker.strategy, turn, lose)
        if not (self.is_open(turn) or answer.stands_in_for or call.is_hung):
            self._listener.lost(turn, "late")
        self.answer(turn, *answer)

    def _tell_result(self, result: HandResult) -> None:
        ids = [self._player_id(player.entry) for player in result.hand.players]
        self._call_hook(result.table, "hand_ended", replace(result, player_ids=ids))

    def _answer_offer(self, question: Question) -> None:
        """An offer is told again after an outage, and gets the same answer."""
        if self._is_over:
            return
        if (key := (question.hook, question.numbers)) not in self._answers:
            self._answers[key] = self._call_hook(0, question.hook, question.terms)
        send_answer(self._client, self._tournament_id, question, self._report, yes=self._answers[key])

    def _return(self, table: int) -> None:
        self._returning.discard(table)
        if self._is_absent:
            self._is_absent = False
            self._missed = set()
            self.come_back()

    def _call_hook(self, table: int, name: str, argument: object) -> bool:
        until = time.monotonic() + HOOK_S
        with self._watching(
            table, f"{name} did not return in {HOOK_S:g} seconds.", lambda: time.monotonic() < until
        ):
            return call_hook(self._hooks, name, argument, self._report)

    def _player_id(self, entry: int) -> str:
        """Only a turn tells it, and a hand may end before the player has had one."""
        if entry not in self._player_ids:
            with contextlib.suppress(Refusal):
                request = GetEntryRequest(tournament_id=self._tournament_id, entry=entry)
                found = self._client.lobby.GetEntry(request, timeout=_LOOK_UP_S).entry
                self._player_ids[entry] = player_id(found.account_id, found.strategy)
        return self._player_ids.get(entry, "")

    @contextlib.contextmanager
    def _watching(
        self, table: int, complaint: str, is_awaited: Callable[[], bool], turn: Turn | None = None
    ) -> Iterator[Call]:
        lane, watchdog = self._lane(table), self._thinker.watchdog

        def report(hung: Hung) -> None:
            if turn:
                self._listener.lost(turn, "hung")
            if self._is_inline:
                # The thread that reports trouble is the one that hangs.
                log.warning("%s\n%s", complaint, traceback_of(hung))
            else:
                self._news.put((Trouble if turn else HookTrouble)("hung", complaint, hung))

        def go_on() -> None:
            self._thinker.lanes.replace_thread(lane)

        if watchdog.stuck_threads >= MOST_STUCK_THREADS:
            raise BadInput(
                f"{MOST_STUCK_THREADS} calls of the bot have never returned, and each holds a thread."
            )
        call = Call(lane, is_awaited, report, None if self._is_inline else go_on)
        with watchdog.watching(call):
            yield call
