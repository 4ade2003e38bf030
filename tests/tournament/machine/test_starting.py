"""Section 1 of the tournament rules, as far as it concerns one tournament."""

from collections import Counter

from poque.tournament.commands import views
from poque.tournament.machine import director, entries, flow
from tests.tournament.room import MINUTE, NOON, Room, member

AT_ONE = {"start_ms": NOON + 60 * MINUTE}


def test_rule_1_1_a_tournament_starts_at_its_set_time():
    room = Room(3, schedule=AT_ONE)
    room.wait(60 * MINUTE - 1)
    assert room.t.phase == "registering"
    room.wait(1)
    assert room.t.started_ms == AT_ONE["start_ms"]
    assert room.dealing() == [1]


def test_rule_1_1_a_tournament_starts_when_it_is_full():
    room = Room(3, schedule={"when_full": True}, entries={"most": 4})
    assert room.t.phase == "registering"
    room.register(4)
    assert room.sizes() == [4]


def test_rule_1_1_a_tournament_starts_when_the_director_says_so_and_only_once():
    room = Room.started(3, schedule=AT_ONE)
    with room.refuses("ALREADY_STARTED"):
        room.direct(director.start)
    room.wait(61 * MINUTE)
    assert len(room.lines("start")) == 1
    assert room.t.counts.chips_issued == 300


def test_rule_1_3_a_missed_start_happens_within_the_grace_period():
    room = Room(2, schedule=AT_ONE)
    room.now += 75 * MINUTE
    room.do(flow.wait)
    assert room.t.phase == "playing"


def test_rule_1_3_a_start_missed_by_more_is_cancelled_and_the_buy_ins_go_back():
    room = Room(2, schedule=AT_ONE)
    room.now += 75 * MINUTE + 1
    room.do(flow.wait)
    assert room.t.phase == "cancelled"
    assert "15 minutes" in room.t.reason
    assert [line.points for line in room.ledger] == [-10, -10, 10, 10]


def test_rule_1_3_too_few_entrants_cancel_it_with_the_reason():
    room = Room(3, schedule=AT_ONE, entries={"least": 4})
    with room.refuses("TOO_FEW_ENTRANTS"):
        room.direct(director.start)
    room.wait(60 * MINUTE)
    assert (room.t.phase, room.t.reason) == ("cancelled", "The tournament needs 4 entrants, and has 3.")
    assert room.balance(room[1]) == 0


def test_rule_1_3_house_bots_may_fill_a_field():
    room = Room.started(1, house_bots={"counts": {"random": 2}, "fill_to": 5, "strategy": "caller"})
    names = [entry.name for entry in room.t.entries.values()]
    assert names == ["Player 1", "random 1", "random 2", "caller 1", "caller 2"]
    assert room.t.pool == 50
    assert len(room.ledger) == 1


def test_a_crew_starts_with_whole_tables():
    t = Room.started(0, seats=6, house_bots={"counts": {"caller": 3000}}).t
    assert {len({entry.crew for entry in t.players_at(table)}) for table in t.tables.values()} == {1}
    assert t.crews == {1: 1500, 2: 1500}


def test_house_bots_form_even_crews_of_at_most_1500():
    room = Room.started(0, house_bots={"fill_to": 3100}, entries={"late_levels": 1})
    room.direct(director.add_house_bots, "caller", 2)
    assert (
        Counter(entry.crew for entry in room.t.seated()) == room.t.crews == {1: 1034, 2: 1033, 3: 1033, 4: 2}
    )


def test_rule_1_4_players_register_and_withdraw_until_the_start():
    room = Room(3)
    with room.refuses("ALREADY_REGISTERED"):
        room.register(1)
    leaver = room[2]
    room.do(entries.withdraw, leaver)
    assert (room.t.pool, room.balance(leaver)) == (20, 0)
    assert room.register(2) is leaver
    assert room.t.pool == 30

    room.direct(director.start)
    assert room.sizes() == [3]
    with room.refuses("ALREADY_STARTED"):
        room.do(entries.withdraw, room[1])
    with room.refuses("ENTRIES_CLOSED"):
        room.register(9)


def test_rule_1_4_entry_may_be_limited_to_a_list():
    room = Room(entries={"invited": [member(1)], "roster": [member(2)]})
    assert [entry.name for entry in room.t.entries.values()] == ["Player 2"]
    room.register(1)
    with room.refuses("NOT_INVITED"):
        room.register(3)


def test_rule_1_4_the_organiser_says_whether_bots_may_enter_and_they_are_labelled():
    room = Room(entries={"outside_bots": False})
    with room.refuses("BOTS_NOT_ALLOWED"):
        room.register(1, bot=True)

    room = Room(1, house_bots={"counts": {"caller": 1}})
    room.register(2, bot=True)
    room.direct(director.start)
    assert [views.entry(room.t, entry).bot for entry in room.t.entries.values()] == [False, True, True]


def test_a_full_field_keeps_room_for_the_house_bots_that_always_play():
    room = Room(2, entries={"most": 3}, house_bots={"counts": {"caller": 1}})
    with room.refuses("TOURNAMENT_FULL"):
        room.register(3)
