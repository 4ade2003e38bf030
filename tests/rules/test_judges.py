import pickle
import random
from itertools import combinations, combinations_with_replacement, pairwise

import numpy as np
import pytest

from poque.rules.cards import JOKER, parse_cards, spell
from poque.rules.game_table import HIGH, HOLDEM, OMAHA, RANKINGS, SEVEN_STUD, VARIANTS, modern
from poque.rules.games import GAMES, named_game, variant_of
from poque.rules.streets import Contest, Form, Street
from poque.rules.strength.judge_batch import every_set, strengths
from poque.rules.strength.judges import describe, judges_of
from poque.rules.strength.ranking import ranking_of
from tests.rules import slow_judge

FIVE, FOUR = Form("five", (Street(down=5),), ""), Form("four", (Street(down=4),), "")
# Rows that no one has added yet.
NEW_ROWS = {
    "wild-holdem": (HOLDEM, HIGH, {"joker": True}),
    "wild-omaha-8": (OMAHA, VARIANTS["omaha-8"].contests, {"joker": True}),
    "sixty-stud": (SEVEN_STUD, HIGH, {"pack": "sixty", "ranking": RANKINGS["low-straights"]}),
    "wild-razz": (SEVEN_STUD, (Contest("ace-to-five"),), {"joker": True}),
    "deuce-razz": (SEVEN_STUD, (Contest("deuce-to-seven"),), {}),
    "deuce-omaha": (OMAHA, (Contest("deuce-to-seven", own_cards=2),), {}),
    "wild-deuce": (FIVE, (Contest("deuce-to-seven"),), {"joker": True}),
    "wild-badugi": (FOUR, (Contest("badugi"),), {"joker": True}),
    "badacey": (FIVE, (Contest("ace-to-five"), Contest("badugi")), {}),
}


@pytest.fixture
def game(request, monkeypatch):
    if request.param in NEW_ROWS:
        form, contests, settings = NEW_ROWS[request.param]
        row = modern("", form, contests, "blinds", "fixed", (2, 2), **settings)
        monkeypatch.setitem(VARIANTS, request.param, row)
    return named_game(request.param)


def deals(game, count, cards):
    """From the whole pack, and from parts of it that are rich in flushes, in sets and in lows."""
    rng, pack = random.Random(game.name), sorted(game.cards)
    parts = [pack, [c for c in pack if c % 4 < 2], pack[:12] + pack[-5:], pack[:24] + pack[-5:]]
    return [rng.sample(rng.choice(parts), cards) for _ in range(count)]


def sizes(game):
    form = variant_of(game).form
    if form.board_cards:
        return [(form.cards_each, board) for board in (3, 4, 5)]
    return [(own, 0) for own in range(min(5, form.cards_each), form.cards_each + 1)]


every_game = pytest.mark.parametrize("game", [*GAMES, *NEW_ROWS], indirect=True)


@every_game
def test_a_judge_orders_hands_as_the_slow_one_does(game, size):
    hands = [
        (cards[:own], cards[own:])
        for own, board in sizes(game)
        for cards in deals(game, size(15, 300) if JOKER in game.cards else size(100, 2000), own + board)
    ]
    for judge in judges_of(game):
        both = set()
        for own, board in hands:
            strength, slow = judge.strength(own, board), slow_judge.best(game, judge.contest, own, board)
            playing = judge.cards_that_play(own, board)
            if slow is None:
                assert (strength, playing) == (None, [])
                continue
            assert strength > 0
            assert judge.category(strength) == slow[-1]
            assert slow_judge.value(game, judge.contest, [spell([card]) for card in playing]) == slow
            assert set(playing) <= {*own, *board}
            assert judge.contest.own_cards in (None, len(set(playing) & set(own)))
            assert judge.describe(strength)
            both.add((strength, slow[0], tuple(slow[1])))
        assert len(both) > 3
        assert all(a[0] < b[0] and a[1:] < b[1:] for a, b in pairwise(sorted(both)))


@every_game
def test_a_batch_agrees_with_one_hand_a_call(game, size):
    for own, board in sizes(game):
        dealt = deals(game, size(400, 20_000), own + board)
        cards = np.array(dealt, np.uint8)
        for judge in judges_of(game):
            expected = [judge.strength(hand[:own], hand[own:]) or 0 for hand in dealt]
            assert strengths(judge, cards[:, :own], cards[:, own:]).tolist() == expected
            by_columns = np.asfortranarray(cards)
            assert strengths(judge, by_columns[:, :own], by_columns[:, own:]).tolist() == expected
            assert strengths(judge, cards[:1, :own], cards[:1, own:]).tolist() == expected[:1]


