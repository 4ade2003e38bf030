"""Results, standings, ledgers and members as files, the same from the command line and from the API."""

import csv
import io
import json
from collections.abc import Iterable, Sequence
from typing import Any, NamedTuple

from poque.v1.account_pb2 import Account
from poque.v1.books_pb2 import Balance
from poque.v1.season_pb2 import LedgerLine
from poque.v1.seasons_pb2 import MemberResult, SeasonNight, SeasonStanding
from poque.v1.tournament_pb2 import Entry, Tournament
from poque.wire.data import as_data
from poque.words import figure, plain

_FORMULA_STARTS = ("=", "+", "-", "@", "＝", "＋", "－", "＠")
_RESULT_COLUMNS = (
    "place",
    "name",
    "prize",
    "bot",
    "state",
    "chips",
    "re_entries",
    "rebuys",
    "add_on",
    "provisional",
    "entry",
    "account_id",
    "bounties",
    "knockouts",
    "bounty",
    "date",
    "adjustment",
)
_SEASON_SUMS = ("adjustment", "points", "played", "wins", "knockouts", "prizes")
_MEMBER_COLUMNS = ("name", "tag", "bot", "role", "retired", "revoked", "account_id")


class Sheet(NamedTuple):
    headings: Sequence[str]
    rows: Sequence[Sequence[object]]


def csv_text(headings: Sequence[str], rows: Iterable[Sequence[object]]) -> str:
    """Text that a spreadsheet would take for a formula gets an apostrophe before it."""

    def cell(value: object) -> object:
        if not isinstance(value, str):
            return str(value).lower() if isinstance(value, bool) else value
        return f"'{plain(value)}" if value.lstrip().startswith(_FORMULA_STARTS) else plain(value)

    out = io.StringIO()
    csv.writer(out).writerows([headings, *([*map(cell, row)] for row in rows)])
    return out.getvalue()


def csv_file(sheet: Sheet) -> str:
    """Without the mark, Excel reads the names as Windows-1252."""
    return "\ufeff" + csv_text(*sheet)


def results_sheet(tournament: Tournament, entries: Sequence[Entry]) -> Sheet:
    return Sheet(_RESULT_COLUMNS, [[*_result(tournament, entry).values()] for entry in entries])


def results_data(tournament: Tournament, entries: Sequence[Entry]) -> dict[str, Any]:
    about = as_data(tournament)
    return {
        "id": tournament.id,
        "name": tournament.settings.name,
        **{key: about[key] for key in ("state", "series_id", "date", "start_time", "end_time", "prize_pool")},
        "standings": [_result(tournament, entry) for entry in entries],
        **{key: about[key] for key in ("voided", "revision", "corrections")},
    }


def results_json_file(tournament: Tournament, entries: Sequence[Entry]) -> str:
    return json.dumps(results_data(tournament, entries), indent=2) + "\n"


def _result(tournament: Tournament, entry: Entry) -> dict[str, Any]:
    data = as_data(entry) | {"place": entry.place or None, "entry": entry.number, "date": tournament.date}
    return {key: data[key] for key in _RESULT_COLUMNS}


def season_sheet(nights: Sequence[SeasonNight], rows: Sequence[SeasonStanding], *, places: bool) -> Sheet:
    has_balances = any(row.HasField("balance") for row in rows)
    dates = [f"{night.date} {night.name}".strip() for night in nights]
    body = [
        (
            row.rank,
            row.name,
            row.account_id,
            *season_cells(row, len(nights), places=places, marked=False),
            *(figure(getattr(row, column)) for column in _SEASON_SUMS),
            *[row.balance if row.HasField("balance") else ""] * has_balances,
        )
        for row in rows
    ]
    return Sheet(("rank", "name", "account_id", *dates, *_SEASON_SUMS, *["balance"] * has_balances), body)


def season_cells(row: SeasonStanding, nights: int, *, places: bool, marked: bool) -> list[object]:
    """If `marked`, a night that does not count is in brackets."""
    cells: list[object] = [""] * nights
    for score in row.scores:
        value = (score.place or "?") if places else figure(score.points)
        cells[score.night] = (
            "DQ" if score.disqualified else value if score.counted or not marked else f"({value})"
        )
    return cells


def ledger_sheet(lines: Sequence[LedgerLine]) -> Sheet:
    return Sheet([*as_data(LedgerLine())], [[*as_data(line).values()] for line in lines])


def record_sheet(results: Sequence[MemberResult]) -> Sheet:
    return Sheet([*as_data(MemberResult())], [[*as_data(result).values()] for result in results])


def members_sheet(accounts: Sequence[Account]) -> Sheet:
    """It reads back as a roster."""
    members = (as_data(account) | {"account_id": account.id} for account in accounts)
    return Sheet(_MEMBER_COLUMNS, [[each[key] for key in _MEMBER_COLUMNS] for each in members])


def balances_sheet(balances: Sequence[Balance]) -> Sheet:
    rows = [(each.account.name, each.account.tag, each.account.id, each.balance) for each in balances]
    return Sheet(("name", "tag", "account_id", "balance"), rows)
