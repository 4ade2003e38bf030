"""Section 3 of the tournament rules. A turn's own clock runs at the table, from what its order says."""

import pytest

from poque.internal.v1.table_pb2 import TableCommand
from poque.tournament.commands import orders, views
from poque.tournament.machine import clock, director, flow, hands
from poque.tournament.machine.outbox import Change, EntryNews
from tests.tournament.room import MINUTE, SECOND, Room

BREAKS = {"level_ms": 10 * MINUTE, "break_every": 1, "break_ms": 5 * MINUTE}
WINNER_TAKES_ALL = {"shares": [100]}


def order(room, table=1):
    standing = (each for each in orders.standing_orders(room.t) if each.kind is orders.Kind.PLAY)
    return TableCommand.FromString(next(each for each in standing if each.table == table).command).play


def time_left(room):
    room.t.now_ms = room.now
    return views.tournament(room.t).clock.time_left.ToMilliseconds()


def test_rule_3_1_a_new_level_applies_from_a_tables_next_hand():
    room = Room.started(12, levels=[{"blind": 1}, {"blind": 5}])
    room.wait(10 * MINUTE)
    room.play(1)
    assert (order(room, 1).stakes.blind, order(room, 2).stakes.blind) == (5, 1)


def test_rule_3_1_with_levels_in_hands_a_table_that_has_played_its_share_waits():
    room = Room.started(12, pace="fast", structure={})
    assert room.t.level.hands == 10
    for _ in range(10):
        room.play(1)
    assert room.dealing() == [2]
    room.wait(600 * MINUTE)
    for _ in range(10):
        assert order(room, 2).level == 1
        room.play(2)
    assert (order(room, 1).level, order(room, 2).level) == (2, 2)


def test_rule_3_1_a_table_that_cannot_deal_counts_as_done():
    room = Room.started(4, seats=2, structure={"level_hands": 3}, prizes=WINNER_TAKES_ALL)
    room.bust_at(1)
    for _ in range(3):
        room.play(2)
    assert (room.dealing(), order(room, 2).level) == ([2], 2)


def test_rule_3_1_a_new_or_redrawn_table_takes_the_highest_count():
    room = Room.started(12, structure={"level_hands": 5}, entries={"late_levels": 1})
    room.play(2)
    room.play(2)
    room.register(13)
    assert room.t.tables[3].level_hands == 3

    room = Room.started(7, structure={"level_hands": 5}, prizes=WINNER_TAKES_ALL)
    for _ in range(3):
        room.play(2)
    room.bust_at(1)
    room.play(2)
    assert order(room).level == 1
    room.play()
    assert order(room).level == 2


def test_rule_3_2_a_level_may_set_the_game_and_the_table_suits_every_game():
    room = Room.started(8, levels=[{"game": "modern-stud"}, {"game": "twenty-card"}])
    assert (room.sizes(), order(room).game.name) == ([4, 4], "modern-stud")
    room.wait(10 * MINUTE)
    room.play()
    assert order(room).game.name == "twenty-card"


def test_rule_3_2_after_the_last_listed_level_the_stakes_keep_rising():
    room = Room.started(2, levels=[{"blind": 2}], structure={"level_hands": 1, "break_every": 0})
    blinds = []
    for _ in range(20):
        blinds.append(order(room).stakes.blind)
        room.play()
    assert blinds == sorted(set(blinds))
    assert blinds[-1] > room.t.counts.chips_issued


def fold_around(room, count):
    for _ in range(count):
        room.play(room.dealing()[0])


def test_rule_3_2_players_whom_no_stakes_can_part_are_placed_by_chips():
    room = Room.started(3, levels=[{"blind": 75, "min_bet": 150}], prizes={"shares": [50, 30, 20]})
    players = room.players(1)
    room.play(stacks=[70, 150, 80])
    fold_around(room, 149)
    assert not room.t.over
    room.play()
    assert [room.place(entry) for entry in players] == [3, 1, 2]
    assert room.lines("finish")[0].why.reason.startswith("No chip was won in 150 hands")


def test_rule_3_2_there_is_no_stalemate_while_the_stakes_are_below_a_stack():
    room = Room.started(2, levels=[{"blind": 49, "min_bet": 99}])
    fold_around(room, 300)
    assert room.dealing() == [1]


@pytest.mark.parametrize("stacks", [None, [99, 101]])
def test_rule_3_2_a_stalemate_waits_for_the_hands_in_play_and_a_chip_won_ends_it(stacks):
    room = Room.started(4, seats=2, levels=[{"blind": 100}], prizes=WINNER_TAKES_ALL)
    fold_around(room, 200)
    assert (room.dealing(), room.t.over) == ([2], False)
    room.play(2, stacks)
    assert (room.dealing(), room.t.over) == (([1, 2], False) if stacks else ([], True))


def test_rule_3_2_a_late_entrant_ends_a_stalemate():
    room = Room.started(2, levels=[{"blind": 100}], entries={"late_levels": 1})
    fold_around(room, 99)
    room.register(3)
    fold_around(room, 149)
    assert not room.t.over


def test_rule_3_3_a_break_lets_each_table_finish_its_hand_and_stops_the_level_clock():
    room = Room.started(12, structure=BREAKS)
    room.wait(10 * MINUTE)
    room.play(1)
    assert room.dealing() == [2]
    room.wait(5 * MINUTE - 1)
    assert (room.dealing(), time_left(room)) == ([2], 10 * MINUTE)
    room.wait(1)
    assert (room.dealing(), order(room, 1).level, time_left(room)) == ([1, 2], 2, 10 * MINUTE)


