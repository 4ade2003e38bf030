"""What `poque play` and `poque bot --show` say of real hands."""

import re

import pytest

from poque.cli.play.prompt import read_action, turn_lines
from poque.cli.render.rankings import ranking_lines
from poque.cli.render.stream import Narrator
from poque.client import Turn
from poque.rules.games import GAMES
from poque.v1.event_pb2 import Event
from tests.client.turns import make_turn
from tests.fairness.room import Room, varied_room
from tests.history.telling import bets_in, bets_replayed

CARD = r"[2-9TJQKA][cdhs]"
SAID = {
    "holdem": [rf"The board is( {CARD}){{5}}\.", r" mucks\.", rf"turns up {CARD} {CARD}, with cards to come"],
    "omaha-8": [", and for low .* low", "from the high half of the pot", "from the low half of a side pot"],
    "razz": [r"brings it in for \d", r"completes to 6\b", rf"is dealt {CARD} face up", r": \w+-\w+ low\."],
    "triple-draw": [r"(?s)Draw 1 of 3\..*Draw 2 of 3\..*Draw 3 of 3\."],
    "badugi": [rf"shows( {CARD}){{4}}: three-card "],
}


def told(name, hands):
    room, narrator, lines = Room(name), Narrator(), []
    for number in range(hands):
        for event in room.play(GAMES[name], 4, short=number % 2 / 2).events:
            is_turn = event.HasField("turn")
            lines += turn_lines(Turn(event.turn), narrator) if is_turn else narrator.lines(event)
    return "\n".join(lines)


@pytest.mark.parametrize("name", GAMES)
def test_every_game_is_told(name):
    text = told(name, 20 if name in SAID else 2)
    for pattern in (f"The game is {name}: ", "Your turn: ", r" wins \d", *SAID.get(name, ())):
        assert re.search(pattern, text), pattern
    assert not re.search(r"\?\?| acts\b|: \.|\(\)|Draw [04]", text)


def test_each_bet_is_told_as_poque_replay_tells_it():
    deeds = set()
    for hand in varied_room(60).hands:
        narrator = Narrator()
        sitters = [{"entry": entry, "name": f"Player {entry}"} for entry in hand.entries]
        narrator.lines(Event(table_state={"sitters": sitters}))
        lines = [line for event in hand.events for line in narrator.lines(event)]
        assert bets_in(lines) == bets_replayed(hand)
        deeds |= {deed for _, deed, _ in bets_in(lines)}
    assert len(deeds) == 9


def test_a_board_is_told_whole_to_one_who_comes_in_mid_hand_and_is_gone_in_the_next():
    narrator = Narrator()
    narrator.lines(Event(table_state={"hand": {"board": ["Ah", "Kd", "2c"]}}))
    assert narrator.lines(Event(board_dealt={"cards": ["9s"]})) == ["  The board is Ah Kd 2c 9s."]
    narrator.lines(Event(hand_began={"number": 2}))
    assert narrator.lines(Event(board_dealt={"cards": ["3s"]})) == ["  The board is 3s."]


@pytest.mark.parametrize(
    ("game", "cards", "board", "words"),
    [
        ("holdem", "Ah Kd", "", "Ah  Kd"),
        ("holdem", "Ah Kd", "As 7c 2d", "Ah  Kd, with the board As 7c 2d (a pair of aces)"),
        ("omaha-8", "Ah 3d Kc Kd", "8s 7c 2d", "2d (a pair of kings; for low eight-seven low)"),
        ("omaha-8", "Ah 3d Kc Kd", "9s 7c 2d", "2d (a pair of kings; no low)"),
        ("badugi", "Ah 3d 4c Kc", "", "Kc (three-card 4-3-A)"),
    ],
)
def test_a_turn_names_the_hand_held(game, cards, board, words):
    turn = make_turn(game=game, cards=cards)
    turn.hand.board.extend(board.split())
    assert turn_lines(turn, Narrator())[0].endswith(words)


def test_the_bring_in_is_asked_for_and_answered_in_its_own_words():
    turn = make_turn(
        game="razz", cards="Ah 2d Kc", bring_in=True, call=5, least_raise_to=20, most_raise_to=20
    )
    assert turn_lines(turn, Narrator())[-1] == "You may bring it in for 5 or complete to 20."
    assert read_action("bring it in", turn) == read_action("c", turn) == turn.call()
    assert read_action("complete", turn) == turn.raise_to(20)


@pytest.mark.parametrize(
    ("game", "words"),
    [
        ("short-deck", r"(?s)\n +flush .*\n +full-house "),
        ("razz", "5-4-3-2-A"),
        ("omaha-8", r"(?s)eight\s+or\s+under.*straight-flush"),
        ("triple-draw", "7-5-4-3-2"),
        ("badugi", "4-3-2-A"),
    ],
)
def test_what_beats_what_is_that_of_the_game(game, words):
    assert re.search(words, "\n".join(ranking_lines(GAMES[game])))


def test_a_turn_that_is_passed_over_is_told_apart_from_one_that_ran_out():
    narrator = Narrator()
    sitters = [{"entry": 1, "name": "Ada", "sitting_out": True}, {"entry": 2, "name": "Bea"}]
    narrator.lines(Event(table_state={"sitters": sitters}))
    folds = [{"entry": entry, "kind": "ACTION_KIND_FOLD", "timed_out": True} for entry in (1, 2)]
    assert [line for move in folds for line in narrator.lines(Event(acted={"move": move}))] == [
        "  Ada folds (sitting out).",
        "  Bea folds (out of time).",
    ]
