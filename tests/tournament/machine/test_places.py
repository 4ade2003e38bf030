"""Section 5 of the tournament rules."""

from fractions import Fraction
from itertools import permutations

import pytest

from poque.rules import versions
from poque.tournament.commands import views
from poque.tournament.machine import deals, director, entries, prizes, purchases
from poque.tournament.machine.state import DealMethod
from tests.tournament.room import MINUTE, Room

THREE_PAID = {"buy_in": 11, "shares": [50, 30, 20]}


def results(room):
    return [(room.place(entry), entry.prize) for entry in views.standings(room.t)]


def test_rule_5_1_each_player_has_one_final_place_whatever_his_re_entries():
    room = Room.started(4, entries={"late_levels": 1, "re_entries": 1})
    room.bust(room[1])
    room.bust(room[2])
    room.do(entries.re_enter, room[1])
    assert room.place(room[2]) == 4
    room.play_out()
    assert [place for place, _ in results(room)] == [1, 2, 3, 4]


def test_rule_5_1_of_players_out_in_one_hand_the_bigger_stack_places_higher_and_equal_ones_tie():
    room = Room.started(6)
    room.pay(1, {1: 50, 2: 70, 3: 70, 4: 90})
    room.bust(room[1], room[2], room[3], room[4])
    assert [room.place(room[number]) for number in (1, 2, 3, 4)] == [6, 4, 4, 3]


@pytest.mark.parametrize("take_out", [director.withdraw, director.disqualify])
def test_rule_5_1_a_removed_player_leaves_after_his_hand_and_takes_the_lowest_open_place(take_out):
    room = Room.started(4)
    room.direct(take_out, room[1])
    assert room[1] in room.players(1)
    room.pay(1, {1: 200, 2: 0})
    assert (room.place(room[1]), room.place(room[2]), room[1].chips) == (4, 3, 0)


def test_rule_5_1_a_removed_player_is_placed_under_one_who_is_deciding_on_a_rebuy():
    room = Room.started(2, rebuys={"levels": 1})
    room.bust(room[1])
    room.direct(director.disqualify, room[2])
    room.wait(MINUTE)
    assert (room.place(room[1]), room[1].prize, room.place(room[2])) == (1, 20, 2)


def test_rule_5_1_a_disqualified_players_prize_goes_to_the_others_by_their_shares():
    room = Room.started(3, prizes={"buy_in": 100, "shares": [50, 30, 20]})
    room.direct(director.disqualify, room[1])
    room.play()
    room.play_out()
    assert results(room) == [(1, 150 + 38), (2, 90 + 22), (3, 0)]


def test_a_withdrawn_player_keeps_the_prize_of_his_place():
    room = Room.started(3, prizes=THREE_PAID)
    room.direct(director.withdraw, room[1])
    room.play()
    room.play_out()
    assert room[1].prize == 6


def test_if_the_only_paid_player_is_disqualified_the_next_takes_the_pool():
    room = Room.started(3, prizes={"shares": [100]})
    room.bust(room[3])
    room.direct(director.disqualify, room[1])
    room.direct(director.disqualify, room[2])
    with room.refuses("LAST_PLAYER"):
        room.direct(director.disqualify, room[3])
    room.play()
    assert results(room) == [(1, 0), (2, 0), (3, 30)]


def bubble(**settings):
    """Nine are left at three tables, and eight are paid."""
    room = Room.started(
        10, seats=4, prizes={"buy_in": 80, "shares": [30, 20, 15, 10, 10, 5, 5, 5]}, **settings
    )
    assert not room.t.hand_for_hand
    room.bust_at(1)
    return room


def test_rule_5_2_with_one_more_left_than_is_paid_tables_play_hand_for_hand():
    room = bubble()
    assert (room.t.hand_for_hand, room.dealing()) == (True, [2, 3])
    for _ in range(2):
        room.play(2)
        assert 2 not in room.dealing()
        for table in room.dealing():
            room.play(table)
        assert room.dealing() == [1, 2, 3]
    room.bust_at(1)
    for table in room.dealing():
        room.play(table)
    assert (room.t.hand_for_hand, room.dealing()) == (False, [2, 3])


def test_rule_5_2_hand_for_hand_waits_for_entries_to_close():
    room = bubble(entries={"late_levels": 1})
    assert not room.t.hand_for_hand
    room.wait(10 * MINUTE)
    assert room.t.hand_for_hand


def test_rule_5_2_losers_of_equal_rank_at_different_tables_tie_counting_from_the_best():
    room = bubble()
    small, big, _ = room.players(2)
    alone = room.players(3)[0]
    room.pay(2, {small.number: 60, big.number: 90})
    room.pay(3, {alone.number: 10})
    room.bust(small, big)
    assert room.place(big) == 0, "places wait for the other tables"
    room.bust(alone)
    room.play(1)
    assert [room.place(entry) for entry in (big, alone, small)] == [7, 7, 9]
    assert [prizes.prize_of(room.t, entry) for entry in (big, alone, small)] == [40, 40, 0]


def test_rule_5_3_prizes_are_rounded_down_and_what_is_left_goes_from_first_place_on():
    room = Room.started(11, prizes=THREE_PAID)
    room.play_out()
    assert [prize for _, prize in results(room)][:4] == [61, 36, 24, 0]


def test_rule_5_3_the_default_ladder_pays_about_the_top_15_percent():
    ladder = prizes.ladder(Room(100).t)
    assert (len(ladder), sum(ladder)) == (15, 1000)
    assert list(ladder) == sorted(ladder, reverse=True)


