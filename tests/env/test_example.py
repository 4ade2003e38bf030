import json
import re
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

from poque.cli.play.arena import command
from poque.errors import BadInput

ROOT = Path(__file__).parents[2]


@pytest.fixture
def folder(tmp_path):
    return shutil.copytree(
        ROOT / "examples/agent", tmp_path / "agent", ignore=shutil.ignore_patterns("*.npz")
    )


def against_caller(folder, capsys, *training, hands):
    subprocess.run([sys.executable, folder / "train.py", *training], check=True)
    command(str(folder / "bot.py"), "caller", "limit-holdem", hands=hands, seed=7, jobs=1, as_json=True)
    answer = json.loads(capsys.readouterr().out)
    assert answer["faults"][0] == {"errors": 0, "illegal": 0, "first": ""}
    return answer


def test_the_example_trains_an_agent_that_plays_in_the_arena(folder, capsys):
    with pytest.raises(BadInput, match=r"run train\.py first"):
        command(str(folder / "bot.py"), "caller", "limit-holdem")
    assert against_caller(folder, capsys, "--hands", "300", hands=20)["hands"] == 20


@pytest.mark.long
def test_the_trained_agent_beats_caller(folder, capsys):
    answer = against_caller(folder, capsys, hands=20_000)
    assert answer["win_rate"] > answer["ci95"]


def test_the_manuals_programs_run(capsys):
    first, second = re.findall(r"```python\n(.*?)```", (ROOT / "docs/env.md").read_text("utf-8"), re.DOTALL)
    exec(first, {})
    assert capsys.readouterr().out.count("player_") == 3
    exec(second, bot := {})
    assert callable(bot["play"])
