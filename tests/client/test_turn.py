import copy
import random
import subprocess
import sys

import pytest

from poque.client import Action, BadInput, Turn
from poque.client.action import WIRE_KINDS
from poque.client.files import load_strategy
from poque.client.trouble import decide, place_of
from poque.errors import Refusal
from poque.narration.hand_views import HandViews
from poque.plan import make_plan
from poque.rules.games import GAMES
from poque.strategies import registry
from poque.v1 import table_pb2
from poque.wire.hand import action_from_proto
from tests.client.turns import EXAMPLE, make_turn
from tests.rules.playing import PERIOD_GAMES, LiveHand


def for_the_rules(action):
    message = table_pb2.Action(kind=WIRE_KINDS[action.kind], raise_to=action.to, discards=action.discards)
    return action_from_proto(message)


def real_turns(name, hands):
    """Each turn of hands played at random with a fumbling dealer, and the hand that asks it."""
    rules = {"mishaps": 0.2} if name in PERIOD_GAMES else {}
    level = make_plan({"name": "x", "game": name, "rules": rules}).level(1)
    luck, play = random.Random(name), registry.load("random")
    for _ in range(hands):
        hand = LiveHand(level.game, level.stakes, [luck.choice((60, 400, 5000)) for _ in range(3)])
        views = HandViews(hand, 1, [7, 8, 9], [1, 2, 3])
        while hand.awaits in ("cards", "action"):
            if hand.awaits == "cards":
                hand.take_pack(luck.sample(range(61), 61), luck.randbytes(32))
                continue
            views.catch_up()
            turn = Turn(views.turn("1.1"), luck)
            yield turn, hand
            hand.act(hand.turn, for_the_rules(play(turn)))


def test_a_turn_tells_the_player_his_place_and_his_hand():
    turn = make_turn()
    assert (turn.me.stack, turn.position, turn.pot, turn.to_call) == (700, 2, 30, 20)
    assert [player.entry for player in turn.opponents] == [4]
    assert (turn.game.name, turn.category, turn.seconds_left) == ("draw-1895", "pair", float("inf"))


def test_a_hand_is_ranked_by_the_game_in_play():
    straight = "9h 8d 7c 6s 5d"
    assert make_turn(cards=straight).category == "straight"
    assert make_turn(cards=straight, game="bluff").category == "nothing"
    assert make_turn(cards="9h 9d", game="stud-1864").category == "pair"


def test_bet_takes_the_nearest_legal_price():
    turn = make_turn()
    assert [turn.bet(price).to for price in (0, 55.7, float("inf"))] == [40, 55, 100]
    assert make_turn(fold=True, call=5).bet(50) == turn.call()


@pytest.mark.parametrize("game", GAMES)
def test_the_default_is_the_timeout_rule_and_the_simple_strategies_play_legally(game):
    example, caller = load_strategy(EXAMPLE), registry.load("caller")
    for turn, hand in real_turns(game, 25):
        assert for_the_rules(turn.default()) == hand.options().on_timeout()
        assert turn.allows(example(turn)) and turn.allows(turn.bet(10**6))
        called = caller(turn)
        assert turn.allows(called) and not called.discards
        assert called.kind != "fold" or not (turn.to_call or turn.can_check or turn.can_raise)
        assert called.kind != "raise" or not (turn.to_call or turn.can_check)


@pytest.mark.parametrize("game", ["draw-1895", "all-jacks", "modern-stud", "razz", "badugi"])
def test_allows_agrees_with_the_rules(game):
    for turn, hand in real_turns(game, 6):
        least, most, card = turn.options.least_raise_to, turn.options.most_raise_to, turn.cards[0]
        tried = [turn.fold(), turn.check(), turn.call(), turn.stand_pat(), turn.look(), turn.decline()]
        tried += [turn.raise_to(price) for price in (least - 1, least, most, most + 1)]
        tried += [turn.draw(cards) for cards in ([card], [card, card], ["Xx"])]
        for action in tried:
            try:
                (copy.deepcopy(hand) if turn.allows(action) else hand).act(hand.turn, for_the_rules(action))
            except Refusal:
                assert not turn.allows(action), action
            else:
                assert turn.allows(action), action


@pytest.mark.parametrize(
    "answer",
    [None, "call", ("call", 0, ()), Action("check"), Action("raise", 50.5), Action("call", 3), Action([])],
)
def test_an_illegal_answer_is_reported_and_the_timeout_rule_plays(answer):
    troubles, turn = [], make_turn()
    assert decide(lambda _: answer, turn, troubles.append) == (turn.fold(), table_pb2.FAULT_KIND_ILLEGAL)
    assert [trouble.kind for trouble in troubles] == ["illegal"]
    assert "fold, call 20 or raise to 40-100" in troubles[0].message


