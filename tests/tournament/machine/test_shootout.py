"""Rule 7.5."""

import pytest

from poque.plan import SettingError
from poque.plan.rounds import round_sizes, table_sizes
from poque.tournament.commands import formats, views
from poque.tournament.machine import deals, director, snapshot
from poque.tournament.machine.outbox import Change, EntryNews
from poque.tournament.machine.state import DealMethod
from poque.v1.formats_pb2 import ListRoundsRequest
from tests.tournament.room import MINUTE, Room, member


def shootout(players, seats, **settings):
    return Room.started(players, format="shootout", seats=seats, **settings)


def win(room, table):
    """The last player of the table's hand takes every chip."""
    *losers, winner = room.players(table)
    room.bust(*losers)
    return winner


def listed(room, **request):
    return formats.list_rounds(room.t, ListRoundsRequest(**request), None)


def shown(room, entry):
    view = views.entry(room.t, entry)
    return view.place, view.prize, view.provisional


@pytest.mark.parametrize(
    ("players", "seats", "rounds"),
    [
        (6, 6, [(6, 1, 0)]),
        (37, 6, [(37, 7, 0), (7, 2, 0), (2, 1, 0)]),
        (2, 2, [(2, 1, 0)]),
        (13, 2, [(13, 5, 3), (8, 4, 0), (4, 2, 0), (2, 1, 0)]),
    ],
)
def test_the_rounds_follow_from_the_field(players, seats, rounds):
    assert round_sizes(players, seats) == rounds
    room = Room(players, format="shootout", seats=seats)
    assert [(each.players, each.tables, each.byes) for each in listed(room).rounds] == rounds
    room.direct(director.start)
    assert [(each.players, each.tables, each.byes) for each in listed(room).rounds] == rounds
    room.play_out()
    assert [(each.players, each.tables, each.byes) for each in listed(room).rounds] == rounds


def test_only_a_brackets_first_round_has_byes_and_they_are_spread():
    for players in range(2, 300):
        for seats in range(2, 11):
            first, *later = round_sizes(players, seats)
            assert not any(each.byes for each in later) and (seats == 2 or not first.byes)
            assert sum(sizes := table_sizes(players, seats)) == players and max(sizes) <= seats
    assert table_sizes(6, 2) == [1, 2, 1, 2]


def test_no_one_is_moved_and_winners_start_again_with_fresh_stacks_at_the_first_level():
    room = shootout(8, 4)
    room.wait(25 * MINUTE)
    first = win(room, 1)
    assert room.sizes() == [4, 1] and room.dealing() == [2] and not room.lines("move")
    assert EntryNews(Change.ADVANCED, first.number, "No one else is left there.") in room.notices
    second = win(room, 2)
    assert {entry.number for entry in room.players(3)} == {first.number, second.number}
    told = views.tournament(room.t)
    assert (first.chips, second.chips, told.counts.chips_in_play) == (100, 100, 200)
    assert (told.round, told.clock.level.number, told.clock.time_left.seconds) == (2, 1, 600)


def test_those_out_in_a_round_tie_and_share_their_prizes_except_in_the_last():
    room = shootout(9, 3, prizes={"buy_in": 100, "shares": [40, 30, 20, 10]})
    (early,) = room.bust_at(1)
    assert shown(room, early) == (4, 15, True)
    for table in 1, 2, 3:
        win(room, table)
    assert shown(room, early) == (4, 15, False)
    (third,) = room.bust_at(4)
    assert shown(room, third) == (3, 180, False)
    room.play_out()
    results = [shown(room, entry)[:2] for entry in views.standings(room.t)]
    assert results == [(1, 360), (2, 270), (3, 180), *[(4, 15)] * 6]


def test_the_odd_points_of_a_rounds_tie_go_by_order_of_entry():
    room = shootout(8, 2, prizes={"buy_in": 10, "shares": [30, 20, 15, 15, 12.5, 7.5]})
    losers = [room.bust_at(table)[0] for table in (1, 2, 3, 4)]
    told = {entry.number: shown(room, entry)[1] for entry in losers}
    room.play_out()
    assert told == {entry.number: entry.prize for entry in losers}
    room = shootout(4, 2, prizes={"buy_in": 5, "shares": [50, 25, 25]})
    losers = sorted((room.bust_at(table)[0] for table in (1, 2)), key=lambda entry: entry.number)
    assert [shown(room, entry)[1] for entry in losers] == [3, 2]


def test_a_bracket_is_drawn_once_and_the_api_gives_it_page_by_page():
    room = shootout(6, 2)
    assert room.t.counts.tables_at_start == 2
    room.play_out()
    first = listed(room, page_size=4)
    rest = listed(room, page_token=first.next_page_token)
    assert [match.bye for match in first.matches] == [True, False, True, False]
    winners = [match.winner for match in (*first.matches, *rest.matches)]
    met = [{player.entry for player in match.players} for match in rest.matches]
    assert met == [set(winners[:2]), set(winners[2:4]), set(winners[4:6])]
    assert room.place(room[winners[6]]) == 1 and first.total_size == 7


