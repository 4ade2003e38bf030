"""Plug-in strategies, installed as an operator would install them."""

import json
import os

import psutil
import pytest

from poque.strategies import registry
from poque.v1 import history_pb2
from poque.v1 import table_pb2 as pb
from tests.bots.crew import crew_of
from tests.client import tournaments
from tests.client.scripted import turn_event
from tests.platform import wait_for

CALL, FOLD = pb.ACTION_KIND_CALL, pb.ACTION_KIND_FOLD

SOURCE = """
import json, os, pathlib, sys, time

def steady(turn):
    print("chatter that must not spoil the pipe", turn.cards)
    return turn.stay()

def hangs(turn):
    time.sleep(3600)

def crashes(turn):
    os._exit(1)

def raises(turn):
    raise ValueError(f"secret {turn.cards}")

def cheats(turn):
    return turn.raise_to(10**12)

def moody(turn):
    mood = turn.id.partition(".")[0]
    with open(pathlib.Path(__file__).with_name("asked"), "a") as asked:
        print(turn.id, os.getpid(), file=asked)
    return globals()[mood](turn)

def tells(turn):
    told = {"pid": os.getpid(), "environment": dict(os.environ), "arguments": sys.orig_argv}
    pathlib.Path(__file__).with_name("told.json").write_text(json.dumps(told))
    return turn.stay()
"""
NAMES = ("steady", "hangs", "crashes", "raises", "cheats", "moody", "tells")


@pytest.fixture
def site(tmp_path, monkeypatch):
    (tmp_path / "club_bots.py").write_text(SOURCE)
    (info := tmp_path / "club_bots-1.0.dist-info").mkdir()
    (info / "METADATA").write_text("Metadata-Version: 2.1\nName: club-bots\nVersion: 1.0\n")
    points = [f"{name} = club_bots:{name}" for name in NAMES]
    points += ["broken = no_such_module:play", "caller = club_bots:crashes"]
    (info / "entry_points.txt").write_text("\n".join(["[poque.strategies]", *points]))
    monkeypatch.syspath_prepend(tmp_path)
    monkeypatch.setenv("PYTHONPATH", str(tmp_path), prepend=os.pathsep)
    return tmp_path


async def answers(call, count):
    return [(action.turn_id, action.kind) for action in await call.actions(count)]


def test_a_plug_in_is_listed_but_cannot_replace_a_built_in(site):
    assert "steady" in registry.names() and registry.names().count("caller") == 1
    assert registry.load("caller").__module__ == "poque.strategies.caller"


async def test_a_hanging_turn_stalls_no_other_seat_of_the_same_strategy(site):
    async with crew_of({"moody": [1, 2]}, turn_ms=3_600_000) as (call, _):
        await call.send(turn_event("hangs.1", 1), turn_event("steady.1", 2))
        assert await answers(call, 1) == [("steady.1", CALL)]
    pids = {int(line.split()[1]) for line in (site / "asked").read_text().splitlines()}
    assert len(pids) == 2 and not any(map(psutil.pid_exists, pids))


async def test_a_hanging_turn_is_played_by_the_timeout_rule(site):
    async with crew_of({"hangs": [1]}, turn_ms=300) as (call, _):
        await call.send(turn_event("1.1", 1))
        assert await answers(call, 1) == [("1.1", FOLD)]


async def test_each_fault_costs_its_own_turn_and_no_other(site):
    moods = ["crashes", "steady", "raises", "steady", "cheats", "steady"]
    async with crew_of({"moody": [1, 2, 3, 4, 5, 6], "broken": [7]}, turn_ms=120_000) as (call, _):
        expected = {
            f"{mood}.{entry}": CALL if mood == "steady" else FOLD for entry, mood in enumerate(moods, 1)
        }
        expected["broken.7"] = FOLD
        await call.send(*(turn_event(id, entry) for entry, id in enumerate(expected, 1)))
        assert dict(await answers(call, 7)) == expected


