import json
import lzma
import subprocess
import sys
import tarfile
from pathlib import Path
from types import SimpleNamespace

import pytest

from tests.operations.conftest import operator  # noqa: F401
from tests.platform import LivePlatform
from tests.releases.install import PINNED, pinned_commits
from tests.releases.stored import answers
from tests.releases.stored.club import Club, Tournament


def _unpack(file, folder):
    with tarfile.open(file) as archive:
        archive.extractall(folder, filter="data")
    return folder


@pytest.fixture(scope="module", params=pinned_commits())
def pinned(request, tmp_path_factory):
    """What one release made and answered."""
    folder = PINNED / request.param / "stored"
    return SimpleNamespace(
        folder=folder,
        exports=_unpack(folder / "exports.tar.xz", tmp_path_factory.mktemp("exports")),
        **json.loads(lzma.decompress((folder / "answers.json.xz").read_bytes())),
    )


@pytest.fixture(scope="module", params=["folder", "backup"])
def opened(request, pinned, tmp_path_factory):
    """Today's platform on that data, and what it answered before any test played on."""
    data = tmp_path_factory.mktemp(request.param) / "data"
    if request.param == "folder":
        _unpack(pinned.folder / "data.tar.xz", data)
    else:
        poque = Path(sys.executable).with_name("poque")
        subprocess.run([poque, "restore", pinned.folder / "poque.backup", "--data", data], check=True)
    with LivePlatform(data) as platform, Club(platform.client(), pinned.tokens) as club:
        tournaments = {name: Tournament(club, id) for name, id in pinned.ids.items()}
        yield SimpleNamespace(
            source=request.param,
            platform=platform,
            club=club,
            tournaments=tournaments,
            lobby=answers.lobby(club, pinned.ids.values()),
            states={name: answers.state(tournament) for name, tournament in tournaments.items()},
        )
