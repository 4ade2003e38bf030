"""The example in JavaScript, installed."""

import shutil
import subprocess
from pathlib import Path

import pytest

ROOT = Path(__file__).parents[1]


@pytest.fixture(scope="session")
def node_bot(tmp_path_factory):
    """A copy that has the public protos and nothing else of the project."""
    copy = tmp_path_factory.mktemp("node")
    folder = copy / "examples" / "node-bot"
    shutil.copytree(ROOT / "examples/node-bot", folder, ignore=shutil.ignore_patterns("node_modules"))
    shutil.copytree(ROOT / "protos/poque/v1", copy / "protos/poque/v1")
    subprocess.run(["npm", "ci", "--ignore-scripts", "--no-audit", "--no-fund"], cwd=folder, check=True)
    return folder / "bot.js"
