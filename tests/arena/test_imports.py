"""Each bot runs its own code, and what it remembers does not depend on how the match is shared out."""

import importlib.util
import shutil
import sys
from pathlib import Path

import pytest

from poque.arena.league import play_league
from poque.arena.players import load_players
from poque.arena.pool import play_match
from poque.client.files import _library_folders
from poque.rules.games import GAMES
from tests.client.turns import make_turn

LIBRARIES = _library_folders()
HELPER = "class Mind:\n    def play(self, turn):\n        return turn.MOVE()\n"
PLAY = "def play(turn):\n    return Mind().play(turn)\n"
# A Mind of the module `helper`, which unpickling imports.
PICKLED = "chelper\nMind\n)R."
HERE = "import os, pickle, sys\nhere = os.path.dirname(__file__)\n"

LAYOUTS = {
    "module": {"bot.py": f"from helper import Mind\n{PLAY}", "helper.py": HELPER},
    "inside play": {
        "bot.py": "def play(turn):\n    import helper\n    return helper.Mind().play(turn)\n",
        "helper.py": HELPER,
    },
    "by importlib": {
        "bot.py": "import importlib\ndef play(turn):\n"
        "    return importlib.import_module('helper').Mind().play(turn)\n",
        "helper.py": HELPER,
    },
    "package": {
        "bot.py": f"from brain import Mind\n{PLAY}",
        "brain/__init__.py": "from .helper import Mind\n",
        "brain/helper.py": HELPER,
    },
    "bare folder": {"bot.py": f"from brain.helper import Mind\n{PLAY}", "brain/helper.py": HELPER},
    "own path": {
        "bot.py": f"{HERE}sys.path.insert(0, here + '/lib')\nfrom helper import Mind\n{PLAY}",
        "lib/helper.py": HELPER,
    },
    "relative path": {
        "bot.py": f"{HERE}os.chdir(here)\nsys.path.append('lib')\nfrom helper import Mind\n{PLAY}",
        "lib/helper.py": HELPER,
    },
    "pickle": {
        "bot.py": f"{HERE}def play(turn):\n    with open(here + '/mind', 'rb') as file:\n"
        "        return pickle.load(file).play(turn)\n",
        "helper.py": HELPER,
        "mind": PICKLED,
    },
    "data after a change of folder": {
        "bot.py": f"{HERE}os.chdir(here)\ndef play(turn):\n    with open('move.txt') as file:\n"
        "        return getattr(turn, file.read())()\n",
        "move.txt": "MOVE",
    },
}


def write(folder, files, move=""):
    for name, text in files.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_text(text.replace("MOVE", move))


@pytest.fixture(autouse=True)
def in_a_folder_of_its_own(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


@pytest.mark.parametrize("layout", LAYOUTS)
def test_each_bot_runs_its_own_code(tmp_path, monkeypatch, layout):
    write(tmp_path / "a", LAYOUTS[layout], "fold")
    write(tmp_path / "b", LAYOUTS[layout], "stay")
    # As `python -m poque` has it, when run from there.
    monkeypatch.syspath_prepend(tmp_path / "a")
    path, names = sys.path[:], ("a/bot.py", "b/bot.py")

    [duplicate] = play_match(GAMES["bluff"], names, deals=4, seed=1, jobs=1)
    [league] = play_league(GAMES["bluff"], names, hands=8, seed=1)

    assert [faults.first for faults in (*duplicate.faults, *league.faults)] == [""] * 4
    # Whoever folds at once loses only the blind: half a least bet in every other hand.
    assert (duplicate.win_rate, league.win_rate) == (-25, -25)
    assert (sys.path, Path.cwd()) == (path, tmp_path)
    assert not {"helper", "brain"} & sys.modules.keys()


def test_a_bot_cannot_import_its_opponents_module(tmp_path):
    write(tmp_path / "a", LAYOUTS["module"], "stay")
    write(tmp_path / "b", {"bot.py": LAYOUTS["inside play"]["bot.py"]})
    [result] = play_match(GAMES["bluff"], ("a/bot.py", "b/bot.py"), deals=2, seed=1, jobs=1)
    assert result.faults[1].first.endswith("No module named 'helper'")


def test_one_file_in_both_seats_is_two_bots_and_each_can_pickle_its_own_class(tmp_path):
    bot = """
import pickle, notes
class Note: ...
def play(turn):
    notes.taken.append(pickle.loads(pickle.dumps(Note())))
    return turn.raise_to(40 + len(notes.taken))
"""
    write(tmp_path, {"bot.py": bot, "notes.py": "taken = []"})
    first, second = load_players(("bot.py", "bot.py"))
    assert [each.answer(make_turn().message).to for each in (first, first, second, first)] == [41, 42, 41, 43]
    assert (first.lasting_id, second.lasting_id) == ("file/bot.py", "file/bot.py#2")


def test_notes_in_an_imported_module_give_one_result_with_any_jobs(tmp_path, monkeypatch):
    moody = """
def play(turn):
    import NOTES as notes
    notes.turns += 1
    return turn.stay() if notes.turns < 100 else turn.default()
"""
    write(tmp_path, {"a/bot.py": moody.replace("NOTES", "notes"), "a/notes.py": "turns = 0"})
    # The other is a plug-in, with its notes in an installed package.
    plug_in = {
        "moody/__init__.py": moody.replace("NOTES", "moody.notes"),
        "moody/notes.py": "turns = -50",
        "moody-1.dist-info/METADATA": "Name: moody\nVersion: 1\n",
        "moody-1.dist-info/entry_points.txt": "[poque.strategies]\nmoody = moody:play\n",
    }
    write(tmp_path / "site", plug_in)
    monkeypatch.syspath_prepend(tmp_path / "site")
    monkeypatch.setattr("poque.client.files._library_folders", lambda: {*LIBRARIES, tmp_path / "site"})

    def blocks(jobs):
        return list(play_match(GAMES["bluff"], ("a/bot.py", "moody"), deals=300, seed=1, jobs=jobs))

    alone = blocks(1)
    assert alone == blocks(2)
    assert [faults.first for faults in alone[0].faults] == ["", ""]
    assert all(any(block.gains) for block in alone)


def test_libraries_and_compiled_code_are_loaded_once(tmp_path):
    # Any compiled module will do for the bot's own.
    compiled = Path(importlib.util.find_spec("msgspec._core").origin)
    bot = "import colorsys, fast._core\ndef play(turn): ...\nplay.modules = colorsys, fast, fast._core\n"
    write(tmp_path, {"bot.py": bot, "fast/__init__.py": ""})
    shutil.copy(compiled, tmp_path / "fast")
    first, again = (load_players(("bot.py", "caller"))[0].strategy for _ in range(2))
    assert first is not again
    assert first.modules == again.modules
