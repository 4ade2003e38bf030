import random
from math import inf
from statistics import fmean, stdev

import pytest

from poque.plan.win_rates import MatchSums, Rate, Sums, gap, overall, rate_of


def match(gains, lucks=None):
    sums = MatchSums()
    for hand, (won, luck) in enumerate(zip(gains, lucks or [0] * len(gains), strict=True)):
        sums = sums.plus(won, luck, dealing=hand % 2 == 0)
    return sums


def test_gains_that_lean_neither_way_have_students_interval():
    gains = [-3, -1, 0, 0, 1, 1, 2, 2, 3, 5]
    rate = rate_of(Sums.of(gains))
    assert (rate.hands, rate.rate) == (10, 100)
    assert rate.ci95 == pytest.approx(226.2 * stdev(gains) / 10**0.5, rel=1e-3)


def test_the_alternating_deal_is_no_part_of_chance():
    folder = match([-0.1, -1] * 50 + [-0.1]).raw
    assert (folder.hands, folder.rate, folder.ci95) == (101, pytest.approx(-5510 / 101), 0)
    assert folder.is_clear and folder.opposite.rate == -folder.rate
    assert not match([0] * 100).raw.is_clear


def test_the_adjusted_rate_is_less_the_luck_and_blocks_add_up():
    gains, lucks = [4, -2, 0, 6, -8, 3], [3, -2, 1, 4, -8, 2]
    sums = match(gains, lucks)
    assert (sums.raw.rate, sums.adjusted.rate) == pytest.approx((50, 50))
    assert sums.adjusted == match([1, 0, -1, 2, 0, 1]).raw
    assert match(gains[:2], lucks[:2]) + match(gains[2:], lucks[2:]) == sums


@pytest.mark.parametrize(
    ("gains", "is_known"), [([], False), ([1], False), ([1, 2], True), ([1, 2, 4], True)]
)
def test_too_few_hands_tell_nothing(gains, is_known):
    rate = overall([match(gains).raw])
    assert (rate.ci95 < inf) == is_known and not rate.is_clear


def test_intervals_hold_when_rare_big_pots_all_go_one_way():
    rng, held, held_by_students = random.Random(1), 0, 0
    for _ in range(2000):
        # A lognormal's mean is the root of e.
        rate = rate_of(Sums.of(rng.lognormvariate(0, 1) - 1.6487 for _ in range(100)))
        held, held_by_students = (
            held + (not rate.is_clear),
            held_by_students + (abs(rate.rate) <= rate.students_ci95),
        )
    assert held_by_students + 10 < held and 0.92 <= held / 2000 <= 0.98


def test_each_match_weighs_the_same_however_far_it_has_got():
    rate = overall([Rate(100, 10, 36), Rate(900, 50, 28)])
    assert (rate.hands, rate.rate, rate.ci95) == (1000, 30, pytest.approx(4 * 1.96, abs=1e-3))


@pytest.mark.parametrize("entrants", [2, 3, 5])
def test_a_gap_between_equals_is_clear_one_time_in_twenty(entrants):
    rng, clear = random.Random(entrants), []
    for _ in range(2000):
        matches = {entrant: {} for entrant in range(entrants)}
        for first in range(entrants):
            for second in range(first):
                matches[first][second] = rate = Rate(100, rng.gauss(0, 3), 9)
                matches[second][first] = rate.opposite
        found = gap(matches, 0, 1)
        assert found.rate == pytest.approx(
            overall(matches[0].values()).rate - overall(matches[1].values()).rate
        )
        clear.append(found.is_clear)
    assert 0.035 < fmean(clear) < 0.065
