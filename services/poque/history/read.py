"""The hands in the text of .phh and .phhs files. A broken hand does not spoil its neighbours."""

import re
import tomllib
from typing import Any, NamedTuple

from poque.errors import BadInput

_HEADER = re.compile(
    r"""^[ \t]*\[[ \t]*(?:([\w-]+)|"([^"\n]*)"|'([^'\n]*)')[ \t]*\][ \t]*(?:\#.*)?$""", re.MULTILINE
)


class Written(NamedTuple):
    header: str  # "1" in a .phh file
    table: dict[str, Any]
    problem: str | None = None  # why its TOML could not be read; the table is then empty


def parse_hands(text: str) -> list[Written]:
    """Raises BadInput if the text holds no hand that can be read."""
    try:
        document = _toml(text)
    except BadInput:
        hands = _one_by_one(text)
        if all(hand.problem for hand in hands):
            raise
        return hands
    if "variant" in document or "actions" in document:
        return [Written("1", document)]
    hands = [Written(header, table) for header, table in document.items() if isinstance(table, dict)]
    if not any("variant" in hand.table or "actions" in hand.table for hand in hands):
        raise BadInput("It holds no hand: a hand has a variant and actions, under a header such as [1].")
    return hands


def _one_by_one(text: str) -> list[Written]:
    headers = list(_HEADER.finditer(text))
    starts = [header.start() for header in headers]
    if not headers or re.search(r"^\s*(variant|actions)\s*=", text[: starts[0]], re.MULTILINE):
        return []
    hands = []
    for header, end in zip(headers, [*starts[1:], len(text)], strict=True):
        name = header[1] or header[2] or header[3] or ""
        try:
            hands.append(Written(name, next(iter(_toml(text, header.start(), end).values()))))
        except BadInput as error:
            hands.append(Written(name, {}, str(error)))
    return hands


def _toml(text: str, start: int = 0, end: int | None = None) -> dict[str, Any]:
    try:
        return tomllib.loads(text[start:end])
    except RecursionError:
        raise BadInput("This is not valid TOML: it is nested too deeply.") from None
    except ValueError as error:
        before = text.count("\n", 0, start)
        cause = re.sub(r"line (\d+)", lambda line: f"line {int(line[1]) + before}", str(error))
        raise BadInput(f"This is not valid TOML, or it is cut off: {cause}.") from None
