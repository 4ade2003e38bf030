"""Pins a release: installs it, runs it and keeps what it made. `python -m tests.releases.pin COMMIT`"""

import argparse
import importlib
import subprocess

from tests.releases.install import ROOT, installed

PARTS = ("stored", "public", "playthroughs")


def main():
    parser = argparse.ArgumentParser(prog="python -m tests.releases.pin", description=__doc__)
    parser.add_argument("commit", help="the release's commit or tag")
    parser.add_argument("parts", nargs="*", metavar="part", help=f"of {', '.join(PARTS)}; by default all")
    arguments = parser.parse_args()
    if unknown := [part for part in arguments.parts if part not in PARTS]:
        parser.error(f"there is no part {unknown[0]!r}: choose from {', '.join(PARTS)}")
    resolve = ["git", "rev-parse", "--verify", "--quiet", f"{arguments.commit}^{{commit}}"]
    if not (commit := subprocess.run(resolve, cwd=ROOT, stdout=subprocess.PIPE, text=True).stdout[:7]):
        parser.error(f"there is no commit {arguments.commit!r}")

    release = installed(commit)
    for part in arguments.parts or PARTS:
        importlib.import_module(f"tests.releases.{part}.pin").pin(release)
        print(f"Pinned {part} of {commit}.")


if __name__ == "__main__":
    main()
