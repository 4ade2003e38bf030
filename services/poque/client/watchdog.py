"""Noticing that a bot's code has hung, saying where, and in the end breaking into it."""

import ctypes
import sys
import threading
import time
import traceback
from collections.abc import Callable, Hashable, Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass, field
from types import FrameType, TracebackType

# How long a call may run on once no one waits for it: before it is reported, and before it is given up.
# The second is long, since a bot may load a model in its first turn.
HUNG_S, GIVE_UP_S = 2.0, 60.0
_LOOK_S = 0.1
_DEBUGGERS = ("bdb", "pdb", "pydevd", "_pydevd_bundle", "poque.client.debugger")


class Hung(BaseException):
    """Its traceback shows where the call had got to. Not an Exception, which the bot might swallow."""


@dataclass(eq=False)
class Call:
    lane: Hashable
    is_awaited: Callable[[], bool]
    # Both run in the watchdog's thread. With no `on_give_up`, the call is left alone however long it takes.
    on_hang: Callable[[Hung], None]
    on_give_up: Callable[[], None] | None
    thread: int = field(default_factory=threading.get_ident)
    overdue_at: float | None = None
    is_hung: bool = False
    is_debugged: bool = False


class Watchdog:
    def __init__(self) -> None:
        self._lock = threading.Lock()
        self._calls: set[Call] = set()
        self._given_up: set[Call] = set()
        self._closed = threading.Event()
        threading.Thread(target=self._watch, name="poque-watchdog", daemon=True).start()

    @property
    def stuck_threads(self) -> int:
        """How many calls were given up and could not be broken into."""
        return len(self._given_up)

    @contextmanager
    def watching(self, call: Call) -> Iterator[None]:
        """Raises Hung in a call that is given up."""
        with self._lock:
            self._calls.add(call)
        try:
            yield
        finally:
            with self._lock:
                self._calls.discard(call)
                if call in self._given_up:
                    self._given_up.remove(call)
                    _clear_pending()

    def calls(self) -> list[Call]:
        with self._lock:
            return list(self._calls)

    def close(self) -> None:
        self._closed.set()
        for call in self.calls():
            if call.is_hung:
                self._give_up(call)

    def _watch(self) -> None:
        while not self._closed.wait(_LOOK_S):
            for call in self.calls():
                self._look_at(call)

    def _look_at(self, call: Call) -> None:
        if call.is_awaited() or (frame := sys._current_frames().get(call.thread)) is None:
            return
        now = time.monotonic()
        call.is_debugged = _is_in_debugger(frame)
        if call.overdue_at is None or call.is_debugged:
            call.overdue_at = now
        elif not call.is_hung and now - call.overdue_at >= HUNG_S:
            call.on_hang(Hung().with_traceback(_traceback_to(frame)))
            call.is_hung = True
        elif now - call.overdue_at >= GIVE_UP_S:
            self._give_up(call)

    def _give_up(self, call: Call) -> None:
        with self._lock:
            if call.on_give_up is None or call not in self._calls:
                return
            self._calls.remove(call)
            self._given_up.add(call)
            # Before the call can end, since its thread would go on to the lane's next job.
            call.on_give_up()
            _raise_in(call.thread, Hung)
            _clear_pending()


def _is_in_debugger(frame: FrameType) -> bool:
    modules = (each.f_globals.get("__name__") for each, _ in traceback.walk_stack(frame))
    return any(module in _DEBUGGERS or str(module).partition(".")[0] in _DEBUGGERS for module in modules)


def _traceback_to(frame: FrameType) -> TracebackType | None:
    """From the SDK's call of the bot."""
    trace = None
    for each, line in traceback.walk_stack(frame):
        if trace and str(each.f_globals.get("__name__")) in ("poque.client.trouble", "poque.client.hooks"):
            break
        trace = TracebackType(trace, each, each.f_lasti, line or 0)
    return trace


def _raise_in(thread: int, error: type[BaseException]) -> None:
    """At its next line of Python, so it ends a loop but not a wait."""
    ctypes.pythonapi.PyThreadState_SetAsyncExc(ctypes.c_ulong(thread), ctypes.py_object(error))


def _clear_pending() -> None:
    """Takes back what was raised in this thread and has yet to land.

    Python 3.11 keeps a flag up until some thread takes such an exception, and meanwhile a debugger spins
    at its first call. So this takes one, and does not withdraw it.
    """
    with suppress(Hung):
        _raise_in(threading.get_ident(), Hung)
        while True:
            pass
