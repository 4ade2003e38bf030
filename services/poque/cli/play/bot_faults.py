"""Telling a bot's author of its faults, without flooding a log that may run for weeks."""

import itertools
import threading
from bdb import BdbQuit
from collections import Counter
from pathlib import Path

from poque.cli.render.output import note
from poque.client import Trouble, Turn
from poque.client.files import fault_in, place_in
from poque.client.trouble import HookTrouble, place_of, traceback_of
from poque.errors import BadInput

# Each kind of trouble is told this many times, and after that only counted.
_TOLD = 3
MOST_TRACEBACKS, MOST_RECORDED = 20, 100


def tell_unless_often(message: str, count: int) -> None:
    """`count` is how often its kind has happened, this time included."""
    if count <= _TOLD:
        note(f"{message}{_last_words(count)}")


def trouble_words(counts: Counter[str]) -> str:
    listed = ", ".join(f"{count:,} {kind}" for kind, count in counts.items())
    return f"Trouble: {listed or 'none'}."


def _last_words(count: int) -> str:
    return " More of this kind will only be counted." if count == _TOLD else ""


class FaultTeller:
    """One for the whole run. Its methods are for any thread."""

    def __init__(self, file: Path, record: Path | None = None) -> None:
        self._file, self._folder = file, record
        self._lock = threading.Lock()
        self._told: Counter[str] = Counter()
        # Each error's type and line.
        self._traced: set[str] = set()
        self._recorded: Counter[str] = Counter()
        if record:
            try:
                record.mkdir(parents=True, exist_ok=True)
            except OSError as error:
                raise BadInput(f"--record needs a folder. {record}: {error.strerror}.") from None

    def tell(self, trouble: Trouble) -> None:
        kind, _, error = trouble
        if isinstance(error, BdbQuit):
            raise error
        if kind == "disconnected":
            note(trouble.message)
            return
        with self._lock:
            self._told[kind] += 1
            is_new = error and len(self._traced) < MOST_TRACEBACKS and place_of(error) not in self._traced
            if is_new or self._told[kind] <= _TOLD:
                played = "" if isinstance(trouble, HookTrouble) else " The timeout rule played the turn."
                note(f"{self._cause(trouble).rstrip('.')}.{played}{_last_words(self._told[kind])}")
            if error and is_new:
                self._traced.add(place_of(error))
                for line in traceback_of(error).splitlines():
                    note(f"  {line}")

    def record(self, turn: Turn, kind: str) -> None:
        with self._lock:
            if self._folder is None or self._recorded[kind] >= MOST_RECORDED:
                return
            self._recorded[kind] += 1
            files = (self._folder / f"{number:03}-{kind}.json" for number in itertools.count(1))
            try:
                turn.save(file := next(file for file in files if not file.exists()))
            except (BadInput, OSError) as error:
                # A full disk must not cost the bot its seat.
                note(f"No more turns are recorded. {error}")
                self._folder = None
                return
            if self._recorded[kind] == 1:
                note(f"A faulty turn is saved. In a test: play(Turn.load({file.as_posix()!r}))")

    def _cause(self, trouble: Trouble) -> str:
        if trouble.error is None:
            return trouble.message
        if isinstance(trouble.error, Exception) and not isinstance(trouble, HookTrouble):
            return fault_in(self._file, trouble.error)
        return f"{place_in(self._file, trouble.error)}: {trouble.message}"
