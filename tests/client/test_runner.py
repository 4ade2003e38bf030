import asyncio

import pytest

from poque.client import Code, Refusal, Runner
from poque.client import runner as runner_module
from poque.v1 import table_pb2 as pb
from poque.v1.event_pb2 import Acted, Event
from poque.v1.play_pb2 import Error, Join, Receipt
from tests.client.scripted import scripted_server, turn_event

pytestmark = pytest.mark.timeout(60)


class Bot:
    def __init__(self, calls, open_stream, **options):
        self.calls, self.turns, self.events, self.troubles = calls, asyncio.Queue(), asyncio.Queue(), []
        self.runner = Runner(
            open_stream,
            Join(tournament_id="t"),
            on_turn=lambda entry, turn: self.turns.put_nowait(turn),
            on_event=self.events.put_nowait,
            on_trouble=lambda trouble: self.troubles.append(trouble.kind),
            **options,
        )
        self.running = asyncio.create_task(self.runner.run())

    async def calls_on(self, call, turn_id, **fields):
        await call.send(turn_event(turn_id), **fields)
        turn = await self.turns.get()
        assert self.runner.answer(2, turn, turn.call())
        assert await call.actions() == [pb.Action(turn_id=turn_id, kind=pb.ACTION_KIND_CALL)]


@pytest.fixture
async def bot():
    async with scripted_server() as server:
        yield (bot := Bot(*server))
        bot.running.cancel()
        await asyncio.wait([bot.running])


def refused(turn_id, code, reason):
    return [Receipt(turn_id=turn_id, error=Error(code=code, reason=reason))]


@pytest.mark.parametrize(
    "ending", [(Code.UNAVAILABLE, "UNAVAILABLE"), (Code.RESOURCE_EXHAUSTED, "READER_STALLED")]
)
async def test_it_resumes_from_its_cursor_and_repeats_only_what_has_no_receipt(bot, ending):
    call = await bot.calls.get()
    await bot.calls_on(call, "1.1", cursor="a")
    await bot.calls_on(call, "1.2", cursor="b", receipts=[Receipt(turn_id="1.1")])
    call.end(*ending)

    again = await bot.calls.get()
    assert (call.join.cursor, again.join.cursor) == ("", "b")
    assert [action.turn_id for action in await again.actions()] == ["1.2"]
    again.end()
    await bot.running
    assert bot.troubles == ["disconnected"]


@pytest.mark.parametrize(
    "ending", [(Code.ABORTED, "STREAM_REPLACED"), (Code.UNAUTHENTICATED, "TOKEN_INVALID")]
)
async def test_it_stops_for_good_when_it_is_replaced_or_its_token_is_revoked(bot, ending):
    (await bot.calls.get()).end(*ending)
    with pytest.raises(Refusal) as raised:
        await bot.running
    assert raised.value.reason == ending[1] and bot.calls.empty()


async def test_a_turn_that_starts_again_gets_the_same_answer_without_asking(bot):
    call = await bot.calls.get()
    await bot.calls_on(call, "1.1")
    await call.send(turn_event("1.1"))
    assert [action.kind for action in await call.actions()] == [pb.ACTION_KIND_CALL]
    assert bot.turns.empty()


async def test_a_turn_that_starts_again_after_its_receipt_is_not_asked_again(bot):
    call = await bot.calls.get()
    await bot.calls_on(call, "1.1")
    await call.send(turn_event("1.1"), receipts=[{"turn_id": "1.1"}])
    await call.send(turn_event("1.2"))
    assert (await bot.turns.get()).id == "1.2"


async def test_a_passing_refusal_is_sent_again_and_a_late_action_is_dropped(bot):
    call = await bot.calls.get()
    await bot.calls_on(call, "1.1")
    await call.send(receipts=refused("1.1", Code.RESOURCE_EXHAUSTED, "TOO_MANY_REQUESTS"))
    assert [action.turn_id for action in await call.actions()] == ["1.1"]
    await bot.calls_on(call, "1.2", receipts=refused("1.1", Code.FAILED_PRECONDITION, "TURN_NOT_OPEN"))
    assert bot.troubles == ["late"]