def test_rule_5_3_with_fewer_players_than_shares_those_that_can_be_paid_are_scaled_up():
    room = Room.started(2, prizes={"buy_in": 40, "shares": [50, 30, 20]})
    room.play_out()
    assert results(room) == [(1, 50), (2, 30)]


def test_rule_5_3_tied_players_share_their_places_prizes_with_odd_points_by_order_of_entry():
    room = Room.started(4, prizes={"buy_in": 11, "shares": [50, 30, 20]})
    room.bust(room[4], room[2], room[3])
    assert [room[number].prize for number in (1, 2, 3, 4)] == [23, 7, 7, 7]

    room = Room.started(5, prizes={"buy_in": 11, "shares": [50, 30, 20]})
    room.bust(room[5], room[2], room[3])
    assert [prizes.prize_of(room.t, room[number]) for number in (2, 3, 5)] == [4, 4, 3]
    room.play_out()
    assert [room[number].prize for number in (2, 3, 5)] == [4, 4, 3]


def test_rule_5_4_icm_gives_the_worth_that_the_rule_states():
    assert [round(float(worth), 2) for worth in deals.icm([50, 30, 20], [70, 30])] == [45.18, 32.25, 22.57]


def test_icm_agrees_with_summing_over_every_order_of_finish():
    stacks, amounts = [700, 20, 333, 333, 1], [50, 25, 15, 10, 0]
    worth = [Fraction(0)] * 5
    for order in permutations(range(5)):
        chance = Fraction(1)
        for place, player in enumerate(order):
            chance *= Fraction(stacks[player], sum(stacks[other] for other in order[place:]))
        for player, amount in zip(order, amounts, strict=True):
            worth[player] += chance * amount
    assert deals.icm(stacks, amounts) == worth


@pytest.mark.parametrize("worth_of", [deals.icm, deals.by_chips])
def test_rule_5_4_a_deals_odd_points_go_to_the_largest_remainders(worth_of):
    worth = worth_of([1050, 950, 950], [200, 120, 80])
    assert deals.in_points(worth, versions.LATEST) == (
        [136, 132, 132] if worth_of is deals.icm else [137, 132, 131]
    )


def test_a_tournament_begun_under_the_first_rules_gives_a_deals_odd_points_from_the_first():
    assert deals.in_points(deals.icm([50, 30, 20], [70, 30]), versions.FIRST) == [46, 32, 22]


def last_three(shares):
    room = Room.started(4, prizes={"buy_in": 25, "shares": shares})
    room.pay(1, {1: 200, 2: 120, 3: 80, 4: 0})
    return room


@pytest.mark.parametrize(
    ("method", "shares", "agreed"),
    [
        (DealMethod.ICM, [70, 30], [45, 32, 23]),
        (DealMethod.CHIPS, [70, 30], [50, 30, 20]),
        (DealMethod.CHIPS, [50, 30, 20], [40, 32, 28]),
    ],
)
def test_rule_5_4_the_last_players_may_end_it_by_a_deal_that_all_accept(method, shares, agreed):
    room = last_three(shares)
    deal = room.do(deals.propose, room[3], method)
    with room.refuses("DEAL_NOT_RECKONED"):
        room.do(deals.answer, room[1], deal.number, accept=True)
    room.play()
    room.do(deals.answer, room[1], deal.number, accept=True)
    room.do(deals.answer, room[2], deal.number, accept=True)
    # The proposer could not know the shares when he proposed.
    assert (room.t.over, room.dealing()) == (False, [])
    room.do(deals.answer, room[3], deal.number, accept=True)
    assert results(room) == [*enumerate(agreed, 1), (4, 0)]


def test_rule_5_4_play_goes_on_if_one_declines_or_does_not_answer():
    room = last_three([70, 30])
    room.do(deals.propose, room[1], DealMethod.ICM)
    room.play()
    with room.refuses("DEAL_ON_OFFER"):
        room.do(deals.propose, room[2], DealMethod.CHIPS)
    room.do(deals.answer, room[2], 1, accept=False)
    assert room.dealing() == [1]
    with room.refuses("DEAL_ALREADY_PROPOSED"):
        room.do(deals.propose, room[1], DealMethod.ICM)

    room.do(deals.propose, room[2], DealMethod.CHIPS)
    room.play()
    with room.refuses("DEAL_NOT_ON_OFFER"):
        room.do(deals.answer, room[1], 1, accept=True)
    room.wait(MINUTE)
    assert (room.t.deal.state, room.dealing()) == ("lapsed", [1])


def test_a_deal_needs_the_final_table_and_closed_entries():
    for room in (Room.started(7), Room.started(3, entries={"late_levels": 1})):
        with room.refuses("TOO_EARLY_FOR_DEAL"):
            room.do(deals.propose, room[1], DealMethod.ICM)


def test_rule_5_5_prizes_add_up_to_the_pool():
    for entrants in range(2, 40):
        room = Room.started(entrants, prizes={"buy_in": 7})
        room.play_out()
        assert sum(entry.prize for entry in room.t.entries.values()) == 7 * entrants
        assert sum(line.points for line in room.ledger) == 0


def test_rule_5_5_a_cancelled_tournament_returns_every_buy_in():
    room = Room.started(
        4, entries={"late_levels": 1, "re_entries": 1}, rebuys={"levels": 1, "most": 1, "cost": 3}
    )
    room.do(purchases.rebuy, room[1])
    room.direct(director.disqualify, room[2])
    room.play()
    room.direct(director.cancel)
    assert [line.points for line in room.ledger if line.kind == "refund"] == [13, 10, 10, 10]
    assert (room.t.pool, list(room.t.closing)) == (0, [1])
    assert results(room) == [(0, 0)] * 4