def test_the_place_of_an_error_names_no_card():
    troubles = []
    decide(lambda turn: {}[turn.cards[0]], make_turn(), troubles.append)
    place = place_of(troubles[0].error)
    assert place.startswith("KeyError at ") and "test_turn.py" in place
    assert "'Ah'" in troubles[0].message and "Ah" not in place.replace(__file__, "")


def test_a_strategy_needs_no_grpc():
    code = "import sys; from poque.client import Action, Turn; print('grpc' in sys.modules)"
    assert subprocess.check_output([sys.executable, "-c", code], text=True) == "False\n"


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
def test_a_bot_is_read_as_editors_save_it(tmp_path, encoding):
    file = tmp_path / "random.py"
    file.write_bytes(
        "import random\r\n# ♠\r\ndef play(turn):\r\n\treturn random.choice([turn.call()])".encode(encoding)
    )
    assert load_strategy(file)(make_turn()).kind == "call"


@pytest.mark.parametrize("above", ["", "#!/usr/bin/env python\r\n"])
def test_a_bot_is_read_in_the_encoding_that_it_declares(tmp_path, above):
    file = tmp_path / "bot.py"
    file.write_text(f"{above}# -*- coding: koi8-r -*-\ndef play(turn):\n    return 'Туз'", "koi8-r")
    assert load_strategy(file)(make_turn()) == "Туз"


@pytest.mark.parametrize(
    ("source", "complaint"),
    [
        ("x = 1\ndef play(turn:\n", "line 2: "),
        ("x = 1\nimport no_such_module\n", "line 2: ModuleNotFoundError"),
        ("raise SystemExit(3)", "line 1: SystemExit"),
        ("def decide(turn): ...", "must define"),
        ("def play(): ...", "must define"),
        ("async def play(turn): ...", "must define"),
    ],
)
def test_a_bad_file_is_refused_with_the_line_at_fault(tmp_path, source, complaint):
    (file := tmp_path / "bad.py").write_text(source)
    with pytest.raises(BadInput, match=complaint):
        load_strategy(file)


def turn_with(game, cards, board=""):
    turn = make_turn(game=game, cards=cards)
    turn.hand.board.extend(board.split())
    return turn


@pytest.mark.parametrize(
    ("game", "cards", "board", "category"),
    [
        ("holdem", "9h 9d", "", "pair"),
        ("holdem", "Ah 2c", "Kh Qh 7h 3h", "flush"),
        ("omaha", "9h 9d 9c 9s", "", "pair"),
        ("omaha", "Ah 2c 4d 9s", "Kh Qh 7h 3h", "nothing"),
        ("seven-stud", "9h 9d 9c", "", "three-of-a-kind"),
        ("razz", "Ah Ad 2c 3s 4d 5h", "", "nothing"),
        ("triple-draw", "2c 3s 4d 5h 6h", "", "straight"),
        ("badugi", "Ah 2c 3s 4s", "", "three-card"),
    ],
)
def test_a_hand_is_the_best_so_far_with_the_board(game, cards, board, category):
    turn = turn_with(game, cards, board)
    assert (turn.board, turn.category) == (board.split(), category)


def test_the_better_low_is_the_stronger():
    assert turn_with("razz", "Ah 2c 3s").strength > turn_with("razz", "Ah 2c Ks").strength
    best, worse = (turn_with("omaha-8", cards, "3h 7d 8s") for cards in ("Ah 2c Ks Kd", "Ah 4c Ks Kd"))
    assert best.low > worse.low


@pytest.mark.parametrize(
    ("game", "cards", "board"),
    [
        ("omaha-8", "Ah 2c 3s 4d", ""),
        ("omaha-8", "Ah 2c 3s 4d", "5h 6h Kc"),
        ("stud-8", "Ah 2c 3s 4d 9c", ""),
        ("draw-1895", "Ah 2c 3s 4d 7c", ""),
    ],
)
def test_there_is_no_low_until_one_qualifies_for_half_the_pot(game, cards, board):
    assert turn_with(game, cards, board).low is None


def test_every_safe_action_answers_the_bring_in():
    turn = make_turn(game="razz", bring_in=True, call=5, least_raise_to=20, most_raise_to=20)
    assert turn.is_bring_in and not turn.allows(turn.fold())
    assert [turn.default(), turn.stay(), turn.bet()] == [turn.call(), turn.call(), turn.raise_to(20)]
