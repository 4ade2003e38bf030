"""The JSON and exit statuses of the commands that need no platform, and the strategies that they know."""

import shutil
from pathlib import Path

from tests.releases.public.terminal import POQUE, SAMPLES, Transcript, run, running

_ARENA = "caller --game bluff --hands 4 --jobs 1 --seed 1"


def outputs():
    poque = Transcript()
    shutil.copytree(SAMPLES, ".", dirs_exist_ok=True)
    Path("twins.csv").write_text("name,email,bot\nAda,a@example.org,yes\nAda,b@example.org,no\n")
    Path("faulty.py").write_text("def play(turn):\n    raise ValueError\n")
    for line in (
        "games",
        "games modern-stud",
        "games no-such-game",
        "eval --game draw-1895 AsKsQsJs9d --odds",
        "eval --game draw-1895 AsAsAsAsAs",
        "tournament check weekly.toml --entrants 9 --after 2030-01-01",
        "tournament check missing.toml",
        "roster check twins.csv",
        "roster check missing.csv",
        "replay missing.phhs",
        "verify missing.phhs",
        f"arena faulty.py {_ARENA}",
        f"arena no-such-strategy {_ARENA}",
        "status",
        "tournament list",
    ):
        poque.json(line)
    for line in ("--help", "no-such-command", "games --no-such-option", "serve no-such-service"):
        poque.status(line)
    poque.status("credentials secrets")
    return poque | {f"poque credentials writes {file.name}" for file in Path("secrets").iterdir()}


def strategies():
    for name in ("book", "sharp", "caller", "random"):
        if run(f"arena {name} {_ARENA}").status == 0:
            yield f"the house has the strategy {name}"

    about = Path("site", "gambler-1.dist-info")
    about.mkdir(parents=True)
    (about / "METADATA").write_text("Metadata-Version: 2.1\nName: gambler\nVersion: 1\n")
    (about / "entry_points.txt").write_text("[poque.strategies]\ngambler = gambler:play\n")
    Path("site", "gambler.py").write_text("def play(turn):\n    return turn.bet()\n")
    with running(POQUE, "arena", "gambler", *_ARENA.split(), PYTHONPATH=str(about.parent.resolve())) as arena:
        if arena.wait() == 0:
            yield "an entry point in the group poque.strategies is a strategy"
