"""The hands in the text of .phh and .phhs files. A broken hand does not spoil its neighbours."""

import re
import sys
import tomllib
from collections.abc import Iterable, Iterator
from itertools import islice, zip_longest
from typing import Any, NamedTuple

from poque.errors import BadInput

_HEADER = re.compile(
    r"""^[ \t]*\[[ \t]*(?:([\w-]+)|"([^"\n]*)"|'([^'\n]*)')[ \t]*\][ \t]*(?:\#.*)?$""", re.MULTILINE
)
# A header with a field under it, as a line such as [1] inside a list never has.
_NEW_HAND = re.compile(rf"""(?:{_HEADER.pattern})(?:\n[ \t]*+(?:\#.*+)?)++[\w"'. -]++=""", re.MULTILINE)
_FIELD_OF_A_HAND = re.compile(r"^[ \t]*(variant|actions)\s*=", re.MULTILINE)

_MEGABYTE = 2**20
# A file is parsed in parts of about this size, each of which holds whole hands.
PART_CHARS = _MEGABYTE
MOST_HAND_CHARS = 64 * _MEGABYTE
_LOOK_BACK_CHARS = 4096
# A file is given up if so many of its first parts hold no hand that can be read.
_MOST_PARTS_OF_NO_HAND = 8


class Written(NamedTuple):
    header: str  # "1" in a .phh file
    table: dict[str, Any]
    problem: str | None = None  # why its TOML could not be read; the table is then empty


def parse_hands(text: str) -> list[Written]:
    """Raises BadInput if the text holds no hand that can be read."""
    return list(each_hand([text]))


def each_hand(blocks: Iterable[str]) -> Iterator[Written]:
    """The text may be cut into blocks anywhere. Raises BadInput, before any hand if none can be read."""
    parts = (_hands_in(text, lines_before) for text, lines_before in _parts(blocks))
    waiting: list[Written] = []
    first_error = None
    for hands, error in islice(parts, _MOST_PARTS_OF_NO_HAND):
        waiting += hands
        first_error = first_error or error
        if error is None:
            break
    else:
        raise BadInput(first_error)
    yield from waiting
    del waiting, hands
    for hands, _ in parts:
        yield from hands
        hands.clear()


def _parts(blocks: Iterable[str]) -> Iterator[tuple[str, int]]:
    """Each with the count of lines before it."""
    text, lines, search_from = "", 0, PART_CHARS
    for block in blocks:
        text += block
        while len(text) > search_from:
            if found := _NEW_HAND.search(text, search_from):
                if not lines and _is_one_hand(text):
                    search_from = sys.maxsize
                    break
                _check_size(found.start(), lines)
                part, text, search_from = text[: found.start()], text[found.start() :], PART_CHARS
                yield part, lines
                lines += part.count("\n")
            else:
                # A header may have come without its first field yet.
                search_from = max(search_from, len(text) - _LOOK_BACK_CHARS)
                break
        _check_size(len(text) - _LOOK_BACK_CHARS, lines)
    yield text, lines


def _check_size(chars: int, lines_before: int) -> None:
    if chars > PART_CHARS + MOST_HAND_CHARS:
        most = MOST_HAND_CHARS // _MEGABYTE
        raise BadInput(f"A hand at or after line {lines_before + 1:,} is larger than {most} MB.")


def _is_one_hand(text: str) -> bool:
    """In a .phh file the hand's fields come before any header."""
    header = _HEADER.search(text)
    return _FIELD_OF_A_HAND.search(text, 0, header.start() if header else len(text)) is not None


def _hands_in(text: str, lines_before: int) -> tuple[list[Written], str | None]:
    """With the reason if none of them can be read."""
    try:
        document = _toml(text, lines_before)
    except BadInput as error:
        hands = [] if _is_one_hand(text) else list(_one_by_one(text, lines_before))
        return hands, str(error) if all(hand.problem for hand in hands) else None
    if not lines_before and ("variant" in document or "actions" in document):
        return [Written("1", document)], None
    hands = [Written(header, table) for header, table in document.items() if isinstance(table, dict)]
    if any("variant" in hand.table or "actions" in hand.table for hand in hands):
        return hands, None
    return hands, "It holds no hand: a hand has a variant and actions, under a header such as [1]."


def _one_by_one(text: str, lines_before: int) -> Iterator[Written]:
    headers, counted_to = list(_HEADER.finditer(text)), 0
    for header, following in zip_longest(headers, headers[1:]):
        name = header[1] or header[2] or header[3] or ""
        lines_before += text.count("\n", counted_to, header.start())
        counted_to = header.start()
        try:
            document = _toml(text[header.start() : following and following.start()], lines_before)
        except BadInput as error:
            yield Written(name, {}, str(error))
        else:
            yield Written(name, next(iter(document.values())))


def _toml(text: str, lines_before: int) -> dict[str, Any]:
    try:
        return tomllib.loads(text)
    except RecursionError:
        raise BadInput("This is not valid TOML: it is nested too deeply.") from None
    except ValueError as error:
        cause = re.sub(r"line (\d+)", lambda line: f"line {int(line[1]) + lines_before}", str(error))
        raise BadInput(f"This is not valid TOML, or it is cut off: {cause}.") from None
