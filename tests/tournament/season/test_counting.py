import random

import pytest

from poque.plan import Scoring
from poque.tournament.season.ratings import rate
from poque.tournament.season.standings import result_of, standings
from poque.v1.tournament_pb2 import ENTRY_STATE_DISQUALIFIED, Entry


def placed(*names):
    return [Entry(account_id=name, name=name, place=place) for place, name in enumerate(names, 1)]


def table(nights, **scoring):
    lines = standings([result_of(night) for night in nights], Scoring(**scoring))
    return [(line.rank, line.name, line.points) for line in lines]


NIGHTS = [placed("ann", "bob", "cy", "di"), placed("cy", "bob")]


def test_rule_1_5_a_series_scores_entrants_less_place_plus_one():
    assert table(NIGHTS) == [(1, "ann", 4), (1, "cy", 4), (1, "bob", 4), (4, "di", 1)]


def test_stated_points_and_best_results():
    assert table(NIGHTS, points=(10, 6)) == [(1, "bob", 12), (2, "ann", 10), (2, "cy", 10), (4, "di", 0)]
    assert table(NIGHTS, best=1) == [(1, "ann", 4), (2, "bob", 3), (3, "cy", 2), (4, "di", 1)]


def test_a_disqualified_player_scores_nothing():
    night = placed("ann", "bob", "cy")
    night[1].state = ENTRY_STATE_DISQUALIFIED
    assert table([night]) == [(1, "ann", 3), (2, "cy", 1), (3, "bob", 0)]


def test_namesakes_have_their_own_lines():
    night = [Entry(account_id=id, name="book 1", place=place) for place, id in enumerate(("a", "b", ""), 1)]
    assert [points for _, _, points in table([night, night])] == [6, 4, 2]


def test_tied_players_are_rated_alike():
    night = placed("ann", "bob", "cy")
    night[2].place = 2
    ann, bob, cy = rate(night, {}).values()
    assert ann.mu > 25 > bob.mu == pytest.approx(cy.mu)


def test_house_bots_are_rated_by_strategy_and_once_a_tournament():
    strategies = ["book"] * 20 + ["caller"] * 40
    night = [Entry(strategy=each, bot=True, place=place) for place, each in enumerate(strategies, 1)]
    book, caller = rate(night, {}).values()
    assert (book.name, book.tournaments, caller.name, caller.tournaments) == ("book", 1, "caller", 1)
    assert 28 > book.mu > 25 > caller.mu > 22
    assert rate(night[:20], {}) == {}


def test_ratings_find_the_stronger_players():
    luck, ratings = random.Random(1), {}
    for _ in range(40):
        order = sorted(range(30), key=lambda skill: -skill - luck.gauss(0, 10))
        ratings |= rate(placed(*map(str, order)), ratings)
    found = [int(rating.name) for rating in sorted(ratings.values(), key=lambda rating: rating.rating)]
    assert max(found[:5]) < 12 and min(found[-5:]) > 17


def test_everyone_in_a_field_of_ten_thousand_is_rated():
    ratings = list(rate(placed(*map(str, range(10_000))), {}).values())
    assert len(ratings) == 10_000
    assert ratings[0].mu > ratings[5000].mu > ratings[-1].mu
