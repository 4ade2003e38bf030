from dataclasses import asdict, astuple, replace
from itertools import combinations, pairwise

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from poque.errors import BadInput, Refusal
from poque.plan import LevelPlan, Plan, Prizes, make_plan
from poque.plan.levels import STAKE_NAMES
from poque.plan.stakes import unit_of
from poque.rules.games import GAMES
from poque.rules.settings import LIMITS
from poque.rules.stakes import Stakes
from poque.rules.versions import FIRST_GAMES
from poque.v1.settings_pb2 import TournamentSettings
from poque.wire.plan import plan_from_proto, plan_to_proto


def plan(**settings):
    return make_plan({"name": "x", "game": "draw-1895", **settings})


def members(count):
    return [{"account_id": f"a{n}", "name": f"P{n}"} for n in range(count)]


@pytest.mark.parametrize("game", GAMES)
@pytest.mark.parametrize("pace", ["human", "fast"])
def test_default_stakes_are_legal_and_rise_past_all_the_chips(game, pace):
    for limit in ["fixed"] if GAMES[game].opening == "bring-in" else LIMITS:
        made = plan(game=game, pace=pace, rules={"limit": limit})
        levels = [made.level(number) for number in (*range(1, 16), 100, 10**12)]
        for level in levels:
            level.stakes.check(level.game)
        units = [unit_of(level.game, level.stakes) for level in levels]
        assert all(unit < later for unit, later in pairwise(units[:15]))
        assert max(levels[-1].stakes.ante, levels[-1].stakes.blind) >= 10**15
        assert max(astuple(levels[-1].stakes)) < 2**53


@settings(max_examples=300)
@given(
    st.lists(
        st.fixed_dictionaries(
            {"game": st.sampled_from(sorted(GAMES))},
            optional={"min_bet": st.integers(2, 10**6), "ante": st.integers(1, 10**6)},
        ),
        max_size=4,
    ),
    st.integers(1, 10**9),
    st.none() | st.floats(1.05, 100),
    st.integers(1, 2000),
)
def test_any_level_of_any_mix_is_legal_and_an_edit_keeps_those_before(levels, stack, rise, number):
    made = plan(levels=levels, seats=4, stack=stack, structure={"rise": rise})
    level = made.level(number)
    level.stakes.check(level.game)
    level.game.check_seats(made.seats)
    edited = made.with_levels(7, [LevelPlan(game="bluff", blind=5)])
    assert [edited.level(n) for n in range(1, 7)] == [made.level(n) for n in range(1, 7)]
    assert edited.level(7).stakes.blind == 5


@pytest.mark.parametrize(
    ("game", "stated", "stakes"),
    [
        ("draw-1895", {"blind": 25}, Stakes(blind=25, min_bet=50, limit=200)),
        ("draw-1895", {"blind": 25, "limit": 50, "ante": 5}, Stakes(5, 25, min_bet=50, limit=50)),
        ("draw-1895", {"limit": 400}, Stakes(blind=50, min_bet=100, limit=400)),
        ("modern-draw", {"blind": 10, "big_blind": 25}, Stakes(blind=10, big_blind=25, min_bet=25)),
        ("modern-stud", {"ante": 5, "big_bet": 60}, Stakes(ante=5, min_bet=30, big_bet=60)),
        ("all-jacks", {"ante": 10}, Stakes(ante=10, min_bet=50, limit=200)),
        ("modern-draw", {"blind": 100, "big_blind": 100}, Stakes(blind=100, big_blind=100, min_bet=100)),
        ("holdem", {}, Stakes(ante=100, blind=50, big_blind=100, min_bet=100)),
        ("holdem", {"big_blind": 50}, Stakes(blind=25, big_blind=50, min_bet=50)),
        ("holdem", {"ante": 400}, Stakes(ante=400, blind=200, big_blind=400, min_bet=400)),
        ("limit-holdem", {}, Stakes(blind=100, big_blind=200, min_bet=200, big_bet=400)),
        ("omaha-8", {"ante": 5, "big_bet": 400}, Stakes(5, 100, 200, min_bet=200, big_bet=400)),
        ("short-deck", {}, Stakes(ante=50, blind=100, min_bet=100)),
        ("short-deck", {"blind": 30}, Stakes(ante=15, blind=30, min_bet=30)),
        ("razz", {}, Stakes(ante=40, bring_in=50, min_bet=200, big_bet=400)),
        ("razz", {"bring_in": 10}, Stakes(ante=8, bring_in=10, min_bet=40, big_bet=80)),
        ("razz", {"ante": 25, "big_bet": 600}, Stakes(ante=25, bring_in=75, min_bet=300, big_bet=600)),
    ],
)
def test_stakes_left_out_follow_from_those_stated(game, stated, stakes):
    assert plan(game=game, levels=[stated]).level(1).stakes == stakes


