"""Rule 8.3."""

import pytest

from poque.tournament.machine import corrections, deals, director, snapshot
from poque.tournament.machine.outbox import Why
from poque.tournament.machine.state import DealMethod
from tests.tournament.room import WHY, Room

THREE_PAID = {"buy_in": 20, "shares": [50, 30, 20]}


def finished(players=5, tied=(), **prizes):
    """Entry N takes place N, but for those who tie."""
    room = Room.started(players, seats=6, prizes=THREE_PAID | prizes)
    for number in range(players, 1, -1):
        if room[number].table:
            room.bust(*(room[each] for each in (tied if number in tied else [number])))
    return room


def results(room):
    return [(room.place(entry), entry.prize) for entry in room.t.entries.values()]


def balances(room):
    assert sum(line.points for line in room.ledger) == 0
    return [room.balance(entry) for entry in room.t.entries.values()]


def test_a_void_gives_every_point_back_in_new_lines():
    room = finished(fee=2, bounty=5, added=10, guarantee=200)
    room.direct(corrections.adjust, room[4], 7)
    ledger, record = room.ledger[:], room.record[:]
    room.direct(corrections.void)
    assert balances(room) == [0] * 5
    assert (room.ledger[: len(ledger)], room.record[: len(record)]) == (ledger, record)
    assert [(line.kind, line.why) for line in room.record[len(record) :]] == [("void", WHY)]
    assert results(room) == [(place, 0) for place in range(1, 6)]
    with room.refuses("NOTHING_TO_CORRECT"):
        room.direct(corrections.void)


def test_those_below_move_up_and_the_prizes_follow():
    room = finished()
    room.direct(corrections.disqualify, room[2])
    assert results(room) == [(1, 50), (5, 0), (2, 30), (3, 20), (4, 0)]
    assert balances(room) == [30, -20, 10, 0, -20]
    room.t = snapshot.load(snapshot.dump(room.t))
    room.direct(corrections.disqualify, room[1])
    assert results(room) == [(5, 0), (4, 0), (1, 50), (2, 30), (3, 20)]


def test_tied_players_share_their_new_places():
    room = finished(tied=(3, 4))
    assert results(room) == [(1, 50), (2, 30), (3, 10), (3, 10), (5, 0)]
    room.direct(corrections.disqualify, room[1])
    assert results(room) == [(5, 0), (1, 50), (2, 25), (2, 25), (4, 0)]
    room.direct(corrections.disqualify, room[3])
    assert results(room) == [(4, 0), (1, 50), (5, 0), (2, 30), (3, 20)]


def test_a_paid_last_place_goes_to_the_others_until_one_is_left():
    room = finished(3, buy_in=80)
    room.direct(corrections.disqualify, room[1])
    assert results(room) == [(3, 0), (1, 150), (2, 90)]
    room.direct(corrections.disqualify, room[2])
    with room.refuses("LAST_PLAYER"):
        room.direct(corrections.disqualify, room[3])
    assert balances(room) == [-80, -80, 160]


@pytest.mark.parametrize(("out", "places"), [(1, [5, 1, 2, 3, 4]), (4, [1, 2, 3, 5, 4])])
def test_a_deal_sets_the_prizes_of_the_first_places(out, places):
    room = Room.started(5, seats=6, prizes={"buy_in": 20, "shares": [70, 30]})
    room.bust(room[5])
    room.bust(room[4])
    room.do(deals.propose, room[1], DealMethod.ICM)
    room.pay(1, {1: 250, 2: 150, 3: 100})
    for number in 1, 2, 3:
        room.do(deals.answer, room[number], 1, accept=True)
    agreed = [room[number].prize for number in (1, 2, 3)]
    room.direct(corrections.disqualify, room[out])
    assert all(agreed)
    assert results(room) == [(place, [*agreed, 0, 0][place - 1]) for place in places]


@pytest.mark.parametrize(("guarantee", "pool"), [(0, 125), (110, 125), (200, 200)])
def test_the_winners_own_bounty_goes_to_the_pool(guarantee, pool):
    room = finished(bounty=5, guarantee=guarantee)
    # No table named who put the others out, so theirs are in the pool already.
    assert room[1].bounties == 5
    room.direct(corrections.disqualify, room[1])
    assert (room[1].bounties, room.t.pool, sum(prize for _, prize in results(room))) == (0, pool, pool)
    assert balances(room)[0] == -25


def test_an_adjustment_is_the_houses_and_moves_no_one():
    room = finished()
    before = results(room)
    room.direct(corrections.adjust, room[5], 15)
    room.direct(corrections.adjust, room[5], -40)
    assert (results(room), room[5].adjustment, balances(room)[4]) == (before, -25, -45)
    assert [each.text for each in room.t.corrections] == [
        "Player 5 is given 15 points.",
        "Player 5 loses 40 points.",
    ]


def test_what_cannot_be_corrected_is_refused():
    room = Room.started(2)
    with room.refuses("TOURNAMENT_NOT_OVER"):
        room.direct(corrections.void)
    room.direct(director.cancel)
    with room.refuses("NOTHING_TO_CORRECT"):
        room.direct(corrections.adjust, room[1], 5)

    room = finished()
    with room.refuses("BAD_TEXT"):
        room.do(corrections.void, Why(actor="The director"))
    for points in 0, -(10**12) - 1:
        with room.refuses("BAD_AMOUNT"):
            room.direct(corrections.adjust, room[1], points)
    room.direct(corrections.disqualify, room[1])
    with room.refuses("NOT_PLAYING"):
        room.direct(corrections.disqualify, room[1])
