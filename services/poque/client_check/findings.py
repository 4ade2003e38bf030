"""How a point comes out, and the ways in which a trial is cut short."""

from typing import Literal, NamedTuple, TypeAlias

from poque.client_check.kinds import Kind
from poque.client_check.points import Point

Status: TypeAlias = Literal["pass", "fail", "skipped", "unfinished"]


class Finding(NamedTuple):
    status: Status
    detail: str = ""
    # With a failure, the last lines that the client printed.
    output: tuple[str, ...] = ()


class Fault(Exception):
    """The client broke a rule: that of `point`, or else that of the trial in hand.

    `kind` is that of the turn which it failed to answer, if there was one.
    """

    def __init__(self, message: str, *, point: Point | None = None, kind: Kind | None = None) -> None:
        super().__init__(message)
        self.point, self.kind = point, kind


class Undeclared(Exception):
    """The platform refused the client a tournament that needs more than it declared."""


class Skipped(Exception):
    """The trial does not apply to this client, or another of its faults is in the way."""


class Unfinished(Exception):
    """The trial could not be made, through no fault of the client's."""
