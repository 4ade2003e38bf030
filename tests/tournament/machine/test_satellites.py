"""Rule 7.4."""

import pytest

from poque.internal.v1.satellite_pb2 import SeatAnswers, SeatOffer
from poque.plan import SettingError
from poque.tournament.commands import seats, views
from poque.tournament.commands.orders import Kind
from poque.tournament.machine import corrections, deals, director, entries, prizes, satellites, snapshot
from poque.tournament.machine.state import Abilities, DealMethod
from tests.tournament.machine.test_no_shows import night
from tests.tournament.room import MINUTE, Room, member
from tests.tournament.service import Service

FINAL = {"buy_in": 20, "fee": 4, "bounty": 6}


def satellite(players, price=30, free_seats=0, **settings):
    terms = {"target": "final", "target_name": "The final", "price": price, "seats": free_seats}
    return Room.started(players, satellite=terms, **settings)


def results(room):
    shown = [views.entry(room.t, entry) for entry in views.standings(room.t)]
    return [(entry.place, entry.prize, entry.won_seat) for entry in shown]


def one_seat(**settings):
    """Won by player 1."""
    room = satellite(3, **settings)
    room.bust(room[2], room[3])
    return room


def offer(room, target, made=None):
    made = made or seats.next_offer(room.t)
    if not target.t.over:
        target.do(seats.admit, made)
    room.do(seats.take_answers, SeatAnswers.FromString(seats.answers_to(target.t, made)))


@pytest.mark.parametrize(
    ("players", "terms", "seats", "ladder"),
    [
        (7, {}, 2, [30, 30, 10]),
        (6, {}, 2, [30, 30]),
        (2, {}, 0, [20]),
        (3, {"price": 2}, 2, [2, 2, 26]),
        (5, {"price": 0, "free_seats": 2}, 2, [0, 0, 50]),
        (3, {"price": 0, "free_seats": 9, "prizes": {"buy_in": 0}}, 2, [0, 0]),
        (4, {"prizes": {"buy_in": 1, "fee": 50, "added": 5, "guarantee": 65}}, 2, [30, 30, 5]),
    ],
)
def test_the_pool_buys_seats_for_all_but_one_at_most_and_the_next_place_has_the_rest(
    players, terms, seats, ladder
):
    room = satellite(players, **terms)
    told = views.tournament(room.t)
    assert (told.satellite_seats, told.prizes, told.paid_places) == (seats, ladder, len(ladder))
    room.play_out()
    assert [prize for _, prize, _ in results(room)][: len(ladder)] == ladder
    assert [place for place, _, won in results(room) if won] == [1] * seats
    assert sum(line.points for line in room.ledger) == 0


def test_the_record_says_that_a_pool_too_small_for_a_seat_is_paid_as_points():
    room = satellite(2)
    room.play_out()
    assert [line.why.reason for line in room.lines("seat")] == ["The pool is too small for one."]


def test_play_is_hand_for_hand_from_one_over_the_seats_and_a_tie_for_the_last_shares_its_price():
    room = satellite(5, price=15, seats=3)
    room.bust_at(1)
    assert room.t.hand_for_hand and room.sizes() == [2, 2]
    room.play(2)
    room.bust_at(1)
    assert not room.t.over
    room.bust_at(2)
    assert results(room) == [(1, 15, True), (1, 15, True), (3, 10, False), (3, 10, False), (5, 0, False)]
    assert len(room.lines("seat")) == 2


def test_a_hand_that_ends_after_the_seats_are_won_puts_no_one_out():
    room = satellite(6, price=15, seats=3, prizes={"bounty": 5})
    room.bust_at(1, 2)
    assert room.dealing() == [2]
    (broke,) = room.bust_at(2)
    assert results(room)[:4] == [(1, 15, True)] * 4 and broke.bounties == 5


def test_it_does_not_stop_until_entries_have_closed():
    room = satellite(3, price=15, entries={"late_levels": 1})
    room.bust_at(1)
    assert room.dealing() == [1]
    room.wait(10 * MINUTE)
    room.play()
    assert results(room) == [(1, 15, True), (1, 15, True), (3, 0, False)]


