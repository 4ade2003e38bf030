"""`make chaos` itself: its schedule, and one long fault of each slow, dull kind."""

import itertools
import random
import re
import subprocess
import sys
from pathlib import Path
from types import SimpleNamespace

import pytest

from tests.chaos import sandbox, storm
from tests.chaos.faults import Faults
from tests.chaos.schedule import KINDS, at_random

LONG_KINDS = (
    "disk full",
    "link cut one way",
    "link cut both ways",
    "hung, then woken",
    "keeps dying",
    "one clock stepped forwards",
    "one clock stepped back",
    "log cut off",
)


def test_a_schedule_has_its_count_and_many_long_faults_of_each_kind():
    hosts = {name: SimpleNamespace(address=name) for name in storm.NAMES}
    faults = Faults(SimpleNamespace(names=storm.NAMES, hosts=hosts, data=Path(), redis_port=1), None)
    bursts = at_random(faults, storm.NAMES, 1000, KINDS, random.Random(1))
    long = [fault.kind for burst in bursts for fault in burst if fault.signs]
    assert sum(map(len, bursts)) == 1000
    assert min(map(long.count, LONG_KINDS)) >= 8
    assert not any(a.clashes(b) for burst in bursts for a, b in itertools.permutations(burst, 2))


def test_without_root_the_kinds_that_need_it_are_refused(monkeypatch):
    monkeypatch.setattr(sandbox, "has_root", lambda: False)
    monkeypatch.setattr(sys, "argv", ["storm", "--kinds", "all"])
    with pytest.raises(SystemExit, match=r"need root on Linux.*KINDS=portable"):
        storm.main()


@pytest.fixture(scope="module")
def short_storm():
    if not sandbox.has_root():
        pytest.skip("only root on Linux can make a sandbox")
    command = [sys.executable, "-m", storm.__name__, "--faults", str(len(LONG_KINDS)), "--players", "12"]
    return subprocess.run(command, cwd=Path(__file__).parents[2], capture_output=True, text=True)


@pytest.mark.full
@pytest.mark.parametrize("kind", LONG_KINDS)
def test_status_names_it(short_storm, kind):
    assert re.search(rf"^ +1 +1  {kind}$", short_storm.stdout, re.M), short_storm.stdout + short_storm.stderr


@pytest.mark.full
def test_nothing_is_lost_and_status_comes_clean(short_storm):
    assert short_storm.returncode == 0, short_storm.stdout + short_storm.stderr
