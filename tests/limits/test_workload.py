import asyncio
import contextlib

import pytest

from poque.errors import Refusal
from poque.gateway import limits
from poque.gateway.workload import Lane, Workload, lane_of
from tests.gateway.rpcs import METHODS

PATHS = {name: f"/{method.containing_service.full_name}/{name}" for name, method in METHODS.items()}
RANK, ACT = PATHS["RankHands"], PATHS["Act"]


async def settle():
    for _ in range(10):
        await asyncio.sleep(0)


@contextlib.asynccontextmanager
async def in_flight(workload, count, method=RANK, caller="ada", size=0, **options):
    """The tasks of calls that never end, and the tickets of those that were let in."""
    tickets = []

    async def call():
        async with workload.turn(method, caller, **options) as ticket:
            ticket.hold(size)
            tickets.append(ticket)
            await asyncio.Future()

    tasks = [asyncio.create_task(call()) for _ in range(count)]
    await settle()
    yield tasks, tickets
    for task in tasks:
        task.cancel()
    await asyncio.gather(*tasks, return_exceptions=True)


async def is_let_in(workload, *words, **options):
    async with in_flight(workload, 1, *words, **options) as (_, tickets):
        return bool(tickets)


def reasons(tasks):
    return [task.exception().reason for task in tasks if task.done()]


def test_lists_histories_and_all_of_the_evaluator_give_way():
    evaluator = [name for name, path in PATHS.items() if "EvaluatorService" in path]
    for name in (*evaluator, "ListTournaments", "ListAccounts", "ExportHands", "GetHand"):
        assert lane_of(PATHS[name]) is Lane.STUDY
    assert {lane_of(PATHS[name]) for name in ("Act", "Rebuy", "PauseTournament")} == {Lane.PLAY, Lane.OTHER}


async def test_a_flood_waits_and_holds_up_neither_play_nor_others():
    workload, count = Workload(), limits.STUDIES_AT_ONCE + limits.WAITING_CALLS + 1
    async with in_flight(workload, count) as (tasks, tickets):
        assert len(tickets) == limits.STUDIES_AT_ONCE
        assert reasons(tasks) == ["TOO_MANY_IN_FLIGHT"]
        assert await is_let_in(workload, ACT) and await is_let_in(workload, RANK, "bob")
    assert await is_let_in(workload)


async def test_a_call_does_not_wait_for_ever(monkeypatch):
    monkeypatch.setattr(limits, "WAIT_S", 0)
    async with in_flight(Workload(), limits.STUDIES_AT_ONCE + 1) as (tasks, _):
        with pytest.raises(Refusal, match="too much work"):
            await tasks[-1]


async def test_work_is_paid_for_only_while_others_play():
    workload = Workload()

    async def work():
        async with workload.turn(RANK, "ada") as ticket:
            ticket.charge(60)

    for workload.playing in (set(), {"ada"}):
        await work()
        assert await is_let_in(workload)
    workload.playing = {"bob"}
    await work()
    assert not await is_let_in(workload) and not await is_let_in(workload, by_web=True)
    assert await is_let_in(workload, ACT) and await is_let_in(workload, RANK, "bob")


async def test_hanging_up_frees_no_place_until_the_work_is_done():
    workload, done = Workload(), asyncio.Event()

    async def call():
        async with workload.turn(RANK, "ada") as ticket:
            await ticket.run(done.wait())

    tasks = [asyncio.create_task(call()) for _ in range(limits.STUDIES_AT_ONCE)]
    await settle()
    for task in tasks:
        task.cancel()
    await settle()
    assert not await is_let_in(workload)
    done.set()
    await asyncio.wait(tasks)
    assert await is_let_in(workload)


async def test_bytes_are_counted_for_each_account_and_for_all():
    workload, size, other = Workload(), limits.BYTES_A_CALLER, PATHS["GetTournament"]
    async with contextlib.AsyncExitStack() as stack:
        for caller in range(limits.ALL_BYTES // size):
            tasks, _ = await stack.enter_async_context(in_flight(workload, 2, other, str(caller), size))
            assert reasons(tasks) == ["TOO_MANY_IN_FLIGHT"]
        async with in_flight(workload, 1, other, size=size) as (tasks, _):
            assert reasons(tasks) == ["GATEWAY_BUSY"]
        assert await is_let_in(workload, other, size=limits.UNREAD_BYTES)
        assert await is_let_in(workload, ACT, size=size)
    assert await is_let_in(workload, other, size=size)
