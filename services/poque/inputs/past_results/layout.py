"""Finds the table of results in a sheet, and gives each result's cells whichever way it is laid out."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, field
from functools import lru_cache

from poque.inputs.names import Player, folded
from poque.inputs.past_results.dates import find_date
from poque.inputs.roster.headings import NAMING, is_data, is_total, meaning
from poque.inputs.roster.layout import is_comment
from poque.inputs.roster.reader import name_in
from poque.inputs.roster.rows import Row
from poque.inputs.text import LineError

HEADER_WITHIN = 30
PLACE = re.compile(r"[t=#]?-? ?(\d{1,3}(?:,\d{3})?|\d{4,5})(?:\.0*)?(st|nd|rd|th|º|°)? ?[=t]?", re.IGNORECASE)

_WORDS = {
    "date": "date day when dateplayed playedon gamedate eventdate tournamentdate nightdate datum fecha",
    "event": "event tournament game night week round eventname tournamentname turnier",
    "place": """place position pos finish finished finishingposition finishingplace finishposition placing
        result rank ranking platz posicion""",
    "points": "points pts score seasonpoints leaguepoints punkte puntos",
    "knockouts": "knockouts kos ko eliminations elims hits",
    "prize": "prize prizes winnings won payout",
    "entrants": "entrants entries runners field fieldsize players numberofplayers",
    "buy_in": "buyin",
    "id": "accountid",
}
_KINDS = {word: kind for kind, words in _WORDS.items() for word in words.split()}
_SUM = re.compile(r"\b(totals?|sum|best|top|average|avg|rank|balance|adjustment)\b", re.IGNORECASE)
_NO_TABLE = (
    "It has no table of results. Head the columns date, name and place or points, for a row a result."
    " Or head one column name and each of the others with a night's date."
)


@dataclass
class Typed:
    """One result, as it was typed."""

    line: int
    player: Player
    date: tuple[int, str]  # with its own line
    # By kind. A grid's cell is "either": a place or points.
    cells: dict[str, str]


@dataclass
class Table:
    results: list[Typed] = field(default_factory=list)
    notes: list[str] = field(default_factory=list)


@lru_cache(maxsize=1024)
def kind_of(heading: str) -> str:
    own = _KINDS.get(re.sub(r"\(.*\)|[\W_]", "", folded(heading)), "")
    of_rosters = meaning(heading)[0]
    return own or (of_rosters if of_rosters in (*NAMING, "middle", "email", "id") else "")


def header_score(row: Row) -> int:
    """Zero unless it could head a table of results."""
    kinds = {kind_of(cell) for cell in row.filled} - {""}
    if "date" in kinds:
        return 100 + len(kinds) if len(row.filled) > 1 else 0
    nights = sum(bool(find_date(cell)) for cell in row.cells[1:])
    has_numbers = any(re.fullmatch(r"\d{1,4}", cell) for cell in row.cells)
    return nights + len(kinds) if nights and not has_numbers else 0


def table_in(rows: list[Row]) -> Table:
    header = max(rows[:HEADER_WITHIN], key=header_score, default=None)
    if header is None or not header_score(header):
        raise LineError(None, _NO_TABLE)
    below = [row for row in rows if row.line > header.line and not is_comment(row)]
    body = [row for row in below if [*map(folded, row.filled)] != [*map(folded, header.filled)]]
    if not any(row.filled for row in body):
        raise LineError(None, "It has no results.")
    for row in body:
        if any(row.cells[len(header.cells) :]):
            raise LineError(row.line, f"It has more cells than the header, which has {len(header.cells)}.")
    columns, table = _columns(header, body), Table()
    if "date" not in columns:
        table.results += _members_by_nights(header, body, columns, table.notes)
    elif columns.keys().isdisjoint(NAMING):
        table.results += _a_row_a_night(header, body, columns)
    elif columns.keys().isdisjoint(("place", "points")):
        raise LineError(header.line, "No column is headed place or points.")
    else:
        table.results += _a_row_a_result(body, columns)
    return table


def _columns(header: Row, body: list[Row]) -> dict[str, int]:
    columns: dict[str, int] = {}
    for column, heading in sorted(enumerate(header.cells), key=lambda each: meaning(each[1])[1]):
        kind, cells = kind_of(heading), [cell for row in body if (cell := row.cell(column))]
        # "Players" may count them or name them.
        if kind == "entrants" and meaning(heading)[0] == "name" and not all(map(is_data, cells)):
            kind = "name"
        if kind in columns and kind in ("date", "place", "points") and "date" in map(kind_of, header.cells):
            if any(row.cell(column) != row.cell(columns[kind]) for row in body):
                raise LineError(header.line, f"Two columns could hold the {kind}. Rename one.")
        elif kind and cells:
            columns.setdefault(kind, column)
    return columns


def _player(row: Row, columns: dict[str, int]) -> Player:
    return Player(name_in(row, columns), row.cell(columns.get("email")) or row.cell(columns.get("id")))


def _is_sum(row: Row) -> bool:
    return is_total(row.filled) or bool(
        re.fullmatch(r"(sub|grand )?totals?:?|average", folded(row.filled[0]))
    )


def _a_row_a_result(body: list[Row], columns: dict[str, int]) -> Iterator[Typed]:
    """A night's date, and what goes with it, may stand on its first row only."""
    date, event = (0, ""), ""
    for row in (row for row in body if not _is_sum(row)):
        cells, player = {kind: row.cell(column) for kind, column in columns.items()}, _player(row, columns)
        if cells["date"]:
            date, event = (row.line, cells["date"]), event if cells["date"] == date[1] else ""
        event = cells["event"] = cells.get("event") or event
        if not player.name:
            if cells.get("place") or cells.get("points"):
                raise LineError(row.line, "It has a result and no name.")
        elif not date[1]:
            raise LineError(row.line, f"The result of {player.name[:70]!r} has no date.")
        else:
            yield Typed(row.line, player, date, cells)


