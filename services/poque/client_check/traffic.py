"""What has passed between the client and the platform in one run, as the relay saw it."""

import asyncio
from dataclasses import dataclass, field

from poque.client import Turn
from poque.client.action import choices
from poque.client.runner import PASSING
from poque.client_check.coverage import Coverage
from poque.client_check.declarations import Declarations
from poque.client_check.findings import Fault, Undeclared
from poque.client_check.kinds import Kind, kind_of
from poque.client_check.points import Point
from poque.errors import Code, Refusal
from poque.v1.lobby_pb2 import RegisterRequest
from poque.v1.play_pb2 import Join, PlayResponse
from poque.v1.table_pb2 import Action, ActionKind, FaultKind
from poque.v1.tournament_pb2 import ENTRY_STATE_PLAYING, ENTRY_STATE_REGISTERED
from poque.wire.data import enum_word


@dataclass
class SentTurn:
    turn: Turn
    table: int
    kind: Kind
    # How many cursors the client had been sent before it.
    cursors_before: int
    answers: list[Action] = field(default_factory=list)
    is_open: bool = True

    def __str__(self) -> str:
        return f"{self.kind.value} (turn {self.turn.id} of {self.turn.hand.game.name})"


class Traffic:
    def __init__(self, entry: int, declarations: Declarations, coverage: Coverage) -> None:
        self._entry, self._declarations, self._coverage = entry, declarations, coverage
        # Set whenever anything here changes.
        self.changed = asyncio.Event()
        self.calls: set[str] = set()
        self.last_refusal = ""
        self.has_registered = False
        self.joins: list[Join] = []
        self.open_streams = 0
        self.ended_with_ok = False
        self.was_replaced = False
        # Whether the client has won, or has lost all of its chips.
        self.is_done = False
        self.cursors: list[str] = []
        self.turns: dict[str, SentTurn] = {}
        self.played: list[SentTurn] = []
        # Turns of the kinds that it has failed, which the check played for it.
        self.withheld = 0
        self.actions_in_flight = 0
        # What ends the run, whichever trial is in hand.
        self.trouble: Fault | Undeclared | None = None

    @property
    def open_turns(self) -> list[SentTurn]:
        return [sent for sent in self.turns.values() if sent.is_open]

    def is_withheld(self, turn: Turn) -> bool:
        return kind_of(turn) in self._coverage.failed

    def called(self, method: str) -> None:
        self.calls.add(method.rpartition("/")[2][:40])
        self.changed.set()

    def refused(self, call: str, refusal: Refusal) -> None:
        if refusal.code not in PASSING:
            self.last_refusal = f" Its {call} was refused with {refusal.reason}: {refusal.message}"
        self.was_replaced |= refusal.reason == "STREAM_REPLACED"
        if refusal.reason == "CLIENT_CANNOT_PLAY":
            self.trouble = self.trouble or Undeclared()
        self.changed.set()

    def registering(self, request: RegisterRequest) -> None:
        self._declarations.note("Register", request.abilities)

    def joining(self, join: Join) -> None:
        self._declarations.note("Join", join.abilities)
        self.joins.append(join)
        self.changed.set()

    def told(self, message: PlayResponse) -> None:
        for event in message.events:
            if event.HasField("turn") and event.turn.id not in self.turns:
                turn = Turn(event.turn)
                self.turns[turn.id] = SentTurn(turn, event.table, kind_of(turn), len(self.cursors))
                self._coverage.note(turn)
                self.last_refusal = ""
            elif (entry := event.tournament.entry_changed.entry).number == self._entry:
                self.is_done = entry.state not in (ENTRY_STATE_REGISTERED, ENTRY_STATE_PLAYING)
        self.cursors.append(message.cursor)
        self.changed.set()

    def answered(self, action: Action, refusal: Refusal | None) -> None:
        """With the platform's verdict."""
        if refusal:
            self.refused("action", refusal)
        if (sent := self.turns.get(action.turn_id)) and sent.is_open:
            if complaint := _complaint(action, refusal):
                message = f"In {sent} it could {choices(sent.turn.options)}. {complaint}"
                self.trouble = self.trouble or Fault(message, point=Point.LEGAL, kind=sent.kind)
            elif not refusal:
                sent.is_open = False
                self.played.append(sent)
        self.changed.set()


def _complaint(action: Action, refusal: Refusal | None) -> str:
    """Why the answer counts as refused, if it does."""
    if refusal is None:
        if not action.stands_in_for:
            return ""
        fault = enum_word(FaultKind.DESCRIPTOR, action.stands_in_for)
        return f"Its answer stood in for a fault ({fault}), which counts as refused."
    if (
        refusal.code not in (Code.INVALID_ARGUMENT, Code.FAILED_PRECONDITION)
        or refusal.reason == "TURN_NOT_OPEN"
    ):
        return ""
    words = [enum_word(ActionKind.DESCRIPTOR, action.kind), *action.discards[:8]]
    words += [f"to {action.raise_to}"] if action.raise_to else []
    return f'It answered "{" ".join(words)[:80]}", which was refused with {refusal.reason}: {refusal.message}'
