from random import Random

import pytest

from poque.arena.players import Player, load
from poque.arena.table import Packs, play_hand
from poque.client import Turn
from poque.narration.hand_views import HandViews
from poque.plan.stakes import stakes_for
from poque.rules.actions import CHECK, Action
from poque.rules.cards import parse_cards
from poque.rules.games import GAMES
from poque.rules.strength.ranking import ranking_of
from poque.strategies import book, sharp
from poque.strategies.drawing import cards_to_keep
from poque.strategies.registry import BUILT_IN
from tests.rules.playing import LiveHand, random_mix, stacked

pytestmark = pytest.mark.filterwarnings("error")  # such as NumPy's, of a division by nought


def play_hands(game, luck, hands):
    for number in range(hands):
        count = luck.choice([2, game.max_seats, luck.randint(2, game.max_seats)])
        players = [
            Player(name, load(name), Random(luck.random()))
            for name in luck.choices([*BUILT_IN, "sharp"], k=count)
        ]
        unit = luck.choice([2, 10, 10**13])
        stacks = [luck.choice([1, luck.randint(1, 6 * unit), 40 * unit, 40 * unit]) for _ in players]
        entries = luck.sample(range(1, 50), count)
        after = play_hand(
            game, stakes_for(game, unit), players, stacks, Packs(luck), entries=entries, number=number
        ).hand.stacks
        assert [player.faults.first for player in players if player.faults.first] == [], game
        assert sum(after) == sum(stacks)


@pytest.mark.parametrize("name", GAMES)
def test_every_strategy_plays_every_game_without_a_fault(name, size):
    play_hands(GAMES[name], Random(name), size(25, 150))


def test_every_strategy_plays_random_mixes_without_a_fault(size):
    luck = Random(7)
    for _ in range(size(12, 70)):
        play_hands(random_mix(luck, luck.choice(list(GAMES))), luck, size(25, 40))


@pytest.mark.parametrize(
    ("game", "cards", "kept"),
    [
        ("draw-1895", "5c 6d 7h 8s Kc", "5c 6d 7h 8s"),
        ("draw-1858", "5c 6d 7h 8s Kc", "Kc"),  # no straights
        ("draw-1858", "5c 6d 7h 8s 9c", "9c"),
        ("draw-1895", "5c 6d 7h 8s 9c", "5c 6d 7h 8s 9c"),
        ("draw-1858", "2c 6c 9c Jc Ad", "2c 6c 9c Jc"),
        ("draw-1895", "9c Td Jh Qs 2c", "9c Td Jh Qs"),
        ("eight-handed", "9c Td Jh Qs 2c", "Qs"),  # the eleven and twelve lie between
        ("eight-handed", "Tc Ed Wh Js 2c", "Tc Ed Wh Js"),
        ("draw-1895", "Ac 2d 3h 4s 9c", "Ac 2d 3h 4s"),
        ("stripped", "Ac 5d 6h 7s Qc", "Ac"),  # no low ace
        ("jokers-wild", "Xx 9d 9h 4s Kc", "Xx 9d 9h"),
        ("jokers-wild", "Xx 7h 8h 9h 2c", "Xx 7h 8h 9h"),
        ("draw-1895", "Qc Qd 4h 4s Ac", "Qc Qd 4h 4s"),
    ],
)
def test_book_draws_for_the_pack_and_ranking_in_play(game, cards, kept):
    assert sorted(cards_to_keep(ranking_of(GAMES[game]), parse_cards(cards))) == sorted(parse_cards(kept))


def turn_after(game, hands, actions, *, stack=1000, then="", seed=0):
    hand = LiveHand(game, stakes_for(game, 10), [stack] * len(hands))
    entries = range(1, len(hands) + 1)
    views = HandViews(hand, 1, entries, entries)
    hand.take_pack(stacked(*hands, then=then))
    views.catch_up()
    for action in actions:
        hand.act(hand.turn, action)
        views.catch_up()
    return Turn(views.turn(), Random(seed))


JUNK = ["2c3d4h7s9c", "2d3h4s7c9d", "2h3s4c7d9h", "2s3c4d7h9s", "5c6d8hTsKc"]


def test_book_plays_a_small_pair_against_one_opponent_and_not_against_five():
    game, eights = GAMES["draw-1895"], "8c8d5hJsQc"
    assert book.play(turn_after(game, [JUNK[0], eights], [])).kind != "fold"
    assert book.play(turn_after(game, [JUNK[0], eights, *JUNK[1:]], [])).kind == "fold"


@pytest.mark.parametrize("strategy", [book, sharp])
def test_a_pair_of_kings_is_strong_in_the_full_pack_and_weak_in_the_twenty(strategy):
    hands, raised = ["KcKdThJsQc", "AcAdAhTsTc"], [Action("raise", 25)]
    assert strategy.play(turn_after(GAMES["bluff"], hands, raised)).kind != "fold"
    assert strategy.play(turn_after(GAMES["twenty-card"], hands, raised)).kind == "fold"


@pytest.mark.parametrize("strategy", [book, sharp])
def test_four_of_a_kind_showing_leaves_no_fifth_for_the_hole(strategy):
    actions = [CHECK] * 6 + [Action("raise", 20)]
    turn = turn_after(GAMES["modern-stud"], ["2cAd", "KcKd"], actions, then="As3hAh7sAc9c")
    assert strategy.play(turn).kind == "fold"
