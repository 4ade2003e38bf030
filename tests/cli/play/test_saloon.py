import re
import signal
import subprocess
import sys
import urllib.request

import pytest

from poque.cli.play.saloon import saloon_plan
from poque.rules.games import GAMES

SALOON = [sys.executable, "-m", "poque", "saloon"]


@pytest.mark.parametrize("game", GAMES)
def test_one_seat_is_kept_at_one_table_in_every_game(game):
    plan = saloon_plan(game)
    assert plan.schedule.when_full
    assert len(plan.house_bots.strategies(1)) + 1 == plan.entries.most == plan.seats


def test_a_misspelt_game_is_refused_before_anything_starts():
    ended = subprocess.run([*SALOON, "--game", "blufff"], capture_output=True, text=True)
    assert (ended.returncode, ended.stdout) == (2, "")
    assert "Did you mean 'bluff'?" in ended.stderr and "Opening" not in ended.stderr


@pytest.mark.full
def test_it_prints_a_link_and_serves_it_until_it_is_stopped():
    direct = urllib.request.build_opener(urllib.request.ProxyHandler({}))
    with subprocess.Popen(SALOON, stdout=subprocess.PIPE, text=True) as saloon:
        try:
            link = saloon.stdout.readline().strip()
            assert re.fullmatch(r"http://127\.0\.0\.1:\d+/#token=\S+&tournament=\S+&register", link)
            assert b"app.js" in direct.open(link).read()
        finally:
            saloon.send_signal(signal.SIGTERM)
    assert saloon.returncode == 0
    with pytest.raises(OSError):
        direct.open(link)
