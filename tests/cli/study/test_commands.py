"""poque games, eval, odds and replay, as a user runs them."""

import json
import re
import subprocess
import sys

import pytest

from poque.history.write import to_toml
from poque.rules.explain import explain
from poque.rules.games import GAMES
from tests.history.test_replay import CASES, FOLDED, hand


def poque(*words, stdin=b"", flags=()):
    done = subprocess.run(
        [sys.executable, *flags, "-m", "poque", *map(str, words)], input=stdin, capture_output=True
    )
    assert b"Traceback" not in done.stderr
    return done.returncode, done.stdout.decode(), done.stderr.decode()


def lines(out):
    return [json.loads(line) for line in out.splitlines()]


def test_one_bad_hand_does_not_stop_eval():
    typed = "10h 10d A♠ 5c joker\r\nAs As Kd Qd Jd\r\n\r\n2c3d4h5s7c\r\n"
    status, out, err = poque("eval", "--game", "jokers-wild", "--json", stdin=typed.encode("utf-16"))
    trips, bad, nothing = lines(out)
    assert (status, trips["category"], nothing["category"]) == (2, "three-of-a-kind", "nothing")
    assert trips["strength"] > nothing["strength"]
    assert "As is there twice" in bad["error"]["reason"]
    assert "line 2" in err


def test_eval_takes_a_hand_without_quotes_and_a_changed_setting():
    status, out, _ = poque("eval", "--game", "bluff", "--rule", "joker=true", "KS", "KD", "9h", "9c", "joker")
    assert (status, out) == (0, "Ks Kd 9h 9c Xx  full house, kings over nines\n")


def test_eval_reads_own_cards_and_then_the_board_and_gives_the_low():
    typed = b"As2dKhKc 3c4d8hKsQs\nAs9dKhKc 2c3d4h\nAs9dKhKc 2c\n"
    status, out, _ = poque("eval", "--game", "omaha-8", "--json", stdin=typed)
    both, high, bad = lines(out)
    assert (status, both["category"], both["cards_that_play"]) == (2, "three-of-a-kind", "KhKc8hKsQs")
    assert (both["low"] > 0, both["low_description"], high["low"]) == (True, "eight-four low", None)
    assert "a board of three to five" in bad["error"]["reason"]


def test_eval_takes_as_many_unquoted_cards_to_a_hand_as_the_game_deals():
    _, out, _ = poque("eval", "--game", "badugi", "As", "4d", "6h", "Kh", "Ks", "Qd", "Jh", "10c")
    assert out.splitlines() == [
        "As 4d 6h Kh  three-card 6-4-A",
        "Ks Qd Jh Tc  badugi K-Q-J-T",
        "Best: Ks Qd Jh Tc",
    ]


def test_a_draw_that_cannot_hurt_is_not_said_to_end_worse():
    out = poque("eval", "--game", "badugi", "--odds", "As2d3hKh")[1]
    [king] = [line for line in out.splitlines() if line.split()[:2] == ["Kh", "20.8%"]]
    assert king.endswith("king badugi 2.08%, anything else 79.2%")


def test_odds_gives_equity_against_given_and_unknown_hands():
    out = poque("odds", "--game", "holdem", "As", "Ks", "Qd", "Qc", "--board", "2s7s9d3h", "--dead", "4s")[1]
    assert out.splitlines()[1].split() == ["As", "Ks", "32.56%", "32.56%", "0.00%"]
    answer = json.loads(poque("odds", "--game", "razz", "As2d3h", "--samples", 500, "--json")[1])
    assert (answer["exact"], answer["deals"], answer["hands"][1]["cards"]) == (False, 500, "??" * 7)
    assert answer["hands"][0]["equity"] - answer["hands"][0]["ci95"] > 0.6
    status, out, err = poque("odds", "--game", "holdem", "AsKs", "--board", "2z")
    assert (status, out, "--board: '2z' is not a card" in err) == (2, "", True)


@pytest.mark.parametrize(
    ("name", "said"),
    [
        ("razz", "The highest up card posts the bring-in.*lowest hand showing.*5-4-3-2-A is the best"),
        ("omaha-8", "With no low, the high hand takes all.*exactly two of your own cards and three of"),
        ("single-draw", "The big blind pays any ante.*The ace is always high"),
        ("badugi", "More cards beat fewer"),
    ],
)
def test_a_game_is_explained_with_its_lows(name, said):
    assert re.search(said, " ".join(explain(GAMES[name]).values()))


def test_a_broken_or_cut_off_hand_does_not_stop_replay(tmp_path):
    good = hand(FOLDED)
    file = tmp_path / "hands.phhs"
    file.write_text(to_toml(7, good) + "[8]\nvariant = \n" + to_toml(7, good) + to_toml(9, good)[:-20])
    status, out, _ = poque("replay", "--json", file)
    assert status == 1
    assert [(line["hand"], "stacks" in line) for line in lines(out)] == [
        ("7", 1),
        ("8", 0),
        ("7", 1),
        ("9", 0),
    ]
    assert "line 11" in lines(out)[1]["error"]["reason"]


def test_a_single_hand_is_number_one_and_its_names_cannot_drive_the_terminal(tmp_path):
    file = tmp_path / "hand.phh"
    file.write_text(to_toml(None, hand(FOLDED, players=["\x1b[2J", "b", "c"])), encoding="utf-8-sig")
    assert lines(poque("replay", "--json", file)[1]) == [{"hand": "1", "stacks": [100, 100, 100]}]
    assert "\\x1b[2J (p1) posts the blind" in poque("replay", file)[1]


@pytest.mark.parametrize("content", [None, b"", b"\x89PNG\x00\xff"])
def test_a_file_that_holds_no_hands_exits_2_and_is_named(tmp_path, content):
    file = tmp_path / "hands.phhs"
    if content is not None:
        file.write_bytes(content)
    status, out, err = poque("replay", "--json", file)
    assert (status, out, str(file) in err) == (2, "", True)


def test_replay_tells_why_each_pot_went_where_it_did():
    _, out, _ = poque("replay", CASES / "worked.phhs", "--hand", "24")
    assert "is split by equal hands (a pair of aces): 100 to p1 and 100 to p2" in out
    assert "Side pot 1 of 300, between p3 and p4, goes to p3 for the best hand: a pair of kings" in out


def test_games_explains_every_game():
    assert all(name in poque("games")[1] for name in ["twenty-card", "modern-stud"])
    assert [game["name"] for game in json.loads(poque("games", "--json")[1])] == list(GAMES)
    assert "five-of-a-kind" in poque("games", "draw-1858", "--rule", "joker=true")[1]


@pytest.mark.parametrize(
    "words",
    [
        ("eval", "--game", "bluff", "2c3d4h5s7c"),
        ("eval", "--game", "omaha-8", "As2dKhKc3c4d8h"),
        ("games",),
        ("replay", CASES / "random.phhs"),
    ],
)
def test_the_offline_commands_import_no_server_library(words):
    status, _, imports = poque(*words, flags=("-X", "importtime"))
    imported = {line.split("|")[-1].strip() for line in imports.splitlines()}
    assert (status, "poque.rules.strength.ranking" in imported) == (0, True)
    assert not imported & {"grpc", "celery", "redis", "numpy", "google.protobuf"}
