import pytest

from poque.errors import Refusal
from poque.internal.v1.table_pb2 import Description, HandResult
from poque.table.effects import LuckWanted
from tests.table.heads_up import deal


def folded():
    room = deal(measure_luck=True)
    [wanted] = room.act("FOLD").effects
    assert isinstance(wanted, LuckWanted)
    return room, wanted


def test_a_result_waits_for_its_luck_through_a_crash_and_takes_it_once():
    room, wanted = folded()
    assert room.events[-1].HasField("hand_ended") and not room.results and not room.records
    room.journaled.rebuild()
    assert room.send(resume=True).effects == (wanted,)
    assert not room.send(measured={"hand": 2, "luck": {"chips": 9}}).changed
    room.send(measured={"hand": 1, "luck": {"chips": -1.5}})
    assert not room.send(measured={"hand": 1, "luck": {"chips": 9}}).changed

    room.journaled.rebuild()
    assert ([result.luck for result in room.results], len(room.records)) == ([-1.5], 1)
    assert HandResult.FromString(room.send(play={"number": 1}).reply).luck == -1.5


def test_each_hand_has_a_seed_of_its_own():
    room, first = folded()
    room.send(measured={"hand": 1})
    [second] = deal(room, measure_luck=True).act("FOLD").effects
    assert first.question.seed != second.question.seed


def test_a_stream_that_opens_meanwhile_finds_the_table_between_hands():
    room, _ = folded()
    [event] = Description.FromString(room.send(describe={"entries": [1]}).reply).events
    assert not event.table_state.HasField("hand")
    assert [sitter.stack for sitter in event.table_state.sitters] == [1005, 995]


def test_a_hand_whose_table_closes_meanwhile_has_a_history_and_no_result():
    room, _ = folded()
    assert room.send(seat={"version": 2, "closed": True}).late_reply == b""
    assert len(room.records) == 1
    with pytest.raises(Refusal, match="broken"):
        room.send(play={"number": 1})
