"""Which lines a table reads."""

from poque.internal.v1.results_pb2 import Result
from poque.tournament.results.catalogue import Catalogue, Scope

LINES = dict(
    enumerate(
        [
            Result(tournament_id="weekly-1", series_id="weekly", date="2026-12-30"),
            Result(tournament_id="open", season="Spring", date="2027-03-01"),
            Result(tournament_id="weekly-2", series_id="weekly", date="2027-01-06"),
            Result(tournament_id="friendly", date="2027-03-02"),
            Result(tournament_id="open", revision=1, date="2027-03-01"),
        ]
    )
)


def test_a_scope_has_every_line_of_its_tournaments_and_no_other():
    catalogue = Catalogue()
    catalogue.extend(LINES, 5)
    assert catalogue.positions(Scope(series=["weekly", "none"])) == [0, 2]
    assert catalogue.positions(Scope(seasons=["spring"])) == [1, 4]
    assert catalogue.positions(Scope(series=["weekly"], covers=lambda date: date >= "2027")) == [2]
    assert catalogue.positions(Scope(["friendly", "imported"], covers=lambda date: False)) == [3]


def test_readers_who_overtake_each_other_add_a_line_once():
    catalogue = Catalogue()
    for stop in 3, 2, 5:
        catalogue.extend(LINES, stop)
    assert catalogue.positions(Scope(series=["weekly"], seasons=["spring"])) == [0, 1, 2, 4]
    assert not catalogue.has_gaps


def test_a_lost_line_moves_no_other():
    catalogue = Catalogue()
    catalogue.extend({2: LINES[2]}, 3)
    assert catalogue.positions(Scope(series=["weekly"])) == [2]
    assert catalogue.has_gaps
