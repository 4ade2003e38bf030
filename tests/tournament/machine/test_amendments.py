"""Rule 6: what the director changes in play, and what the record says of every edit."""

import pytest

from poque.plan import SettingError, make_plan
from poque.tournament.machine import amendments, director, no_shows, snapshot
from tests.tournament.room import MINUTE, SECOND, WHY, Room, member

LEVEL = 10 * MINUTE
LATER = (*range(3, 60), 199, 200, 201, 5000)


def wanted(**settings):
    usual = {"name": "Test", "game": "draw-1895", "stack": 100, "structure": {"level_ms": LEVEL}}
    return make_plan(usual | settings)


def last_changes(room):
    line = [line for line in room.record if line.why == WHY and line.kind != "enter"][-1]
    return [tuple(change) for change in line.changes]


@pytest.mark.parametrize(
    "edit",
    [
        {"game": "holdem"},
        {"rules": {"limit": "pot"}},
        {"structure": {"level_hands": 3, "rise": 1.1, "break_every": 2}},
        {"levels": [{"game": "razz"}, {"game": "holdem"}, {"game": "bluff", "blind": 7}]},
    ],
)
def test_a_game_rules_or_structure_edited_in_play_hold_to_the_end(edit):
    room = Room.started(3, levels=[{"game": "stud-1864"}, {}])
    room.wait(LEVEL)
    before, plan = room.t.plan, wanted(seats=6, **edit)
    assert room.direct(amendments.amend, plan).too_late == []
    stored = snapshot.load(snapshot.dump(room.t)).plan
    assert [stored.level(number) for number in (1, 2)] == [before.level(1), before.level(2)]
    assert [stored.level(number) for number in LATER] == [plan.level(number) for number in LATER]


def test_the_old_game_does_not_come_round_after_a_later_edit_of_the_levels():
    room = Room.started(3)
    room.direct(amendments.amend, wanted(game="holdem", seats=6))
    room.direct(director.edit_levels, 3, lambda plan, first: plan.with_levels(first, [{"blind": 9}]))
    assert [room.t.plan.level(number).game.name for number in range(1, 20)] == ["draw-1895"] + 18 * ["holdem"]


def test_an_edit_in_play_takes_what_it_can_and_names_the_rest():
    room = Room.started(3, entries={"late_levels": 1}, rebuys={"levels": 2})
    room.wait(LEVEL)
    plan = wanted(entries={"late_levels": 5}, rebuys={"levels": 4}, clock={"turn_ms": 9000}, stack=500)
    left = room.direct(amendments.amend, plan).too_late
    assert sorted(left) == ["entries.late_levels", "rebuys.chips", "stack"]
    assert last_changes(room) == [("clock.turn", "30 seconds", "9 seconds"), ("rebuys.levels", "2", "4")]
    with pytest.raises(SettingError, match="seats at most 4"):
        room.direct(amendments.amend, wanted(game="twenty-card"))
    room[1].abilities = type(room[1].abilities)()
    with room.refuses("WOULD_SHUT_OUT"):
        room.direct(amendments.amend, wanted(game="holdem"))


def test_every_time_bank_gains_or_loses_the_difference_from_the_next_hand():
    room = Room.started(3, entries={"late_levels": 1})
    late = room.register(4)
    room.direct(amendments.set_turn_clock, None, 40 * SECOND)
    assert (late.time_bank_ms, room[1].time_bank_ms) == (40 * SECOND, 60 * SECOND)
    players = room.players(1)
    room.play(time_banks_ms=[60 * SECOND, 25 * SECOND, 5 * SECOND])
    room.play()
    assert [entry.time_bank_ms for entry in players] == [40 * SECOND, 5 * SECOND, 0]
    assert last_changes(room) == [("clock.time_bank", "1 minute", "40 seconds")]


def test_a_rebuy_on_offer_starts_again_with_a_new_turn():
    room = Room.started(4, rebuys={})
    room.bust(room[1])
    room.direct(amendments.set_turn_clock, 5 * SECOND, None)
    room.bust(room[2])
    room.wait(5 * SECOND)
    assert (room.place(room[1]), room.place(room[2])) == (4, 3)
    with pytest.raises(SettingError, match=r"clock\.turn: It must be from"):
        room.direct(amendments.set_turn_clock, 0, None)
    with room.refuses("BAD_AMOUNT"):
        room.direct(amendments.set_turn_clock, None, None)


def test_entries_are_extended_only_while_they_are_open():
    room = Room.started(3, entries={"late_levels": 1, "no_shows": "remove"}, rebuys={"levels": 1}, add_on={})
    for entry in room.t.entries.values():
        entry.has_connected = True
    with room.refuses("BAD_LEVEL"):
        room.direct(amendments.extend_entries, 1, 0)
    room.direct(amendments.extend_entries, 2, 3)
    assert last_changes(room) == [("entries.late_levels", "1", "2"), ("rebuys.levels", "1", "3")]
    room.wait(LEVEL)
    assert room.register(4).table and no_shows.last_level(room.t) == 2
    room.wait(LEVEL)
    with room.refuses("ENTRIES_CLOSED"):
        room.direct(amendments.extend_entries, 9, 9)
    assert not room.t.add_on_offers
    room.wait(LEVEL)
    assert room.t.add_on_offers
    with room.refuses("REBUYS_CLOSED"):
        room.direct(amendments.extend_entries, 0, 9)


def test_an_edit_before_the_start_records_what_it_changed_and_names_no_one_on_a_list():
    room = Room(2)
    plan = wanted(prizes={"buy_in": 4, "shares": [70, 30]}, entries={"roster": [member(1), member(7)]})
    room.direct(director.edit, plan, None)
    assert last_changes(room) == [
        ("prizes.buy_in", "10", "4"),
        ("prizes.shares", "none", "70, 30"),
        ("entries.roster", "0 players", "2 players, 2 new"),
    ]
    assert "prizes.buy_in from 10 to 4; " in room.lines("edit")[0].text


def test_the_levels_and_their_clock_are_recorded_before_and_after():
    room = Room.started(2)
    room.direct(director.add_time, 3 * MINUTE)
    assert last_changes(room) == [("time left", "10 minutes", "13 minutes")]
    room.direct(director.set_level, 2)
    assert last_changes(room) == [("level", "1", "2")]
    room.direct(director.edit_levels, 0, lambda plan, first: plan.with_levels(first, [{"blind": 9}] * 50))
    setting, before, after = last_changes(room)[0]
    assert (setting, after) == ("level 3", "draw-1895, blind 9, min_bet 18, limit 72, 10 minutes")
    assert "blind 3," in before
    assert room.lines("edit")[0].text.endswith("and 42 more.")


def test_a_shootouts_next_round_starts_with_the_game_as_edited():
    room = Room.started(4, format="shootout", seats=2)
    room.direct(amendments.amend, wanted(game="holdem"))
    for table in room.dealing():
        room.bust_at(table)
    assert (len(room.t.rounds), room.t.level.number, room.t.level.game.name) == (2, 1, "holdem")
