"""The button, the blinds and the age (rule 2.2)."""

from itertools import pairwise
from random import Random

import pytest

from poque.rules import versions
from poque.tournament.machine import director, entries, seating
from tests.tournament.room import MINUTE, Room

LATE = {"late_levels": 3, "re_entries": 1}


def table_of(seats, game="holdem", **settings):
    """Entry N sits in the Nth of these seats, and entry 1 deals the hand in play."""
    room = Room.started(len(seats), game=game, seats=8, entries=LATE, **settings)
    room.direct(director.pause)
    room.play()
    table = room.t.tables[1]
    for entry in room.t.seated():
        seating.stand(room.t, entry)
        entry.posted_in = 0
    for number, seat in enumerate(seats, 1):
        seating.sit(room.t, room[number], table, seat - 1)
    table.posts, table.deal_from = None, seats[0] - 1
    room.direct(director.resume)
    return room


def reseat(room, entry, seat):
    seating.stand(room.t, entry)
    seating.sit(room.t, entry, room.t.tables[1], seat - 1)
    return entry


def arrive(room, seat):
    return reseat(room, room.register(len(room.t.entries) + 1), seat)


def dealt(room):
    """The seats from the dealer's left, with 0 for a missing small blind."""
    return [0] * room.t.tables[1].hand.no_small_blind + [entry.seat for entry in room.players(1)]


def next_hands(room, count):
    return [room.play() or dealt(room) for _ in range(count)]


def test_when_the_big_blind_goes_out_the_next_player_posts_it_alone_and_then_the_button_is_dead():
    room = table_of([1, 2, 3, 4, 5])
    room.bust(room[3])
    assert dealt(room) == [0, 4, 5, 1, 2]
    assert next_hands(room, 1) == [[4, 5, 1, 2]]
    assert room.t.tables[1].hand.dead_button == 3
    assert next_hands(room, 1) == [[5, 1, 2, 4]]
    assert room.t.tables[1].hand.dead_button == 0


def test_when_the_small_blind_goes_out_the_button_is_dead():
    room = table_of([1, 2, 3, 4, 5])
    room.bust(room[2])
    assert (dealt(room), room.t.tables[1].hand.dead_button) == ([3, 4, 5, 1], 2)


def big_blind(room):
    players = room.players(1)
    return players[len(players) > 2 and not room.t.tables[1].hand.no_small_blind]


@pytest.mark.parametrize("seed", range(10))
def test_as_short_stacks_go_out_the_big_blind_always_passes_to_the_next_player(seed):
    room = Room.started(6, game="modern-draw", seed=str(seed))
    rng = Random(seed)
    while room.t.counts.seated > 2:
        before = big_blind(room).seat
        room.bust(rng.choice(room.players(1)[:2]))
        assert big_blind(room) is min(room.t.seated(), key=lambda entry: (entry.seat - before - 1) % 6)


@pytest.mark.parametrize("game", ["modern-draw", "draw-1895"])
@pytest.mark.parametrize("seed", range(10))
def test_as_house_bots_arrive_one_at_a_time_no_one_posts_twice_running(game, seed):
    room = Room.started(3, game=game, seats=8, entries=LATE, seed=str(seed))
    posters = []
    for hand in range(12):
        posters.append(big_blind(room) if game == "modern-draw" else room.players(1)[0])
        if hand in range(0, 10, 2):
            room.direct(director.add_house_bots, "caller", 1)
        room.play()
    assert all(poster is not following for poster, following in pairwise(posters))


def test_a_tournament_of_the_first_rules_only_passes_the_deal():
    room = Room(5, game="modern-draw")
    room.t.command_rules = versions.FIRST
    room.direct(director.start)
    small, big, third, fourth, dealer = room.players(1)
    room.bust(big)
    assert room.players(1) == [third, fourth, dealer, small]
    assert not room.t.tables[1].hand.no_small_blind


@pytest.mark.parametrize(
    ("seat", "hands"),
    [
        (2, [[5, 7, 1, 2, 3], [7, 1, 2, 3, 5]]),
        (4, [[5, 7, 1, 3], [7, 1, 3, 4, 5]]),
        (6, [[5, 6, 7, 1, 3], [6, 7, 1, 3, 5]]),
    ],
)
def test_only_an_arrival_between_the_button_and_the_small_blind_waits(seat, hands):
    room = table_of([1, 3, 5, 7])
    arrive(room, seat)
    assert next_hands(room, 2) == hands


@pytest.mark.parametrize(("seat", "hands"), [(3, [[5, 1, 3], [1, 3, 5]]), (7, [[5, 7, 1], [7, 1, 5]])])
def test_a_third_player_is_dealt_in_at_once(seat, hands):
    room = table_of([1, 5])
    assert dealt(room) == [5, 1]
    arrive(room, seat)
    assert next_hands(room, 2) == hands


def test_one_who_has_just_had_the_big_blind_does_not_post_it_again_in_a_new_seat():
    room = table_of([1, 2, 3, 5, 6])
    room.direct(director.pause)
    room.bust(room[3])
    room.do(entries.re_enter, room[3])
    reseat(room, room[3], 4)
    room.direct(director.resume)
    assert dealt(room) == [0, 5, 6, 1, 2]


def test_a_newcomer_who_would_give_the_age_to_the_same_player_waits_a_hand():
    room = table_of([1, 3, 5], "draw-1895")
    assert dealt(room) == [3, 5, 1]
    arrive(room, 2)
    assert next_hands(room, 2) == [[5, 1, 3], [1, 2, 3, 5]]


def test_two_handed_a_newcomer_takes_the_age_instead_of_waiting():
    room = table_of([1, 3], "draw-1895")
    arrive(room, 2)
    room.bust(room[1])
    assert dealt(room) == [2, 3]


@pytest.mark.parametrize(("game", "hand"), [("omaha", [0, 4, 5, 1, 2]), ("bluff", [4, 5, 1, 2])])
def test_only_another_kind_of_forced_bets_starts_afresh(game, hand):
    room = table_of([1, 2, 3, 4, 5], levels=[{}, {"game": game}])
    room.wait(10 * MINUTE)
    room.bust(room[3])
    assert dealt(room) == hand


@pytest.mark.parametrize("seed", "abcdef")
def test_rule_2_3_the_next_big_blind_moves_to_the_seat_that_the_big_blind_reaches_first(seed):
    room = Room.started(20, game="holdem", seats=10, seed=seed)
    room.bust(*room.players(1)[1:5:3])
    assert room.t.tables[1].hand.no_small_blind
    due = room.players(2)[2]
    room.play(2)
    assert (room.sizes(), due.table) == ([9, 9], 1)
    room.play(1)
    assert room.players(1)[1] is not due
    room.play(1)
    assert room.players(1)[1] is due
