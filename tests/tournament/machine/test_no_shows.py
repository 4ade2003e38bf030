"""Rule 7.7."""

import pytest

from poque.plan.fields import DAY_MS
from poque.tournament.commands import views
from poque.tournament.machine import director, entries, no_shows, purchases
from tests.tournament.room import MINUTE, WHY, Room, member
from tests.tournament.service import Service

LEVEL = 10 * MINUTE
REMOVE = {"no_shows": "remove"}


def night(players, *, missing, late_levels=0, **settings):
    late = {"late_levels": late_levels, "re_entries": min(1, late_levels)}
    room = Room(players, entries=REMOVE | late, **settings)
    for entry in room.t.entries.values():
        entry.has_connected = entry.number not in missing
    room.direct(director.start)
    return room


def assert_never_entered(room, entry):
    shown = views.entry(room.t, entry)
    assert (shown.no_show, shown.place, shown.prize, shown.table, room.balance(entry)) == (True, 0, 0, 0, 0)
    assert entry not in views.standings(room.t)


def chips_in_play(room):
    chips = sum(entry.chips + entry.chips_bought for entry in room.t.entries.values())
    assert chips == views.tournament(room.t).counts.chips_in_play
    return chips


@pytest.mark.parametrize(("late_levels", "levels"), [(0, 1), (1, 1), (3, 3)])
def test_a_no_show_leaves_after_the_hand_in_which_late_entry_or_the_first_level_ends(late_levels, levels):
    room = night(4, missing={4}, late_levels=late_levels)
    room.wait(levels * LEVEL - 1)
    assert not room[4].no_show
    room.wait(1)
    assert room[4].no_show and room[4].table and room.t.entries_open
    room.pay(1, {4: 70})
    assert_never_entered(room, room[4])
    assert (room.t.entries_open, room.t.pool, chips_in_play(room)) == (False, 30, 330)
    assert f"level {levels}" in room.lines("no-show")[0].why.reason
    room.play_out()
    assert sorted(room.place(room[number]) for number in (1, 2, 3)) == [1, 2, 3]


def test_a_look_at_the_seat_days_before_is_not_coming_but_an_action_or_a_later_stream_is():
    service = Service(entries=REMOVE, structure={"level_hands": 1})
    service.register(1, 2, 3, 4, 5)
    start_ms, entered = service.now, service.machine.tournament.entries
    for before_ms, accounts in ((5 * DAY_MS, (1, 2, 3, 4)), (no_shows.EARLY_MS, (2,))):
        service.now = start_ms - before_ms
        for account in accounts:
            service.send(account, attend={})
    service.now = start_ms
    service.send(time_up=True)
    service.send(3, attend={})
    players = service.machine.tournament.tables[1].hand.players
    result = dict.fromkeys(("time_banks_ms", "timeouts", "returns"), [0] * 5)
    result |= {"number": 1, "stacks": [entered[n].chips for n in players], "acted": [players.index(4)]}
    service.send(hand_played={"table": 1, "result": result})
    assert [number for number, entry in entered.items() if entry.no_show] == [1, 5]


def test_by_default_a_no_show_stays():
    room = Room.started(3)
    room.wait(LEVEL)
    room.play()
    assert (room.t.counts.entrants, room.lines("no-show")) == (3, [])
    with room.refuses("NO_SHOWS_KEPT"):
        room.direct(no_shows.remove, room[1])


def test_one_who_was_blinded_out_loses_the_place_and_those_below_move_up():
    room = night(5, missing={5}, prizes={"shares": [40, 30, 20, 10]})
    room.bust(room[1])
    room.bust(room[5])
    shown = views.entry(room.t, room[1])
    assert (shown.place, shown.prize, shown.provisional) == (5, 0, True)
    room.wait(LEVEL)
    assert_never_entered(room, room[5])
    shown = views.entry(room.t, room[1])
    assert (shown.place, shown.prize, shown.provisional, chips_in_play(room)) == (4, 4, False, 500)


@pytest.mark.parametrize("act", [director.withdraw, director.disqualify])
def test_one_whom_the_director_took_out_another_way_has_no_place_either(act):
    room = night(4, missing={4})
    room.direct(act, room[4])
    room.play()
    room.wait(LEVEL)
    assert_never_entered(room, room[4])


def test_what_a_no_show_bought_is_undone():
    room = night(4, missing={4}, late_levels=1, rebuys={"levels": 1, "most": 1})
    room.do(purchases.rebuy, room[4])
    room.play()
    room.bust(room[4])
    room.do(entries.re_enter, room[4])
    room.wait(LEVEL)
    room.play()
    assert_never_entered(room, room[4])
    assert (room.t.pool, room.t.counts.rebuys, room.t.counts.re_entries) == (30, 0, 0)


