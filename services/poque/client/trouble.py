"""What goes wrong for a bot without ending its tournament."""

import inspect
import reprlib
import traceback
from collections.abc import Callable
from itertools import dropwhile
from pathlib import Path
from typing import Literal, NamedTuple, TypeAlias

from poque.client.action import Action, choices
from poque.client.turn import Strategy, Turn
from poque.v1.table_pb2 import FAULT_KIND_ERROR, FAULT_KIND_ILLEGAL, FAULT_KIND_UNSPECIFIED, FaultKind

# What a bot's code may raise at the cost of a turn. Anything else, such as Ctrl-C, ends the program.
FAULTS = (Exception, SystemExit)
_PACKAGE = Path(__file__).parents[1]


class Trouble(NamedTuple):
    kind: Literal["raised", "illegal", "late", "crashed", "unknown", "disconnected", "hung"]
    # For the bot's author. It may name his cards.
    message: str
    error: BaseException | None = None


class HookTrouble(Trouble):
    """It cost no turn."""


class Answer(NamedTuple):
    action: Action
    stands_in_for: FaultKind.ValueType = FAULT_KIND_UNSPECIFIED


Report: TypeAlias = Callable[[Trouble], None]


def decide(strategy: Strategy, turn: Turn, report: Report) -> Answer:
    """The strategy's action if it gives a legal one, and otherwise the timeout rule's."""
    try:
        action = strategy(turn)
    except FAULTS as error:
        report(raised("The strategy", error))
        return Answer(turn.default(), FAULT_KIND_ERROR)
    if turn.allows(action):
        return Answer(action)
    message = f"The strategy answered {answer_words(action)}, when it could {choices(turn.options)}."
    report(Trouble("illegal", message))
    return Answer(turn.default(), FAULT_KIND_ILLEGAL)


def answer_words(answer: object) -> str:
    if isinstance(answer, Action):
        return repr(answer)
    if inspect.isroutine(answer):
        return f"the function `{answer.__name__}` and not its result (add `()`)"
    return f"{reprlib.repr(answer)}, which is no Action"


def raised(culprit: str, error: BaseException) -> Trouble:
    if isinstance(error, SystemExit):
        code = "" if error.code is None else reprlib.repr(error.code)
        return Trouble("raised", f"{culprit} called sys.exit({code}).", error)
    # Unlike str(), this survives an error that cannot be printed.
    text = traceback.TracebackException(type(error), error, None, lookup_lines=False)
    return Trouble("raised", f"{culprit} raised {type(error).__name__}: {text}", error)


def place_of(error: BaseException) -> str:
    """The error's type and line without its text, which may name a card and so must not reach a log."""
    lines = [f"{frame.filename}:{frame.lineno}" for frame in traceback.extract_tb(error.__traceback__)]
    return " at ".join([type(error).__name__, *lines[-1:]])


def traceback_of(error: BaseException) -> str:
    """As Python would print it, from the first line that is the author's."""
    told = traceback.TracebackException.from_exception(error)
    theirs = list(dropwhile(lambda frame: Path(frame.filename).is_relative_to(_PACKAGE), told.stack))
    told.stack[:] = theirs or told.stack
    return "".join(told.format()).rstrip()
