"""Amounts in a history. Other rooms write money, and such a hand is played in hundredths."""

import re
from collections.abc import Iterator, Mapping
from decimal import Decimal
from typing import Any, NamedTuple

from poque.errors import BadInput
from poque.rules.stakes import MOST_CHIPS

_FIELDS = (
    *("antes", "blinds_or_straddles", "bring_in", "min_bet", "small_bet", "big_bet"),
    *("starting_stacks", "finishing_stacks"),
)
_NUMBER = re.compile(r"[0-9]{1,19}(?:\.[0-9]{0,19})?")
_RAISE_WITH_DECIMALS = re.compile(r"[^#]*\bcbr\s+[0-9]+\.0*[1-9]")


class Unit(NamedTuple):
    chips: int  # to the 1 that is written

    def read(self, key: str, value: object) -> int:
        """From a TOML number."""
        is_number = isinstance(value, int | float) and not isinstance(value, bool)
        if is_number and (chips := self._chips(str(value))) is not None:
            return chips
        raise BadInput(f"{key} takes {self.in_words}, not {value!r:.40}.")

    def read_text(self, text: str) -> int | None:
        return self._chips(text) if _NUMBER.fullmatch(text) else None

    def written(self, chips: int) -> int | float:
        return chips / self.chips if chips % self.chips else chips // self.chips

    @property
    def in_words(self) -> str:
        return "whole numbers of chips" if self == WHOLE else "amounts with at most two decimal places"

    def _chips(self, text: str) -> int | None:
        chips = Decimal(text) * self.chips
        return int(chips) if chips.is_finite() and 0 <= chips <= MOST_CHIPS and chips == int(chips) else None


WHOLE, HUNDREDTHS = Unit(1), Unit(100)


def unit_of_amounts(table: Mapping[str, Any]) -> Unit:
    has_decimals = any(
        isinstance(value, float) and not value.is_integer() for value in _values(table, *_FIELDS)
    )
    lines = (line for line in _values(table, "actions") if isinstance(line, str))
    return HUNDREDTHS if has_decimals or any(map(_RAISE_WITH_DECIMALS.match, lines)) else WHOLE


def _values(table: Mapping[str, Any], *keys: str) -> Iterator[object]:
    for value in map(table.get, keys):
        yield from value if isinstance(value, list) else [value]
