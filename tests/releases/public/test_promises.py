"""Nothing that a release made public has been taken away."""

import os
import sys
from functools import cache

import pytest

from tests.releases.install import PINNED, ROOT, pinned_commits
from tests.releases.public import promises


@cache
def today(part):
    return promises.describe(part, sys.executable, ROOT, os.environ)


@pytest.mark.parametrize("part", ["offline", "live"])
@pytest.mark.parametrize("commit", pinned_commits())
def test_every_promise_of_a_release_is_kept(commit, part):
    promised = promises.read(PINNED / commit / "public" / part)
    assert promised
    broken = [
        f"{topic}, {line}"
        for topic, lines in promised.items()
        for line in promises.broken(lines, today(part)[topic])
    ]
    if broken:
        pytest.fail("\n".join(sorted(broken)), pytrace=False)


@pytest.mark.parametrize(
    ("now", "broken"),
    [
        ({"f()", "f() takes a", "f() requires a", "f() takes b", "g()", "g() requires c"}, []),
        ({"f()", "f() takes a"}, []),
        ({"f()", "f() requires a"}, ["taken: f() takes a"]),
        ({"f()", "f() takes a", "f() requires a", "f() requires b"}, ["new: f() requires b"]),
    ],
)
def test_only_a_loss_or_a_new_demand_breaks_a_promise(now, broken):
    assert promises.broken({"f()", "f() takes a", "f() requires a"}, now) == broken
