"""Section 4 of the tournament rules."""

import pytest

from poque.tournament.commands import views
from poque.tournament.machine import director, entries, hands, purchases
from tests.tournament.room import MINUTE, SECOND, Room

LATE = {"late_levels": 2, "re_entries": 1}
REBUYS = {"levels": 1, "most": 2, "cost": 7, "chips": 80}
TURN = 30 * SECOND


def chips_in_play(room):
    return sum(entry.chips + entry.chips_bought for entry in room.t.entries.values())


def test_rule_4_1_late_registration_runs_to_the_end_of_a_stated_level():
    room = Room.started(4, entries=LATE)
    room.wait(20 * MINUTE - 1)
    late = room.register(5)
    assert (late.chips, late.table) == (100, 1)
    assert late not in room.players(1)
    room.play()
    assert late not in room.players(1), "this seat would deal, and give the age to the same player again"
    room.play()
    assert late in room.players(1)
    room.wait(1)
    with room.refuses("ENTRIES_CLOSED"):
        room.register(6)
    room.direct(director.set_level, 1)
    with room.refuses("ENTRIES_CLOSED"):
        room.register(6)


def test_rule_4_1_a_late_entrant_gets_a_random_free_seat():
    seats = set()
    for seed in range(40):
        room = Room.started(2, entries=LATE, seating="random", seed=str(seed))
        seats.add((room.register(3).seat - room[1].seat) % 6)
    assert seats == {1, 2, 3, 4, 5}


def test_rule_4_1_with_no_free_seat_a_table_opens_and_the_tables_are_balanced():
    room = Room.started(12, entries=LATE)
    assert room.register(13).table == 3
    room.play(1)
    room.play(2)
    room.play(1)
    assert room.sizes() == [5, 4, 4]


def test_rule_4_2_re_entry_needs_a_player_to_be_out_and_counts_as_a_new_entry():
    room = Room.started(6, entries=LATE)
    with room.refuses("NOT_OUT"):
        room.do(entries.re_enter, room[1])
    assert views.tournament(room.t).paid_places == 1
    room.bust(room[1])
    room.do(entries.re_enter, room[1])
    assert (room[1].chips, room.place(room[1]), room.t.pool, room.balance(room[1])) == (100, 0, 70, -20)
    assert views.tournament(room.t).paid_places == 2
    room.play()
    room.bust(room[1])
    with room.refuses("NO_RE_ENTRY_LEFT"):
        room.do(entries.re_enter, room[1])


def test_rule_4_2_a_rebuy_needs_the_starting_stack_or_less_and_comes_between_hands():
    room = Room.started(3, rebuys=REBUYS)
    room.do(purchases.rebuy, room[1])
    assert (room[1].chips, room.t.pool) == (100, 37)
    with room.refuses("STACK_TOO_LARGE"):
        room.do(purchases.rebuy, room[1])
    room.bust(room[1])
    assert room[1].chips == 80 and room[1] in room.players(1)

    room.wait(10 * MINUTE)
    with room.refuses("REBUYS_CLOSED"):
        room.do(purchases.rebuy, room[1])


def test_rule_4_2_a_player_with_no_chips_has_one_turn_to_rebuy_without_holding_up_his_table():
    room = Room.started(4, rebuys=REBUYS)
    room.bust(room[1], room[2])
    assert {entry.number for entry in room.players(1)} == {3, 4}
    room.wait(TURN - 1)
    room.do(purchases.rebuy, room[1])
    room.wait(1)
    assert (room.place(room[1]), room.place(room[2])) == (0, 4)
    with room.refuses("NOT_PLAYING"):
        room.do(purchases.rebuy, room[2])
    room.play()
    assert {entry.number for entry in room.players(1)} == {1, 3, 4}


def test_rule_4_2_a_player_with_no_chips_declines_the_rebuy_or_re_enters_at_once():
    room = Room.started(4, rebuys=REBUYS, entries=LATE)
    with room.refuses("NO_REBUY_OFFERED"):
        room.do(purchases.decline_rebuy, room[1])
    room.bust(room[1], room[2])
    assert views.own_entry(room.t, room[2]).may_buy.re_entry
    room.do(entries.re_enter, room[2])
    room.do(purchases.decline_rebuy, room[1])
    assert (room.place(room[1]), room.t.rebuy_offers) == (4, {})
    assert (room.place(room[2]), room[2].chips, room.balance(room[2]), chips_in_play(room)) == (
        0,
        100,
        -20,
        500,
    )


