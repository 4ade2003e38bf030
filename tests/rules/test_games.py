import random
from dataclasses import replace

import pytest

from poque.errors import BadInput
from poque.rules import lots
from poque.rules.games import GAMES, named_game
from poque.rules.settings import as_text
from poque.rules.stakes import Stakes
from poque.v1.game_pb2 import GameChoice
from poque.wire.game import game_from_choice, game_from_proto, game_to_proto
from tests.rules.playing import random_mix, stacked


def test_the_seats_of_the_named_games():
    most = {name: game.max_seats for name, game in GAMES.items()}
    usual = {name: game.default_seats for name, game in GAMES.items()}
    assert len(GAMES) == 25
    boards = dict.fromkeys(("holdem", "limit-holdem", "omaha", "omaha-8"), (9, 10))
    studs = dict.fromkeys(("seven-stud", "stud-8", "razz", "eight-handed"), (8, 8))
    others = {"twenty-card": (4, 4), "stripped": (6, 6), "short-deck": (6, 9)}
    others |= {"single-draw": (7, 7), "triple-draw": (6, 6)}
    seats = {name: (usual[name], most[name]) for name in GAMES}
    assert seats == dict.fromkeys(GAMES, (6, 8)) | boards | studs | others


@pytest.mark.parametrize(
    ("name", "rules", "said"),
    [
        ("holdem", {"joker": True}, "joker cannot be changed in holdem.*limit, raise_cap, big_blind_ante"),
        ("badugi", {"mishaps": 0.1}, "mishaps cannot be changed"),
        ("omaha", {"opening": "age"}, "opening cannot be changed"),
        ("short-deck", {"pack": "full"}, "pack cannot be changed"),
        ("razz", {"limit": "pot"}, "a bring-in needs a fixed limit"),
        ("short-deck", {"big_blind_ante": True}, "it has no big blind"),
        ("modern-draw", {"big_blind_ante": True}, "a setting of other games"),
        ("bluff", {"form": "holdem"}, "form cannot be 'holdem'"),
    ],
)
def test_a_setting_of_other_games_is_refused_with_the_reason(name, rules, said):
    with pytest.raises(BadInput, match=said):
        named_game(name, rules)


def test_a_modern_fixed_limit_caps_raises_at_three():
    assert named_game("holdem", {"limit": "fixed"}).raise_cap == 3
    assert named_game("limit-holdem", {"limit": "pot"}).raise_cap is None


def test_four_cannot_play_draw_with_twenty_cards():
    with pytest.raises(BadInput, match=r"4 players need 26 cards.*at most 2"):
        named_game("twenty-card", {"form": "draw"}).check_seats(4)


def test_the_low_ace_and_the_cap_follow_the_pack_and_the_limit():
    assert not named_game("draw-1895", {"pack": "stripped"}).low_ace
    assert named_game("bluff", {"limit": "fixed"}).raise_cap == 4
    assert named_game("modern-stud", {"limit": "pot"}).raise_cap is None


@pytest.mark.parametrize(
    ("name", "rules", "said"),
    [
        ("draw-1985", {}, "Did you mean 'draw-1895'"),
        ("No-Limit Hold'em", {}, "Did you mean 'holdem'"),
        ("PLO", {}, "Did you mean 'omaha'"),
        ("texas-holdem", {}, "Did you mean 'holdem'"),
        ("H.O.R.S.E.", {}, "name one in each of its levels"),
        ("xyz", {}, "`poque games` lists them"),
        ("bluff", {"jocker": True}, "Did you mean 'joker'"),
        ("bluff", {"limit": "pott"}, "Did you mean 'pot'"),
        ("bluff", {"joker": 1}, "true or false"),
        ("bluff", {"raise_cap": -1}, "whole number"),
        ("bluff", {"raise_cap": True}, "whole number"),
        ("bluff", {"mishaps": 0.21}, "from 0 to 0.2"),
        ("bluff", {"mishaps": "nan"}, "from 0 to 0.2"),
        ("bluff", {"ranking": ["pair", "nothing"]}, "starts with nothing and pair"),
        ("bluff", {"ranking": "nothing,pair,two-pair,three-of-a-kind,full-house"}, "keep four-of-a-kind"),
        ("bluff", {"ranking": ["nothing", "pair", "pair"]}, "pair twice"),
        ("all-jacks", {"pack": "twenty"}, "cannot be played"),
    ],
)
def test_a_bad_game_is_refused_with_the_reason(name, rules, said):
    with pytest.raises(BadInput, match=said):
        named_game(name, rules)


@pytest.mark.parametrize(
    ("name", "stakes", "said"),
    [
        ("bluff", Stakes(blind=6, min_bet=5, limit=11), "half the limit"),
        ("bluff", Stakes(blind=1, min_bet=5, limit=4), "under the least bet"),
        ("bluff", Stakes(min_bet=5, limit=10), "blind must be at least 1"),
        ("modern-draw", Stakes(blind=5, big_blind=4, min_bet=5), "under the small blind"),
        ("razz", Stakes(ante=1, min_bet=5, big_bet=10, bring_in=5), "under the small bet"),
        ("holdem", Stakes(blind=5, big_blind=5, min_bet=5, bring_in=1), "no bring-in"),
        ("all-jacks", Stakes(ante=1, blind=1, min_bet=5, limit=10), "no blinds"),
        ("all-jacks", Stakes(min_bet=5, limit=10), "ante must be at least 1"),
        ("modern-stud", Stakes(ante=1, min_bet=5, big_bet=4), "under the small bet"),
    ],
)
def test_bad_stakes_are_refused_with_the_reason(name, stakes, said):
    with pytest.raises(BadInput, match=said):
        stakes.check(GAMES[name])


def test_any_mix_survives_its_overrides_and_its_messages():
    rng = random.Random(1)
    for name in [*GAMES] * 10:
        game = random_mix(rng, name)
        assert named_game(name, game.overrides) == game
        choice = GameChoice(name=name, rules={key: as_text(value) for key, value in game.overrides.items()})
        assert game_from_proto(game_to_proto(game)) == game_from_choice(choice) == game


@pytest.mark.parametrize(
    ("method", "cards", "players", "shown"),
    [
        ("low-card", "As 3d 3h 9c 4s", [2, 0, 1], 5),
        ("high-card", "Ks Xx Ad Ah 9c 4s", [1, 2, 0], 5),
        ("first-jack", "As 3d 3h 9c Js", [1, 2, 0], 5),
    ],
)
def test_the_first_dealer_is_drawn_and_ties_draw_again(method, cards, players, shown):
    drawn = lots.first_dealer(replace(GAMES["jokers-wild"], first_dealer=method), 3, stacked(then=cards))
    assert (drawn.players, len(drawn.dealt)) == (players, shown)


def test_seating_by_high_card_orders_everyone_by_rank():
    assert lots.high_card(GAMES["bluff"], 4, stacked(then="5s Kd 5h 9c 2s 3s")).players == [1, 3, 2, 0]
