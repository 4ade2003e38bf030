"""`poque bot` and `poque play`."""

import json
import os
import re
import subprocess
import sys
from collections import Counter

import pytest

from poque.cli.play.prompt import read_action
from poque.client import Action, BadInput
from tests.client import tournaments
from tests.client.tournaments import SHORT
from tests.client.turns import EXAMPLE, make_turn
from tests.platform import wait_for


def poque(*words):
    return [sys.executable, "-m", "poque", *map(str, words)]


def run_in_tournament(platform, command, typed="", settings=SHORT):
    director, (_, token) = platform.client(), platform.player("Ada")
    id = tournaments.create(director, **settings)
    pipes = dict.fromkeys(("stdin", "stdout", "stderr"), subprocess.PIPE)
    environment = {**platform.env, "POQUE_TOKEN": token}
    with subprocess.Popen(poque(*command, id), env=environment, text=True, **pipes) as process:
        wait_for(lambda: tournaments.entries(director, id) or process.poll() is not None, "the entry")
        tournaments.start(director, id)
        out, err = process.communicate(typed)
    assert process.returncode == 0, err
    return id, out, err


def test_practice_needs_no_organiser():
    command = poque(
        "bot", EXAMPLE, "--practice", "--game", "modern-draw", "--players", 2, "--against", "caller", "--json"
    )
    done = subprocess.run(command, capture_output=True, text=True)
    assert done.returncode == 0, done.stderr
    result = json.loads(done.stdout)
    assert result["place"] in (1, 2) and result["entrants"] == 2 and result["bot"]
    assert result["turns"] > 0 and result["troubles"] == {}


def test_a_faulty_bot_is_told_its_line_and_its_prints_spoil_no_json(platform, tmp_path):
    (file := tmp_path / "faulty.py").write_text(
        "def play(turn):\n    print('hm')\n    return turn.cards[9]\n"
    )
    _, out, err = run_in_tournament(platform, ["bot", "--json", file])
    result = json.loads(out)
    assert result["place"] and result["troubles"] == {"raised": result["turns"]}
    assert 1 <= err.count("faulty.py, line 3: IndexError") <= 3


@pytest.mark.parametrize(
    ("words", "complaint"),
    [
        (["--practice", "--against", "boook"], "Did you mean 'book'"),
        (["--game", "bluff"], "--game needs --practice"),
    ],
)
def test_bad_options_are_refused_before_anything_starts(words, complaint):
    done = subprocess.run(poque("bot", EXAMPLE, *words), capture_output=True, text=True)
    assert done.returncode == 2 and complaint in done.stderr and "Starting" not in done.stderr


def test_a_person_plays_a_tournament_at_the_prompt(platform):
    _, out, _ = run_in_tournament(platform, ["play"], "help\nflod\nraise 999999\n" + "stay\n" * 2000)
    for words in ("Your turn: ", "give up the hand", "Did you mean 'fold'?", "That is not allowed now."):
        assert words in out
    assert "(out of time)" not in out and "Ada takes place " in out.splitlines()[-1]


def test_a_person_plays_for_low_asks_what_beats_what_and_chooses_to_show(platform):
    razz = {"game": "razz", "stack": 100, "levels": [{"ante": 5, "bring_in": 5, "min_bet": 20}]}
    _, out, _ = run_in_tournament(platform, ["play"], "hands\nshow\n" + "stay\n" * 2000, razz)
    for words in ("5-4-3-2-A", "you show a beaten hand", " brings it in for ", "Ada takes place "):
        assert words in out
    assert "(out of time)" not in out and "Ada mucks" not in out.partition("\nHand 2\n")[2]


def test_a_person_proposes_a_deal_at_the_prompt_and_accepts_its_shares(platform):
    director, (_, token) = platform.client(), platform.player("Ada")
    id = tournaments.create(director, {"caller": 2})
    keyboard, terminal = os.openpty()
    environment = {**platform.env, "POQUE_TOKEN": token, "PYTHONUNBUFFERED": "1"}
    first_words, said = "accept\ndeal chips\n", []
    with subprocess.Popen(
        poque("play", id), env=environment, text=True, stdin=terminal, stdout=subprocess.PIPE
    ) as process:
        for line in process.stdout:
            said.append(line)
            if "You are entered" in line:
                tournaments.start(director, id)
            elif "Your turn: " in line:
                os.write(keyboard, f"{first_words}stay\n".encode())
                first_words = ""
            elif "Type `accept`" in line:
                os.write(keyboard, b"accept\n")
    os.close(keyboard)
    os.close(terminal)
    out = "".join(said)
    assert "No deal is on offer." in out and "by chips, is agreed" in out
    assert out.count("Type `accept`") == 1 and "Ada takes place " in said[-1]


def test_a_person_is_asked_the_turns_of_a_leagues_matches_one_at_a_time(platform):
    director, (_, token) = platform.client(), platform.player("Ada")
    id = tournaments.create_league(director, {"caller": 2})
    pipes, asked, table = dict.fromkeys(("stdin", "stdout"), subprocess.PIPE), Counter(), None
    environment = {**platform.env, "POQUE_TOKEN": token}
    with subprocess.Popen(poque("play", id), env=environment, text=True, bufsize=1, **pipes) as process:
        for line in process.stdout:
            assert "not your turn" not in line and "not allowed" not in line
            if "You are entered" in line:
                tournaments.start(director, id)
            elif heading := re.fullmatch(r"Table (\d), hand \d+\n", line):
                table = heading[1]
            elif "Your turn: " in line:
                asked[table] += 1
                if len(asked) == 2 and min(asked.values()) > 4:
                    break
                process.stdin.write("stay\n")
        process.communicate("quit\n")
    tournaments.cancel(director, id)
    assert asked.keys() == {"1", "2"} and process.returncode == 0


def test_a_person_who_leaves_keeps_his_seat(platform):
    id, out, _ = run_in_tournament(platform, ["play"], "quit\n")
    assert f"`poque play {id}`" in out
    tournaments.cancel(platform.client(), id)


@pytest.mark.parametrize(
    ("line", "options", "action"),
    [
        ("F", {}, Action("fold")),
        ("c", {}, Action("call")),
        ("c", {"check": True}, Action("check")),
        ("r", {}, Action("raise", 40)),
        ("r50", {}, Action("raise", 50)),
        ("Raise to 1,000\r", {"least_raise_to": 2, "most_raise_to": 5000}, Action("raise", 1000)),
        ("all-in", {}, Action("raise", 100)),
        ("d 3 5", {"draw": True}, Action("draw", 0, ("7c", "2d"))),
        ("d345", {"draw": True}, Action("draw", 0, ("7c", "4s", "2d"))),
        ("discard 7♣, 2D", {"draw": True}, Action("draw", 0, ("7c", "2d"))),
        ("stand pat", {"draw": True}, Action("draw")),
    ],
)
def test_actions_are_read_as_people_type_them(line, options, action):
    assert read_action(line, make_turn(**options)) == action


@pytest.mark.parametrize(
    ("line", "options", "complaint"),
    [
        ("check", {}, "You may fold, call 20 or raise to 40-100"),
        ("r 50.5", {}, "not a whole number"),
        ("d 6", {"draw": True}, "from 1 to 5"),
        ("d Kh", {"draw": True}, "do not hold Kh"),
        ("d 1 1", {"draw": True}, "Ah twice"),
    ],
)
def test_a_mistyped_action_is_explained(line, options, complaint):
    with pytest.raises(BadInput, match=complaint):
        read_action(line, make_turn(**options))
