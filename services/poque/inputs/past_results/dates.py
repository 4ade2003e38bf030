"""The dates in one sheet. All are written the same way, so one that is plain settles the others."""

import re
from collections.abc import Iterable
from datetime import date, timedelta
from enum import StrEnum
from typing import NamedTuple

from poque.inputs.text import LineError
from poque.inputs.typed import MONTHS, WEEKDAYS


class DateOrder(StrEnum):
    DAY_FIRST = "day-first"
    MONTH_FIRST = "month-first"


_MONTH = rf"(?P<month>{'|'.join(f'{name}|{name[:3]}' for name in MONTHS)}|sept)\.?"
_DAY, _YEAR = r"(?P<day>\d\d?)(?:st|nd|rd|th)?", r"(?P<year>\d{4}|\d\d(?![:\d]))"
_WEEKDAY = rf"(?:(?:{'|'.join(name[:3] for name in WEEKDAYS)})[a-z]*\.?,? )?"
_TIME = r"(?:(?:t|,? | at )\d\d?:\d\d[\d:.]*(?: ?[ap]m)?(?: ?(?:z|utc|[+-]\d\d:?\d\d))?)?"
_FORMS = [
    re.compile(rf"(?<![\w./-]){_WEEKDAY}{form}{_TIME}(?![\w/]|[.-]\d)", re.IGNORECASE)
    for form in (
        r"(?P<year>\d{4})[-/.](?P<month>\d\d?)[-/.](?P<day>\d\d?)",
        r"(?P<year>20\d\d)(?P<month>\d\d)(?P<day>\d\d)",
        rf"{_DAY}\.?[- /]?(?:of )?{_MONTH},?[- /]?{_YEAR}",
        rf"{_MONTH}[- ]{_DAY},?[- ]{_YEAR}",
        rf"(?P<day>\d\d?)\. ?(?P<month>\d\d?)\.(?: ?{_YEAR})?",
        rf"(?P<either>\d\d?)[-/](?P<other>\d\d?)(?:[-/]{_YEAR})?",
        rf"{_DAY}\.?[- /]?(?:of )?{_MONTH}",
        rf"{_MONTH}[- ]{_DAY}",
        # A spreadsheet's own count of days, in a cell that lost its format.
        r"^(?P<serial>[3-6]\d{4})(?:\.\d+)?$",
    )
]
_SERIAL_ZERO = date(1899, 12, 30)


def find_date(cell: str) -> re.Match[str] | None:
    return next(filter(None, (form.search(cell[:200]) for form in _FORMS)), None)


class Calendar(NamedTuple):
    order: DateOrder | None = None
    # A date with no year falls in the twelve months from this one.
    since: date | None = None

    def settled_by(self, cells: Iterable[tuple[int, str]]) -> "Calendar":
        """`cells` are all the sheet's dates, each with its line."""
        order, witness = self.order, "--dates"
        for line, cell in cells:
            if (found := find_date(cell)) and "either" in found.groupdict():
                either, other = int(found["either"]), int(found["other"])
                if (either > 12) != (other > 12):
                    shown = DateOrder.DAY_FIRST if either > 12 else DateOrder.MONTH_FIRST
                    if order not in (None, shown):
                        raise LineError(line, f"{found[0]!r} is {shown}, and {witness} is {order}.")
                    order, witness = shown, repr(found[0])
        return self._replace(order=order)

    def read(self, line: int, cell: str) -> tuple[date, str]:
        """The date in a cell, and whatever other words it has."""
        if (found := find_date(cell)) is None:
            raise LineError(line, f"{cell[:60]!r} is not a date, such as 2027-03-07.")
        try:
            day = self._date(line, found)
        except LineError:
            raise
        except ValueError as error:
            raise LineError(line, f"{found[0]!r} is not a real date: {error}.") from None
        return day, f"{cell[: found.start()]} {cell[found.end() :]}".strip(" -–:,()")

    def _date(self, line: int, found: re.Match[str]) -> date:
        parts = found.groupdict()
        if "serial" in parts:
            return _SERIAL_ZERO + timedelta(days=int(parts["serial"]))
        if "either" in parts:
            day, month = int(parts["either"]), int(parts["other"])
            if self.order is None and day != month and max(day, month) <= 12:
                advice = "Say which with --dates day-first or --dates month-first."
                raise LineError(line, f"In {found[0]!r} either number could be the month. {advice}")
            if self.order is DateOrder.MONTH_FIRST:
                day, month = month, day
        else:
            day, word = int(parts["day"]), parts["month"].lower()
            month = int(word) if word.isdigit() else [name[:3] for name in MONTHS].index(word[:3]) + 1
        if year := parts.get("year"):
            return date(int(year) + 2000 * (len(year) == 2), month, day)
        if self.since is None:
            raise LineError(line, f"{found[0]!r} has no year. Give the season's first date with --since.")
        return date(self.since.year + ((month, day) < (self.since.month, self.since.day)), month, day)
