"""The whole check, on right clients and on clients with one planted fault."""

import json
import subprocess

import pytest

from poque.client_check.kinds import Kind
from poque.client_check.points import Point
from poque.operations.launcher import Platform
from poque.rules.games import GAMES
from tests.client.turns import EXAMPLE
from tests.client_check.checking import PLAIN, check, failures, not_passed
from tests.platform import POQUE

pytestmark = pytest.mark.long

# Between them they have a bring-in, a cap, a round with no check, a draw and miscounts.
TWO_GAMES = ("draw-1895", "razz")


@pytest.fixture(scope="module")
def own_platform():
    """Its gateway is killed in every check."""
    with Platform(None, replicas={"bots": 0}) as platform:
        yield platform


def test_the_command_passes_the_sdk():
    words = [*POQUE, "client-check", "--json", "--", *POQUE, "bot", EXAMPLE]
    done = subprocess.run(words, capture_output=True, text=True)
    report = json.loads(done.stdout)
    assert [each for each in report["points"] if each["status"] != "pass"] == []
    assert [each["id"] for each in report["points"]] == [point.id for point in Point]
    assert (done.returncode, report["result"], report["games"]) == (0, "pass", list(GAMES))
    assert "Traceback" not in done.stderr


def test_a_bot_that_stays_on_passes(own_platform):
    report = check(own_platform, *POQUE, "bot", EXAMPLE, "--stay", games=["razz"], entered=True)
    assert not_passed(report) == {}


def test_the_node_example_passes(own_platform, node_bot):
    assert not_passed(check(own_platform, "node", node_bot)) == {}


def test_a_caller_is_dealt_every_kind_of_turn(own_platform):
    report = check(own_platform, *PLAIN, "--way", "follow")
    assert not_passed(report) == {}
    assert report.findings[Point.JOIN].detail == "It plays by Follow and Act."
    assert [each.kind for each in report.kinds if each.turns] == list(Kind)


@pytest.mark.parametrize(
    "words",
    ["--style folder --way follow", "--style maniac --turns-only --fault no-cursor", "--style random"],
)
def test_no_style_of_play_fails(own_platform, words):
    games = (*TWO_GAMES, "holdem", "all-jacks", "jackpot-1870")
    report = check(own_platform, *PLAIN, *words.split(), games=games)
    assert not_passed(report) == {}
    if "folder" in words:
        [miscount] = [each for each in report.kinds if each.kind is Kind.MISCOUNT]
        assert (miscount.turns, miscount.not_dealt_in) == (0, ["draw-1895", "all-jacks", "jackpot-1870"])


PLANTED = [
    ("declares-only-once", "play", "abilities", "Register declared 25 games, and leagues, but a later Join"),
    ("dies-on-a-miscount", "play", "answers", "exited with status 1, leaving a miscount"),
    ("ignores-the-bring-in", "follow", "answers", "left the bring-in"),
    ("always-checks", "play", "legal", "NO_CHECKING"),
    ("folds-the-bring-in", "follow", "legal", "MUST_BRING_IN"),
    ("raises-more-than-its-stack", "play", "legal", "RAISE_TOO_LARGE"),
    ("stands-in", "play", "legal", "stood in for a fault (error)"),
    ("dies-on-the-unknown", "play", "unknown-event", "exited with status 1"),
    ("dies-when-late", "follow", "late-answer", "TURN_NOT_OPEN"),
    ("dies-on-a-repeat", "play", "repeated-turn", "sent twice"),
    ("never-reconnects", "play", "reconnect", "Its connection was cut"),
    ("no-cursor", "follow", "cursor", "with no cursor"),
    ("stale-cursor", "play", "cursor", "had answered turns that came after"),
    ("heeds-only-unavailable", "follow", "passing-errors", "RESOURCE_EXHAUSTED"),
    ("forgets-lost-actions", "play", "lost-action", "never arrived"),
    ("acts-only-once", "follow", "lost-action", "never arrived"),
    ("ignores-receipts", "play", "busy", "RESOURCE_EXHAUSTED"),
    ("drops-the-full-state", "play", "expired-cursor", "unanswered"),
    ("gives-up", "play", "restart", "The gateway was killed"),
    ("fights-for-its-seat", "follow", "replaced", "joined again after STREAM_REPLACED"),
    ("stays-at-its-table", "play", "move", "was broken"),
    ("rejoins-after-the-end", "play", "end", "kept opening it"),
    ("holds-one-turn", "play", "league", "3 matches at once"),
    ("resends-only-the-last", "play", "league-lost-actions", "never arrived"),
]


@pytest.mark.parametrize(("fault", "way", "point", "words"), PLANTED, ids=[each[0] for each in PLANTED])
def test_a_planted_fault_fails_its_own_point_and_no_other(own_platform, fault, way, point, words):
    report = check(own_platform, *PLAIN, "--fault", fault, "--way", way, games=TWO_GAMES, patience_s=10)
    assert (report.result, list(failures(report))) == ("fail", [point]), failures(report)
    assert words in failures(report)[point].detail


def test_every_point_can_fail():
    assert {point for _, _, point, _ in PLANTED} | {"join"} == {point.id for point in Point}