def _a_row_a_night(header: Row, body: list[Row], columns: dict[str, int]) -> Iterator[Typed]:
    """The other columns are headed with places and hold names, or are headed with names."""
    places = {at: "1" if folded(cell) == "winner" else cell for at, cell in enumerate(header.cells)}
    others = [at for at, cell in enumerate(header.cells) if cell and not (kind_of(cell) or _SUM.search(cell))]
    by_place = [at for at in others if PLACE.fullmatch(places[at])]
    if not by_place and columns.keys() & {"place", "points"}:
        raise LineError(header.line, "No column is headed name.")
    for row in (row for row in body if not _is_sum(row)):
        date = row.line, row.cell(columns["date"])
        night = {kind: row.cell(columns.get(kind)) for kind in ("event", "entrants", "buy_in")}
        for at in by_place or others:
            if not by_place:
                yield Typed(row.line, Player(header.cells[at]), date, night | {"either": row.cell(at)})
            elif row.cell(at).strip("-–—"):
                yield Typed(row.line, Player(row.cell(at)), date, night | {"place": places[at]})


def _members_by_nights(
    header: Row, body: list[Row], columns: dict[str, int], notes: list[str]
) -> Iterator[Typed]:
    nights = [at for at, cell in enumerate(header.cells) if find_date(cell) and not _SUM.match(cell)]
    if columns.keys().isdisjoint(NAMING):
        worded = (at for at in range(len(header.cells)) if not all(is_data(row.cell(at)) for row in body))
        if (first := next(worded, None)) is None or first in nights:
            raise LineError(header.line, "No column is headed name.")
        columns = columns | {"name": first}
    used = {*nights, *(columns.get(kind) for kind in (*NAMING, "middle", "email", "id"))}
    for at, heading in enumerate(header.cells):
        if at in used or not any(row.cell(at) for row in body):
            continue
        among_nights = not heading and nights and at > nights[0]
        if among_nights or (re.search(r"\d", heading) and not _SUM.search(heading)):
            raise LineError(
                header.line, f"Column {at + 1} is headed {heading[:40]!r}. Give it the night's date."
            )
        notes.append(f"Column {at + 1} is no night, and is passed over: {heading[:40]}")
    sizes = next((row for row in body if kind_of(_player(row, columns).name) == "entrants"), Row(0, []))
    for row in body:
        player = _player(row, columns)
        if row is sizes or _is_sum(row) or folded(player.name) in ("name", "player"):
            continue
        if not player.name and any(map(row.cell, nights)):
            raise LineError(row.line, "It has results and no name.")
        for at in nights:
            cells = {"either": row.cell(at), "entrants": sizes.cell(at)}
            yield Typed(row.line, player, (header.line, header.cells[at]), cells)
