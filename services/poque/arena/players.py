"""A strategy in a seat of the arena, and the record of its faults."""

import random
import signal
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, field
from pathlib import Path

from poque.client import Action, Strategy, Turn
from poque.client.action import choices, is_legal
from poque.client.files import fault_in, load_strategy
from poque.errors import BadInput
from poque.strategies import registry
from poque.v1 import table_pb2

MOST_TURN_S = 10.0  # of processor time, so that a busy machine or a debugger does not count


class _Stuck(BaseException):
    """Not an Exception, which the strategy's own `except` would swallow."""


@dataclass
class Faults:
    """Each cost the strategy its turn, which was played by the timeout rule."""

    errors: int = 0
    illegal: int = 0
    first: str = ""

    def add(self, later: "Faults") -> None:
        self.errors += later.errors
        self.illegal += later.illegal
        self.first = self.first or later.first


@dataclass
class Player:
    name: str
    strategy: Strategy
    luck: random.Random = field(default_factory=random.Random)
    faults: Faults = field(default_factory=Faults)
    turns: int = 0

    def answer(self, message: table_pb2.Turn) -> Action | None:
        """His legal action, or None with the fault noted."""
        turn, faults = Turn(message, self.luck), self.faults
        # Copied, so that a strategy that writes on its turn cannot make an action legal.
        options, cards = table_pb2.Options.FromString(message.options.SerializeToString()), message.cards[:]
        self.turns += 1
        try:
            action = self.strategy(turn)
        except _Stuck as stuck:
            place = fault_in(Path(self.name), stuck).removesuffix(": _Stuck: ")
            raise BadInput(f"{place}: one turn has taken over {MOST_TURN_S:g} seconds.") from None
        except (Exception, SystemExit) as error:
            faults.errors += 1
            faults.first = faults.first or fault_in(Path(self.name), error)
            return None
        if is_legal(action, options, cards):
            return action
        faults.illegal += 1
        faults.first = faults.first or (
            f"{self.name}: holding {' '.join(cards)} it returned {repr(action)[:80]}, "
            f"when it could {choices(options)}"
        )
        return None


@contextmanager
def watching(players: Sequence[Player]) -> Iterator[None]:
    """Ends the match if one of them is in an endless loop. Use it in the main thread."""
    seen = -1

    def look(_signal: int, _frame: object) -> None:
        nonlocal seen
        before, seen = seen, sum(player.turns for player in players)
        if before == seen:
            raise _Stuck

    usual = signal.signal(signal.SIGVTALRM, look)
    signal.setitimer(signal.ITIMER_VIRTUAL, MOST_TURN_S / 10, MOST_TURN_S)
    try:
        yield
    finally:
        signal.setitimer(signal.ITIMER_VIRTUAL, 0)
        signal.signal(signal.SIGVTALRM, usual)


def load(name: str) -> Strategy:
    """A strategy by its name, or from a Python file. Raises BadInput."""
    if name not in registry.BUILT_IN and (name.lower().endswith(".py") or Path(name).is_file()):
        return load_strategy(Path(name))
    try:
        return registry.load(name.lower())
    except BadInput:
        raise
    except Exception as error:
        raise BadInput(f"The plug-in {name} did not load: {type(error).__name__}: {error}") from None
