"""What a turn tells beyond its options: ranks, past actions, ids and clocks, and itself from a file."""

import json
import math
import time

import pytest

from poque.client import Action, BadInput, Turn
from poque.v1 import table_pb2 as pb
from tests.client.turns import make_turn, turn_message


@pytest.mark.parametrize(
    ("game", "cards", "board", "category"),
    [
        ("draw-1895", ["Ks", "Kd", "4c", "4h", "Kc"], (), "full-house"),
        ("draw-1895", "10h 10♠", (), "pair"),
        ("holdem", "Ah 2h", "Kh Qh 7h", "flush"),
        ("holdem", "Ah 2h Kh Qh 7h 7c 7d", (), "flush"),
        ("omaha", "Ah 2c 4d 9s Kh Qh 7h 3h", (), "nothing"),
        ("badugi", "Ah 2c 3s 4d", (), "badugi"),
    ],
)
def test_any_cards_are_ranked_by_the_turns_game(game, cards, board, category):
    assert make_turn(game=game).rank(cards, board).category == category


def test_the_better_rank_is_the_greater_and_agrees_with_the_turns_own():
    high, low, split = make_turn(), make_turn(game="razz"), make_turn(game="stud-8", cards="Ah 2c 3s 4d 7c")
    assert high.rank("Kc Kd 7c 4s 2d") < high.rank(high.cards) == high.rank("As Ac 7d 4h 2c")
    assert low.rank("Ah 2c 3s 4d 5c") > low.rank("Kc Kd Kh Ks 2d")
    own = split.rank(split.cards)
    assert (own.strength, own.category, own.low) == (split.strength, split.category, split.low) and own.low


@pytest.mark.parametrize(
    ("cards", "board", "complaint"),
    [
        ("As As", (), "As is there twice"),
        (["As", "Zz"], (), "'Zz' is not a card"),
        ("Xx", (), "no joker"),
        ("2c 3c 4c 5c 6c 7c", (), "at most five cards, not 6"),
        ("2c 3c", "4c", "no board"),
    ],
)
def test_impossible_cards_are_not_ranked(cards, board, complaint):
    with pytest.raises(BadInput, match=complaint):
        make_turn().rank(cards, board)


def test_past_actions_compare_with_actions_and_moves_are_as_they_were():
    turn = make_turn()
    turn.message.player_ids.extend(["ann", "house/book", "me"])
    moves = [
        pb.Move(entry=4, kind=pb.ACTION_KIND_RAISE, amount=20, round=1),
        pb.Move(entry=9, kind=pb.ACTION_KIND_FOLD, round=1, timed_out=True),
        pb.Move(entry=2, kind=pb.ACTION_KIND_CALL, amount=20, round=1),
        pb.Move(entry=4, kind=pb.ACTION_KIND_DRAW, amount=2, round=1),
        pb.Move(entry=2, kind=pb.ACTION_KIND_DRAW, round=1),
    ]
    turn.hand.moves.extend(moves)
    assert [past.kind for past in turn.history] == ["raise", "fold", "call", "draw", "draw"]
    assert [past.action for past in turn.history] == [
        *(turn.raise_to(20), turn.fold(), turn.call(), Action("draw", 0, ("??", "??")), turn.stand_pat())
    ]
    assert [(past.player_id, past.mine, past.timed_out) for past in turn.history[:3]] == [
        *(("ann", False, False), ("house/book", False, True), ("me", True, False))
    ]
    assert list(turn.moves) == moves and turn.opponent_ids == ["ann"]


def clocks(turn):
    return turn.seconds_left, turn.turn_seconds_left, turn.bank_seconds_left, turn.thinking_seconds_left


@pytest.fixture
def now(monkeypatch):
    monkeypatch.setattr(time, "time", lambda: now[0])
    return (now := [1000.0])


def timed_turn():
    message = turn_message()
    message.bank_time.FromSeconds(1002)
    message.hand.deadline.FromSeconds(1005)
    message.thinking_left.FromSeconds(60)
    return Turn(message, table=7)


def test_the_turns_own_time_runs_out_before_the_bank_drains(now):
    turn = timed_turn()
    for now[0], left in ((1000.0, (5, 2, 3, 60)), (1003.0, (2, 0, 2, 57)), (1006.0, (-1, 0, 0, 54))):
        assert clocks(turn) == left
    assert clocks(make_turn()) == (math.inf, math.inf, 0, math.inf)


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
def test_a_saved_turn_loads_with_the_time_that_it_had_and_repeats_its_luck(now, tmp_path, encoding):
    turn, file = timed_turn(), tmp_path / "turn.json"
    now[0] += 4
    turn.save(file)
    file.write_text(file.read_text(), encoding, newline="\r\n")
    now[0] += 86_400
    loaded = Turn.load(str(file))
    assert (loaded.cards, loaded.options, loaded.game, loaded.table) == (
        turn.cards,
        turn.options,
        turn.game,
        7,
    )
    assert clocks(loaded) == (5, 2, 3, 60)
    assert (
        loaded.random.random() == Turn.load(file).random.random() != Turn.load(file, seed=1).random.random()
    )


def test_a_turn_as_the_api_prints_it_loads_with_no_clock(tmp_path):
    printed = {"hand": {"toAct": 2, "deadline": "2020-01-01T00:00:00Z"}, "options": {"call": "20"}}
    (file := tmp_path / "turn.json").write_text(json.dumps(printed))
    assert (Turn.load(file).to_call, Turn.load(file).seconds_left) == (20, math.inf)


@pytest.mark.parametrize(
    ("text", "complaint"),
    [
        (None, "turn.json: No such file"),
        ('{\n"id": ', "turn.json, line 2: this is not JSON"),
        ("[]", "no `hand` and `options`"),
        ('{"hand": {"pot": "much"}, "options": {"fold": true}}', "not a recorded turn: .*pot"),
        ('{"hand": {"pot": 1}, "options": {"fold": true}, "came": "noon"}', "not a recorded turn: .*noon"),
    ],
)
def test_a_file_that_is_no_turn_is_refused(tmp_path, text, complaint):
    file = tmp_path / "turn.json"
    if text:
        file.write_text(text)
    with pytest.raises(BadInput, match=complaint):
        Turn.load(file)
