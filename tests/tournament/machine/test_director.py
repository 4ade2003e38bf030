"""Section 6 of the tournament rules."""

import pytest

from poque.plan import SettingError
from poque.rules import versions
from poque.tournament.machine import clock, director, entries, no_shows
from tests.tournament.room import MINUTE, NOON, WHY, Room, member


def with_levels(*levels):
    return lambda plan, first: plan.with_levels(first, levels)


def test_rule_6_each_act_of_the_directors_is_recorded_with_its_reason():
    room = Room(3, entries={"late_levels": 5})
    acts = [
        ("edit", director.edit, room.t.plan.changed(name="Renamed"), None),
        ("start", director.start),
        ("pause", director.pause),
        ("resume", director.resume),
        ("add-time", director.add_time, MINUTE),
        ("set-level", director.set_level, 3),
        ("edit", director.edit_levels, 0, with_levels({"blind": 9})),
        ("enter", director.add_player, member(4)),
        ("enter", director.add_house_bots, "caller", 1),
        ("withdraw", director.withdraw, room[1]),
        ("disqualify", director.disqualify, room[2]),
        ("announce", director.announce, "Supper is served."),
        ("cancel", director.cancel),
    ]
    for _, *act in acts:
        room.direct(*act)
    assert [line.kind for line in room.record if line.why == WHY] == ["create", *(kind for kind, *_ in acts)]
    assert [line.number for line in room.record] == list(range(1, len(room.record) + 1))
    for _, *act in acts:
        with room.refuses("TOURNAMENT_OVER"):
            room.direct(*act)


def test_rule_6_each_move_place_and_prize_is_recorded_with_its_reason():
    room = Room.started(13)
    room.play_out()
    assert sorted(line.entry for line in room.lines("place")) == list(range(1, 14))
    assert {line.entry for line in room.lines("prize")} == {
        n for n, each in room.t.entries.items() if each.prize
    }
    assert "Table 1 was broken." in {line.why.reason for line in room.lines("move")}
    assert all(line.why.reason for kind in ("move", "place", "prize") for line in room.lines(kind))


def test_rule_6_time_is_added_to_the_level_or_to_the_break():
    room = Room.started(2, structure={"level_ms": 10 * MINUTE, "break_every": 1, "break_ms": 5 * MINUTE})
    room.direct(director.add_time, 3 * MINUTE)
    room.wait(13 * MINUTE - 1)
    assert room.t.clock.level == 1
    room.wait(1)
    room.play()
    room.direct(director.add_time, -60 * MINUTE)
    room.wait(0)
    assert (room.dealing(), clock.level_time_left_ms(room.t)) == ([1], 10 * MINUTE)
    with room.refuses("LEVEL_IN_TIME"):
        room.direct(director.add_hands, 1)
    with room.refuses("BAD_AMOUNT"):
        room.direct(director.add_time, 0)


def test_rule_6_hands_added_to_a_level_set_a_waiting_table_going():
    room = Room.started(12, structure={"level_hands": 1})
    room.play(1)
    room.direct(director.add_hands, 1)
    assert (room.dealing(), room.t.clock.level) == ([1, 2], 1)
    with room.refuses("LEVEL_IN_HANDS"):
        room.direct(director.add_time, MINUTE)


def test_rule_6_a_change_of_level_starts_it_in_full_from_the_next_hand():
    room = Room.started(2)
    room.wait(4 * MINUTE)
    room.direct(director.set_level, 7)
    assert (room.t.tables[1].hand.level, clock.level_time_left_ms(room.t)) == (1, 10 * MINUTE)
    room.play()
    assert room.t.tables[1].hand.level == 7
    with room.refuses("BAD_LEVEL"):
        room.direct(director.set_level, 0)


def test_rule_6_the_director_adds_a_player_who_is_not_invited():
    room = Room(entries={"invited": [member(1)]})
    assert room.balance(room.direct(director.add_player, member(2))) == -10


def test_a_player_disqualified_before_the_start_has_his_buy_in_back_and_may_not_enter_again():
    room = Room(2)
    room.direct(director.disqualify, room[1])
    assert room.balance(room[1]) == 0
    with room.refuses("DISQUALIFIED"):
        room.register(1)


def test_add_player_takes_back_only_a_disqualification_made_before_the_start():
    room = Room(4, entries={"late_levels": 5})
    room.direct(director.disqualify, room[1])
    room.t.command_rules = versions.FIRST
    with room.refuses("DISQUALIFIED"):
        room.direct(director.add_player, member(1))
    room.t.command_rules = versions.LATEST
    entry = room.direct(director.add_player, member(1))
    assert (entry.in_field, entry.disqualified, room.balance(entry)) == (True, False, -10)
    assert [(line.kind, line.why) for line in room.record[-2:]] == [("reinstate", WHY), ("enter", WHY)]
    room.direct(director.start)
    room.direct(director.disqualify, entry)
    with room.refuses("DISQUALIFIED"):
        room.direct(director.add_player, member(1))


def test_each_refund_has_its_reason():
    room = Room(5, entries={"no_shows": "remove"})
    room.do(entries.withdraw, room[1])
    for number, act in enumerate((director.withdraw, director.disqualify, no_shows.remove), 2):
        room.direct(act, room[number])
    room.direct(director.edit, room.t.plan.changed(prizes={"buy_in": 4}), None)
    room.direct(director.cancel)
    assert [line.reason for line in room.ledger if line.kind == "refund"] == [
        "The player withdrew.",
        "The director withdrew the player.",
        "The director disqualified the player.",
        "The player was taken out as a no-show.",
        "The price was changed.",
        "The tournament was cancelled: Because.",
    ]


def test_rule_6_an_edit_before_the_start_keeps_the_entries():
    room = Room(5)
    plan = room.t.plan.changed(seats=3, prizes={"buy_in": 4}, entries={"roster": [member(1), member(6)]})
    with room.refuses("BAD_SETTINGS"):
        room.direct(director.edit, plan.changed(entries={"most": 4}), None)
    room.direct(director.edit, plan, NOON + MINUTE)
    room.wait(MINUTE)
    assert (room.sizes(), room.t.pool, room.balance(room[1])) == ([3, 3], 24, -4)
    with room.refuses("ALREADY_STARTED"):
        room.direct(director.edit, plan, None)


def test_rule_6_only_future_levels_can_be_edited_once_it_has_started():
    room = Room.started(6)
    room.wait(10 * MINUTE)
    level_two = room.t.level
    with room.refuses("LEVEL_BEGUN"):
        room.direct(director.edit_levels, 2, with_levels({"blind": 9}))
    with pytest.raises(SettingError, match="seats at most 4"):
        room.direct(director.edit_levels, 3, with_levels({"game": "twenty-card"}))
    room.direct(director.edit_levels, 0, with_levels({"blind": 9}))
    assert room.t.level == level_two
    room.wait(10 * MINUTE)
    assert room.t.level.stakes.blind == 9
