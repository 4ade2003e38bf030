"""`poque bot` with a bot that fails, is debugged, practises or stays on."""

import json
import signal
import subprocess

import pytest

from poque.cli.play.practice import plan_for, unhurried
from poque.client import BadInput, Turn
from poque.client.files import load_strategy
from poque.v1 import league_pb2, lobby_pb2
from tests.cli.play.test_bot_and_play import poque, run_in_tournament
from tests.client import tournaments
from tests.client.test_stay import BRIEF, enter
from tests.client.turns import EXAMPLE
from tests.platform import wait_for

EXAMPLES = EXAMPLE.parent
FAULTY = """\
import atexit, signal, sys
faults = iter([lambda: sys.exit(0), lambda: "call", lambda: 1 / 0, lambda: 1 / 0])
atexit.register(print, "bye")

def play(turn):
    signal.signal(signal.SIGINT, signal.default_int_handler)  # only the main thread may
    return next(faults, turn.stay)()

def hand_ended(result):
    if result.hand.number == 1:
        sys.exit("enough")
"""


@pytest.fixture
def bot(tmp_path):
    def write(source):
        (file := tmp_path / "mybot.py").write_text(source)
        return file

    return write


def test_each_kind_of_fault_is_traced_once_counted_in_public_and_recorded(platform, bot, tmp_path):
    file, turns = bot(FAULTY), tmp_path / "turns"
    _, out, err = run_in_tournament(platform, ["bot", "--json", "--record", turns, file])
    result = json.loads(out)
    assert (result["troubles"], result["refused"], result["timeouts"]) == ({"raised": 4, "illegal": 1}, 4, 0)
    assert "mybot.py, line 2: The strategy called sys.exit(0). The timeout rule played the turn." in err
    assert "mybot.py, line 11: hand_ended called sys.exit('enough')." in err
    assert err.count("Traceback (most recent call last):") == 3 and "poque/client" not in err

    saved = sorted(each.name for each in turns.iterdir())
    assert saved == ["001-illegal.json", "001-raised.json", "002-raised.json", "003-raised.json"]
    turn = Turn.load(turns / "001-raised.json")
    assert turn.allows(load_strategy(EXAMPLE)(turn)) and turn.me.entry == result["number"]


@pytest.mark.full
@pytest.mark.parametrize(
    "hang", ["time.sleep(10**6)", pytest.param("while True: pass", marks=pytest.mark.long)]
)
def test_a_play_that_hangs_is_reported_and_the_command_ends_with_the_tournament(platform, bot, hang):
    file = bot(f"import time\ndef play(turn):\n    print('thinking', flush=True)\n    {hang}\n")
    director, (_, token) = platform.client(), platform.player("Ada")
    id = tournaments.create(director, **BRIEF | {"stack": 4000}, clock={"turn_ms": 600_000})
    pipes = dict.fromkeys(("stdout", "stderr"), subprocess.PIPE)
    with subprocess.Popen(
        poque("bot", file, id), env=platform.env | {"POQUE_TOKEN": token}, text=True, **pipes
    ) as run:
        wait_for(lambda: tournaments.entries(director, id), "the entry")
        tournaments.start(director, id)
        assert run.stdout.readline() == "thinking\n"
        tournaments.cancel(director, id)
        out, err = run.communicate()
    assert "mybot.py, line 4: The strategy did not return" in err and hang in err
    assert run.returncode == 0 and "Trouble: 1 hung." in out


