"""`book` where it plays by samples: with a board, with seven cards, and for low."""

import pytest

from poque.arena.match import play_deals
from poque.arena.players import Player, load
from poque.client import Turn
from poque.rules.cards import parse_cards
from poque.rules.games import GAMES
from poque.strategies import book
from poque.strategies.equity.reading import share_of_pot
from poque.v1 import table_pb2 as pb
from poque.wire.game import game_to_proto
from tests.rules.playing import MODERN_GAMES

pytestmark = pytest.mark.filterwarnings("error")


def turn_in(game, cards, *, round=1, board="", pot=200, bet=0, up="", dead="", drew=None, draw=False):
    """Against one opponent, who has `bet` after both put in half the `pot`. A third has folded `dead`."""
    players = [
        pb.Player(entry=1, stack=10_000, bet=bet, put_in=pot // 2 + bet, showing=up.split()),
        pb.Player(entry=2, stack=10_000, put_in=pot // 2),
        pb.Player(entry=3, folded=True, showing=dead.split()),
    ]
    hand = pb.HandView(game=game_to_proto(GAMES[game]), players=players, board=board.split())
    hand.round, hand.price, hand.pot, hand.to_act = round, bet, pot + bet, 2
    if drew is not None:
        hand.moves.add(entry=1, kind=pb.ACTION_KIND_DRAW, amount=drew, round=round if draw else round - 1)
    if bet:
        hand.moves.add(entry=1, kind=pb.ACTION_KIND_RAISE, amount=bet, round=round)
    options = pb.Options(fold=True, check=not bet, call=bet, least_raise_to=bet + 100, most_raise_to=10_000)
    return Turn(pb.Turn(hand=hand, cards=cards.split(), options=pb.Options(draw=True) if draw else options))


def share(game, cards, **fields):
    return share_of_pot(turn_in(game, cards, **fields), GAMES[game], parse_cards(cards))


@pytest.mark.parametrize("opponent", ["caller", pytest.param("random", marks=pytest.mark.long)])
@pytest.mark.parametrize("name", MODERN_GAMES)
def test_book_wins_clear_of_chance(name, opponent):
    # Large pots and random raises need more deals to even out.
    deals = (60 if GAMES[name].limit == "fixed" else 120) * (1 if opponent == "caller" else 5)
    players = [Player(each, load(each)) for each in ("book", opponent)]
    result = play_deals(GAMES[name], players, 2024, range(deals))
    assert result.winner == 0 and not result.faults[0].first


@pytest.mark.parametrize(
    ("game", "good", "bad", "up"),
    [
        ("holdem", "As Ad", "7c 2d", ""),
        ("short-deck", "As Ad", "Jc 6d", ""),
        ("omaha", "As Ad Ks Kd", "2c 2d 2h 7s", ""),
        ("omaha-8", "As Ad 2s 3d", "9c 9d 9h 4s", ""),
        ("seven-stud", "As Ad Ac", "2c 7d Jh", "Ks"),
        ("stud-8", "As Ad 2s", "Kc 9d 4h", "5s"),
        ("razz", "As 2d 3c", "Kc Kd Qh", "5s"),
        ("single-draw", "7s 5d 4c 3h 2s", "As Ad Kc Qh Js", ""),
        ("triple-draw", "7s 5d 4c 3h 2s", "As Ad Kc Qh Js", ""),
        ("badugi", "As 2d 3c 4h", "Ks Qs Js Kd", ""),
    ],
)
def test_a_good_start_raises_again_and_a_bad_one_folds(game, good, bad, up):
    assert book.play(turn_in(game, good, bet=200, up=up)).kind == "raise"
    assert book.play(turn_in(game, bad, bet=200, up=up)).kind == "fold"


def test_a_huge_bet_takes_a_better_start_to_call():
    assert book.play(turn_in("holdem", "Ks Td", bet=200)).kind != "fold"
    assert book.play(turn_in("holdem", "Ks Td", bet=10_000)).kind == "fold"
    assert book.play(turn_in("holdem", "Ks Kd", bet=10_000)).kind != "fold"


@pytest.mark.parametrize(
    ("game", "cards", "fields", "thrown"),
    [
        ("triple-draw", "7s 5d 4c 2h Ks", {}, "Ks"),
        ("single-draw", "7s 5d 4c 2h Ks", {}, "Ks"),
        ("triple-draw", "7s 5d 4c 2h As", {}, "As"),
        ("triple-draw", "7s 3d 2c Qh Ks", {}, "Qh Ks"),
        ("triple-draw", "7s 6d 5c 4h 3s", {"round": 3}, "6d"),
        ("triple-draw", "8s 6d 4c 3h 2s", {}, ""),
        ("single-draw", "Ts 7d 4c 3h 2s", {"drew": 2}, ""),
        ("single-draw", "Ts 7d 4c 3h 2s", {"drew": 0}, "Ts"),
        ("badugi", "As 2d 3c 4c", {}, "4c"),
        ("badugi", "As 2d Kd Ks", {}, "Kd Ks"),
        *[
            ("badugi", "As 2d 3c 7h", {"round": round, "drew": drew}, "")
            for round in (1, 2, 3)
            for drew in (None, 0, 1)
        ],
    ],
)
def test_book_draws_to_a_low(game, cards, fields, thrown):
    assert book.play(turn_in(game, cards, draw=True, **fields)).discards == tuple(thrown.split())


def test_a_flush_draw_calls_by_the_pot_odds():
    def answer(cards, bet):
        return book.play(turn_in("holdem", cards, round=3, board="Kh Qh 9c 2d", bet=bet)).kind

    assert [answer("5h 4h", 40), answer("5h 4h", 400), answer("5s 4s", 40)] == ["call", "fold", "fold"]


def test_omaha_needs_two_of_your_own():
    river = {"round": 4, "board": "Kh Qh 9h 4h 2c"}
    assert share("omaha", "Ah 3h 7c 7d", **river) > 0.95 and share("omaha", "Ah 3s 7c 7d", **river) < 0.4


def test_a_board_that_plays_for_everyone_is_worth_half():
    assert share("holdem", "2c 3d", round=4, board="Ah Kh Qh Jh Th", bet=200) == pytest.approx(0.5)


def test_dead_cards_weaken_a_draw_in_stud():
    sixth = {"round": 4, "up": "Qs Qd 9c 3d"}
    live = share("seven-stud", "Ah Jh 8h 4h 2c 6d", dead="2s 3s 5c 6c", **sixth)
    assert live > share("seven-stud", "Ah Jh 8h 4h 2c 6d", dead="2h 3h 5h 6h", **sixth) + 0.05


def test_the_best_high_takes_all_only_where_no_low_is_possible():
    assert share("omaha-8", "Ah Kh Qs Qd", round=4, board="Qh Jh Th 2c 3d") == pytest.approx(1)
    assert 0.5 < share("omaha-8", "Ah Kh Qs Qd", round=4, board="7h Jh 4h 2c Td") < 0.85


def test_the_best_low_calls_for_its_half():
    river = {"round": 4, "board": "Kh Qd 8c 5s 3h", "bet": 100, "pot": 400}
    assert book.play(turn_in("omaha-8", "Ac 2d 9h Ts", **river)).kind == "call"
    assert book.play(turn_in("omaha", "Ac 2d 9h Ts", **river)).kind == "fold"


def test_book_draws_one_to_the_best_low():
    turn = turn_in("triple-draw", "7s 5d 4c 2h Ks", draw=True)
    assert book.play(turn) == turn.draw("Ks")
