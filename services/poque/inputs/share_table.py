"""A table of shares by the size of the field, with rows as clubs print them: "2-5", "6", "20+"."""

import re
from collections.abc import Mapping
from itertools import pairwise
from typing import Any, NamedTuple

from poque.errors import BadInput
from poque.inputs import typed
from poque.plan.prizes import MOST_ROWS, FieldShares, checked_shares

_FIELD = re.compile(
    r"(?:up to (?P<only_most>\d{1,9})"
    r"|(?P<least>\d{1,9})(?: ?(?:[-–—]|to) ?(?P<most>\d{1,9})| ?(?P<open>\+|or more|and up))?)"
    r"(?: (?:players|entrants|entries))?"
)


class _Row(NamedTuple):
    least: int
    most: int | None
    is_last: bool
    label: str
    shares: tuple[float, ...]


def read_share_table(table: Mapping[str, object]) -> list[dict[str, Any]]:
    """The settings of each `FieldShares`, smallest field first. Raises BadInput."""
    if not 0 < len(table) <= MOST_ROWS:
        raise BadInput(f'A table of shares has from 1 to {MOST_ROWS} rows, such as "6-9" = [70, 30].')
    rows = sorted((_row(label, shares) for label, shares in table.items()), key=lambda row: row.least)
    for row, later in pairwise(rows):
        both = f"The rows {row.label!r} and {later.label!r}"
        if row.is_last or later.least <= (row.most or row.least):
            raise BadInput(f"{both} are both for a field of {later.least:,}.")
        if row.most and later.least > row.most + 1:
            raise BadInput(f"{both} leave out a field of {row.most + 1:,}.")
    return [{"entries": row.least, "shares": row.shares} for row in rows]


def row_labels(rows: tuple[FieldShares, ...]) -> list[str]:
    """As a file would have them."""
    closed = [
        f"{row.entries}-{later.entries - 1}" if later.entries > row.entries + 1 else str(row.entries)
        for row, later in pairwise(rows)
    ]
    return [*closed, f"{rows[-1].entries}+"] if rows else []


def _row(label: str, shares: object) -> _Row:
    label = " ".join(label[:60].split())
    field = _FIELD.fullmatch(label.lower())
    try:
        if not field:
            raise BadInput('Name a row by the size of its field, as in "2-5", "6" or "20+".')
        least, most = int(field["least"] or 2), field["most"] or field["only_most"]
        if not 1 <= least <= int(most or least):
            raise BadInput("No field has that size.")
        stated = checked_shares(tuple(typed.shares(shares)))
    except BadInput as error:
        raise BadInput(f"In the row {label!r}: {error}") from None
    return _Row(least, int(most) if most else None, bool(field["open"]), label, stated)
