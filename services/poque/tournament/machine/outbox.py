"""What a step asks the world to do and to know."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from enum import Enum, auto
from typing import NamedTuple

from poque.plan.changes import SettingChange

THE_HOUSE = ""  # in the ledger: like its bots, it has no account


class News(Enum):
    """Of the tournament as a whole."""

    STARTED = auto()
    LEVEL = auto()
    BREAK = auto()
    PAUSED = auto()
    RESUMED = auto()
    ENTRIES_CLOSED = auto()
    HAND_FOR_HAND = auto()
    ROUND = auto()
    EDITED = auto()
    PROGRESS = auto()
    FINISHED = auto()
    CANCELLED = auto()
    FINAL_DEAL = auto()
    ANNOUNCEMENT = auto()


class Change(Enum):
    """To one player."""

    REGISTERED = auto()
    SEATED = auto()
    MOVED = auto()
    ADVANCED = auto()
    MATCH_OVER = auto()
    ABSENT = auto()
    BACK = auto()
    SITTING_OUT = auto()
    CHOICES = auto()
    REBUY_OFFERED = auto()
    ADD_ON_OFFERED = auto()
    CHIPS_BOUGHT = auto()
    PLACED = auto()
    WITHDRAWN = auto()
    DISQUALIFIED = auto()


class EntryNews(NamedTuple):
    change: Change
    entry: int
    reason: str = ""


class Why(NamedTuple):
    """Who did a thing, and for what reason. What follows from the rules has no actor."""

    reason: str = ""
    actor: str = ""


class RecordLine(NamedTuple):
    number: int
    kind: str
    text: str
    why: Why
    entry: int
    changes: Sequence[SettingChange] = ()


class LedgerLine(NamedTuple):
    account_id: str
    kind: str
    points: int  # negative for what the player paid
    reason: str = ""  # of a refund


@dataclass(slots=True)
class Outbox:
    hands: list[int] = field(default_factory=list)  # tables that are to play the hand they now hold
    seatings: list[int] = field(default_factory=list)  # other tables whose seats or stacks changed
    closed: list[int] = field(default_factory=list)
    offers_seats: bool = False  # a satellite's, if it owes any
    notices: list[News | EntryNews] = field(default_factory=list)
    record: list[RecordLine] = field(default_factory=list)
    ledger: list[LedgerLine] = field(default_factory=list)
    correction: Why | None = None  # if the step is one, after the end
