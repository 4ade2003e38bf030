"""The turns of a hand that timed out or were refused, as a history marks them."""

from collections.abc import Iterator, Mapping, Sequence
from typing import Any, NamedTuple

TIMEOUT = "timeout"
_WORDS = {TIMEOUT: "timed out", "illegal": "answered illegally", "error": "met an error"}


class Fault(NamedTuple):
    player: int
    kind: str
    # Why the table refused the answer. It can betray cards, as a lack of openers does.
    reason: str
    # The action that ended the turn: its place among the hand's actions, and among its events.
    position: int
    event: int


def fault_words(kind: str, reason: str = "") -> str:
    return _WORDS.get(kind, kind) + (f" ({reason})" if reason else "")


def write_fault(fault: Fault, line: int, *, with_reason: bool) -> dict[str, Any]:
    written = {"kind": fault.kind, "action": line, "player": f"p{fault.player + 1}"}
    return written | {"reason": fault.reason} if with_reason and fault.reason else written


def tell_faults(table: Mapping[str, Any], names: Sequence[str]) -> Iterator[str]:
    """The marks are for the reader, so one that makes no sense is passed over."""
    players = {f"p{number}": name for number, name in enumerate(names, 1)}
    marks = table.get("_faults")
    for mark in marks if isinstance(marks, list) else ():
        match mark:
            case {"kind": str(kind), "action": int(line), "player": str(who)} if who in players:
                yield f"{players[who]} {fault_words(kind, str(mark.get('reason', '')))} at action {line}."
