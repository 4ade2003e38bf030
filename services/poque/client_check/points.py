"""What is checked, and the rule behind each point."""

from enum import Enum
from typing import NamedTuple

from poque.errors import BadInput, nearest
from poque.words import plain_word

RULES_PAGE = "docs/clients.md"


class Rule(NamedTuple):
    """A number among the rules of the stream, and the very words of that rule which apply."""

    number: int
    text: str


class Point(Enum):
    """In the order of the report."""

    JOIN = "Registers and joins", Rule(1, "Register, then send `join`.")
    ABILITIES = (
        "Declares what it can play",
        Rule(1, "Send the same `abilities` in `Register` and in every `Join`."),
    )
    ANSWERS = "Answers every kind of turn", Rule(2, "Answer every turn by its deadline, whatever its kind.")
    LEGAL = (
        "Answers legally",
        Rule(4, "Choose among the turn's `options`, and discard only from its `cards`."),
    )
    UNKNOWN_EVENT = (
        "Skips an event of an unknown kind",
        Rule(2, "Skip kinds of event, and fields, that you do not know."),
    )
    LATE_ANSWER = (
        "Plays on after an answer came too late",
        Rule(4, "`TURN_NOT_OPEN` only means that the turn is over: wait for the next."),
    )
    REPEATED_TURN = (
        "Takes a turn that is sent again",
        Rule(8, "A turn may be sent again with the same id, even after you have answered it. Play on."),
    )
    RECONNECT = (
        "Reconnects when its connection drops",
        Rule(6, "Reconnect after a short pause on `UNAVAILABLE`"),
    )
    CURSOR = "Resumes from its cursor", Rule(5, "Resume from the cursor of the last message that you handled")
    PASSING_ERRORS = (
        "Reconnects after the other passing errors",
        Rule(6, "Reconnect after a short pause on `UNAVAILABLE`, `RESOURCE_EXHAUSTED` and `INTERNAL`"),
    )
    LOST_ACTION = (
        "Sends a lost action again",
        Rule(5, "Send again every action that has no receipt, or whose `Act` got no answer."),
    )
    BUSY = (
        "Sends an action again after a passing error",
        Rule(6, "When a receipt or an `Act` has one of those codes, send the action again."),
    )
    EXPIRED_CURSOR = (
        "Plays on when its cursor has expired",
        Rule(5, "An older cursor gets the full state, with `welcome.gap` set, and your open turn."),
    )
    RESTART = "Outlasts a restart of the gateway", Rule(6, "Keep trying until the platform answers.")
    REPLACED = "Stops when its stream is replaced", Rule(7, "Do not reconnect on `STREAM_REPLACED`.")
    MOVE = "Follows a move to another table", Rule(3, "It follows you from table to table")
    END = "Stops when the tournament ends", Rule(3, "That is no error, so do not open it again.")
    LEAGUE = (
        "Holds several open turns in a league",
        Rule(10, "In a league you have an open turn at several tables at once."),
    )
    LEAGUE_LOST_ACTIONS = (
        "Sends all of a league's lost actions again",
        Rule(10, "Keep turns, and actions that have no receipt, by the turn's id."),
    )

    def __init__(self, title: str, rule: Rule) -> None:
        self.title, self.rule = title, rule

    @property
    def id(self) -> str:
        return plain_word(self.name)


def named_point(typed: str) -> Point:
    points = {point.id: point for point in Point}
    if (point := points.get(plain_word(typed))) is None:
        hint = nearest(typed[:40], points) or f" The points are {', '.join(points)}."
        raise BadInput(f"There is no point {typed[:40]!r}.{hint}")
    return point
