from dataclasses import replace
from random import Random

import pytest

from poque.arena.players import Player
from poque.arena.table import Packs, play_hand
from poque.client import Turn
from poque.narration.hand_views import HandViews
from poque.plan.stakes import stakes_for
from poque.rules.actions import CALL, Action
from poque.rules.games import GAMES, named_game
from poque.strategies import sharp, solved
from poque.strategies.solved.solution import Solution
from tests.rules.playing import LiveHand, stacked

BLUFF = GAMES["bluff"]
STAKES = stakes_for(BLUFF, 100)
TWO_PAIR, JUNK = "KcKdQhQsTc", "2c3d4h5s7c"


def turn_after(actions, hands, game=BLUFF, stakes=STAKES, stacks=None, seed=0):
    hand = LiveHand(game, stakes, stacks or [100 * stakes.min_bet] * len(hands))
    entries = range(1, len(hands) + 1)
    views = HandViews(hand, 1, entries, entries)
    hand.take_pack(stacked(*hands))
    views.catch_up()
    for action in actions:
        hand.act(hand.turn, action)
        views.catch_up()
    return Turn(views.turn(), Random(seed))


@pytest.fixture
def left_to_sharp(monkeypatch):
    turns = []
    monkeypatch.setattr(sharp, "play", lambda turn: turns.append(turn) or turn.default())
    return turns


@pytest.mark.parametrize(
    ("changes", "is_solved"),
    [
        ({}, True),
        ({"stacks": [2500, 10**9]}, True),
        ({"stakes": stakes_for(BLUFF, 2)}, True),
        (
            {"game": named_game("bluff", {"first_dealer": "first-jack", "check": True, "straddle": True})},
            True,
        ),
        ({"game": named_game("draw-1858", {"form": "flat"})}, True),
        ({"stacks": [2499, 10**9]}, False),
        ({"stacks": [10**9, 2499]}, False),
        ({"hands": [JUNK, TWO_PAIR, "AcAd8h8s9c"]}, False),
        ({"stakes": stakes_for(BLUFF, 5)}, False),  # the blind is 2
        ({"stakes": replace(STAKES, ante=1)}, False),
        ({"stakes": replace(STAKES, limit=401)}, False),
        ({"game": GAMES["draw-1858"]}, False),
        *(
            ({"game": named_game("bluff", {key: value})}, False)
            for key, value in {"joker": True, "ranking": "modern", "raise_cap": 3, "pack": "sixty"}.items()
        ),
        ({"game": named_game("bluff", {"mishaps": 0.001})}, False),
        ({"game": named_game("bluff", {"age_chooses": True})}, False),
    ],
)
def test_it_plays_as_sharp_wherever_the_solution_does_not_hold(changes, is_solved, left_to_sharp):
    turn = turn_after([], **{"hands": [JUNK, TWO_PAIR]} | changes)
    solved.play(turn)
    assert left_to_sharp == ([] if is_solved else [turn])


@pytest.mark.parametrize(
    "actions",
    [
        [Action("raise", 237), Action("raise", 400)],  # no size of its own
        [CALL, *(Action("raise", price) for price in (200, 600, 700))],  # nor would it come so far with this
        [Action("raise", price) for price in range(200, 1200, 100)],
    ],
)
def test_it_plays_as_sharp_after_a_move_that_it_would_not_have_made(actions, left_to_sharp):
    solved.play(turn := turn_after(actions, [TWO_PAIR, "9c8d7h6s2d"]))
    assert left_to_sharp == [turn]


def hands_against_any_sizes(game, unit, stack, seed):
    """The opponent's raises are in hundredths of the least bet, or as near as the chips allow."""

    def raises(turn):
        if turn.random.random() < 0.15:
            return turn.call()
        return turn.bet(turn.hand.price + unit * turn.random.randint(100, 400) // 100)

    luck, stakes = Random(seed), stakes_for(game, unit)
    players = [Player("solved", solved.play, Random(1)), Player("raiser", raises, Random(2))]
    for number in range(300):
        seated = players[:: 1 if number % 2 else -1]
        stacks = [stack * unit] * 2
        played = play_hand(game, stakes, seated, stacks, Packs(luck), entries=(1, 2), number=number)
        assert played.faults == []
        yield [(move.kind, move.amount / unit) for move in played.views.public().moves]


@pytest.mark.parametrize("game", solved.SOLVED_GAMES, ids=lambda game: game.name)
def test_it_answers_any_size_from_its_table_and_alike_at_any_scale(game, left_to_sharp):
    hands = list(hands_against_any_sizes(game, 100, 100, seed=5))
    assert hands == list(hands_against_any_sizes(game, 10**12, 25, seed=5))
    assert max(map(len, hands)) >= 6
    assert left_to_sharp == []


def test_it_takes_its_luck_from_the_turn():
    def actions():
        return [solved.play(turn_after([CALL], [TWO_PAIR, JUNK], seed=seed)) for seed in range(60)]

    assert actions() == actions()
    assert len(set(actions())) > 1


def test_the_tables_are_small_and_each_row_is_a_whole_chance_or_empty():
    files = [solved.table_file(game) for game in solved.SOLVED_GAMES]
    assert sorted(files) == sorted(solved.TABLES.iterdir())
    assert sum(file.stat().st_size for file in files) < 1_500_000
    for file in files:
        totals = {total for rows in Solution.load(file).chances.values() for total in rows.sum(axis=2).flat}
        assert totals == {0, 255}