@pytest.mark.parametrize("game", [name for name in GAMES if name not in FIRST_GAMES])
def test_any_part_of_legal_stakes_is_completed_and_stays_legal_to_the_ceilings(game):
    for stack in (1, 700, 10**9):
        whole = {
            name: amount
            for name, amount in asdict(plan(game=game, stack=stack).level(1).stakes).items()
            if amount
        }
        for count in range(1, len(whole) + 1):
            for stated in map(dict, combinations(whole.items(), count)):
                made = plan(game=game, levels=[stated, {"game": "razz"}, {"game": "holdem"}])
                assert made.level(1).stakes == replace(made.level(1).stakes, **stated)
                for level in map(made.level, (*range(1, 130, 4), 3000, 3001, 3002)):
                    level.stakes.check(level.game)


def test_in_a_mix_fixed_limits_are_doubled_and_a_big_blind_ante_stays_in_its_own_games():
    later = [{"game": game} for game in ("limit-holdem", "razz", "modern-draw")]
    made = plan(game="holdem", levels=[{"big_blind": 100, "ante": 100}, *later], structure={"rise": 2})
    assert [made.level(number).stakes for number in range(2, 6)] == [
        Stakes(blind=200, big_blind=400, min_bet=400, big_bet=800),
        Stakes(ante=160, bring_in=200, min_bet=800, big_bet=1600),
        Stakes(blind=400, big_blind=800, min_bet=800),
        Stakes(ante=1500, blind=750, big_blind=1500, min_bet=1500),
    ]
    assert made.seats == 6


def test_listed_stakes_keep_their_proportions_as_they_rise():
    made = plan(levels=[{"ante": 10, "blind": 50, "min_bet": 50, "limit": 1000}], structure={"rise": 2})
    assert made.level(3).stakes == Stakes(ante=40, blind=200, min_bet=200, limit=4000)


def test_mixed_games_come_round_again_and_the_table_suits_them_all():
    made = plan(rules={"limit": "pot"}, levels=[{}, {"game": "twenty-card"}, {"rules": {"joker": True}}])
    games = [made.level(number).game for number in range(4, 7)]
    assert [(game.name, game.limit, game.joker) for game in games] == [
        ("draw-1895", "pot", False),
        ("twenty-card", "spread", False),
        ("draw-1895", "pot", True),
    ]
    assert made.seats == 4


def test_levels_are_in_minutes_or_at_fast_pace_in_hands():
    assert (plan().level(1).ms, plan().level(1).hands) == (600_000, None)
    assert (plan(pace="Fast").level(1).ms, plan(pace="fast").level(1).hands) == (None, 10)
    assert plan(pace="fast", levels=[{"ms": 5000}]).level(1).hands is None


def test_a_listed_break_takes_the_place_of_a_regular_one():
    made = plan(structure={"break_every": 2, "break_ms": 7}, levels=[{}, {"break_ms": 0}, {"break_ms": 9}])
    assert [made.level(number).break_ms for number in range(1, 7)] == [0, 0, 9, 7, 0, 7]
    assert [made.next_break_level(number) for number in (1, 4, 5)] == [3, 4, 6]
    assert plan(pace="fast").next_break_level(1) is None


def test_when_full_means_one_table_or_everyone_invited():
    assert plan(schedule={"when_full": True}).entries.most == 6
    assert plan(schedule={"when_full": True}, entries={"invited": members(9)}).entries.most == 9


def test_house_bots_fill_what_the_counted_ones_leave():
    bots = plan(house_bots={"counts": {"Caller": 2}, "fill_to": 6}).house_bots
    assert bots.strategies(3) == ["caller", "caller", "book"]
    assert bots.strategies(50) == ["caller", "caller"]


@pytest.mark.parametrize(
    ("shares", "pool", "players", "prizes"),
    [
        ((50, 30, 20), 121, 11, [61, 36, 24]),
        ((50, 30, 20), 22, 2, [14, 8]),
        ((33.3, 33.3, 33.3), 101, 9, [34, 34, 33]),
        ((57.1, 42.9), 1000, 9, [571, 429]),
        ((), 60, 6, [60]),
    ],
)
def test_prizes_are_rounded_down_and_the_rest_goes_from_first_place_on(shares, pool, players, prizes):
    assert Prizes(shares=shares).amounts(pool, players) == prizes


