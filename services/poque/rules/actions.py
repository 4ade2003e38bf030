"""What a player can do, and how he is told that he cannot."""

from typing import Literal, NamedTuple, TypeAlias

from poque.errors import Code, Refusal
from poque.rules.cards import Card
from poque.rules.record import FrozenRecord

Kind: TypeAlias = Literal["fold", "check", "call", "raise", "discard", "look", "decline"]


class Action(NamedTuple):
    """A "check" is also a pass in an unopened jack pot, and a "raise" also a bet or an opening.

    To post the bring-in is to call it.
    """

    kind: Kind
    to: int = 0  # the price that a raise makes
    cards: tuple[Card, ...] = ()  # the discard; none to stand pat


FOLD, CHECK, CALL = Action("fold"), Action("check"), Action("call")
STAND_PAT, LOOK, DECLINE = Action("discard"), Action("look"), Action("decline")


class Options(FrozenRecord, frozen=True):
    """Exactly what the player in turn may do. Zero means that he may not."""

    fold: bool = False
    check: bool = False
    call: int = 0  # the chips that calling costs him
    least_to: int = 0  # he may raise to any price from this
    most_to: int = 0  # to this
    bring_in: bool = False  # the call is the bring-in
    discard: bool = False  # any of his cards, or none
    look: bool = False  # he was served the wrong count, and may look or decline
    served: int = 0  # that count

    def on_timeout(self) -> Action:
        """A check or a pass if allowed, the opening bet or the bring-in if forced, and otherwise a fold."""
        if self.discard:
            return STAND_PAT
        if self.look:
            return DECLINE
        if self.check:
            return CHECK
        if self.bring_in:
            return CALL
        return FOLD if self.fold else Action("raise", self.least_to)


class IllegalAction(Refusal):
    """The rules forbid it, and nothing has changed. In a live hand the message names no card."""

    def __init__(self, reason: str, message: str) -> None:
        super().__init__(Code.FAILED_PRECONDITION, reason, message)
