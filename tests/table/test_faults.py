import pytest

from poque.archive.records import events_of
from poque.errors import Refusal
from poque.internal.v1.table_pb2 import HandRecord, RefusedTurn, TableSnapshot
from poque.table.machine import Table
from poque.table.turns import REMEMBERED
from poque.v1.table_pb2 import FAULT_KIND_ERROR, FAULT_KIND_ILLEGAL, FAULT_KIND_TIMEOUT
from tests.table.heads_up import deal, moves, run_out_the_clock
from tests.table.test_machine import Room, seating


def refusal_of(room, turn_id, entry=2, kind="ACTION_KIND_CHECK", **more):
    with pytest.raises(Refusal) as raised:
        room.send(act={"account_id": f"{entry:016}", "action": {"turn_id": turn_id, "kind": kind, **more}})
    return raised.value


def refused_turns(room):
    return list(HandRecord.FromString(room.records[-1]).refused)


def test_a_turn_counts_as_refused_once_and_through_a_crash():
    room = deal()
    assert refusal_of(room, "1.1").reason == "CANNOT_CHECK"
    room.journaled.rebuild()
    version = room.journaled.version
    assert refusal_of(room, "1.1", kind="ACTION_KIND_RAISE", raise_to=11).reason == "RAISE_TOO_SMALL"
    assert room.journaled.version == version
    room.act("CALL", stands_in_for=FAULT_KIND_ILLEGAL)
    room.act("RAISE", raise_to=20)
    last = room.turn
    for _ in range(2):
        room.act("FOLD", last, stands_in_for=FAULT_KIND_ERROR)

    assert (room.results[0].turns_refused, room.results[0].turns_timed_out) == ([0, 2], [])
    assert refused_turns(room) == [
        RefusedTurn(position=0, kind=FAULT_KIND_ILLEGAL, reason="CANNOT_CHECK"),
        RefusedTurn(position=2, kind=FAULT_KIND_ERROR),
    ]
    assert [move.refused for move in last.turn.hand.moves] == [True, False]
    assert [move.refused for move in moves(room.events)] == [True, False, True]
    assert moves(events_of(HandRecord.FromString(room.records[0]), None)) == moves(room.events)


def test_a_turn_that_is_refused_and_then_runs_out_counts_as_both():
    room = deal()
    refusal_of(room, "1.1")
    run_out_the_clock(room)
    assert (room.results[0].turns_refused, room.results[0].turns_timed_out) == ([0, 1], [0, 1])
    assert [(move.refused, move.timed_out) for move in moves(room.events)] == [(True, True)]


def test_no_one_can_count_a_fault_against_another_and_a_late_answer_is_none():
    room = deal()
    assert refusal_of(room, "1.1", entry=1).reason == "NOT_YOUR_TURN"
    room.act("CALL")
    assert refusal_of(room, "1.1", stands_in_for=FAULT_KIND_ERROR).reason == "TURN_NOT_OPEN"
    room.act("RAISE", raise_to=20)
    room.act("FOLD")
    assert (room.results[0].turns_refused, refused_turns(room)) == ([], [])


def test_a_client_may_not_claim_a_timeout_and_a_later_kind_of_fault_is_an_error():
    room = deal()
    refusal = refusal_of(room, "1.1", kind="ACTION_KIND_CALL", stands_in_for=FAULT_KIND_TIMEOUT)
    assert refusal.reason == "BAD_ACTION"
    room.act("CALL")
    room.act("RAISE", raise_to=20, stands_in_for=99)
    room.act("FOLD")
    assert [turn.kind for turn in refused_turns(room)] == [FAULT_KIND_ILLEGAL, FAULT_KIND_ERROR]


@pytest.mark.parametrize(("sitting_out", "counted"), [(False, [0, 1]), (True, [])])
def test_an_absent_players_turns_are_timeouts_unless_they_chose_to_sit_out(sitting_out, counted):
    seats = seating(2)
    seats["occupants"][1]["sitting_out"] = sitting_out
    assert deal(first={"timeouts": 2}, seating=seats).results[0].turns_timed_out == counted


def test_the_refusal_of_a_turn_that_is_not_open_says_what_became_of_it():
    room = deal()
    room.act("FOLD")
    run_out_the_clock(deal(room))
    deal(room).journaled.rebuild()
    never = "its table has opened no turn of that id"
    fates = {"1.1": "it has been answered", "1.2": "it timed out", "1.4": never, "1.0": never, "1.01": never}
    for turn_id, fate in fates.items():
        refusal = refusal_of(room, turn_id)
        assert (refusal.reason, fate in refusal.message) == ("TURN_NOT_OPEN", True)

    room.send(seat={"version": 2, "closed": True})
    assert "it is over" in refusal_of(room, "1.3").message
    assert "no such table is in play" in refusal_of(Room(), "1.1").message


def test_a_turn_too_old_to_remember_is_only_said_to_be_over():
    room = Room()
    room.journaled.machine = Table("t/1", TableSnapshot(turn_number=7).SerializeToString())
    assert "it is over" in refusal_of(room, "1.7").message
    for _ in range(REMEMBERED + 1):
        deal(room, first={"timeouts": 2})
    assert "it is over" in refusal_of(room, "1.8").message
    assert "it timed out" in refusal_of(room, "1.9").message