@pytest.mark.parametrize("players", [2, 7, 20, 60, 333, 20_000, 50_000])
def test_the_default_ladder_pays_about_fifteen_in_a_hundred(players):
    prizes = Prizes().amounts(11 * players, players)
    assert sum(prizes) == 11 * players
    assert 0.15 * players <= len(prizes) < 0.15 * players + 1
    assert prizes == sorted(prizes, reverse=True)
    assert prizes[-1] > 11


@pytest.mark.parametrize(
    ("settings", "message"),
    [
        ({"name": " "}, "name: It may not be empty"),
        ({"seats": 6, "levels": [{}, {"game": "twenty-card"}]}, "seats: 6 players need 30 cards"),
        ({"seats": 0}, "seats: A game needs at least 2"),
        ({"stack": 0}, "stack: It must be from 1"),
        ({"rules": {"pack": "twenty", "opening": "jacks"}}, "rules: 2 players need 21 cards"),
        ({"levels": [{}, {"blind": 60, "limit": 100}]}, r"levels\[2\]: The blind \(60\) may be at most half"),
        ({"levels": [dict.fromkeys(STAKE_NAMES, 0)]}, r"levels\[1\]: The least bet"),
        ({"levels": [{"ms": 1000, "hands": 3}]}, "minutes or hands, not both"),
        ({"levels": [{}] * 201}, "At most 200"),
        ({"structure": {"rise": 1}}, "so that every tournament ends"),
        ({"entries": {"most": 50_001}}, "entries.most: It must be from 2 to 50,000"),
        ({"entries": {"least": 9, "most": 8}}, "entries.least"),
        ({"entries": {"re_entries": 1, "late_levels": 0}}, "Re-entry runs as long as late registration"),
        ({"entries": {"most": 4, "roster": members(3)}, "house_bots": {"counts": {"book": 2}}}, "5 entrants"),
        ({"entries": {"roster": members(1) * 2}}, "lists 'P0' twice"),
        ({"entries": {"roster": members(6)}, "schedule": {"cron": "@daily", "when_full": True}}, "all would"),
        ({"add_on": {}}, "comes when the rebuys end"),
        ({"pace": "fast", "clock": {"between_hands_ms": 1}}, "never waits"),
        ({"prizes": {"shares": [50, 30, 10]}}, "add up to 90"),
        ({"prizes": {"shares": [30, 70]}}, "Place 2 would win more"),
        ({"prizes": {"shares": [110, -10]}}, "place 1 has 110"),
        ({"prizes": {"buy_in": -1}, "rebuys": {}}, "prizes.buy_in"),
    ],
)
def test_an_impossible_plan_is_refused_with_the_reason(settings, message):
    with pytest.raises(BadInput, match=message):
        plan(**settings)


def test_every_setting_survives_storage_and_the_wire():
    made = plan(
        rules={"limit": "pot", "ranking": "sets"},
        description="d",
        seats=3,
        seating="high-card",
        reseat_ms=1500,
        schedule={"start_ms": 1_800_000_000_123, "zone": "Asia/Tokyo", "when_full": True, "grace_ms": 2000},
        entries={"invited": members(2), "invitation_only": False, "outside_bots": False, "re_entries": 2},
        house_bots={"counts": {"caller": 1}, "fill_to": 3},
        clock={"time_bank_ms": 0, "between_hands_ms": 0},
        structure={"level_hands": 4, "break_every": 0},
        levels=[
            {"ante": 0, "blind": 3, "ms": 50, "break_ms": 0},
            {"rules": {"joker": True}},
            {"game": "bluff"},
        ],
        rebuys={"most": 0, "cost": 0},
        add_on={},
        prizes={"buy_in": 0, "shares": [62.5, 37.5]},
        series={"points": [3, 0, 1], "best": 2},
    )
    assert Plan.model_validate_json(made.model_dump_json()) == made
    assert plan_from_proto(plan_to_proto(made, members=True)) == made
    assert not plan_to_proto(made).entries.invited


@pytest.mark.parametrize(
    ("fields", "message"),
    [
        ({"game": None}, "game: It is required"),
        ({"clock": {"turn": {"seconds": 2**62}}}, "clock.turn: It must be from"),
        ({"schedule": {"start_time": {"seconds": -(2**62)}}}, "schedule.start_time"),
        ({"prizes": {"shares": [float("nan")]}}, r"prizes.shares\[1\]"),
        ({"entries": {"roster": [{"name": "Ann"}]}}, "'Ann' has no account_id"),
    ],
)
def test_bad_settings_on_the_wire_are_refused_by_their_field(fields, message):
    with pytest.raises(Refusal, match=message) as refused:
        plan_from_proto(TournamentSettings(**{"name": "x", "game": {"name": "bluff"}, **fields}))
    assert refused.value.reason == "BAD_SETTINGS"