def test_rule_4_3_the_last_rebuy_declined_ends_the_tournament():
    room = Room.started(2, rebuys=REBUYS)
    room.bust(room[1])
    with room.refuses("NO_RE_ENTRY_LEFT"):
        room.do(entries.re_enter, room[1])
    room.do(purchases.decline_rebuy, room[1])
    assert room.t.phase == "finished"


def test_a_player_who_lets_his_rebuy_lapse_is_placed_by_when_he_lost_his_chips():
    room = Room.started(3, rebuys=REBUYS, house_bots={"counts": {"caller": 2}})
    room.pay(1, {1: 50, 4: 40})
    room.bust(room[1], room[4])
    room.bust(room[5])
    room.wait(TURN)
    assert [room.place(room[number]) for number in (4, 1, 5)] == [5, 4, 3]


def test_rule_4_2_one_add_on_comes_when_the_rebuys_end_and_stands_through_the_break():
    structure = {"level_ms": 10 * MINUTE, "break_every": 1, "break_ms": 5 * MINUTE}
    room = Room.started(3, rebuys=REBUYS, add_on={"cost": 5, "chips": 300}, structure=structure)
    with room.refuses("ADD_ON_NOT_OFFERED"):
        room.do(purchases.take_add_on, room[1])
    room.wait(15 * MINUTE - 1)
    room.do(purchases.take_add_on, room[1])
    with room.refuses("NO_ADD_ON_LEFT"):
        room.do(purchases.take_add_on, room[1])
    assert (room[1].chips, room.t.pool, room.t.entries_open) == (100, 35, True)
    room.play()
    room.wait(1)
    assert (room[1].chips, room.t.entries_open) == (400, False)
    with room.refuses("ADD_ON_NOT_OFFERED"):
        room.do(purchases.take_add_on, room[2])


def test_rule_4_3_places_and_prizes_are_provisional_until_entries_close():
    room = Room.started(3, entries=LATE, prizes={"shares": [50, 30, 20]})
    room.bust(room[1])
    shown = views.entry(room.t, room[1])
    assert (shown.place, shown.prize, shown.provisional) == (3, 6, True)
    room.register(4)
    room.wait(20 * MINUTE)
    shown = views.entry(room.t, room[1])
    assert (shown.place, shown.prize, shown.provisional) == (4, 0, False)


def test_rule_4_3_entries_close_early_if_one_player_is_left_and_no_rebuy_is_pending():
    room = Room.started(2, entries=LATE)
    room.bust(room[1])
    assert room.t.phase == "finished"

    room = Room.started(2, entries=LATE, rebuys=REBUYS)
    room.bust(room[1])
    room.wait(TURN - 1)
    assert room.t.entries_open
    room.wait(1)
    assert (room.t.phase, room[2].prize) == ("finished", 20)


def test_a_rebuy_on_offer_outlasts_the_rebuy_period():
    room = Room.started(3, rebuys=REBUYS)
    room.wait(10 * MINUTE - SECOND)
    room.bust(room[1])
    room.wait(2 * SECOND)
    room.do(purchases.rebuy, room[1])
    assert (room[1].chips, room.t.entries_open) == (80, False)


def test_rule_4_4_the_chips_in_play_equal_those_issued_less_those_removed():
    room = Room.started(4, entries=LATE, rebuys=REBUYS)
    room.register(5)
    room.do(purchases.rebuy, room[1])
    room.direct(director.disqualify, room[2])
    assert chips_in_play(room) == views.tournament(room.t).counts.chips_in_play == 580
    room.pay(1, {2: 130})
    assert chips_in_play(room) == views.tournament(room.t).counts.chips_in_play == 450


@pytest.mark.parametrize("stacks", [[100, 101], [201, -1], [200]])
def test_rule_4_4_a_result_that_makes_or_loses_a_chip_is_refused(stacks):
    room = Room.started(2)
    with room.refuses("BAD_HAND_RESULT"):
        room.play(stacks=stacks)


def test_a_hands_result_applies_once():
    room = Room.started(2)
    result = room.result(1, [150, 50])
    for _ in range(2):
        room.do(hands.take_result, result)
    assert (room.t.counts.hands, room.t.tables[1].hands_dealt) == (1, 2)
