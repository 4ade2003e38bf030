"""Writes down what the poque of this Python promises: `describe offline|live TREE OUT [SERVED_BY]`.

It runs under a release's Python as under today's, so it and all that it imports know only public names.
SERVED_BY is another version's `poque`, to run the platform that this version's commands call.
"""

import contextlib
import os
import sys
import tempfile
from pathlib import Path

from tests.releases.public import api, command_line, files, live, offline, operating, package, sdk, web
from tests.releases.public.promises import write
from tests.releases.public.terminal import POQUE, platform_up


def offline_topics(tree):
    yield "api", api.promises()
    yield "sdk", sdk.promises()
    yield "games", sdk.games()
    yield "command-line", command_line.promises()
    yield "output", offline.outputs()
    yield "strategies", offline.strategies()
    yield "rosters", files.rosters()
    yield "reasons", package.reasons(tree)
    yield "settings", package.settings(tree)
    yield "metrics", package.metrics()
    yield "make", package.make_targets(tree)


def live_topics(served_by):
    with platform_up(served_by or POQUE) as platform:
        yield "output", live.outputs()
        yield "tournament-files", files.tournament_files()
        yield "histories", files.histories()
        yield "sdk", sdk.connected()
        # These belong with the platform's own version.
        if not served_by:
            yield "operator", operating.promises(platform)
            yield "web", web.promises(platform.web)


def main(part, tree, out, served_by=None):
    with tempfile.TemporaryDirectory() as home, contextlib.chdir(home):
        for name in [name for name in os.environ if name.startswith("POQUE_")]:
            del os.environ[name]
        os.environ["XDG_STATE_HOME"] = f"{home}/state"
        topics = offline_topics(Path(tree)) if part == "offline" else live_topics(served_by)
        with contextlib.closing(topics):
            for topic, lines in topics:
                write(Path(out), {topic: lines})


if __name__ == "__main__":
    main(*sys.argv[1:])
