"""Short checks on the shared platform: commands that go wrong, and what a check leaves behind."""

import itertools
import json
import signal
import subprocess
import sys
from types import SimpleNamespace

import psutil
import pytest

from poque.cli.render.client_check import report_lines
from poque.client_check import dealing
from poque.client_check.points import Point
from poque.errors import BadInput
from tests.client import tournaments
from tests.client_check.checking import GENTLE, PLAIN, STUBBORN, check, failures, not_passed
from tests.platform import POQUE, still_running, wait_for


def test_a_client_of_one_game_is_dealt_that_game_and_told_its_fault(platform):
    words = ["--games", "razz,rummy", "--no-leagues", "--fault", "dies-on-the-unknown"]
    report = check(platform, *PLAIN, *words, points=[Point.UNKNOWN_EVENT, Point.LEAGUE])
    data = report.as_data()
    statuses = {each["id"]: each["status"] for each in data["points"]}
    assert statuses == {"join": "pass", "abilities": "pass", "unknown-event": "fail", "league": "skipped"}
    assert (data["result"], data["games"], data["leagues"]) == ("fail", ["razz"], False)
    text = "\n".join(report_lines(report))
    for words in (
        "It declared razz. The platform has no game called rummy.",
        "Rule 2 of the stream, in docs/clients.md: Skip kinds of event",
        "ValueError: an event of no known kind",
        "The client fails unknown-event.",
    ):
        assert words in text


def test_a_command_that_exits_fails_to_join_and_its_words_are_kept(platform):
    report = check(platform, "sh", "-c", 'echo "$0 $POQUE_TOURNAMENT" >&2; exit 4', "{tournament}")
    [(point, finding)] = failures(report).items()
    assert point == "join" and finding.detail.startswith("It exited with status 4. It never connected.")
    as_argument, in_environment = finding.output[0].split()
    assert as_argument == in_environment
    assert len(not_passed(report)) == len(Point)


def test_a_command_that_hangs_fails_to_join(platform):
    report = check(platform, "sh", "-c", "sleep 1000", patience_s=0.1)
    assert failures(report)["join"].detail.startswith("It had not joined after 0.3 s. It never connected.")


def test_the_time_limit_leaves_a_check_unfinished(platform):
    report = check(platform, "sh", "-c", "sleep 1000", time_limit_s=0.3)
    assert report.result == "unfinished"
    assert report.findings[Point.END].detail == "The time limit of 0.3 s was reached."


def test_a_file_that_is_no_program_is_bad_input(platform, tmp_path):
    (script := tmp_path / "bot").write_text("print(1)")
    script.chmod(0o755)
    with pytest.raises(BadInput, match=r"cannot be started: Exec format error\. If it is a script"):
        check(platform, script)


@pytest.mark.long
def test_a_client_that_answers_nothing_is_given_up(platform):
    report = check(platform, *PLAIN, "--fault", "answers-nothing", patience_s=10, points=GENTLE)
    assert list(failures(report)) == ["answers"]
    assert report.findings[Point.LEGAL].status == report.findings[Point.END].status == "skipped"


@pytest.mark.long
def test_a_strategy_that_raises_is_told_of_the_turn_and_the_error(platform, tmp_path):
    (bot := tmp_path / "bot.py").write_text(
        "def play(turn):\n    return 1 / 0 if turn.is_draw else turn.stay()"
    )
    report = check(platform, *POQUE, "bot", bot, games=["badugi"], points=[Point.LEGAL])
    [(point, finding)] = failures(report).items()
    assert point == "legal" and "In a draw (turn 1." in finding.detail
    assert {each.kind.id for each in report.kinds if each.failed} == {"draw", "all-in-draw"}


@pytest.mark.long
@pytest.mark.parametrize(
    ("number", "child"),
    [(signal.SIGINT, "apart"), (signal.SIGTERM, "apart"), (signal.SIGKILL, "in the group")],
)
def test_no_process_outlives_a_check_that_is_stopped(number, child):
    words = [*POQUE, "client-check", "--show", "--", sys.executable, "-c", STUBBORN, child]
    with psutil.Popen(words, stderr=subprocess.PIPE, text=True) as checking:
        pids = next(line for line in checking.stderr if line[0].isdigit()).split()
        family = checking.children(recursive=True)
        assert set(map(int, pids)) < {process.pid for process in family}
        checking.send_signal(number)
        assert "Traceback" not in checking.stderr.read()
    wait_for(lambda: not still_running(family), "its processes to end")


@pytest.mark.full
def test_the_node_example_plays_a_league_through_a_cut(platform, node_bot):
    report = check(
        platform, "node", node_bot, games=["razz"], points=[Point.LEAGUE, Point.LEAGUE_LOST_ACTIONS]
    )
    assert not_passed(report) == {}


@pytest.mark.full
@pytest.mark.parametrize(("slip", "fault"), [("throw new Error()", "error"), ("return {}", "illegal")])
def test_the_node_example_says_when_its_answer_stands_in(platform, node_bot, slip, fault):
    start = "function decide({ cards, hand, options }) {"
    (faulty := node_bot.with_name(f"{fault}.js")).write_text(
        node_bot.read_text().replace(start, start + slip + ";")
    )
    director, (_, token) = platform.client(), platform.player("Node", bot=True)
    id = tournaments.create(director, {"caller": 1}, **tournaments.SHORT)
    environment = {**platform.env, "POQUE_TOKEN": token}
    words = ["node", faulty, id, "--events"]
    with subprocess.Popen(words, env=environment, text=True, stdout=subprocess.PIPE) as process:
        assert process.stdout.readline()  # its welcome
        tournaments.start(director, id)
        turns = sum(json.loads(line)["kind"] == "turn" for line in process.stdout)
    [entry] = [each for each in tournaments.entries(director, id) if each.account_id]
    assert (entry.refused, entry.timeouts) == (turns, 0) and turns


@pytest.mark.long
def test_a_game_whose_share_of_the_time_is_spent_is_still_dealt(platform, monkeypatch):
    """With a clock that stands at the end of the shares, and before the end of the time."""
    readings = itertools.chain([1], itertools.repeat(250))
    monkeypatch.setattr(dealing, "time", SimpleNamespace(monotonic=lambda: next(readings)))
    games = ["bluff", "holdem", "limit-holdem", "omaha"]
    report = check(platform, *PLAIN, games=games, points=[Point.ANSWERS])
    assert not_passed(report) == {}
    assert {game for each in report.kinds for game in each.games} == set(games)