@pytest.mark.parametrize("name", [name for name, row in VARIANTS.items() if not row.phh_code])
def test_a_period_games_judge_gives_its_rankings_integers(name):
    [judge], ranking = judges_of(GAMES[name]), ranking_of(GAMES[name])
    for hand in deals(GAMES[name], 300, 5):
        assert judge.strength(hand) == ranking.strength(hand)
        assert all(judge.so_far(hand[:held]) == ranking.showing(hand[:held]) for held in range(1, 5))


@pytest.mark.parametrize(
    ("name", "cards", "values"),
    [
        ("single-draw", 5, 7462),
        ("razz", 5, 6175),
        ("stud-8", 5, 56),
        ("badugi", 4, 1092),
        ("holdem", 5, 7462),
    ],
)
def test_the_distinct_values_of_every_hand(name, cards, values):
    hands = every_set(np.array([sorted(GAMES[name].cards)], np.uint8), cards)
    assert np.count_nonzero(np.bincount(strengths(judges_of(GAMES[name])[-1], hands))[1:]) == values


@pytest.mark.parametrize("name", ["single-draw", "razz", "stud-8", "short-deck"])
def test_every_shape_of_five_cards_is_in_the_slow_judges_order(name):
    game = GAMES[name]
    judge, clubs = judges_of(game)[-1], sorted(game.cards)[::4]
    shapes = [shape for shape in combinations_with_replacement(clubs, 5) if shape[0] != shape[4]]
    hands = [[card + at % 4 for at, card in enumerate(shape)] for shape in shapes] + [*combinations(clubs, 5)]
    both = [(judge.strength(hand), slow_judge.best(game, judge.contest, hand)) for hand in hands]
    assert all((fast is None) == (slow is None) for fast, slow in both)
    for a, b in pairwise(sorted(pair for pair in both if pair[0])):
        assert a == b or (a[0] < b[0] and a[1] < b[1])


@pytest.mark.parametrize(
    ("name", "own", "board", "names", "playing"),
    [
        ("holdem", "2c3d", "AsKsQsJsTs", ["straight flush, ace high"], "AsKsQsJsTs"),
        ("holdem", "AcAd", "", ["a pair of aces"], "AcAd"),
        ("holdem", "", "", [""], ""),
        ("short-deck", "As6d", "7h8c9sKdKh", ["straight, nine high"], "As6d7h8c9s"),
        ("omaha", "AsKdQd7c", "2s5s8sJs3h", ["ace high"], "AsKd5s8sJs"),
        ("omaha", "AsAdAhKc", "", ["a pair of aces"], "AsAd"),
        ("omaha-8", "As2dKhKc", "3c4d8hKsQs", ["three of a kind, kings", "eight-four low"], "As2d3c4d8h"),
        ("omaha-8", "As9dKhKc", "2c3d4h5sQs", ["a pair of kings", ""], ""),
        ("stud-8", "As2d3h4c", "", ["ace high", ""], ""),
        ("razz", "As2s3s4s5sKdKh", "", ["five-four low"], "As2s3s4s5s"),
        ("razz", "AsAd2s2d3s3d4c", "", ["a pair of aces"], "AsAd2s3s4c"),
        ("razz", "KsKdKhKc", "", ["four of a kind, kings"], "KsKdKhKc"),
        ("razz", "7s", "", ["seven low"], "7s"),
        ("razz", "7sAd", "", ["seven-ace low"], "7sAd"),
        ("single-draw", "7s5d4h3c2s", "", ["seven-five low"], "7s5d4h3c2s"),
        ("single-draw", "As5d4h3c2s", "", ["ace-five low"], "As5d4h3c2s"),
        ("triple-draw", "6s5d4h3c2s", "", ["straight, six high"], "6s5d4h3c2s"),
        ("triple-draw", "7s5s4s3s2s", "", ["flush, seven high"], "7s5s4s3s2s"),
        ("badugi", "As4d6hKh", "", ["three-card 6-4-A"], "As4d6h"),
        ("badugi", "As4d6h8c", "", ["badugi 8-6-4-A"], "As4d6h8c"),
        ("badugi", "", "", [""], ""),
    ],
)
def test_whole_and_partial_hands_are_named(name, own, board, names, playing):
    judges, own, board = judges_of(GAMES[name]), parse_cards(own), parse_cards(board)
    assert describe(GAMES[name], [judge.so_far(own, board) for judge in judges]) == names
    assert spell(judges[-1].cards_that_play(own, board)) == playing


def test_no_hand_is_nothing_and_a_judge_can_be_pickled():
    for game in GAMES.values():
        for judge in pickle.loads(pickle.dumps(judges_of(game))):
            assert judge.category(judge.so_far([])) == judge.category(0) == "nothing"


@pytest.mark.parametrize("name", ["razz", "single-draw", "badugi"])
def test_the_ranking_of_a_low_game_is_that_of_high_hands(name):
    ranking = ranking_of(GAMES[name])
    assert ranking.describe(ranking.strength(parse_cards("5s6s7s8s9s"))) == "straight flush, nine high"