@pytest.mark.parametrize("take_out", [director.withdraw, director.disqualify])
def test_a_winner_who_is_taken_out_places_above_the_rounds_losers_and_leaves_a_walkover(take_out):
    room = shootout(8, 2)
    gone, lucky = win(room, 1), win(room, 2)
    room.direct(take_out, gone)
    assert shown(room, gone)[0] == 4
    win(room, 3), win(room, 4)
    walkover = listed(room).matches[4]
    assert (walkover.walkover, walkover.bye, walkover.winner) == (True, False, lucky.number)
    room.play_out()
    assert [room.place(entry) for entry in views.standings(room.t)] == [1, 2, 3, 4, 5, 5, 5, 5]


def test_a_player_taken_out_in_mid_round_places_below_its_losers():
    room = shootout(6, 3)
    (loser,) = room.bust_at(1)
    room.direct(director.withdraw, gone := room.players(2)[0])
    room.play(2)
    assert (room.place(loser), room.place(gone)) == (3, 6)
    room.play_out()
    assert [room.place(entry) for entry in views.standings(room.t)] == [1, 2, 3, 3, 3, 6]


def test_a_bracket_goes_on_when_a_whole_part_of_it_is_taken_out():
    room = shootout(8, 2)
    for table in 1, 2:
        for entry in room.players(table):
            room.direct(director.withdraw, entry)
        room.play(table)
    room.play_out()
    assert [len(match.players) for match in listed(room).matches] == [2, 2, 2, 2, 0, 2]
    assert [room.place(entry) for entry in views.standings(room.t)] == [1, 2, 3, 3, 5, 6, 7, 8]


def test_a_waiting_house_bot_keeps_its_crew_and_a_snapshot_keeps_the_round():
    room = shootout(0, 2, house_bots={"fill_to": 3})
    assert room.t.crews == {1: 3}
    assert snapshot.load(snapshot.dump(room.t)) == room.t
    win(room, 2)
    assert room.t.crews == {1: 2}


def test_a_table_that_has_its_winner_holds_up_no_level_in_hands():
    room = shootout(4, 2, structure={"level_hands": 2})
    win(room, 1)
    for _ in range(3):
        room.play(2)
    clock = views.tournament(room.t).clock
    assert (clock.level.number, clock.hands_left) == (2, 1)


def test_a_round_that_begins_in_a_break_waits_for_it_and_has_its_whole_first_level():
    room = shootout(4, 2, structure={"level_ms": MINUTE, "break_every": 1, "break_ms": 5 * MINUTE})
    room.wait(2 * MINUTE)
    win(room, 1), win(room, 2)
    assert not room.dealing()
    room.wait(4 * MINUTE)
    clock = views.tournament(room.t).clock
    assert (room.dealing(), clock.level.number, clock.time_left.seconds) == ([3], 1, 60)


def test_a_stalemate_gives_the_table_to_the_most_chips_and_the_shootout_goes_on():
    room = shootout(4, 2, levels=[{"blind": 500, "min_bet": 1000}])
    waiting = win(room, 1)
    short, leader = room.players(2)
    room.pay(2, {short.number: 99})
    for _ in range(100):
        room.play(2)
    assert {entry.number for entry in room.players(3)} == {waiting.number, leader.number}
    assert (room.place(short), views.tournament(room.t).counts.chips_in_play) == (3, 200)


def test_if_all_are_absent_for_a_level_it_ends_by_chips_with_every_place_final():
    room = shootout(6, 3, structure={"level_ms": MINUTE})
    (loser,) = room.bust_at(1)
    room.play(1, timeouts=[2, 2])
    room.play(2, timeouts=[2, 2, 2])
    room.wait(2 * MINUTE)
    room.play(1, timeouts=[3, 3])
    room.play(2, timeouts=[3, 3, 3])
    assert room.t.over and shown(room, loser) == (6, 0, False)


def test_a_deal_is_for_the_last_round_and_no_one_joins_after_the_start():
    room = shootout(4, 2)
    winner = win(room, 1)
    with room.refuses("TOO_EARLY_FOR_DEAL"):
        room.do(deals.propose, winner, DealMethod.CHIPS)
    with room.refuses("ENTRIES_CLOSED"):
        room.direct(director.add_player, member(9))
    other = win(room, 2)
    room.do(deals.propose, winner, DealMethod.CHIPS)
    room.play(3)
    for entry in winner, other:
        room.do(deals.answer, entry, 1, accept=True)
    assert (room.t.over, winner.prize, other.prize) == (True, 20, 20)


@pytest.mark.parametrize(
    ("settings", "message"),
    [
        ({"entries": {"late_levels": 1}}, "entries.late_levels: A shootout's tables are fixed"),
        ({"entries": {"re_entries": 1}}, "entries.re_entries: A shootout has no re-entry"),
        ({"rebuys": {}}, "rebuys: A shootout has no rebuys"),
        ({"add_on": {}}, "add_on: A shootout has no add-on"),
        ({"reseat_ms": MINUTE}, "reseat: In a shootout no one is moved"),
        ({"format": "ladder"}, "format: It cannot be 'ladder'"),
    ],
)
def test_settings_that_make_no_sense_in_a_shootout_are_refused(settings, message):
    with pytest.raises(SettingError, match=message):
        Room(**{"format": "shootout"} | settings)