async def test_an_action_that_the_table_finds_illegal_is_followed_by_the_timeout_rule(bot):
    call = await bot.calls.get()
    await bot.calls_on(call, "1.1")
    await call.send(receipts=refused("1.1", Code.FAILED_PRECONDITION, "WRONG_KIND_OF_ACTION"))
    assert [action.kind for action in await call.actions()] == [pb.ACTION_KIND_FOLD]
    assert bot.troubles == ["illegal"]


async def test_the_stream_is_read_while_a_turn_waits_and_a_turn_that_ran_out_is_not_answered(bot):
    call = await bot.calls.get()
    await call.send(turn_event("1.1"))
    turn = await bot.turns.get()
    await call.send(Event(table=1, acted=Acted(turn_id="1.1", move=pb.Move(entry=2, timed_out=True))))
    assert (await bot.events.get()).acted.move.timed_out
    assert not bot.runner.answer(2, turn, turn.call())


async def test_a_silent_stream_is_opened_again(bot, monkeypatch):
    call = await bot.calls.get()
    monkeypatch.setattr(runner_module, "SILENCE_S", 0.05)
    await call.send(cursor="a")
    assert (await bot.calls.get()).join.cursor == "a"


async def test_reopening_keeps_the_cursor_and_is_no_trouble(bot):
    await bot.calls_on(await bot.calls.get(), "1.1", cursor="a")
    bot.runner.reopen()
    assert (await bot.calls.get()).join.cursor == "a"
    assert bot.troubles == []


@pytest.mark.parametrize("ending", [(Code.ABORTED, "STREAM_REPLACED"), ()])
async def test_an_action_that_crosses_the_end_of_the_stream_does_not_hide_why_it_ended(ending):
    async def one_stream(calls, open_stream):
        runner = Runner(
            open_stream,
            Join(),
            on_turn=lambda entry, turn: runner.answer(entry, turn, turn.call()),
            on_event=print,
            on_trouble=lambda trouble: pytest.fail(trouble.message),
        )
        running, call = asyncio.create_task(runner.run()), await calls.get()
        for number in range(3):
            await call.send(turn_event(f"1.{number}"))
        call.end(*ending)
        (outcome,) = await asyncio.gather(running, return_exceptions=True)
        assert (outcome.code, outcome.reason) == ending if ending else outcome is None

    async with scripted_server() as server:
        for _ in range(20):
            await one_stream(*server)


async def test_a_stand_in_says_so_also_when_it_is_sent_again(bot):
    call = await bot.calls.get()
    await call.send(turn_event("1.1"))
    turn = await bot.turns.get()
    bot.runner.answer(2, turn, turn.default(), pb.FAULT_KIND_ERROR)
    said = [pb.Action(turn_id="1.1", kind=pb.ACTION_KIND_FOLD, stands_in_for=pb.FAULT_KIND_ERROR)]
    assert await call.actions() == said
    call.end(Code.UNAVAILABLE, "UNAVAILABLE")
    assert await (await bot.calls.get()).actions() == said


async def test_a_program_that_holds_one_turn_declares_no_leagues_and_a_new_table_ends_its_turn(bot):
    call = await bot.calls.get()
    await call.send(turn_event("1.1"), turn_event("2.1"))
    old, new = await bot.turns.get(), await bot.turns.get()
    assert call.join.abilities.games and not call.join.abilities.leagues
    assert bot.runner.open_turns == {2: new} and not bot.runner.answer(2, old, old.call())


async def test_in_a_league_an_entry_holds_a_turn_at_each_table():
    async with scripted_server() as server:
        bot = Bot(*server, leagues=True)
        call = await bot.calls.get()
        await call.send(*map(turn_event, ("1.1", "2.1", "3.1", "2.1", "3.2")))
        turns = [await bot.turns.get() for _ in range(4)]
        assert call.join.abilities.leagues
        assert [(turn.id, turn.table) for turn in turns] == [("1.1", 1), ("2.1", 2), ("3.1", 3), ("3.2", 3)]
        assert [bot.runner.is_open(turn) for turn in turns] == [True, True, False, True]
        assert [bot.runner.answer(2, turn, turn.call()) for turn in turns] == [True, True, False, True]
        assert [action.turn_id for action in await call.actions(3)] == ["1.1", "2.1", "3.2"]

        await call.send(turn_event("1.1"), turn_event("2.2"), receipts=[{"turn_id": "1.1"}])
        assert (await bot.turns.get()).id == "2.2"
        call.end()
        await bot.running
