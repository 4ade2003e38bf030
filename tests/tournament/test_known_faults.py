"""Faults that other tournament servers have had."""

from poque.internal.v1.attendance_pb2 import AttendRequest, AttendResponse
from poque.internal.v1.table_pb2 import HandResult, TableCommand
from poque.internal.v1.tournament_pb2 import HandPlayed, Occurrence, TournamentCommand
from poque.tournament.adapter import TournamentMachine
from poque.v1 import director_pb2, lobby_pb2
from poque.v1 import tournament_pb2 as api
from poque.v1.account_pb2 import Account
from poque.v1.game_pb2 import GameChoice
from tests.tournament.room import MINUTE, NOON, Room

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


class Service:
    """The machine as the writer runs it."""

    def __init__(self, **settings):
        self.machine = TournamentMachine("t", b"")
        self.events, self.orders = [], []
        settings = api.TournamentSettings(name="Test", game=GameChoice(name="draw-1895"), **settings)
        self.creation = director_pb2.CreateTournamentRequest(settings=settings)
        self.create()

    def create(self):
        self.send(create_tournament=self.creation, occurrence=Occurrence(series_id="s", due_ms=NOON))

    def send(self, account=0, **command):
        caller = Account(id=f"a{account}", name=f"Player {account}")
        step = self.machine.apply(TournamentCommand(caller=caller, **command).SerializeToString(), NOON)
        self.events += [event.tournament for post in step.posts for event in post.events]
        self.orders += [TableCommand.FromString(order.command) for order in step.errands]
        return step

    def register(self, *accounts):
        for account in accounts:
            self.send(account, register=lobby_pb2.RegisterRequest())

    def read(self):
        return lobby_pb2.GetTournamentResponse.FromString(self.send(get_tournament={}).reply).tournament


def test_a_player_who_reconnects_twice_is_placed_once():
    service = Service(stack=100)
    service.register(1, 2)
    service.send(time_up=True)
    order = service.orders[0].play
    for stream in ("first", "second", "third"):
        step = service.send(1, attend=AttendRequest(stream_id=stream))
        assert step.posts[0].takeover.stream_id == stream
        assert dict(AttendResponse.FromString(step.reply).tables) == {1: 1}

    stacks, zeros = [0 if player.entry == 1 else 200 for player in order.players], [0, 0]
    result = HandResult(number=1, stacks=stacks, time_banks_ms=zeros, timeouts=zeros, returns=zeros)
    for stream in ("fourth", "fifth"):
        service.send(hand_played=HandPlayed(table=1, result=result))
        service.send(1, attend=AttendRequest(stream_id=stream))
    changes = [event.entry_changed for event in service.events]
    placed = [
        (each.entry.number, each.entry.place) for each in changes if each.change == api.ENTRY_CHANGE_PLACED
    ]
    assert placed == [(1, 2), (2, 1)]


def test_prizes_read_before_a_late_entry_are_not_stale_after_it():
    prizes = api.PrizeSettings(buy_in=11, shares=[50, 30, 20])
    service = Service(prizes=prizes, entries=api.EntrySettings(late_levels=1))
    service.register(*range(1, 11))
    service.send(time_up=True)
    assert service.read().prizes == [55, 33, 22]
    service.register(11)
    assert service.read().prizes == [61, 36, 24]


def test_a_start_delivered_twice_seats_the_field_once():
    service = Service(house_bots=api.HouseBotSettings(fill_to=13))
    service.register(1)
    start = director_pb2.StartTournamentRequest(request_id="once")
    first = service.send(start_tournament=start)
    service.machine = TournamentMachine("t", service.machine.snapshot())
    assert service.send(start_tournament=start).reply == first.reply
    service.send(time_up=True)
    service.create()

    counts = service.read().counts
    assert (counts.entrants, counts.tables, counts.chips_in_play) == (13, 3, 130_000)
    assert sorted(len(order.play.players) for order in service.orders) == [4, 4, 5]
