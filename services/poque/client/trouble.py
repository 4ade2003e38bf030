"""What goes wrong for a bot without ending its tournament."""

import reprlib
import traceback
from collections.abc import Callable
from typing import Literal, NamedTuple, TypeAlias

from poque.client.action import Action, choices
from poque.client.turn import Strategy, Turn


class Trouble(NamedTuple):
    kind: Literal["raised", "illegal", "late", "crashed", "unknown", "disconnected"]
    # For the bot's author. It may name his cards.
    message: str
    error: BaseException | None = None


Report: TypeAlias = Callable[[Trouble], None]


def decide(strategy: Strategy, turn: Turn, report: Report) -> Action:
    """The strategy's action if it gives a legal one, and otherwise the timeout rule's."""
    try:
        action = strategy(turn)
    except Exception as error:
        report(Trouble("raised", f"The strategy raised {type(error).__name__}: {error}", error))
        return turn.default()
    if turn.allows(action):
        return action
    answer = repr(action) if isinstance(action, Action) else f"{reprlib.repr(action)}, which is no Action"
    report(Trouble("illegal", f"The strategy answered {answer}, when it could {choices(turn.options)}."))
    return turn.default()


def place_of(error: BaseException) -> str:
    """The error's type and line without its text, which may name a card and so must not reach a log."""
    lines = [f"{frame.filename}:{frame.lineno}" for frame in traceback.extract_tb(error.__traceback__)]
    return " at ".join([type(error).__name__, *lines[-1:]])
