"""The first release's `sharp`, taken from git history, as a strategy for today's arena."""

import atexit
import importlib
import io
import re
import shutil
import subprocess
import sys
import tarfile
import tempfile
from functools import cache
from pathlib import Path

from poque.client import Strategy
from poque.rules.game_table import PERIOD
from poque.rules.games import GAMES, variant_of

COMMIT = "666dad7"
RELEASED_GAMES = [name for name, game in GAMES.items() if variant_of(game).rulebook is PERIOD]


@cache
def released_sharp() -> Strategy:
    """It keeps its own rules, under another name, and meets today's code only through `poque.client`."""
    home = Path(tempfile.mkdtemp())
    atexit.register(shutil.rmtree, home)
    command = ["git", "archive", "--prefix=released/", f"{COMMIT}:services/poque", "rules", "bots/strategies"]
    tree = subprocess.run(command, cwd=Path(__file__).parents[2], stdout=subprocess.PIPE, check=True)
    with tarfile.open(fileobj=io.BytesIO(tree.stdout)) as archive:
        archive.extractall(home, filter="data")
    for file in home.rglob("*.py"):
        file.write_text(re.sub(r"\bpoque(?=\.(rules|bots)\b)", "released", file.read_text()))
    sys.path.append(str(home))
    return importlib.import_module("released.bots.strategies.sharp").play
