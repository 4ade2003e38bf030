"""An author's commands, with no Unix modules, timers, fork or UTF-8 by default."""

import json
import os
import subprocess
from pathlib import Path

import pytest

from poque.plan import make_plan
from poque.v1.director_pb2 import CreateTournamentRequest
from poque.wire.plan import plan_to_proto
from tests.platform import POQUE

LIKE_WINDOWS = {
    "PYTHONPATH": str(Path(__file__).with_name("like_windows")),
    "PYTHONIOENCODING": "cp1252",
    "LC_ALL": "C",
    "PYTHONCOERCECLOCALE": "0",
    "PYTHONUTF8": "0",
    "PYTHONWARNDEFAULTENCODING": "1",
}
BOT = """
import helper

def play(turn):
    if turn.hand.number == 2:
        raise ValueError(helper.SUIT)
    return turn.stay()
"""


@pytest.fixture
def run(tmp_path):
    (folder := tmp_path / "My Bots").mkdir()
    (folder / "bot.py").write_text(BOT, "utf-8-sig", newline="\r\n")
    (folder / "helper.py").write_text("SUIT = '♠'\n", "utf-8", newline="\r\n")

    def run(*words, command=POQUE, environment=os.environ):
        options = {"cwd": tmp_path, "env": {**environment, **LIKE_WINDOWS}, "encoding": "cp1252"}
        done = subprocess.run([*command, *words], capture_output=True, **options)
        assert "EncodingWarning" not in done.stderr
        return done

    return run


@pytest.mark.parametrize("options", [("--jobs", "2"), ("--league", "--show", "--histories", "hands.phhs")])
def test_the_arena_plays(run, options):
    files = "--plot", "plot.svg", "--record", "faults"
    done = run("arena", "My Bots/bot.py", "caller", "--game", "bluff", "--hands", "202", *files, *options)
    assert done.returncode == 0, done.stderr
    assert " ± " in done.stdout
    assert "ValueError: \\u2660" in done.stderr


@pytest.mark.full
def test_an_endless_loop_is_found(run, tmp_path):
    (tmp_path / "stuck.py").write_text("def play(turn):\n    while True: turn.cards\n")
    code = "import poque.arena.watchdog as w, poque.cli.main as m; w.MOST_TURN_S = 0.2; m.main()"
    done = run("arena", "stuck.py", "caller", "--game", "bluff", "--league", command=[POQUE[0], "-c", code])
    assert (done.returncode, done.stderr) == (
        2,
        "poque: stuck.py, line 2: one turn has taken over 0.2 seconds.\n",
    )


@pytest.mark.full
@pytest.mark.parametrize("words", [("up",), ("serve", "dealer"), ("bot", "My Bots/bot.py", "--practice")])
def test_what_needs_the_platform_says_so(run, words):
    done = run(*words)
    assert done.returncode == 2
    assert "runs only on Linux and macOS" in done.stderr and "Traceback" not in done.stderr


@pytest.mark.full
def test_a_bot_plays_on_a_server(run, platform):
    _, token = platform.player("From Windows ♠", bot=True)
    plan = {"name": "Für Windows ♠", "game": "bluff", "pace": "fast", "house_bots": {"counts": {"caller": 1}}}
    plan |= {
        "format": "league",
        "league": {"hands": 100},
        "schedule": {"when_full": True},
        "entries": {"most": 2},
    }
    request = CreateTournamentRequest(settings=plan_to_proto(make_plan(plan)))
    id = platform.client().director.CreateTournament(request).tournament.id
    options = "--show", "--seen", "seen.jsonl", "--record", "faults", "--json"
    done = run("bot", "My Bots/bot.py", id, *options, environment=platform.env | {"POQUE_TOKEN": token})
    assert done.returncode == 0, done.stderr
    assert json.loads(done.stdout)["hands"] == 100
    assert "ValueError: \\u2660" in done.stderr
