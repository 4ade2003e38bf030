"""From a file to its nights."""

import re
from contextlib import suppress
from dataclasses import dataclass, field
from datetime import date
from enum import StrEnum
from itertools import islice
from pathlib import Path
from typing import NamedTuple

from poque.errors import BadInput, nearest
from poque.inputs import typed
from poque.inputs.names import Player, folded
from poque.inputs.past_results.dates import Calendar
from poque.inputs.past_results.layout import HEADER_WITHIN, PLACE, Table, Typed, header_score, table_in
from poque.inputs.roster.reader import text_in
from poque.inputs.roster.rows import DELIMITERS, Row, read_sheets, split_text
from poque.inputs.text import MEGABYTE, LineError, NotText, read_bytes
from poque.plan.fields import MOST_ENTRANTS, MOST_POINTS
from poque.plan.scoring import MOST_SEASON_POINTS
from poque.plan.season import MOST_IMPORTED_NIGHTS

MOST_BYTES = 8 * MEGABYTE
MOST_RESULTS = 50_000
_MOST_NOTES = 20
_AWAY = ("", "-", "--", "–", "—", ".", "dnp", "dns", "n/a", "na", "#n/a", "abs", "absent", "away")
_DISQUALIFIED = ("dq", "dsq", "disqualified")


class Cells(StrEnum):
    PLACES = "places"
    POINTS = "points"


class Finish(NamedTuple):
    line: int
    player: Player
    place: int  # 0 if only the points are known
    points: float | None
    knockouts: int
    prize: int


@dataclass
class Night:
    date: date
    name: str
    entrants: int = 0  # 0 if it is not stated
    buy_in: int = 0
    finishes: list[Finish] = field(default_factory=list)


@dataclass
class PastResults:
    source: str  # the file, and its sheet
    unit: str = "line"
    encoding: str | None = None
    nights: list[Night] = field(default_factory=list)
    notes: list[str] = field(default_factory=list)

    @property
    def has_places_and_points(self) -> bool:
        return any(each.place and each.points is not None for night in self.nights for each in night.finishes)


def read_past_results(
    file: Path,
    calendar: Calendar,
    cells: Cells | None = None,
    sheet: str | None = None,
    encoding: str | None = None,
) -> PastResults:
    """Raises BadInput, which names the file, the line and the cause."""
    try:
        data = read_bytes(file, MOST_BYTES)
    except LineError as error:
        raise error.within(file) from None
    return parse_past_results(data, str(file), calendar, cells, sheet, encoding)


def parse_past_results(
    data: bytes, file: str, calendar: Calendar, cells: Cells | None, sheet: str | None, encoding: str | None
) -> PastResults:
    """The same for a file that has been sent. `file` is what errors call it."""
    read = PastResults(file)
    try:
        if data.startswith(b"PK\x03\x04"):
            title, rows = _chosen_sheet(read_sheets(data), sheet)
            read.source, read.unit = f"{file}, sheet {title!r}", "row"
        else:
            text, read.encoding = text_in(data, encoding)
            rows = _rows(text)
        table = table_in(rows)
        read.nights, read.notes = _nights(table, calendar, cells, read.unit), table.notes
    except NotText as error:
        raise NotText(error.line, "Name its encoding with --encoding.").within(file) from None
    except LineError as error:
        raise error.within(read.source, read.unit) from None
    return read


def _best_header(rows: list[Row]) -> int:
    return max(map(header_score, rows[:HEADER_WITHIN]), default=0)


def _chosen_sheet(sheets: dict[str, list[Row]], wanted: str | None) -> tuple[str, list[Row]]:
    if wanted is None:
        titles = [title for title, rows in sheets.items() if _best_header(rows)] or [*sheets][:1]
    elif not (titles := [title for title in sheets if folded(title) == folded(wanted)]):
        raise LineError(None, f"It has no sheet {wanted!r} with anything on it.{nearest(wanted, sheets)}")
    if len(titles) > 1:
        choices = " and ".join(map(repr, titles))
        raise LineError(None, f"Results may be on the sheets {choices}. Choose one with --sheet.")
    if not titles:
        raise LineError(None, "It has no results.")
    return titles[0], sheets[titles[0]]


def _rows(text: str) -> list[Row]:
    """Split by the delimiter that gives the best header."""

    def score(delimiter: str) -> int:
        sample: list[Row] = []
        # With the wrong delimiter quotes seem stray. With the right one, the fault is met again.
        with suppress(LineError):
            sample.extend(islice(split_text(text, delimiter), HEADER_WITHIN))
        return _best_header(sample)

    return list(split_text(text, max(reversed(DELIMITERS), key=score)))