def test_a_satellite_that_is_down_to_its_seats_first_takes_out_its_no_shows_and_counts_again():
    room = night(4, missing={4}, satellite={"target": "final", "price": 20})
    room.bust(room[2], room[3])
    assert room[4].no_show and room.t.over
    assert results(room) == [(1, 20, True), (2, 5, False), (2, 5, False)]

    room = night(4, missing={4}, satellite={"target": "final", "price": 20})
    room.bust(room[3], room[4])
    assert room[4].no_show and not room.t.over and prizes.seats(room.t) == 1
    room.bust(room[2])
    assert results(room) == [(1, 20, True), (2, 10, False), (3, 0, False)]


def test_house_bots_that_play_for_nothing_neither_take_seats_nor_keep_it_going():
    room = satellite(3, price=15, house_bots={"fill_to": 5, "prizes": False})
    room.pay(1, {3: 0, 4: 200})
    assert results(room) == [(1, 15, True), (1, 15, True), (3, 0, False), (4, 0, False), (5, 0, False)]


def test_a_disqualified_player_wins_no_seat_and_no_deal_shares_one():
    room = satellite(3, price=15)
    with room.refuses("NO_DEAL_IN_SATELLITE"):
        room.do(deals.propose, room[1], DealMethod.ICM)
    room.direct(director.disqualify, room[1])
    room.direct(director.disqualify, room[2])
    room.play()
    assert results(room) == [(1, 30, True), (2, 0, False), (3, 0, False)]


def test_a_seat_gets_past_an_invitation_list_and_costs_its_winner_just_its_price():
    room, final = one_seat(), Room(prizes=FINAL, entries={"invited": [member(9)]})
    offer(room, final)
    assert (room.t.seats_won[1].state, room.balance(room[1]), final.balance(final[1])) == ("given", 20, -30)
    assert final.lines("enter")[0].why.reason == "The player won a seat in Test."
    assert seats.next_offer(room.t) is None


def test_voiding_a_satellite_leaves_a_seats_holder_in_the_target_at_their_own_cost():
    room, final = one_seat(), Room(prizes=FINAL)
    offer(room, final)
    room.direct(corrections.void)
    assert [room.balance(room[number]) for number in (1, 2, 3)] == [0, 0, 0]
    assert (final.balance(final[1]), results(room)[0]) == (-30, (1, 0, False))
    final.direct(director.withdraw, final[1])
    assert sum(line.points for line in room.ledger + final.ledger) == 0


def test_disqualifying_a_seats_holder_after_the_end_pays_its_price_to_the_next_as_points():
    room, final = satellite(4, price=15), Room(prizes={"buy_in": 15})
    room.bust(room[4])
    room.bust(room[3])
    offer(room, final)
    room.direct(corrections.disqualify, room[1])
    assert results(room) == [(1, 15, True), (2, 15, False), (3, 10, False), (4, 0, False)]
    assert [room.balance(room[number]) for number in (1, 2, 3, 4)] == [-10, 5, 5, 0]
    assert (final.t.counts.entrants, final.balance(final[1]), seats.next_offer(room.t)) == (2, -15, None)


def test_a_seat_is_taken_up_in_late_registration():
    room, final = one_seat(), Room(prizes=FINAL, entries={"late_levels": 1}, house_bots={"fill_to": 2})
    final.direct(director.start)
    offer(room, final)
    assert final.t.by_account["a1"].chips == 100


def test_a_repeated_offer_has_its_first_answer_whatever_has_happened_since():
    room, final = one_seat(), Room(prizes=FINAL)
    made = seats.next_offer(room.t)
    final.do(seats.admit, made)
    final.do(entries.withdraw, final[1])
    final.t = snapshot.load(snapshot.dump(final.t))
    final.do(seats.admit, made)
    assert (final.t.counts.entrants, final.balance(final[1])) == (0, 0)
    final.direct(director.cancel)
    offer(room, final, made)
    offer(room, final, made)
    assert (room.t.seats_won[1].state, len(room.lines("seat"))) == ("given", 1)

    room, final = one_seat(), Room(1, prizes=FINAL)
    final.do(seats.admit, seats.next_offer(room.t))
    final.do(entries.withdraw, final[1])
    offer(room, final)
    assert (room.t.seats_won[1].state, final.t.counts.entrants) == ("points", 0)


def _start(final, claim):
    final.direct(director.start)


def _finish(final, claim):
    final.direct(director.start)
    final.play_out()


