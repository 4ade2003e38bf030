"""Finds a bot in an endless loop. It counts processor time, not a busy machine's or a debugger's waits."""

import _thread
import signal
import threading
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager

MOST_TURN_S = 10.0


class Stuck(BaseException):
    """Not an Exception, which the strategy's own `except` would swallow."""


@contextmanager
def watching(call_in_progress: Callable[[], int]) -> Iterator[None]:
    """Raises Stuck in a call that outlasts MOST_TURN_S. Each has its own number, or 0 for none.

    Use it in the main thread.
    """
    seen = 0

    def look(_signal: int, _frame: object) -> None:
        nonlocal seen
        before, seen = seen, call_in_progress()
        if seen and before == seen:
            raise Stuck

    # Windows has no timer of processor time, and never sends SIGTERM, which is thus free to stand in.
    has_timer = hasattr(signal, "setitimer")
    number, ticking = (signal.SIGVTALRM, _timer()) if has_timer else (signal.SIGTERM, _timing_thread())
    usual = signal.signal(number, look)
    try:
        with ticking:
            yield
    finally:
        signal.signal(number, usual)


@contextmanager
def _timer() -> Iterator[None]:
    """Better than a thread, which cannot run while a regular expression or a huge power is worked out."""
    signal.setitimer(signal.ITIMER_VIRTUAL, MOST_TURN_S / 10, MOST_TURN_S)
    try:
        yield
    finally:
        signal.setitimer(signal.ITIMER_VIRTUAL, 0)


@contextmanager
def _timing_thread() -> Iterator[None]:
    over = threading.Event()

    def tick() -> None:
        due = time.process_time() + MOST_TURN_S / 10
        while not over.wait(MOST_TURN_S / 10):
            if time.process_time() >= due:
                due = time.process_time() + MOST_TURN_S
                _thread.interrupt_main(signal.SIGTERM)

    thread = threading.Thread(target=tick, daemon=True)
    thread.start()
    try:
        yield
    finally:
        over.set()
        thread.join()