def _nights(table: Table, calendar: Calendar, cells: Cells | None, unit: str) -> list[Night]:
    results = [each for each in table.results if folded(each.cells.get("either", "?")) not in _AWAY]
    if len(results) > MOST_RESULTS:
        raise LineError(results[MOST_RESULTS].line, f"A file may have at most {MOST_RESULTS:,} results.")
    lines = {text: line for line, text in reversed([each.date for each in results])}
    written = sorted((line, text) for text, line in lines.items())
    calendar = calendar.settled_by(written)
    dates = {text: calendar.read(line, text) for line, text in written}
    _settle_cells(results, cells)

    nights: dict[tuple[date, str], Night] = {}
    seen: dict[tuple[object, ...], int] = {}
    for each in results:
        if (finish := _finish(each)) is None:
            if "either" not in each.cells and len(table.notes) < _MOST_NOTES:
                table.notes.append(f"{unit.capitalize()} {each.line} has no result, and is passed over.")
            continue
        day, words = dates[each.date[1]]
        name = each.cells.get("event") or words
        night = nights.setdefault((day, folded(name)), Night(day, name))
        if (key := (day, folded(name), each.player.identity)) in seen:
            cause = f"{each.player.name[:70]!r} has another result for {day}, on {unit} {seen[key]}."
            advice = "Tell two events of one day apart by name, and namesakes by a column headed email."
            raise LineError(each.line, f"{cause} {advice}")
        seen[key] = each.line
        night.finishes.append(finish)
        night.entrants = _whole(each, "entrants", MOST_ENTRANTS) or night.entrants
        night.buy_in = _whole(each, "buy_in", MOST_POINTS) or night.buy_in
    if not nights:
        raise LineError(None, "It has no results.")
    if len(nights) > MOST_IMPORTED_NIGHTS:
        raise LineError(None, f"It has {len(nights):,} nights, and may have 1 to {MOST_IMPORTED_NIGHTS:,}.")
    for night in nights.values():
        night.finishes.sort(key=lambda it: (not it.place, it.place, -(it.points or 0), it.player))
    return [nights[key] for key in sorted(nights)]


def _settle_cells(results: list[Typed], cells: Cells | None) -> None:
    """3, 2 and 1 may be places or points. Only "1st", a fraction or the organiser can tell."""
    either = [each.cells["either"] for each in results if "either" in each.cells]
    if either and cells is None:
        if any((place := PLACE.fullmatch(cell)) and place[2] for cell in either):
            cells = Cells.PLACES
        elif any(re.fullmatch(r"\d+[.,](\d?[1-9]|[1-9]0|\d{4,})", cell) for cell in either):
            cells = Cells.POINTS
        else:
            raise LineError(None, "Its cells may be places or points. Add --cells places or --cells points.")
    for each in results:
        if "either" in each.cells:
            each.cells["place" if cells is Cells.PLACES else "points"] = each.cells["either"]
        elif cells is Cells.PLACES and "place" in each.cells:
            each.cells.pop("points", None)


def _finish(result: Typed) -> Finish | None:
    """None for a member who stayed away."""
    place_cell, points_cell = (_plain(result.cells.get(kind, "")) for kind in ("place", "points"))
    place, points = 0, None
    if place_cell in _DISQUALIFIED or points_cell in _DISQUALIFIED:
        points = 0.0
    else:
        if place_cell not in _AWAY:
            if not (found := PLACE.fullmatch(place_cell)) or place_cell.startswith("-"):
                raise LineError(
                    result.line, f"{result.cells['place'][:40]!r} is not a place, such as 3 or 3rd."
                )
            if (place := typed.whole(found[1])) > MOST_ENTRANTS:
                raise LineError(result.line, f"A place is at most {MOST_ENTRANTS:,}, not {place:,}.")
        if points_cell not in _AWAY:
            points = _number(result, "points", MOST_SEASON_POINTS)
    if not place and points is None:
        return None
    knockouts, prize = _whole(result, "knockouts", MOST_ENTRANTS), _whole(result, "prize", MOST_POINTS)
    return Finish(result.line, result.player, place, points, knockouts, prize)


def _plain(cell: str) -> str:
    """A narrow column may have saved 1200 as 1.2E+03."""
    text = folded(cell).replace("−", "-")
    return f"{float(text):.2f}" if re.fullmatch(r"-?\d(\.\d+)?e[+-]\d\d", text) else text


def _number(result: Typed, kind: str, most: int) -> float:
    cell = re.sub(r"^[$€£] ?| ?([$€£]|pts?|points?)$", "", _plain(result.cells[kind]))
    try:
        if re.fullmatch(r"-?[1-9]\d{0,2}[.,]\d{3}", cell):
            raise BadInput(
                f"{cell!r} may be thousands or a fraction. Write it with no mark, or two decimals."
            )
        is_grouped = re.fullmatch(r"\d{1,3}(?:[, ']\d{3})+(\.\d+)?", cell)
        value = typed.number(re.sub("[, ']", "", cell) if is_grouped else cell)
        if abs(value) > most:
            raise BadInput(f"It is at most {most:,}.")
    except BadInput as error:
        raise LineError(result.line, f"{kind}: {error}") from None
    return value


def _whole(result: Typed, kind: str, most: int) -> int:
    if folded(cell := result.cells.get(kind, "")) in _AWAY:
        return 0
    if re.fullmatch(r"[$€£]?[1-9]\d{0,2}[.,]\d{3}", cell):
        result.cells[kind] = re.sub("[.,]", "", cell)
    if (value := _number(result, kind, most)) < 0:
        raise LineError(result.line, f"{kind}: It cannot be negative.")
    return round(value)