@pytest.mark.full
def test_a_debugger_has_one_match_at_a_time_is_no_hang_and_spoils_no_json(platform, bot):
    source = """\
from poque.client import sitting, watchdog
sitting.HOOK_S = 0
watchdog.HUNG_S = 0.5

def play(turn):
    return turn.default()

def hand_ended(result):
    if result.hand.number <= 2:
        breakpoint()
        pass
"""
    director, (_, token) = platform.client(), platform.player("Ada")
    id = tournaments.create_league(director, {"caller": 2})
    typed = "{0}\n!import time; time.sleep(1)\n{0}\nc\n{0}\nc\n".format("p 'at', result.table")
    pipes = dict.fromkeys(("stdin", "stdout", "stderr"), subprocess.PIPE)
    command, environment = poque("bot", bot(source), id, "--json"), platform.env | {"POQUE_TOKEN": token}
    with subprocess.Popen(command, env=environment, text=True, **pipes) as run:
        wait_for(lambda: tournaments.entries(director, id), "the entry")
        tournaments.start(director, id)
        out, err = run.communicate(typed)
    result = json.loads(out)
    first, again, other = (line.partition("('at', ")[2] for line in err.splitlines() if "('at', " in line)
    assert first == again != other and err.count("There is no more input") == 1
    assert (result["hands"], result["score"]["hands"], result["troubles"]) == (200, 200, {})


@pytest.mark.parametrize("file", [each for each in sorted(EXAMPLES.glob("*.toml")) if each.stem != "season"])
def test_any_tournament_file_can_be_practised(file):
    plan = unhurried(plan_for(str(file), None, None, "caller"))
    assert len(plan.house_bots.strategies(1)) + 1 == plan.entries.most >= 2
    assert not (plan.entries.roster or plan.entries.invitation_only or plan.schedule.recurs or plan.season)
    assert plan.house_bots.strategy == "caller" and plan.clock.turn_ms == 3_600_000


@pytest.mark.parametrize(
    ("game", "players", "complaint"), [("bluff", None, "not both"), (None, 4, "at least 5: the file names 4")]
)
def test_options_that_contradict_the_file_are_refused(game, players, complaint):
    with pytest.raises(BadInput, match=complaint):
        plan_for(str(EXAMPLES / "bot-contest.toml"), game, players, None)


@pytest.mark.long
def test_a_seed_repeats_a_practice_league(tmp_path):
    def score(seed):
        command = poque("bot", EXAMPLES / "learner.py", "--practice", file, "--seed", seed, "--json")
        result = json.loads(subprocess.run(command, stdout=subprocess.PIPE, check=True).stdout)
        assert (result["hands"], result["troubles"]) == (100, {})
        return result["score"]

    (file := tmp_path / "league.toml").write_text(
        'name = "L"\ngame = "holdem"\nformat = "league"\nleague.hands = 100'
    )
    assert score(0) == score(0) != score(1)


@pytest.mark.long
def test_it_stays_on_through_restarts_at_both_ends(start_platform):
    platform = start_platform()
    director, (_, token) = platform.client(), platform.player("Stayer", bot=True)
    player = platform.client(token)

    def start():
        command, environment = (
            poque("bot", EXAMPLE, "--stay", "--json"),
            platform.env | {"POQUE_TOKEN": token},
        )
        return subprocess.Popen(command, env=environment, stdout=subprocess.PIPE, text=True)

    def own_hands():
        matches = director.leagues.GetCrosstable(
            league_pb2.GetCrosstableRequest(tournament_id=league)
        ).matches
        return sum(match.hands for match in matches if match.first.entry == 1)

    league = tournaments.create_league(director, {"caller": 2}, league={"hands": 400, "thinking_ms": 10**7})
    abilities = {"any_game": True, "leagues": True}
    player.lobby.Register(lobby_pb2.RegisterRequest(tournament_id=league, abilities=abilities))
    tournaments.start(director, league)
    with start() as first:
        try:
            wait_for(lambda: own_hands() > 50, "the first run to play")
        finally:
            first.kill()
    with start() as second:
        try:
            played = own_hands()
            wait_for(lambda: own_hands() > played + 50, "the second run to play")
            platform.kill("gateway")
            result = json.loads(second.stdout.readline())
            assert (result["tournament_id"], result["score"]["hands"], result["timeouts"]) == (league, 800, 0)
            tournaments.start(director, later := enter(director, player))
            assert json.loads(second.stdout.readline())["tournament_id"] == later
        finally:
            second.send_signal(signal.SIGTERM)
    assert second.returncode == 0