async def test_a_seat_holds_a_turn_at_each_match_and_says_what_a_default_stands_in_for(site):
    expected = {
        "hangs.1": None,
        "raises.1": pb.FAULT_KIND_ERROR,
        "cheats.1": pb.FAULT_KIND_ILLEGAL,
        "steady.1": pb.FAULT_KIND_UNSPECIFIED,
    }
    turns = [turn_event(id, 1) for id in expected]
    for table, event in enumerate(turns, 1):
        event.table, event.turn.thinking_left.seconds = table, 3600
    async with crew_of({"moody": [1]}, turn_ms=3_600_000) as (call, _):
        await call.send(*turns)
        told = {action.turn_id: action.stands_in_for for action in await call.actions(3)}
    assert {id: told.get(id) for id in expected} == expected


async def test_a_seat_that_crashes_twice_running_is_rested_and_the_others_are_not(site):
    async with crew_of({"moody": [1, 2]}, turn_ms=120_000) as (call, _):
        for id, entry, kind in [
            ("crashes.1", 1, FOLD),
            ("crashes.2", 1, FOLD),
            ("steady.3", 1, FOLD),
            ("steady.4", 2, CALL),
        ]:
            await call.send(turn_event(id, entry))
            assert await answers(call, 1) == [(id, kind)]


async def test_a_plug_in_inherits_no_secret(site, monkeypatch):
    for name in ("POQUE_CREDENTIALS", "CLUB_PASSWORD"):
        monkeypatch.setenv(name, "hunter2")
    async with crew_of({"tells": [1]}, turn_ms=120_000) as (call, _):
        await call.send(turn_event("1.1", 1))
        assert await answers(call, 1) == [("1.1", CALL)]
    assert "hunter2" not in (site / "told.json").read_text()


@pytest.mark.full
def test_on_a_platform_a_hanging_and_a_crashing_strategy_cost_only_their_own_seats(site, start_platform):
    platform = start_platform(environment={"CLUB_PASSWORD": "hunter2"})
    director = platform.client()
    # A tournament with a long clock first, so that a slow machine loads the sound plug-ins in time.
    first = tournaments.create(director, {"steady": 1, "tells": 1}, clock={"turn_ms": 120_000})
    tournaments.start(director, first)
    wait_for(lambda: tournaments.is_finished(director, first), "the first tournament")

    told = json.loads((site / "told.json").read_text())
    own = json.loads((platform.secrets / "bots.json").read_text())
    inherited = json.dumps(told) + repr(psutil.Process(told["pid"]).environ())
    for secret in (own["token"], own["redis_password"], str(platform.secrets), "POQUE_", "hunter2"):
        assert secret not in inherited
    process = psutil.Process(told["pid"])
    assert process.ppid() == platform.pid("bots")
    assert not process.open_files() and not process.net_connections("inet")

    bots = {"hangs": 1, "crashes": 1, "raises": 1, "steady": 2, "caller": 1}
    id = tournaments.create(director, bots, clock={"turn_ms": 2_000})
    tournaments.start(director, id)
    wait_for(lambda: tournaments.is_finished(director, id), "the tournament")

    strategy_of = {entry.number: entry.strategy for entry in tournaments.entries(director, id)}
    hands = tournaments.tournament(director, id).counts.hands
    listing = history_pb2.ListHandsRequest(tournament_id=id, page_size=500)
    wait_for(lambda: director.history.ListHands(listing).total_size == hands, "the archive")
    moves = {strategy: set() for strategy in bots}
    for hand in director.history.ListHands(listing).hands:
        request = history_pb2.GetHandRequest(tournament_id=id, table=hand.table, hand=hand.number)
        for event in director.history.GetHand(request).events:
            if event.HasField("acted"):
                assert not event.acted.move.timed_out
                moves[strategy_of[event.acted.move.entry]].add(event.acted.move.kind)
    for faulty in ("hangs", "crashes", "raises"):
        assert FOLD in moves[faulty] and CALL not in moves[faulty]
    for sound in ("steady", "caller"):
        assert CALL in moves[sound] and FOLD not in moves[sound]

    log = (platform.logs / "bots.log").read_text()
    lost = [json.loads(line) for line in log.splitlines() if "lost its turn" in line]
    reported = {(line["strategy"], line["kind"]) for line in lost if line["kind"] != "resting"}
    assert reported >= {("hangs", "late"), ("crashes", "crashed"), ("raises", "raised")}
    assert {strategy for strategy, _ in reported} == {"hangs", "crashes", "raises"}
    assert "secret" not in log and "chatter" not in log
