"""Section 2 of the tournament rules."""

from collections import Counter

import pytest

from poque.rules.cards import BY_NAME
from poque.tournament.machine import director, seating
from tests.tournament.room import MINUTE, Room

WINNER_TAKES_ALL = {"shares": [100]}


def stack_the_pack(monkeypatch, cards):
    """These cards come first, and no entrant is shuffled."""
    monkeypatch.setattr(seating, "_pack", lambda t: [BY_NAME[card] for card in cards.split()])
    monkeypatch.setattr(
        "poque.tournament.machine.seeded_random.SeededRandom.shuffled", lambda luck, items: list(items)
    )


@pytest.mark.parametrize(
    ("entrants", "sizes"),
    [(2, [2]), (6, [6]), (7, [4, 3]), (13, [5, 4, 4]), (19, [5, 5, 5, 4]), (60, [6] * 10)],
)
def test_rule_2_1_entrants_are_spread_over_the_fewest_tables_within_one_of_each_other(entrants, sizes):
    assert Room.started(entrants).sizes() == sizes


def test_rule_2_1_seats_are_drawn_at_random():
    rooms = [Room.started(8, seats=4, seed=str(seed)) for seed in range(400)]
    seats = Counter((room[1].table, room[1].seat) for room in rooms)
    assert len(seats) == 8
    assert all(28 <= count <= 72 for count in seats.values())


def test_rule_2_1_the_first_jack_takes_the_first_seat_and_the_deal(monkeypatch):
    stack_the_pack(monkeypatch, "2c As 5d 9h Kc 3s Jd")
    room = Room.started(4, seating="first-jack")
    assert room.t.tables[1].seats == [3, 4, 1, 2, 0, 0]
    assert room.players(1)[-1] is room[3]


def test_rule_2_1_by_high_card_the_players_sit_by_rank(monkeypatch):
    stack_the_pack(monkeypatch, "5d Kc 2c As")
    room = Room.started(4, seating="high-card")
    assert room.t.tables[1].seats == [4, 2, 1, 3, 0, 0]
    assert room.players(1)[-1] is room[4]


def test_rule_2_1_a_newcomer_sits_to_the_left_of_the_first_jack(monkeypatch):
    stack_the_pack(monkeypatch, "Jd")
    room = Room.started(4, seating="first-jack", entries={"late_levels": 1})
    room.register(5)
    assert room.t.tables[1].seats[:4] == [1, 2, 3, 4], "no one moves during his hand"
    stack_the_pack(monkeypatch, "2c Jd")
    room.play()
    assert [number for number in room.t.tables[1].seats if number] == [1, 2, 5, 3, 4]
    assert room.players(1)[-1] is room[2], "the deal moves on as it would have"


def test_rule_2_1_seats_are_redrawn_at_intervals():
    room = Room.started(6, reseat_ms=5 * MINUTE)
    first = list(room.t.tables[1].seats)
    room.wait(5 * MINUTE - 1)
    room.play()
    room.wait(1)
    assert room.t.tables[1].seats == first
    room.play()
    second = list(room.t.tables[1].seats)
    assert second != first and sorted(second) == sorted(first)
    room.play()
    assert room.t.tables[1].seats == second


def test_rule_2_2_the_deal_moves_to_the_next_player_on_the_left():
    room = Room.started(5)
    before = room.players(1)
    room.play()
    assert room.players(1) == before[1:] + before[:1]
    room.bust(before[1])
    assert room.players(1)[-1] is before[2]


@pytest.mark.parametrize("out", range(3))
def test_rule_2_2_two_handed_no_one_posts_the_big_blind_twice_running(out):
    room = Room.started(3, game="modern-draw")
    big_blinds = [room.players(1)[1]]
    room.bust(room.players(1)[out])
    for _ in range(3):
        big_blinds.append(room.players(1)[0])
        room.play()
    assert big_blinds[0] is not big_blinds[1] is not big_blinds[2] is not big_blinds[3]


@pytest.mark.parametrize(("game", "poster"), [("draw-1895", 0), ("all-jacks", -1)])
@pytest.mark.parametrize("seed", "abcde")
def test_rule_2_3_the_player_next_due_to_post_moves_to_the_seat_that_posts_soonest(game, poster, seed):
    room = Room.started(12, game=game, seed=seed)
    room.bust(*room.players(1)[1:4:2])
    assert room.sizes() == [6, 4], "no one leaves during his hand"
    full, short = room.players(2), room.players(1)
    due = (full[1:] + full[:1])[poster]

    def hands_until_posting(seat):
        ring = sorted(
            [seat, *(entry.seat for entry in short)], key=lambda each: (each - short[-1].seat - 1) % 6
        )
        return next(hand for hand in range(5) if (ring[hand + 1 :] + ring[: hand + 1])[poster] == seat)

    soonest = min(map(hands_until_posting, set(range(1, 7)) - {entry.seat for entry in short}))
    room.play(2)
    assert room.sizes() == [5, 5]
    assert due.table == 1
    for _ in range(soonest + 1):
        room.play(1)
    assert room.players(1)[poster] is due


def test_rule_2_3_tables_within_one_player_move_no_one():
    room = Room.started(12)
    room.bust_at(1)
    room.play(2)
    assert room.sizes() == [6, 5]
    assert not room.lines("move")


def test_rule_2_4_a_table_breaks_as_soon_as_the_others_can_seat_its_players():
    destinations = set()
    for seed in "abcdefgh":
        room = Room.started(13, seed=seed)
        survivor = room.players(1)[-1]
        room.bust_at(1)
        assert (room.sizes(), list(room.t.tables), list(room.t.closing)) == ([6, 6], [2, 3], [1])
        destinations.add(survivor.table)
    assert destinations == {2, 3}


def test_rule_2_4_the_final_table_is_redrawn():
    kept_seat = Counter()
    for seed in range(30):
        room = Room.started(7, seed=str(seed), prizes=WINNER_TAKES_ALL)
        room.bust_at(1)
        seats = {entry.number: entry.seat for entry in room.t.players_at(room.t.tables[1])}
        room.play(2)
        assert room.sizes() == [6]
        kept_seat.update(room[number].seat == seat for number, seat in seats.items())
    assert kept_seat[False] > 2 * kept_seat[True]


def test_rule_2_5_no_table_waits_for_another():
    room = Room.started(18)
    for _ in range(20):
        room.play(1)
    room.bust_at(1, 3)
    assert room.dealing() == [1, 2, 3]
    assert [table.hands_dealt for table in room.t.tables.values()] == [22, 1, 1]


def test_rule_2_5_a_table_waits_for_the_final_redraw_or_with_one_player():
    room = Room.started(7, prizes=WINNER_TAKES_ALL)
    room.bust_at(1)
    assert room.dealing() == [2]

    room = Room.started(12, prizes=WINNER_TAKES_ALL)
    room.bust_at(1, 5)
    assert room.dealing() == [2]
    room.play(2)
    assert (room.sizes(), room.dealing()) == ([4, 3], [1, 2])


def test_rule_2_5_a_waiting_table_has_its_moves_its_breaking_and_its_entries():
    room = Room.started(18, structure={"level_hands": 1}, entries={"late_levels": 1})
    room.play(1)
    room.bust_at(2, 2)
    assert (room.dealing(), room.sizes()) == ([3], [6, 5, 5])
    assert room.register(19).table in (1, 2)
    for entry in room.t.players_at(room.t.tables[1])[:3] + room.t.players_at(room.t.tables[2])[:2]:
        room.direct(director.withdraw, entry)
    assert (room.dealing(), room.sizes()) == ([3], [6, 6])
