import json
import subprocess
import sys

import pytest

from poque.arena.match import Result
from poque.arena.pool import play_match
from poque.cli.play.arena import command
from poque.cli.render.arena import verdict
from poque.errors import BadInput
from poque.rules.games import GAMES

MOODY = """
import random

print("loading")
mood, turns = random.random(), 0

def play(turn):
    global turns
    turns += 1
    if turns % 50 == 0:
        print("oops")
        raise KeyError("tired")
    return turn.stay() if random.random() < 0.5 + mood / 2 else turn.default()
"""


@pytest.fixture
def moody(tmp_path):
    (file := tmp_path / "moody.py").write_text(MOODY)
    return str(file)


def test_a_seed_repeats_on_any_number_of_cores_even_with_global_luck_and_memory(moody):
    def blocks(seed, jobs):
        return list(play_match(GAMES["bluff"], (moody, "random"), deals=250, seed=seed, jobs=jobs))

    assert blocks(5, 1) == blocks(5, 2) != blocks(6, 1)


def test_json_stands_alone_and_faults_name_their_line(moody, tmp_path):
    picture = tmp_path / "run.svg"
    words = ["arena", moody, "book", "--game", "bluff", "--hands", "199", "--json", "--plot", picture]
    done = subprocess.run([sys.executable, "-m", "poque", *words], capture_output=True, text=True, check=True)
    answer = json.loads(done.stdout)
    assert answer["hands"] == 200
    assert answer["ci95"] > 0
    assert answer["faults"][0]["errors"] > 0 == answer["faults"][1]["errors"]
    assert "moody.py, line 12: KeyError: 'tired'" in done.stderr
    assert f"{answer['win_rate']:+,.1f}" in picture.read_text(encoding="utf-8")


def test_a_strategy_that_kills_its_process_ends_the_match_with_a_message(tmp_path):
    (file := tmp_path / "quitter.py").write_text("import os\ndef play(turn):\n    os._exit(0)\n")
    with pytest.raises(BadInput, match="ended the process"):
        list(play_match(GAMES["bluff"], (str(file), "book"), deals=200, seed=1, jobs=2))


def test_an_endless_loop_ends_the_match_and_names_its_line(tmp_path, monkeypatch):
    monkeypatch.setattr("poque.arena.watchdog.MOST_TURN_S", 0.2)
    (file := tmp_path / "stuck.py").write_text("def play(turn):\n    while True: turn.cards\n")
    with pytest.raises(BadInput, match=r"stuck\.py, line 2: one turn has taken over"):
        list(play_match(GAMES["bluff"], (str(file), "caller"), deals=2, seed=1, jobs=1))


@pytest.mark.parametrize(
    ("changes", "words"),
    [
        ({"first": "shrap"}, "Did you mean 'sharp'"),
        ({"second": "missing.py"}, "missing.py: No such file"),
        ({"game": "blufff"}, "Did you mean 'bluff'"),
        ({"hands": 0}, "--hands"),
        ({"jobs": 0}, "--jobs"),
        ({"plot": "run.png"}, "must end in .svg"),
        ({"plot": "nowhere/run.svg"}, "no folder"),
        ({"histories": "hands.txt"}, "must end in .phhs"),
        ({"histories": "hands.phhs", "hands": 2_000_000}, "at most 1,000,000 hands"),
        ({"record": "/dev/null/faults"}, "Not a directory"),
    ],
)
def test_bad_input_is_refused_before_any_play(changes, words, tmp_path):
    changes = changes | {
        key: tmp_path / changes[key] for key in changes.keys() & {"plot", "histories", "record"}
    }
    with pytest.raises(BadInput, match=words):
        command(**{"first": "book", "second": "caller", "game": "bluff", **changes})


@pytest.mark.parametrize(
    ("gains", "words"),
    [
        ([100, 300] * 50, "a is better than b."),
        ([-100, -300] * 50, "a is worse than b."),
        ([-100, 100] * 50, "Too close to call."),
        ([-90, 110] * 50, "Too close to call. A gap of this size needs about 1,600 hands."),
        ([0] * 100, "No difference: they broke even on every deal."),
        ([100] * 10, "Too few hands to tell: play at least 200."),
    ],
)
def test_the_verdict_is_plain(gains, words):
    assert verdict(Result(gains), ("a", "b")) == words
