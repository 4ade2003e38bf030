import pytest

from poque.errors import BadInput
from poque.plan import make_plan
from poque.plan.preview import preview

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
    with pytest.raises(BadInput, match="from 2 to 20,000 entrants, not 1"):
        preview(plan(), NOW_MS, 1)
