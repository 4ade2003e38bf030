"""A league's scores and places (rule 9.3)."""

import random
from itertools import pairwise
from statistics import fmean, stdev

import pytest

from poque.internal.v1.tournament_pb2 import Outcome
from poque.tournament import keys
from poque.tournament.commands.dispatch import TournamentMachine
from tests.calls import refused
from tests.tournament.league import League
from tests.tournament.service import Service


def test_a_score_is_in_least_bets_per_100_hands_with_and_without_luck():
    league, rng = League.started(2, 400, levels=[{"blind": 5, "min_bet": 10}]), random.Random(1)
    played = [(won := rng.randint(-20, 22), won * 0.9 + rng.gauss(0, 1)) for _ in range(400)]
    for won, luck in played:
        league.hand(1, won, luck)
    crosstable = league.crosstable()
    assert (crosstable.least_bet, crosstable.hands_a_match) == (10, 400)
    [match] = crosstable.matches
    assert match.first.chips == -match.second.chips == 10 * sum(won for won, _ in played)
    for gains, rate, ci95 in (
        ([won for won, _ in played], match.score.win_rate, match.score.ci95),
        ([won - luck for won, luck in played], match.score.adjusted, match.score.adjusted_ci95),
    ):
        assert rate == pytest.approx(100 * fmean(gains))
        assert ci95 == pytest.approx(196 * stdev(gains) / 20, rel=0.02)
    own = {each.entry: each.score.adjusted for each in crosstable.standings}
    assert own == {1: match.score.adjusted, 2: -match.score.adjusted}


def test_places_and_prizes_go_by_the_adjusted_score_and_not_by_chips():
    league = League.started(prizes={"shares": [60, 40]})
    league.hands(1, 100, won=5, luck=8)
    league.hands(2, 100, won=5, luck=6)
    assert [entry.number for entry in league.read().leaders] == [2, 3, 1]
    assert [(each.entry, each.place) for each in league.crosstable().standings] == [(2, 1), (3, 2), (1, 3)]
    league.hands(3, 100, won=0, luck=4)
    assert [(each.number, each.place, each.prize) for each in league.entries().values()] == [
        (3, 1, 18),
        (2, 2, 12),
        (1, 3, 0),
    ]
    assert [each.score.adjusted for each in league.crosstable().standings] == [250, -50, -200]
    outcome = Outcome.FromString([write for write in league.writes if write[1] == keys.OUTCOMES][-1][-1])
    assert [entry.number for entry in outcome.results] == [3, 2, 1]


def test_equal_scores_tie_and_share_their_prizes():
    league = League.started()
    league.play_out(won=[1, -1, 1])
    assert [(each.place, each.prize) for each in league.entries().values()] == [(1, 10)] * 3


def test_the_results_say_which_gaps_are_clear_of_chance():
    league, rng = League.started(), random.Random(2)
    for table, edge in ((1, 5), (2, 5), (3, 0)):
        noise = [rng.randint(1, 9) for _ in range(50)]
        for won in (*noise, *(-each for each in noise)):
            league.hand(table, won + edge)
    assert [each.clear_of_next for each in league.crosstable().standings] == [True, False, False]


@pytest.mark.parametrize(("hands", "shown"), [(100, [100]), (199, [199]), (350, [100, 200, 350])])
def test_no_two_readings_of_luck_differ_by_fewer_than_100_hands(hands, shown):
    league, rng, readings = League.started(2, hands), random.Random(3), {}
    for played in range(1, hands + 1):
        league.hand(1, rng.randint(-5, 5), rng.uniform(-5, 5))
        crosstable, match = league.crosstable(), league.match(1)
        assert match.match.hands == played
        scores = (match.match.score, *match.running, *(each.score for each in crosstable.standings))
        readings.setdefault(str((scores, league.places())), played)
    assert [*readings.values()] == [1, *shown]
    assert [score.hands for score in league.match(1).running] == shown


def test_a_match_that_is_stopped_shows_no_luck_of_its_last_hands():
    league = League.started(2, 300)
    league.hands(1, 130, luck=1)
    league.send(withdraw_player={"entry": 1})
    league.hand(1, luck=1)
    match = league.match(1)
    assert (match.match.hands, [score.hands for score in match.running]) == (131, [100])


def test_a_long_match_keeps_at_most_50_moments():
    league = League.started(2, 5150)
    league.play_out()
    moments = [score.hands for score in league.match(1).running]
    assert moments == [*range(200, 5001, 200), 5150]
    assert all(later - earlier >= 100 for earlier, later in pairwise(moments))


def test_a_disqualification_after_the_end_strikes_out_the_players_matches():
    league = League.started()
    league.play_out(won=[-1, 50, 0])
    assert league.places() == [(1, 1), (2, 2), (3, 3)]
    league.send(disqualify_after_end={"entry": 3, "reason": "It gave its chips away."})
    assert [(each.number, each.prize) for each in league.entries().values()] == [(2, 30), (1, 0), (3, 0)]
    assert [each.score.adjusted for each in league.crosstable().standings] == [100, -100, 0]


def test_a_snapshot_gives_the_same_crosstable():
    league, rng = League.started(4, 200), random.Random(4)
    for table in rng.sample([*range(1, 7)] * 130, 780):
        league.hand(table, rng.randint(-9, 9), rng.uniform(-9, 9))
    before = league.crosstable()
    league.machine = TournamentMachine("t", league.machine.snapshot())
    assert league.crosstable() == before


def test_before_the_start_there_are_only_entrants_and_other_formats_have_no_scores():
    league = League()
    crosstable = league.crosstable()
    assert [(each.entry, each.place) for each in crosstable.standings] == [(1, 0), (2, 0), (3, 0)]
    assert not crosstable.matches
    league.send(time_up=True)
    assert not league.crosstable(standings_only=True).matches
    with refused("MATCH_NOT_FOUND"):
        league.match(4)
    with refused("NOT_A_LEAGUE"):
        Service().send(get_crosstable={})
