"""A season as a fold, with no storage."""

import pytest

from poque.internal.v1.results_pb2 import Result
from poque.internal.v1.season_lines_pb2 import SeasonChange
from poque.tournament.results.lines import history_of
from poque.tournament.season.finals import leaders
from poque.tournament.season.state import SeasonState
from poque.v1.account_pb2 import Account
from tests.tournament.results.nights import history, placed, result

SPRING = {"name": "Spring", "first_date": "2027-03-01", "last_date": "2027-05-31"}


def season(*changes):
    return SeasonState("s", [SeasonChange(**each) for each in ({"settings": SPRING}, *changes)])


def count(**fields):
    return {"count": fields}


@pytest.mark.parametrize(
    ("changes", "date", "weight"),
    [
        ([], "2027-03-01", 2),
        ([], "2027-05-31", 2),
        ([], "2027-06-01", None),
        ([], "2027-02-28", None),
        ([{"settings": SPRING | {"name": "Renamed"}}], "2027-04-01", 2),
        ([count(series_id="weekly", weight=3)], "2027-04-01", 3),
        ([count(series_id="weekly", weight=3)], "2027-06-01", None),
        ([count(series_id="weekly", removed=True)], "2027-04-01", None),
        ([count(tournament_id="t", weight=0), count(series_id="weekly", weight=3)], "2027-04-01", 0),
        ([count(tournament_id="t", weight=1)], "2027-06-01", 1),
        ([{"end": True, "time_ms": 999}], "2027-04-01", None),
        ([{"end": True, "time_ms": 1001}], "2027-04-01", 2),
    ],
)
def test_rule_8_1_what_counts(changes, date, weight):
    night = Result(tournament_id="t", series_id="weekly", date=date, start_ms=1000, season="SPRING", weight=2)
    assert season(*changes).weight_of(night) == weight


def test_rule_8_3_the_adjustments_of_merged_accounts_add_up():
    changes = [{"adjustment": {"account_id": id, "hundredths": 150}} for id in ("old", "ann")]
    night, ann = result(placed("old", "ann"), id="t"), Account(id="ann", name="Ann")
    state = season(count(tournament_id="t", weight=1), *changes)
    (row,) = state.grid(history_of([night], {"old": ann, "ann": ann})).rows
    assert (row.name, row.adjustment, row.hundredths, row.played) == ("Ann", 300, 500, 1)


def test_the_leaders_are_those_who_can_play_with_all_who_tie_for_the_last_place():
    night = placed("ann", "bob", "cy", "di", "ed")
    night[3].place = 3
    so_far = history([result(night, id="t")])
    rows = season(count(tournament_id="t", weight=1)).grid(so_far).rows
    assert [each.account_id for each in leaders(rows, so_far.accounts, 2)] == ["ann", "bob"]
    so_far.accounts["bob"].retired = True
    assert [each.account_id for each in leaders(rows, so_far.accounts, 2)] == ["ann", "cy", "di"]
