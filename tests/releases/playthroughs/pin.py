"""Has a release record its playthroughs."""

import io
import subprocess
import tarfile
import tempfile
from pathlib import Path

from tests.releases.install import ROOT

RECORDER = Path("tests/releases/playthroughs")


def pin(release):
    folder = release.pinned / "playthroughs"
    with tempfile.TemporaryDirectory() as scratch:
        tree = _tree_with_recorder(release, folder, Path(scratch))
        command = [release.bin / "python", "-B", "-m", "playthroughs.record", folder]
        subprocess.run(command, cwd=tree / RECORDER.parent, env=release.env, check=True)


def _tree_with_recorder(release, folder, scratch):
    """A recorder must know the release's private names, so a release brings its own.

    The first release has none, and takes the one that was committed with its recordings.
    """
    if (release.source / RECORDER).exists():
        return release.source
    if not (commit := _git("log", "-1", "--format=%H", "--", folder).decode().strip()):
        return ROOT
    with tarfile.open(fileobj=io.BytesIO(_git("archive", commit, RECORDER))) as archive:
        archive.extractall(scratch, filter="data")
    return scratch


def _git(*arguments):
    return subprocess.run(["git", *arguments], cwd=ROOT, stdout=subprocess.PIPE, check=True).stdout
