"""A release, installed from git history into an environment of its own."""

import fcntl
import io
import os
import shutil
import subprocess
import sys
import tarfile
from pathlib import Path
from typing import NamedTuple

ROOT = Path(__file__).resolve().parents[2]
PINNED = Path(__file__).with_name("pinned")


class Release(NamedTuple):
    commit: str
    source: Path  # its whole tree
    bin: Path  # holds its `python` and its `poque`

    @property
    def pinned(self):
        return PINNED / self.commit

    @property
    def env(self):
        """For its processes, which must find neither today's code nor a platform of the caller's."""
        return {
            name: value for name, value in os.environ.items() if not name.startswith(("POQUE_", "PYTHON"))
        }


def pinned_commits():
    return sorted(folder.name for folder in PINNED.iterdir() if folder.is_dir())


def installed(commit):
    """Installs it on first use, with the dependencies that it pinned."""
    home = Path(sys.prefix, "releases", commit)
    release = Release(commit, home / "source", home / "venv" / "bin")
    home.parent.mkdir(exist_ok=True)
    with home.with_suffix(".lock").open("w") as lock:
        fcntl.flock(lock, fcntl.LOCK_EX)
        if not (home / "ready").exists():
            shutil.rmtree(home, ignore_errors=True)
            _install(release)
            (home / "ready").touch()
    return release


def _install(release):
    tree = subprocess.run(["git", "archive", release.commit], cwd=ROOT, stdout=subprocess.PIPE, check=True)
    with tarfile.open(fileobj=io.BytesIO(tree.stdout)) as archive:
        archive.extractall(release.source, filter="data")
    subprocess.run([sys.executable, "-m", "venv", release.bin.parent], check=True)
    pip = [release.bin / "pip", "install", "--quiet", "--constraint", release.source / "constraints.txt"]
    subprocess.run([*pip, release.source], check=True, env=release.env)
