import json
import subprocess
import sys
import tomllib

import pytest

from poque.arena.players import load_players
from poque.cli.play.arena import command
from poque.cli.study.replay import command as replay
from poque.client import Turn

FAULTY = """
import helper

def play(turn):
    number = turn.hand.number
    if number % 4 == 1:
        turn.message.Clear()
        return helper.think()
    if number == 2:
        return turn.raise_to(1)
    if number == 203:
        raise SystemExit(3)
    return turn.stay()
"""


@pytest.fixture
def faulty(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "helper.py").write_text("def think():\n    return {}['plan']\n")
    # Python could not read this file again for a traceback.
    (tmp_path / "bot.py").write_text(FAULTY, "utf-16")
    return "bot.py"


@pytest.mark.parametrize("league", [False, True])
def test_the_first_fault_of_each_kind_is_told_in_full(faulty, capsys, league):
    command(faulty, "caller", "bluff", hands=204, league=league, jobs=1, seed=1, as_json=True)
    out, err = capsys.readouterr()
    assert err.count("Traceback (most recent call last):") == 2
    assert 'bot.py, hand 1: Traceback (most recent call last):\n  File "bot.py", line 8, in play\n' in err
    assert "    return helper.think()\n" in err
    assert "helper.py\", line 2, in think\n    return {}['plan']\n" in err
    assert "bot.py, hand 2: holding " in err and "bot.py, hand 203: Traceback" in err

    answer = json.loads(out)
    more = ({"adjusted", "adjusted_ci95"}, {"hook_errors"}) if league else (set(), set())
    assert answer.keys() == {"hands", "win_rate", "ci95", "seed", "verdict", "faults"} | more[0]
    assert answer["faults"][0].keys() == {"errors", "illegal", "first"} | more[1]


def test_a_faulty_turn_is_saved_as_it_came_and_fails_again_when_loaded(faulty, tmp_path):
    command(faulty, "caller", "bluff", hands=4, seed=1, record=tmp_path / "faults")
    illegal, raised = sorted((tmp_path / "faults").iterdir())
    assert (raised.name, illegal.name) == ("001-raised.json", "001-illegal.json")
    turn = Turn.load(raised)
    assert (turn.hand.number, len(turn.cards), turn.opponent_ids) == (1, 5, ["house/caller"])
    player, _ = load_players((faulty, "caller"))
    assert player.answer(turn.message).kind == "raised"


@pytest.mark.parametrize(("game", "league"), [("draw-1895", False), ("holdem", True), ("stud-8", True)])
def test_hands_are_shown_and_their_export_replays_to_the_same_score(faulty, tmp_path, capsys, game, league):
    file = tmp_path / "hands.phhs"
    command(faulty, "random", game, hands=12, league=league, seed=1, show=True, histories=file, as_json=True)
    out, shown = capsys.readouterr()
    assert "Hand 12: bot.py deals" in shown and "random is dealt" in shown and "??" not in shown
    assert "bot.py met an error at action" in shown

    replay(file, as_json=True)
    ends = map(json.loads, capsys.readouterr().out.splitlines())
    hands = tomllib.loads(file.read_text("utf-8"))
    gain = sum(end["stacks"][hands[end["hand"]]["players"].index("bot.py")] - 10_000 for end in ends)
    assert json.loads(out)["win_rate"] == pytest.approx(gain / 12)
    assert hands["1"]["_faults"][0]["kind"] == "error"


def test_hooks_that_will_not_be_called_are_pointed_out(tmp_path, capsys):
    bot = "def play(turn): return turn.stay()\ndef hand_ended(PARAMETERS): ...\n"
    (file := tmp_path / "bot.py").write_text(bot.replace("PARAMETERS", "result"))
    command(str(file), "caller", "bluff", hands=4)
    assert "called only with --league" in capsys.readouterr().err
    file.write_text(bot.replace("PARAMETERS", ""))
    command(str(file), "caller", "bluff", hands=4, league=True)
    assert "`hand_ended` is not called" in capsys.readouterr().err


def test_a_breakpoint_in_another_process_comes_to_the_terminal(tmp_path):
    (file := tmp_path / "bot.py").write_text("""
def play(turn):
    if turn.hand.number in (201, 203):
        try:
            breakpoint()
        except Exception:
            raise
    return turn.stay()
""")
    words = ["arena", file, "caller", "--game", "bluff", "--hands", "400", "--jobs", "2", "--json"]
    typed = "p 'in hand', turn.hand.number\ncontinue\nquit\n"
    done = subprocess.run(
        [sys.executable, "-m", "poque", *words], input=typed, capture_output=True, text=True
    )
    assert "(Pdb) ('in hand', 201)" in done.stderr
    assert done.stderr.endswith("The match was stopped in the debugger.\n")
    assert (done.returncode, done.stdout) == (1, "")
