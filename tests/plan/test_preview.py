from pathlib import Path

import pytest

from poque.errors import BadInput
from poque.inputs.tournament_file import read_tournament_file
from poque.plan import make_plan
from poque.plan.preview import Totals, preview
from poque.plan.warnings import warnings

DAY_MS = 86_400_000
NOW_MS = 21_000 * DAY_MS


def plan(**settings):
    return make_plan({"name": "Sunday", "game": "draw-1895", **settings})


def test_a_preview_has_five_starts_the_prizes_and_the_levels_that_play_reaches():
    daily = plan(schedule={"cron": "0 0 * * *"}, prizes={"buy_in": 11, "shares": [50, 30, 20]})
    outlook = preview(daily, NOW_MS + 1, 11)
    assert outlook.starts_ms == [NOW_MS + days * DAY_MS for days in range(1, 6)]
    assert outlook.prizes == [61, 36, 24]
    assert [level.number for level in outlook.levels] == [*range(1, outlook.length.levels + 2)]
    assert outlook.takes_entrants and not outlook.start_has_passed


@pytest.mark.parametrize(
    ("settings", "entrants"),
    [
        ({}, 18),
        ({"entries": {"most": 6}}, 6),
        ({"house_bots": {"counts": {"book": 40}}}, 40),
        ({"entries": {"most": 50}, "schedule": {"when_full": True}}, 50),
    ],
)
def test_the_field_follows_from_the_plan(settings, entrants):
    assert preview(plan(**settings), NOW_MS).entrants == entrants


def test_a_start_that_has_passed_and_a_field_that_does_not_fit_are_marked():
    outlook = preview(plan(schedule={"start_ms": NOW_MS - DAY_MS}, entries={"most": 6}), NOW_MS, 7)
    assert outlook.start_has_passed and not outlook.takes_entrants
    with pytest.raises(BadInput, match="from 2 to 50,000 entrants, not 1"):
        preview(plan(), NOW_MS, 1)


@pytest.mark.parametrize(
    ("bots_play", "prizes", "totals"),
    [
        (True, [140, 60], Totals(32, 200, 120, 25, 55, 60, 8)),
        (False, [200], Totals(32, 200, 80, 25, 95, 40, 8)),
    ],
)
def test_a_preview_has_the_fees_the_bounties_and_what_the_house_puts_in(bots_play, prizes, totals):
    rows = [{"entries": 2, "shares": [100]}, {"entries": 6, "shares": [70, 30]}]
    stated = {"buy_in": 20, "fee": 2, "bounty": 10, "added": 25, "guarantee": 200, "shares_by_field": rows}
    outlook = preview(plan(prizes=stated, house_bots={"counts": {"book": 2}, "prizes": bots_play}), NOW_MS, 6)
    assert (outlook.prizes, outlook.totals) == (prizes, totals)


@pytest.mark.parametrize("timed", [{"structure": {"level_ms": 60_000}}, {"levels": [{}, {"ms": 2000}]}])
def test_at_fast_pace_with_timed_levels_there_is_no_estimate(timed):
    assert preview(plan(pace="fast", **timed), NOW_MS).length is None
    assert preview(plan(**timed), NOW_MS).length and preview(plan(pace="fast"), NOW_MS).length


def warned(made):
    return list(warnings(made, preview(made, NOW_MS)))


def test_blinds_that_fall_get_a_warning_even_across_another_game():
    levels = [{"blind": 100}, {"blind": 200}, {"game": "razz", "ante": 1}, {"blind": 30}, {"blind": 30}]
    assert warned(plan(levels=levels)) == ["The stakes fall: blind is 200 in level 2 and 30 in level 4."]
    assert warned(plan(prizes={"progressive": True})) == [
        "The bounty is progressive, but there is no bounty."
    ]


@pytest.mark.parametrize(
    "example", ["bounty-night", "holdem-night", "horse", "eight-game", "through-the-ages"]
)
def test_the_examples_get_no_warning(example):
    file = Path(__file__).parents[2] / "examples" / f"{example}.toml"
    assert warned(read_tournament_file(file, NOW_MS).plan) == []
