"""`poque acpc` on the real services, with an agent in a process of its own."""

import json
import signal
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor

import psutil
import pytest

from poque.v1 import director_pb2, league_pb2, lobby_pb2
from tests.acpc import agent
from tests.acpc.leagues import settings_of
from tests.acpc.test_definition import LIMIT
from tests.platform import POQUE, still_running, wait_for

HOURS = 10**7  # of the clocks, so that no load can make a turn time out


class League:
    def __init__(self, platform, folder):
        self.director, self.folder, self.started = platform.client(), folder, []
        self._environment = {**platform.env, "POQUE_TOKEN": platform.player("Agent", bot=True)[1]}

    def create(self, game, rivals, hands=100, turn_ms=600_000, **more):
        league, clock = {"hands": hands, "thinking_ms": HOURS}, {"turn_ms": turn_ms, "time_bank_ms": 0}
        settings = settings_of(game, league=league, clock=clock, house_bots={"counts": rivals}, **more)
        request = director_pb2.CreateTournamentRequest(settings=settings)
        self.id = self.director.director.CreateTournament(request).tournament.id

    def agent(self, *more, game="{game}"):
        return "--", sys.executable, agent.__file__, game, "{host}", "{port}", self.folder, *more

    def run(self, *words):
        pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE}
        command = [*POQUE, "acpc", self.id, *map(str, words)]
        self.started.append(psutil.Popen(command, env=self._environment, text=True, **pipes))
        return self.started[-1]

    def start(self, bridge):
        line_with(bridge, "is entered")
        self.director.director.StartTournament(director_pb2.StartTournamentRequest(tournament_id=self.id))

    def sides(self):
        """The agent's, since house bots enter after it."""
        request = league_pb2.GetCrosstableRequest(tournament_id=self.id)
        matches = self.director.leagues.GetCrosstable(request).matches
        return [match.first for match in matches if match.first.entry == 1]

    def sums(self):
        return [json.loads(file.read_text()) for file in self.folder.glob("*.json")]


def line_with(bridge, words):
    told = []
    for line in bridge.stderr:
        if words in line:
            return line
        told.append(line)
    pytest.fail("".join(told))


def result_of(bridge):
    out, errors = bridge.communicate()
    assert bridge.returncode == 0 and "Traceback" not in errors, errors
    return json.loads(out)


@pytest.fixture
def league(platform, tmp_path):
    yield (league := League(platform, tmp_path))
    for process in still_running(league.started):
        process.terminate()
        process.communicate()


@pytest.mark.long
def test_an_agent_for_each_match_of_no_limit_counts_the_same_chips_as_the_league(league, size):
    hands, rivals = size(100, 1000), size({"random": 1}, {"random": 1, "book": 1})
    league.create("holdem", rivals, hands)
    league.start(bridge := league.run("--json", *league.agent()))
    result, sums, sides = result_of(bridge), league.sums(), league.sides()
    assert [each["numbers"] for each in sums] == [list(range(hands))] * len(rivals)
    assert sorted(each["chips"] for each in sums) == sorted(side.chips for side in sides)
    assert (result["hands"], result["chips_won"]) == (hands * len(rivals), sum(side.chips for side in sides))
    assert (result["timeouts"], result["refused"], result["troubles"]) == (0, 0, {})


@pytest.mark.parametrize(
    "hands", [pytest.param(100, marks=pytest.mark.full), pytest.param(1000, marks=pytest.mark.long)]
)
def test_an_agent_that_connects_by_itself_to_limit_counts_the_same_in_its_own_chips(league, hands):
    league.create("limit-holdem", {"random": 1}, hands)
    (file := league.folder / "limit.game").write_text(LIMIT)
    bridge = league.run("--json", "--port", 0, "--game-file", file, "--always-show")
    host, port = line_with(bridge, "Waiting").rstrip(".\n").split()[-2:]
    assert host == "127.0.0.1"
    with ThreadPoolExecutor() as threads:
        league.start(bridge)
        playing = threads.submit(agent.play, agent.read_game(LIMIT), host, int(port))
        sums, result = playing.result(), result_of(bridge)
    assert sums["numbers"] == list(range(hands))
    assert 10 * sums["chips"] == league.sides()[0].chips == result["chips_won"]
    assert result["choices"]["always_show"] and result["troubles"] == {}


@pytest.mark.full
def test_an_agent_that_dies_is_started_again_and_then_given_up(league):
    league.create("holdem", {"random": 1})
    league.start(bridge := league.run("--json", *league.agent(5)))
    result = result_of(bridge)
    assert (result["hands"], result["troubles"]) == (100, {"failed": 3, "abandoned": 1})
    assert len(league.sums()) == 3 and result["refused"] > 20 and result["timeouts"] == 0


@pytest.mark.full
def test_a_bridge_that_is_stopped_ends_its_agents_and_another_plays_on(league):
    league.create("holdem", {"random": 1})
    silent = "import socket as s, sys; d = s.create_connection((*sys.argv[1:],)); d.send(b'VERSION:2.0.0\\n')"
    silent += "; print('told', d.recv(1), flush=True); d.makefile().read()"
    league.start(first := league.run("--", sys.executable, "-c", silent))
    line_with(first, "told")
    [child] = first.children()
    first.terminate()
    assert "Traceback" not in first.communicate()[1]
    assert first.returncode == 128 + signal.SIGTERM and not still_running([child])

    result = result_of(league.run("--json", *league.agent()))
    [sums] = league.sums()
    assert sums["numbers"][-1] == 99 and sums["chips"] == result["chips_won"] and result["troubles"] == {}


@pytest.mark.full
def test_an_agent_is_started_ahead_for_each_rival_who_registers(league, platform):
    league.create("holdem", {"random": 1})
    line_with(bridge := league.run(*league.agent()), "is entered")
    assert len(bridge.children()) == 1
    request = lobby_pb2.RegisterRequest(
        tournament_id=league.id, abilities={"any_game": True, "leagues": True}
    )
    platform.client(platform.player("Rival", bot=True)[1]).lobby.Register(request)
    wait_for(lambda: len(bridge.children()) == 2, "a second agent")
    agents = bridge.children()
    league.director.director.CancelTournament(
        director_pb2.CancelTournamentRequest(tournament_id=league.id, reason="Off")
    )
    assert "cancelled" in bridge.communicate()[0] and not still_running(agents)


@pytest.mark.full
def test_nothing_is_entered_unless_the_league_fits_and_the_agent_starts(league):
    for game, words, cause in [
        ("omaha", league.agent(), "does not fit. An ACPC agent plays only limit or no-limit hold'em"),
        ("holdem", ("--", sys.executable, "-c", "pass"), "ended with status 0 before it connected"),
    ]:
        league.create(game, {"random": 1})
        bridge = league.run(*words)
        assert cause in bridge.communicate()[1] and bridge.returncode == 2
        asked = lobby_pb2.ListEntriesRequest(tournament_id=league.id)
        assert not league.director.lobby.ListEntries(asked).entries
    assert "stack = 10000 10000\n" in league.run("--print-game").communicate()[0]