@pytest.mark.parametrize("progressive", [False, True])
def test_bounties_won_from_a_no_show_stand_and_those_won_by_one_go_to_the_pool(progressive):
    room = night(5, missing={4, 5}, prizes={"fee": 1, "bounty": 6, "progressive": progressive})

    def put_out(loser, winner):
        players = [entry.number for entry in room.players(1)]
        stacks = [room[number].chips for number in players]
        lost, won = players.index(loser), players.index(winner)
        stacks[lost], stacks[won] = 0, stacks[won] + stacks[lost]
        room.play(1, stacks, knockouts=[(lost, [won])])

    put_out(4, 1)
    put_out(3, 5)
    room.wait(LEVEL)
    room.play()
    for number in (4, 5):
        assert_never_entered(room, room[number])
    put_out(2, 1)
    assert (room[1].bounties, room[1].prize, room.t.house_net) == (18, 36, 3 - 6)
    assert sum(line.points for line in room.ledger) == 0


def test_a_tournament_that_ends_sooner_takes_them_out_first_even_its_last_player():
    room = night(3, missing={3}, late_levels=3)
    room.bust(room[1])
    room.bust(room[2])
    assert_never_entered(room, room[3])
    assert (room.t.phase, room.place(room[2]), room[2].prize, room.place(room[1])) == ("finished", 1, 20, 2)


@pytest.mark.parametrize("seating", ["random", "first-jack", "high-card"])
@pytest.mark.parametrize(("came", "phase"), [(0, "cancelled"), (1, "finished")])
def test_a_field_of_one_is_won_and_a_field_of_none_is_cancelled(came, phase, seating):
    room = night(13, missing=range(came + 1, 14), seating=seating, structure={"level_hands": 1})
    for table in room.dealing():
        room.play(table)
    assert (room.t.phase, room.place(room[1]), room.t.tables) == (phase, came, {})
    assert not any(room.balance(entry) for entry in room.t.entries.values())


def test_it_is_cancelled_if_all_who_came_were_disqualified():
    room = night(2, missing={2})
    room.direct(director.disqualify, room[1])
    room.play()
    assert (room.t.phase, room.balance(room[1]), room.balance(room[2])) == ("cancelled", 0, 0)


def test_the_director_takes_one_out_and_puts_them_back_until_the_time():
    room = night(5, missing={4, 5}, house_bots={"counts": {"caller": 1}})
    for number in (1, 6):
        with room.refuses("NOT_A_NO_SHOW"):
            room.direct(no_shows.remove, room[number])
    with room.refuses("NOT_A_NO_SHOW"):
        room.direct(director.put_back, room[4])
    for number in (4, 5):
        room.direct(no_shows.remove, room[number])
    room.pay(1, {4: 60})
    assert_never_entered(room, room[4])
    for number in (4, 5):
        room.direct(director.put_back, room[number])
    assert (room[4].chips, room.balance(room[4]), room.t.pool, chips_in_play(room)) == (100, -10, 60, 640)
    assert {line.why for line in room.lines("no-show") + room.lines("put-back")} == {WHY}

    room[4].has_connected = True
    room.wait(LEVEL)
    room.play()
    assert (room[4].no_show, room[5].no_show, room.t.pool) == (False, True, 50)
    with room.refuses("NO_SHOWS_SETTLED"):
        room.direct(director.put_back, room[5])


def test_one_who_is_put_back_before_their_hand_ends_just_stays():
    room = night(3, missing={3})
    room.direct(no_shows.remove, room[3])
    room.direct(director.put_back, room[3])
    room.pay(1, {3: 60})
    assert (room[3].chips, room[3].table, room.t.pool, room.balance(room[3])) == (60, 1, 30, -10)


def test_before_the_start_too_and_only_if_there_is_room():
    room = Room(3, entries=REMOVE | {"most": 3})
    room.direct(no_shows.remove, room[3])
    assert_never_entered(room, room[3])
    room.direct(director.add_player, member(4))
    with room.refuses("TOURNAMENT_FULL"):
        room.direct(director.put_back, room[3])


def test_in_a_shootout_one_is_put_back_at_their_table_and_none_reaches_round_two():
    room = night(9, missing={1}, format="shootout", seats=3)
    table = room[1].table
    room.direct(no_shows.remove, room[1])
    room.play(table)
    with room.refuses("ENTRIES_CLOSED"):
        room.direct(director.add_player, member(10))
    room.direct(director.put_back, room[1])
    assert room[1].table == table
    while len(room.t.rounds) == 1:
        players = room.players(room.dealing()[0])
        room.bust(next(entry for entry in players if entry.number != 1))
    assert_never_entered(room, room[1])
    assert (room.sizes(), room.t.entries_open, room.t.pool) == ([2], False, 80)