def test_rule_3_3_a_pause_lets_each_table_finish_its_hand_and_stops_the_level_clock():
    room = Room.started(12)
    room.wait(4 * MINUTE)
    room.direct(director.pause)
    room.play(1)
    room.wait(90 * MINUTE)
    assert (room.dealing(), time_left(room)) == ([2], 6 * MINUTE)
    room.direct(director.resume)
    room.wait(MINUTE)
    assert (room.dealing(), time_left(room)) == ([1, 2], 5 * MINUTE)


def test_a_pause_stops_a_break_too():
    room = Room.started(2, structure=BREAKS)
    room.wait(11 * MINUTE)
    room.play()
    room.direct(director.pause)
    room.wait(60 * MINUTE)
    room.direct(director.resume)
    room.wait(4 * MINUTE - 1)
    assert room.dealing() == []
    room.wait(1)
    assert room.dealing() == [1]


def test_rule_3_4_an_order_carries_the_time_limit_and_what_is_left_of_each_time_bank():
    room = Room.started(2, clock={"turn_ms": 7 * SECOND, "time_bank_ms": 20 * SECOND})
    assert (order(room).turn_ms, order(room).players[0].time_bank_ms) == (7000, 20_000)
    room.play(time_banks_ms=[1234, 20_000])
    assert [player.time_bank_ms for player in order(room).players] == [20_000, 1234]


def test_rule_3_4_after_two_timeouts_running_a_player_is_absent_until_he_is_back():
    room = Room.started(3)
    sleeper = room.players(1)[0]
    room.play(timeouts=[1, 0, 0])
    assert not sleeper.absent
    room.play(timeouts=[0, 0, 2])
    assert EntryNews(Change.ABSENT, sleeper.number) in room.notices
    assert {player.entry: player.timeouts for player in order(room).players}[sleeper.number] == 2

    room.do(hands.come_back, sleeper)
    assert room.t.out.seatings == [1], "the hand in play hears of it"
    room.play(timeouts=[0, 3, 0], returns=[0, 0, 0])
    assert not sleeper.absent, "a result from before the table heard does not count"


@pytest.mark.parametrize("comes_back", [False, True])
def test_rule_3_4_if_all_are_absent_for_a_whole_level_places_go_by_chips(comes_back):
    room = Room.started(3, prizes={"shares": [50, 30, 20]})
    players = room.players(1)
    room.play(stacks=[70, 150, 80], timeouts=[2, 2, 2])
    room.wait(20 * MINUTE - 1)
    room.play(timeouts=[9, 9, 9])
    assert not room.t.over
    room.wait(1)
    if comes_back:
        room.do(hands.come_back, room[1])
    room.play(timeouts=[9, 9, 9], returns=[0, 0, 0])
    assert [room.place(entry) for entry in players] == ([0, 0, 0] if comes_back else [3, 1, 2])
    assert room.dealing() == ([1] if comes_back else [])


def test_rule_3_5_the_level_clock_gets_back_the_time_of_an_outage_once():
    room = Room.started(2)
    room.wait(4 * MINUTE)
    down_since = room.now
    room.now += 45 * MINUTE
    room.play()  # a result may come before the writer knows of the outage
    room.do(clock.skip_outage, down_since)
    room.do(clock.skip_outage, down_since)
    assert (room.t.clock.level, time_left(room)) == (1, 6 * MINUTE)
    assert [line.text for line in room.lines("outage")] == ["The clock is given back 45 minutes."]


def test_rule_3_5_the_turn_for_a_rebuy_starts_again_in_full():
    room = Room.started(3, rebuys={"levels": 1})
    room.bust(room[1])
    room.wait(29 * SECOND)
    room.now += MINUTE
    room.do(clock.skip_outage, room.now - MINUTE)
    room.wait(30 * SECOND - 1)
    assert not room.place(room[1])
    room.wait(1)
    assert room.place(room[1]) == 3


def test_a_late_timer_loses_no_time():
    room = Room.started(2, structure=BREAKS)
    room.now += 32 * MINUTE
    room.do(flow.wait)
    assert (room.t.clock.level, time_left(room)) == (3, 8 * MINUTE)


@pytest.mark.parametrize(("pace", "pause_ms"), [("human", 4 * SECOND), ("fast", None)])
def test_rule_3_6_human_pace_pauses_between_hands_and_fast_pace_never_waits(pace, pause_ms):
    room = Room.started(2, pace=pace)
    room.play()
    assert order(room).not_before_ms == (room.now + pause_ms if pause_ms else 0)


@pytest.mark.parametrize(("pace", "pause_ms"), [("human", 7 * SECOND), ("fast", None)])
def test_a_pause_leaves_time_to_show_the_last_streets_of_an_all_in(pace, pause_ms):
    room = Room.started(2, pace=pace)
    room.play(streets_run_out=3)
    assert order(room).not_before_ms == (room.now + pause_ms if pause_ms else 0)


def test_the_clock_tells_the_time_to_the_next_break():
    room = Room.started(2, structure=BREAKS | {"break_every": 3})
    room.wait(4 * MINUTE)
    room.t.now_ms = room.now
    reading = views.tournament(room.t).clock
    assert (reading.next_break_level, reading.time_to_break.ToMilliseconds()) == (3, 26 * MINUTE)
    assert (reading.running, reading.next_level.number) == (True, 2)


@pytest.mark.parametrize("paused", [False, True])
def test_a_clock_that_is_set_back_lengthens_neither_the_level_nor_the_rest(paused):
    room = Room.started(2)
    room.wait(4 * MINUTE)
    room.play()
    if paused:
        room.direct(director.pause)
    room.now -= 60 * MINUTE
    room.do(clock.skip_outage, room.now + 60 * MINUTE)
    if paused:
        room.direct(director.resume)
    assert time_left(room) == 6 * MINUTE
    assert [table.hand.not_before_ms for table in room.t.tables.values()] == [room.now]
