"""Has a release make its stored data, under `pinned/COMMIT/stored`:

data.tar.xz       a data folder, as SIGKILL left it
poque.backup      a backup of the same moment
exports.tar.xz    each finished tournament's hands from three viewpoints, and a `--seen` file
answers.json.xz   the tokens, what the release answered at that moment, and how it played on from there
files/            its example tournament files
"""

import shutil
import subprocess

from tests.releases.install import ROOT


def pin(release):
    folder = release.pinned / "stored"
    (folder / "files").mkdir(parents=True, exist_ok=True)
    for pattern in ("*.toml", "*.csv"):
        for example in (release.source / "examples").glob(pattern):
            shutil.copyfile(example, folder / "files" / example.name)
    make = [release.bin / "python", "-m", "tests.releases.stored.make", folder]
    subprocess.run(make, cwd=ROOT, env=release.env, check=True)
