"""Results, standings, ledgers and members as files, the same from the command line and from the API."""

import csv
import io
import json
from collections.abc import Iterable, Mapping, Sequence
from typing import Any, NamedTuple

from poque.v1.account_pb2 import Account
from poque.v1.books_pb2 import Balance
from poque.v1.league_pb2 import GetCrosstableResponse, LeagueStanding
from poque.v1.season_pb2 import LedgerLine
from poque.v1.seasons_pb2 import MemberResult, SeasonNight, SeasonStanding
from poque.v1.tournament_pb2 import Entry, Tournament
from poque.wire.crosstable import score_grid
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
    "timeouts",
    "refused",
)
_FIGURES = ("win_rate", "ci95", "adjusted", "adjusted_ci95")
_SCORE_COLUMNS = ("hands", *_FIGURES, "clear_of_next")
_STANDING_COLUMNS = ("place", "name", "entry", "bot", *_SCORE_COLUMNS, "timeouts", "refused", "removed")
_SEASON_SUMS = ("adjustment", "points", "played", "wins", "knockouts", "prizes")
_MEMBER_COLUMNS = ("name", "tag", "bot", "role", "retired", "revoked", "account_id")


# By accounts' ids. None for anyone but a director, whose files alone have them.
Tags = Mapping[str, str] | None


class Results(NamedTuple):
    tournament: Tournament
    entries: Sequence[Entry]
    tags: Tags = None
    # A league's.
    crosstable: GetCrosstableResponse | None = None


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


def json_file(data: Mapping[str, Any]) -> str:
    return json.dumps(data, indent=2) + "\n"


def tag_of(account_id: str, tags: Tags) -> dict[str, str]:
    """What a director's row has besides."""
    return {} if tags is None else {"tag": tags.get(account_id, "")}


def results_sheet(results: Results) -> Sheet:
    scores = _SCORE_COLUMNS if results.crosstable else ()
    return Sheet(
        (*_RESULT_COLUMNS, *scores, *tag_of("", results.tags)), [[*row.values()] for row in _results(results)]
    )


def results_data(results: Results) -> dict[str, Any]:
    about = as_data(results.tournament)
    return {
        "id": about["id"],
        "name": results.tournament.settings.name,
        **{key: about[key] for key in ("state", "series_id", "date", "start_time", "end_time", "prize_pool")},
        "standings": _results(results),
        **{key: about[key] for key in ("voided", "revision", "corrections")},
    }


def _results(results: Results) -> list[dict[str, Any]]:
    tournament, entries, tags, crosstable = results
    scores = {each.entry: _score(each) for each in crosstable.standings} if crosstable else {}
    unscored = _score(LeagueStanding()) if crosstable else {}
    rows = []
    for entry in entries:
        data = as_data(entry) | {"place": entry.place or None, "entry": entry.number, "date": tournament.date}
        row = {key: data[key] for key in _RESULT_COLUMNS}
        rows.append(row | scores.get(entry.number, unscored) | tag_of(entry.account_id, tags))
    return rows


def _score(standing: LeagueStanding) -> dict[str, Any]:
    score = as_data(standing.score) if standing.HasField("score") else dict.fromkeys(_FIGURES)
    return {"hands": 0} | score | {"clear_of_next": standing.clear_of_next}


def crosstable_data(results: Results) -> dict[str, Any]:
    """Each grid has the row's gain from the column, or null if there is no score."""
    tournament, crosstable = results.tournament, results.crosstable or GetCrosstableResponse()
    grid = score_grid(crosstable)
    standings = []
    for each in crosstable.standings:
        data, id = as_data(each) | _score(each) | {"place": each.place or None}, each.account_id
        account = {} if results.tags is None else {"account_id": id, **tag_of(id, results.tags)}
        standings.append({key: data[key] for key in _STANDING_COLUMNS} | account)
    return {
        "id": tournament.id,
        "name": tournament.settings.name,
        "state": as_data(tournament)["state"],
        "players": [each.name for each in crosstable.standings],
        **{
            key: [[cell and getattr(cell, key) for cell in row] for row in grid]
            for key in (*_FIGURES, "hands")
        },
        "standings": standings,
        "hands_a_match": crosstable.hands_a_match,
        "least_bet": crosstable.least_bet,
    }


def crosstable_sheet(results: Results) -> Sheet:
    """A row for each player: their standing, and then each figure against each rival."""
    data = crosstable_data(results)
    rivals = [f"{each['name']} (entry {each['entry']})" for each in data["standings"]]
    account = () if results.tags is None else ("account_id", "tag")
    rows = [
        [*standing.values(), *(cell for key in _FIGURES for cell in data[key][at])]
        for at, standing in enumerate(data["standings"])
    ]
    return Sheet(
        (*_STANDING_COLUMNS, *account, *(f"{key} vs {rival}" for key in _FIGURES for rival in rivals)), rows
    )


def season_sheet(
    nights: Sequence[SeasonNight], rows: Sequence[SeasonStanding], tags: Tags, *, places: bool
) -> Sheet:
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
            *tag_of(row.account_id, tags).values(),
        )
        for row in rows
    ]
    last = [*["balance"] * has_balances, *tag_of("", tags)]
    return Sheet(("rank", "name", "account_id", *dates, *_SEASON_SUMS, *last), body)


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
