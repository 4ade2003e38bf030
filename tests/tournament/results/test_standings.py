import pytest

from poque.plan import Scoring
from poque.plan.scoring import FORMULAS, Finish, SeasonScoring
from poque.tournament.results import standings
from poque.tournament.results.standings import Night, series_standings
from poque.v1.tournament_pb2 import ENTRY_STATE_DISQUALIFIED, Entry
from tests.tournament.results.nights import history, placed, result

NIGHTS = [placed("ann", "bob", "cy", "di"), placed("cy", "bob")]


def table(nights, **scoring):
    lines = series_standings(history([*map(result, nights)]), Scoring(**scoring))
    return [(line.rank, line.name, line.points) for line in lines]


def season(nights, weights=(), adjustments=None, **scoring):
    results, accounts = history([*map(result, nights)])
    weighted = [*map(Night, results, weights or [1] * len(results))]
    rows = standings.table(weighted, SeasonScoring(**scoring), accounts, adjustments or {})
    return {row.name: row for row in rows}


def points(rows):
    return {name: row.hundredths / 100 for name, row in rows.items()}


def test_rule_1_5_a_series_scores_entrants_less_place_plus_one():
    assert table(NIGHTS) == [(1, "ann", 4), (1, "cy", 4), (1, "bob", 4), (4, "di", 1)]


def test_stated_points_and_best_results():
    assert table(NIGHTS, points=(10, 6)) == [(1, "bob", 12), (2, "ann", 10), (2, "cy", 10), (4, "di", 0)]
    assert table(NIGHTS, best=1) == [(1, "ann", 4), (2, "bob", 3), (3, "cy", 2), (4, "di", 1)]


def test_a_disqualified_player_scores_nothing():
    night = placed("ann", "bob", "cy")
    night[1].state, night[1].knockouts = ENTRY_STATE_DISQUALIFIED, 1
    assert table([night]) == [(1, "ann", 3), (2, "cy", 1), (3, "bob", 0)]
    assert points(season([night], attendance=2, knockout=1))["bob"] == 0


def test_namesakes_have_their_own_lines():
    night = [Entry(account_id=id, name="book 1", place=place) for place, id in enumerate(("a", "b", ""), 1)]
    assert [points for _, _, points in table([night, night])] == [6, 4, 2]


def test_rule_8_1_house_bots_are_in_no_ones_place_and_no_field_unless_the_organiser_says_so():
    night = placed("book 1", "ann", "book 2", "bob", "cy", "book 3")
    night[3].place = 3
    rows = season([night])
    assert points(rows) == {"ann": 3, "bob": 2, "cy": 1}
    assert (rows["ann"].rank, rows["ann"].wins) == (1, 1)
    counted = points(season([night], house_bots=True))
    assert counted == {"book 1": 6, "ann": 5, "book 2": 4, "bob": 4, "cy": 2, "book 3": 1}


def test_rule_8_1_weights_multiply_and_a_friendly_counts_for_nothing():
    rows = season(NIGHTS, weights=[0, 2.5])
    assert points(rows) == {"cy": 5, "bob": 2.5, "ann": 0, "di": 0}
    assert (rows["ann"].played, rows["ann"].wins, len(rows["ann"].scores)) == (0, 0, 1)


def test_knockouts_and_attending_score():
    night = placed("ann", "bob")
    night[0].knockouts = 1
    assert points(season([night], attendance=2, knockout=0.5)) == {"ann": 4.5, "bob": 3}


def test_the_race_drops_the_worst_nights_as_it_goes_and_ends_at_the_total():
    nights = [placed("bob", "ann"), placed("bob", "cy"), placed("ann", "bob", "cy"), placed("ann", "bob")]
    ann = season(nights, adjustments={"ann": -50}, best=2)["ann"]
    assert list(standings.race(ann, 4, 2)) == [50, 50, 350, 450]
    assert (ann.hundredths, ann.counted) == (450, {2, 3})


@pytest.mark.parametrize(
    ("formula", "worth"),
    [
        ("linear", 148),
        ("percentage", 98.67),
        ("square-root", 70.71),
        ("leaderboard", 163.09),
        ("logarithmic", 39.19),
        ("dr-neau", 9.68),
        ("winnings", 300),
    ],
)
def test_third_of_150_who_paid_20_and_rebought_once(formula, worth):
    finish = Finish(3, 150, buy_in=20, bought=20, winnings=300)
    assert SeasonScoring(formula=formula).score(finish) == pytest.approx(worth, abs=0.005)


@pytest.mark.parametrize("formula", sorted(FORMULAS.keys() - {"winnings"}))
@pytest.mark.parametrize("buy_in", [0, 10])
def test_a_better_place_is_worth_more_and_the_last_is_worth_something(formula, buy_in):
    scores = [SeasonScoring(formula=formula).score(Finish(place, 30, buy_in)) for place in range(1, 31)]
    assert scores == sorted(set(scores), reverse=True) and scores[-1] > 0