@pytest.mark.parametrize(
    ("settings", "happens", "reason"),
    [
        ({"entries": {"most": 2}}, None, "It is full."),
        ({}, _start, "It has started, and its entries have closed."),
        ({"rebuys": {}}, _start, "It has started, and its entries have closed."),
        ({}, _finish, "It has finished."),
        ({}, lambda final, _: final.direct(director.cancel), "It was cancelled."),
        ({}, lambda final, _: final.register(1), "The player has entered it already."),
        ({}, lambda final, _: final.direct(director.disqualify, final.register(1)), "disqualified from it"),
        ({"prizes": {"buy_in": 25}}, None, "Its price has changed from 30 to 25."),
        ({"game": "holdem"}, lambda _, claim: claim.abilities.Clear(), "client has not declared"),
        (
            {"entries": {"outside_bots": False}},
            lambda _, claim: setattr(claim.member, "bot", True),
            "Bots may",
        ),
        ({}, lambda _, claim: setattr(claim, "retired", True), "retired"),
    ],
)
def test_a_seat_that_cannot_be_given_is_paid_as_points_and_the_record_says_why(settings, happens, reason):
    room, final = one_seat(), Room(**{"prizes": FINAL, "house_bots": {"counts": {"book": 2}}} | settings)
    made = seats.next_offer(room.t)
    if happens:
        happens(final, made.claims[0])
    lines = len(final.ledger)
    offer(room, final, made)
    (line,) = room.lines("seat")
    assert line.text == "Player 1 cannot be given a seat in The final, and keeps its 30 points."
    assert reason in line.why.reason
    assert (room.t.seats_won[1].state, room.balance(room[1]), len(final.ledger)) == ("points", 20, lines)


def test_a_house_bots_seat_is_paid_to_the_house():
    room = satellite(0, house_bots={"fill_to": 3})
    room.play_out()
    assert [seat.reason for seat in room.t.seats_won.values()] == ["A house bot takes no seat."]
    assert (satellites.owed(room.t), room.t.house_net) == ([], 0)


def test_a_seat_brings_what_its_winners_client_can_play():
    room, final = one_seat(), Room(prizes=FINAL)
    room[1].abilities = Abilities(("draw-1895",))
    offer(room, final)
    assert final[1].abilities == room[1].abilities


def test_many_seats_are_offered_some_at_a_time(monkeypatch):
    monkeypatch.setattr(seats, "SEATS_AN_OFFER", 2)
    room, final = satellite(4, price=10), Room()
    room.play_out()
    for entrants in 2, 3:
        assert room.t.out.offers_seats
        offer(room, final)
        assert final.t.counts.entrants == entrants
    assert prizes.seats(room.t) == 3 and not satellites.owed(room.t)


def test_a_satellite_that_owes_a_seat_stays_awake_and_offers_it_again_to_the_same_night():
    def offered(step):
        return [
            SeatOffer.FromString(each.command).tournament_id
            for each in step.effects
            if each.kind is Kind.OFFER
        ]

    service = Service(satellite={"target": "series", "price": 20}, stack=100)
    service.register(1, 2)
    service.send(time_up=True)
    assert offered(service.play(1, service.orders[-1][1].play, [200, 0])) == [""]
    service.send(table_closed=1)
    assert offered(service.send(seat_target="series-1")) == ["series-1"]
    service.send(seat_target="series-2")
    assert offered(service.send(down_since_ms=service.now)) == ["series-1"] and not service.machine.dormant
    service.send(seat_answers={"answers": [{"entry": next(iter(service.machine.tournament.seats_won))}]})
    assert service.machine.dormant


@pytest.mark.parametrize(
    ("settings", "message"),
    [
        ({"satellite": {}}, "satellite.target: It is required"),
        ({"satellite": {"target": "x", "price": 5, "seats": 2}}, "satellite.seats: A seat costs 5"),
        ({"satellite": {"target": "x", "price": 0}}, "satellite.seats: The target is free"),
        ({"satellite": {"target": "x"}, "prizes": {"shares": [100]}}, "prizes.shares: A satellite's prizes"),
        ({"satellite": {"target": "x"}, "format": "shootout"}, "satellite: A satellite stops at its seats"),
    ],
)
def test_settings_that_make_no_sense_in_a_satellite_are_refused(settings, message):
    with pytest.raises(SettingError, match=message):
        Room(**settings)


@pytest.mark.parametrize("leagues", [True, False])
def test_a_seat_in_a_league_is_given_only_to_a_client_that_plays_leagues(leagues):
    room, target = one_seat(), Room(format="league", stack=None, structure=None, prizes={"buy_in": 30})
    room[1].abilities = Abilities(any_game=True, leagues=leagues)
    offer(room, target)
    assert ("a1" in target.t.by_account) == leagues
