"""Words as people type them, and as messages say them."""

import unicodedata
from collections.abc import Iterable

_TURNS_TEXT_ROUND = frozenset("\u202a\u202b\u202c\u202d\u202e\u2066\u2067\u2068\u2069")


def plain(text: object) -> str:
    """One line that a terminal shows and does not obey."""
    if (line := str(text)).isprintable():
        return line
    return "".join(
        ascii(char)[1:-1]
        if unicodedata.category(char) in ("Cc", "Cs", "Zl", "Zp") or char in _TURNS_TEXT_ROUND
        else char
        for char in line
    )


def plain_word(typed: str) -> str:
    """One spelling of a choice, whether it came as "On Break", "on_break" or "on-break"."""
    return typed.strip().lower().replace("_", "-").replace(" ", "-")


def counted(count: int, thing: str) -> str:
    return f"{count:,} {thing}{'' if count == 1 else 's'}"


def some_of(names: Iterable[str], most: int = 3) -> str:
    every = list(names)
    return ", ".join(every[:most]) + (f" and {len(every) - most:,} more" if every[most:] else "")


def figure(points: float) -> int | float:
    """Whole points are shown with no decimals."""
    return int(points) if points == int(points) else round(points, 2)
