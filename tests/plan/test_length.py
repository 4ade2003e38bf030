from statistics import median

import pytest

from tests.plan.bot_play import play, ratio


@pytest.mark.parametrize(("game", "entrants"), [("draw-1895", 2), ("modern-stud", 7), ("modern-draw", 30)])
def test_a_field_of_callers_ends_within_a_hundred_hands_at_fast_pace(game, entrants):
    _, real = play(entrants, "caller", 1, game=game, pace="fast")
    assert 50 <= real.hands <= 100


@pytest.mark.parametrize("pace", ["human", "fast"])
@pytest.mark.parametrize(
    "games",
    [("draw-1895", "twenty-card", "all-jacks", "modern-stud", "modern-draw"), ("holdem", "razz", "badugi")],
    ids=["period", "modern"],
)
def test_the_estimate_of_length_is_near_what_bots_take(pace, games):
    assert 0.7 < median(ratio(12, 7, game=game, pace=pace) for game in games) < 1.3
