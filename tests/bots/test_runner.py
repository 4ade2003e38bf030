"""The house bots' runner: one crew against a script, and the worker on a live platform."""

import asyncio
import json
import signal

import pytest
from prometheus_client import REGISTRY

from poque.bots import strategy_host
from poque.errors import BadInput
from poque.v1 import table_pb2 as pb
from poque.v1.event_pb2 import Event
from poque.v1.tournament_pb2 import ENTRY_CHANGE_ABSENT
from tests.bots.crew import crew_of
from tests.client import tournaments
from tests.client.scripted import turn_event
from tests.platform import wait_for


def faults(strategy, kind):
    return REGISTRY.get_sample_value("poque_bot_faults_total", {"strategy": strategy, "kind": kind}) or 0


async def test_a_crew_answers_a_whole_message_in_one_request(monkeypatch):
    monkeypatch.setattr(strategy_host, "_SLICE_S", 60)
    async with crew_of({"caller": list(range(1, 301))}) as (call, _):
        assert call.join.turns_only and len(call.join.entries) == 300
        await call.send(*(turn_event(f"{entry}.1", entry) for entry in range(1, 301)))
        assert [action.kind for action in await call.actions()] == [pb.ACTION_KIND_CALL] * 300


async def test_slow_strategies_leave_the_loop_time_for_heartbeats(monkeypatch):
    now_s, beats, beats_by_turn = [0.0], [0], []
    monkeypatch.setattr(strategy_host, "monotonic", lambda: now_s[0])

    def five_ms_a_turn(turn):
        now_s[0] += 0.005
        beats_by_turn.append(beats[0])
        return turn.call()

    async def beat():
        while True:
            beats[0] += 1
            await asyncio.sleep(0)

    async with crew_of({"slow": list(range(1, 301))}, strategies={"slow": five_ms_a_turn}) as (call, _):
        beating = asyncio.create_task(beat())
        await call.send(*(turn_event(f"{entry}.1", entry) for entry in range(1, 301)))
        await call.actions(300)
        beating.cancel()
    assert max(map(beats_by_turn.count, beats_by_turn)) <= 3


async def test_a_faulty_or_unknown_strategy_is_counted_and_costs_only_its_own_seat():
    strategies = {"raises": lambda turn: 1 / 0, "cheats": lambda turn: turn.raise_to(10**6)}
    kinds = [("raises", "raised"), ("cheats", "illegal"), ("nobody", "unknown")]
    before = [faults(*kind) for kind in kinds]
    async with crew_of(
        {"raises": [1], "cheats": [2], "nobody": [3], "caller": [4]}, strategies=strategies
    ) as (call, _):
        await call.send(*(turn_event(str(entry), entry) for entry in (1, 2, 3, 4)))
        answers = {action.turn_id: (action.kind, action.stands_in_for) for action in await call.actions(4)}
    assert answers == {
        "1": (pb.ACTION_KIND_FOLD, pb.FAULT_KIND_ERROR),
        "2": (pb.ACTION_KIND_FOLD, pb.FAULT_KIND_ILLEGAL),
        "3": (pb.ACTION_KIND_FOLD, pb.FAULT_KIND_ERROR),
        "4": (pb.ACTION_KIND_CALL, pb.FAULT_KIND_UNSPECIFIED),
    }
    assert [faults(*kind) for kind in kinds] == [count + 1 for count in before]


@pytest.mark.parametrize(("turn_ms", "least_s", "most_s"), [(30_000, 1, 3), (1_000, 0.2, 0.2)])
async def test_at_human_pace_a_bot_takes_a_moment_well_inside_its_turn(monkeypatch, turn_ms, least_s, most_s):
    loop, moments = asyncio.get_running_loop(), []
    async with crew_of({"caller": [2]}, turn_ms=turn_ms, human_pace=True) as (call, _):
        monkeypatch.setattr(loop, "call_later", lambda s, *work: (moments.append(s), loop.call_soon(*work)))
        await call.send(turn_event("1.1"))
        await call.actions()
        monkeypatch.undo()
    assert len(moments) == 1 and least_s <= moments[0] <= most_s


