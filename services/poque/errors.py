"""The two ways in which poque says no."""

import difflib
from collections.abc import Iterable
from enum import IntEnum


class BadInput(ValueError):
    """Something a person typed or saved is wrong. The message names the place and the cause."""


class Code(IntEnum):
    """gRPC's status codes, for pure code that may not import gRPC."""

    INVALID_ARGUMENT = 3
    NOT_FOUND = 5
    ALREADY_EXISTS = 6
    PERMISSION_DENIED = 7
    RESOURCE_EXHAUSTED = 8
    FAILED_PRECONDITION = 9
    ABORTED = 10
    INTERNAL = 13
    UNAVAILABLE = 14
    UNAUTHENTICATED = 16


class Refusal(Exception):
    """A request was refused and changed nothing: a code, a stable REASON and a sentence on what to do."""

    def __init__(self, code: Code, reason: str, message: str) -> None:
        super().__init__(message)
        self.code = code
        self.reason = reason
        self.message = message


def nearest(word: str, known: Iterable[str]) -> str:
    """A sentence to end an error with: the nearest right spelling, or else the choices if they are few."""
    by_folded = {choice.casefold(): choice for choice in known}
    if close := difflib.get_close_matches(word.casefold(), by_folded, n=1, cutoff=0.55):
        return f" Did you mean {by_folded[close[0]]!r}?"
    return f" The choices are {', '.join(by_folded.values())}." if 0 < len(by_folded) <= 16 else ""


def nearest_name(typed: str, known: Iterable[str]) -> str:
    """For people. Two names are often half alike, so it takes a slip of the keys, or a part of the name."""
    wanted, by_folded = typed.casefold(), {name.casefold(): name for name in known}
    close = difflib.get_close_matches(wanted, by_folded, n=1, cutoff=0.75)
    close = close or [name for name in by_folded if wanted.strip() and f" {wanted}" in f" {name}"]
    return f" Did you mean {by_folded[close[0]]!r}?" if close else ""
