"""Faults that other tournament servers have had."""

from poque.internal.v1.attendance_pb2 import AttendRequest, AttendResponse
from poque.tournament.commands.dispatch import TournamentMachine
from poque.v1 import director_pb2
from poque.v1 import tournament_pb2 as api
from poque.v1.settings_pb2 import EntrySettings, HouseBotSettings, PrizeSettings
from tests.tournament.room import MINUTE, Room
from tests.tournament.service import Service

BREAKS = {"level_ms": 10 * MINUTE, "break_every": 1, "break_ms": 5 * MINUTE}
WINNER_TAKES_ALL = {"shares": [100]}


def test_rule_3_3_a_break_falls_due_while_a_table_has_one_player():
    room = Room.started(12, structure=BREAKS, prizes=WINNER_TAKES_ALL)
    room.bust_at(1, 5)
    room.wait(10 * MINUTE)
    assert (room.sizes(), room.t.clock.break_ends is not None) == ([6, 1], True)
    room.play(2)
    assert (room.sizes(), room.dealing()) == ([4, 3], [])
    room.wait(5 * MINUTE)
    assert room.dealing() == [1, 2]


def test_rule_3_3_a_break_ends_though_a_table_still_has_one_player():
    room = Room.started(4, seats=2, structure=BREAKS, prizes=WINNER_TAKES_ALL)
    room.bust_at(1)
    room.wait(10 * MINUTE)
    room.play(2)
    room.wait(5 * MINUTE)
    assert (room.sizes(), room.dealing()) == ([2, 1], [2])


def test_rule_3_3_a_break_falls_due_while_a_table_is_being_broken():
    room = Room.started(13, structure=BREAKS)
    room.wait(10 * MINUTE - 1)
    room.bust_at(1)
    room.wait(1)
    assert list(room.t.closing) == [1], "the table has not confirmed that it is closed"
    room.play(2)
    room.bust_at(3, 3)
    assert (room.sizes(), room.dealing()) == ([5, 4], [])
    room.wait(5 * MINUTE)
    assert room.dealing() == [2, 3]


def test_rule_3_3_a_break_falls_due_while_the_final_table_is_being_drawn():
    room = Room.started(7, structure=BREAKS, prizes=WINNER_TAKES_ALL)
    room.bust_at(1)
    room.wait(10 * MINUTE)
    room.play(2)
    assert (room.sizes(), room.dealing()) == ([6], [])
    room.wait(5 * MINUTE)
    assert len(room.players(1)) == 6


def test_a_player_who_reconnects_twice_is_placed_once():
    service = Service(stack=100)
    service.register(1, 2)
    service.send(time_up=True)
    table, order = service.orders[0]
    for stream in ("first", "second", "third"):
        step = service.send(1, attend=AttendRequest(stream_id=stream))
        assert step.batches[0].takeover.stream_id == stream
        assert dict(AttendResponse.FromString(step.reply).tables) == {1: 1}

    for stream in ("fourth", "fifth"):
        service.play(table, order.play, [0 if player.entry == 1 else 200 for player in order.play.players])
        service.send(1, attend=AttendRequest(stream_id=stream))
    told = [event.tournament.entry_changed.entry for event in service.entry_events(api.ENTRY_CHANGE_PLACED)]
    placed = [(entry.number, entry.place) for entry in told]
    assert placed == [(1, 2), (2, 1)]


def test_prizes_read_before_a_late_entry_are_not_stale_after_it():
    prizes = PrizeSettings(buy_in=11, shares=[50, 30, 20])
    service = Service(prizes=prizes, entries=EntrySettings(late_levels=1))
    service.register(*range(1, 11))
    service.send(time_up=True)
    assert service.read().prizes == [55, 33, 22]
    service.register(11)
    assert service.read().prizes == [61, 36, 24]


def test_a_start_delivered_twice_seats_the_field_once():
    service = Service(house_bots=HouseBotSettings(fill_to=13))
    service.register(1)
    start = director_pb2.StartTournamentRequest(request_id="once")
    first = service.send(start_tournament=start)
    service.machine = TournamentMachine("t", service.machine.snapshot())
    assert service.send(start_tournament=start).reply == first.reply
    service.send(time_up=True)
    service.create()

    counts = service.read().counts
    assert (counts.entrants, counts.tables, counts.chips_in_play) == (13, 3, 130_000)
    assert sorted(len(order.play.players) for _, order in service.orders) == [4, 4, 5]
