"""What a player settles between turns: sitting out, the standing choices and a deal."""

import pytest

from poque.internal.v1.attendance_pb2 import AttendRequest
from poque.plan import make_plan
from poque.rules.opening import forced_bets
from poque.tournament.machine import deals, director
from poque.tournament.machine.state import DealMethod, DealState
from poque.v1 import lobby_pb2
from poque.v1 import tournament_pb2 as api
from poque.wire.plan import level_to_proto
from tests.table.test_machine import Room as TableRoom
from tests.table.test_machine import seating
from tests.tournament.commands.test_dispatch import reason_of, started
from tests.tournament.room import MINUTE, Room
from tests.tournament.service import Service


def entry(service, account):
    return lobby_pb2.GetEntryResponse.FromString(service.send(account, get_entry={}).reply).entry


def latest_hand(service):
    return next(order.play for _, order in reversed(service.orders) if order.HasField("play"))


def timeouts_in_next_hand(service):
    hand = latest_hand(service)
    service.play(1, hand, [player.stack for player in hand.players])
    return {player.entry: player.timeouts for player in latest_hand(service).players}


def test_a_player_sits_out_from_the_next_hand_until_they_say_that_they_are_back():
    service = started(3)
    service.send(1, sit_out={})
    [told] = service.entry_events(api.ENTRY_CHANGE_SITTING_OUT)
    assert (told.to_entry, told.tournament.entry_changed.entry.sitting_out) == (1, True)
    assert [each.entry for each in service.orders[-1][1].seat.occupants if each.sitting_out] == [1]
    assert timeouts_in_next_hand(service) == {1: 2, 2: 0, 3: 0}

    service.send(1, attend=AttendRequest(stream_id="again"))
    assert entry(service, 1).sitting_out
    assert timeouts_in_next_hand(service) == {1: 2, 2: 0, 3: 0}

    service.send(1, come_back={})
    assert not entry(service, 1).sitting_out
    assert len(service.entry_events(api.ENTRY_CHANGE_BACK)) == 1
    assert timeouts_in_next_hand(service) == {1: 0, 2: 0, 3: 0}


def test_only_a_seated_player_sits_out_and_it_ends_with_their_seat():
    waiting = Service()
    waiting.register(1)
    assert reason_of(lambda: waiting.send(1, sit_out={})) == "NOT_STARTED"

    service = started(3)
    hand = latest_hand(service)
    loser = hand.players[0].entry
    service.send(loser, sit_out={})
    service.play(1, hand, [0, 150, 150])
    assert not entry(service, loser).sitting_out
    assert reason_of(lambda: service.send(loser, sit_out={})) == "NOT_PLAYING"


def test_a_change_of_standing_choices_is_told_to_its_player_alone():
    service = started(2)
    service.send(2, set_standing_choices={"choices": {"age_blind": 7}})
    [told] = service.entry_events(api.ENTRY_CHANGE_CHOICES)
    assert (told.to_entry, told.tournament.entry_changed.entry.choices.age_blind) == (2, 7)


def test_the_offered_range_of_the_ages_blind_is_what_a_table_would_post():
    levels = [{"blind": 50, "min_bet": 100, "limit": 401}]
    level = make_plan({"name": "Test", "game": "draw-1895", "levels": levels}).level(1)
    offered = level_to_proto(level).offered_choices
    posted = [forced_bets(level.game, level.stakes, [9000] * 2, age_blind=asked) for asked in (1, 5000)]
    assert [each.blinds[0].chips for each in posted] == [offered.least_age_blind, offered.most_age_blind]
    assert (offered.least_age_blind, offered.most_age_blind) == (50, 200)


@pytest.mark.parametrize("has_begun", [False, True])
def test_a_table_passes_over_one_who_sits_out_before_the_hand_begins_and_not_after(has_begun):
    table = TableRoom()
    table.play(not_before_ms=0 if has_begun else 1000)
    sitting_out = seating(3, version=2)
    sitting_out["occupants"][2]["sitting_out"] = True
    table.send(seat=sitting_out)
    if not has_begun:
        table.now_ms = 1000
        table.send(time_up=True)
    table.act("CALL")
    assert table.turn.to_entry == (3 if has_begun else 1)
    # A replay tells from the record why the turn was passed over.
    recorded = table.journaled.machine.live.record.order.seating.occupants
    assert [each.entry for each in recorded if each.sitting_out] == ([] if has_begun else [3])


def test_a_deal_does_not_lapse_in_a_pause():
    room = Room.started(3, entries={"late_levels": 0}, clock={"turn_ms": MINUTE})
    deal = room.do(deals.propose, room[1], DealMethod.CHIPS)
    room.play()
    room.direct(director.pause)
    room.wait(60 * MINUTE)
    room.direct(director.resume)
    room.wait(2 * MINUTE - 1)
    assert deal.state is DealState.PROPOSED
    room.wait(1)
    assert deal.state is DealState.LAPSED
