import pytest

from poque.errors import Refusal
from poque.rules.versions import FIRST
from poque.table.clocks import GRACE_MS
from tests.table.heads_up import deal, moves, run_out_the_clock
from tests.table.test_machine import TURN_MS, Room


def test_a_bot_that_is_always_late_drains_its_bank_and_then_times_out():
    room, banks = Room(), [3000]
    while not any(result.turns_timed_out for result in room.results):
        deal(room, first={"time_bank_ms": banks[-1]})
        room.now_ms += 1512
        try:
            room.act("FOLD")
        except Refusal as refusal:
            assert "it timed out" in refusal.message
        banks.append(room.results[-1].time_banks_ms[1])
    assert banks == [3000, 2488, 1976, 1464, 952, 440, 0, 0]


@pytest.mark.parametrize(
    ("taken_ms", "bank_ms", "thinking_ms", "timed_out"),
    [
        pytest.param(-500, 400, 9000, False, id="the clock is set back"),
        pytest.param(TURN_MS, 400, 8000, False, id="the turn's own time"),
        pytest.param(TURN_MS + 1, 399, 7999, False, id="into the bank"),
        pytest.param(TURN_MS + 400, 0, 7600, False, id="at the deadline"),
        pytest.param(TURN_MS + 400 + GRACE_MS, 0, 7600 - GRACE_MS, False, id="in the grace"),
        pytest.param(TURN_MS + 401 + GRACE_MS, 0, 7600, True, id="after the grace"),
    ],
)
def test_what_each_kind_of_lateness_costs(taken_ms, bank_ms, thinking_ms, timed_out):
    room = Room()
    room.now_ms = 10_000
    deal(room, first={"time_bank_ms": 400, "thinking_ms": 9000}, second={"thinking_ms": 50})
    room.now_ms += taken_ms
    if timed_out:
        with pytest.raises(Refusal, match="timed out"):
            room.act("CALL")
    else:
        room.act("FOLD")
    [result] = room.results
    assert (result.time_banks_ms, result.thinking_ms) == ([0, bank_ms], [50, thinking_ms])
    assert [(move.timed_out, move.refused) for move in moves(room.events)] == [(timed_out, False)]


@pytest.mark.parametrize("taken_ms", [500, TURN_MS + 300, 60_000])
def test_an_answer_that_the_platform_held_up_costs_nothing(taken_ms):
    room = deal(first={"time_bank_ms": 400, "thinking_ms": 9000}, second={"thinking_ms": 9000})
    room.now_ms += taken_ms
    room.act("CALL", held_up=True)
    room.journaled.rebuild()
    room.act("RAISE", raise_to=20)
    room.act("FOLD")
    assert (room.results[0].time_banks_ms, room.results[0].thinking_ms) == ([0, 400], [9000, 9000])


@pytest.mark.parametrize(("thought_ms", "left_ms"), [(0, 9000), (30, 8970), (5000, 8100), (None, 8100)])
def test_a_wait_behind_the_gateway_costs_no_thinking_time(thought_ms, left_ms):
    room = deal(first={"thinking_ms": 9000}, second={"thinking_ms": 9000})
    room.now_ms += 900
    room.act("FOLD", thought_ms=thought_ms)
    assert room.results[0].thinking_ms == [9000, left_ms]


def test_a_turn_that_starts_again_has_cost_no_thinking_time():
    room = deal(first={"thinking_ms": 700}, second={"thinking_ms": 700})
    room.now_ms = 60_000
    room.send(resume=True)
    assert room.turn.turn.thinking_left.ToMilliseconds() == 700
    room.now_ms += 100
    room.act("FOLD")
    assert room.results[0].thinking_ms == [700, 600]


def test_under_the_first_rules_a_late_answer_is_played_and_leaves_the_bank():
    room = deal(first={"time_bank_ms": 438}, rules_version=FIRST)
    room.now_ms = 5000
    room.act("FOLD")
    assert (room.results[0].time_banks_ms, room.results[0].timeouts) == ([0, 438], [0, 0])


@pytest.mark.parametrize(
    ("thinking_ms", "bank_time_ms", "deadline_ms"),
    [(None, TURN_MS, TURN_MS + 400), (9000, TURN_MS, TURN_MS + 400), (1100, TURN_MS, 1100), (300, 300, 300)],
)
def test_a_turn_tells_its_own_time_from_the_banks_and_never_outlasts_the_thinking_time(
    thinking_ms, bank_time_ms, deadline_ms
):
    thinking = {"thinking_ms": thinking_ms}
    room = deal(first={"time_bank_ms": 400, **thinking}, second=thinking)
    turn, began = room.turn.turn, room.events[-2].turn_began
    assert (turn.bank_time, turn.hand.deadline) == (began.bank_time, began.deadline)
    assert (turn.bank_time.ToMilliseconds(), turn.hand.deadline.ToMilliseconds()) == (
        bank_time_ms,
        deadline_ms,
    )
    assert (turn.thinking_left.ToMilliseconds() if turn.HasField("thinking_left") else None) == thinking_ms


def test_9_4_once_the_thinking_time_is_spent_turns_are_taken_at_once_and_counted():
    room = deal(first={"thinking_ms": 9000}, second={"thinking_ms": 300})
    room.act("CALL")
    run_out_the_clock(room)
    assert room.turn.to_entry == 2
    room.act("RAISE", raise_to=10)
    [result] = room.results
    assert (result.thinking_ms, result.turns_timed_out, result.timeouts) == ([0, 9000], [3, 0], [1, 0])
    assert [event.to_entry for event in room.events if event.HasField("turn")] == [2, 1, 2]


def test_a_turn_gives_each_players_lasting_id():
    occupants = [
        {"entry": 2, "seat": 1, "account_id": "ada"},
        {"entry": 1, "seat": 2, "account_id": "house", "crew": 1, "strategy": "book"},
    ]
    turn = deal(seating={"version": 1, "seat_count": 2, "occupants": occupants}).turn.turn
    assert ([player.entry for player in turn.hand.players], turn.player_ids) == (
        [1, 2],
        ["house/book", "ada"],
    )