async def test_in_a_league_a_bot_answers_at_every_match_and_spends_no_thinking_time_on_a_moment(monkeypatch):
    turns = [turn_event(f"{table}.1") for table in range(1, 100)]
    for event in turns:
        event.turn.thinking_left.seconds = 60
    monkeypatch.setattr("poque.bots.seats._MOMENT_S", None)
    async with crew_of({"caller": [2]}, human_pace=True) as (call, _):
        assert call.join.abilities.leagues
        await call.send(*turns)
        assert [action.turn_id for action in await call.actions(99)] == [event.turn.id for event in turns]


async def test_a_crew_brings_back_a_bot_that_was_found_absent():
    async with crew_of({"caller": [2]}) as (call, later_calls):
        absent = Event(to_entry=2)
        absent.tournament.entry_changed.change = ENTRY_CHANGE_ABSENT
        await call.send(absent, cursor="a")
        assert (await later_calls.get()).join.cursor == "a"


@pytest.mark.full
def test_crews_spread_over_the_workers_and_outlive_them(start_platform):
    platform = start_platform(replicas={"bots": 2})
    director = platform.client()

    def crews_run(worker):
        lines = (platform.logs / f"{worker}.log").read_text().splitlines()
        return [json.loads(line)["crew"] for line in lines if "running a crew" in line and line.endswith("}")]

    def placed():
        return crews_run("bots") + crews_run("bots-2")

    ids = [tournaments.create(director, {"caller": 2}, pace="human") for _ in range(6)]
    for id in ids:
        tournaments.start(director, id)
    wait_for(lambda: len(placed()) >= 6, "a runner for each crew")
    assert crews_run("bots") and crews_run("bots-2")
    assert {crew.partition("/")[0] for crew in placed()} == set(ids)

    for worker, number in (("bots", signal.SIGTERM), ("bots-2", signal.SIGKILL)):
        before, crew = placed(), crews_run(worker)[-1]
        platform.kill(worker, number)
        wait_for(lambda: placed().count(crew) > before.count(crew), "another runner")  # noqa: B023
    for id in ids:
        tournaments.cancel(director, id)
    last = tournaments.create(director, {"caller": 2, "random": 2})
    tournaments.start(director, last)
    wait_for(lambda: tournaments.is_finished(director, last), "a tournament on the new workers")


def test_another_projects_celery_variables_are_ignored(start_platform):
    elsewhere = {"CELERY_BROKER_URL": "memory://", "CELERY_CONFIG_MODULE": "their_project.settings"}
    director = start_platform(environment=elsewhere).client()
    tournaments.start(director, id := tournaments.create(director, {"random": 2}))
    wait_for(lambda: tournaments.is_finished(director, id), "the house bots to play")


def test_a_worker_whose_celery_cannot_start_is_never_taken_for_ready(start_platform, tmp_path):
    (tmp_path / "sitecustomize.py").write_text(
        "import sys\nif sys.orig_argv[-1] == 'bots': sys.modules['celery.worker.consumer'] = None"
    )
    with pytest.raises(BadInput, match="Its bots process"):
        start_platform(tmp_path / "data", environment={"PYTHONPATH": str(tmp_path)})
    assert '"started"' not in (tmp_path / "data/logs/bots.log").read_text()


@pytest.mark.full
def test_a_worker_that_comes_later_takes_its_share_of_the_crews(start_platform):
    platform = start_platform(replicas={"bots": 2})
    director = platform.client()

    def crews_run(worker):
        return (platform.logs / f"{worker}.log").read_text().count("running a crew")

    platform.kill("bots-2", signal.SIGSTOP)
    for _ in range(4):
        tournaments.start(director, tournaments.create(director, {"caller": 2}, pace="human"))
    wait_for(lambda: crews_run("bots") >= 4, "one worker to run every crew")
    platform.kill("bots-2")
    wait_for(lambda: crews_run("bots-2") >= 2, "the new worker to take two")
