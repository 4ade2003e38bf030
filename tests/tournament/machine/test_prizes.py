"""Rules 7.1, 7.2, 7.3 and 7.8."""

import pytest

from poque.rules import versions
from poque.tournament.commands import views
from poque.tournament.machine import deals, director, entries, flow, ledger, prizes, purchases, snapshot
from poque.tournament.machine.outbox import THE_HOUSE
from poque.tournament.machine.state import DealMethod
from tests.tournament.room import MINUTE, Room

BOUNTY = {"buy_in": 10, "fee": 2, "bounty": 5, "shares": [100]}
PROGRESSIVE = BOUNTY | {"progressive": True}
IDLE_BOTS = {"fill_to": 5, "prizes": False}


def put_out(room, loser, *winners):
    table = room[loser].table
    at = {entry.number: index for index, entry in enumerate(room.players(table))}
    stacks = [entry.chips for entry in room.players(table)]
    stacks[at[winners[0]]] += stacks[at[loser]]
    stacks[at[loser]] = 0
    room.play(table, stacks, knockouts=[(at[loser], [at[winner] for winner in winners])])


def lines(room, account):
    return [(line.kind, line.points) for line in room.ledger if line.account_id == account]


def assert_balanced(room):
    assert room.t.over and sum(line.points for line in room.ledger) == 0
    assert all(room.balance(entry) == entry.net for entry in room.t.by_account.values())
    assert sum(points for _, points in lines(room, THE_HOUSE)) == (room.t.house_net or 0)


def test_rule_7_1_the_fee_and_the_bounty_are_charged_for_each_entry_and_re_entry_but_not_for_a_rebuy():
    room = Room.started(3, prizes=BOUNTY, entries={"re_entries": 1}, rebuys={"most": 1})
    room.do(purchases.rebuy, room[1])
    room.play()
    put_out(room, 1, 2)
    room.do(entries.re_enter, room[1])
    on_top = [("fee", -2), ("bounty", -5)]
    assert lines(room, "a1") == [("buy-in", -10), *on_top, ("rebuy", -10), ("re-entry", -10), *on_top]
    assert (room.t.pool, room[1].bounty, room[2].bounties) == (50, 5, 5)


@pytest.mark.parametrize(
    ("guarantee", "pool", "house"),
    [(100, 100, [("added", -25), ("guarantee", -55)]), (45, 45, [("added", -25)])],
)
def test_rule_7_1_points_are_added_and_then_the_guarantee_tops_up(guarantee, pool, house):
    room = Room.started(2, prizes={"fee": 2, "added": 25, "guarantee": guarantee})
    assert views.tournament(room.t).prize_pool == pool
    put_out(room, 1, 2)
    assert (room[2].prize, views.tournament(room.t).prize_pool) == (pool, pool)
    assert lines(room, THE_HOUSE) == [("fee", 4), *house]
    assert_balanced(room)


def test_the_house_pays_and_takes_for_its_own_bots():
    room = Room.started(1, prizes=BOUNTY, house_bots={"fill_to": 3})
    put_out(room, 2, 1)
    put_out(room, 1, 3)
    house = [("fee", 2), ("buy-in", -20), ("bounty", -10), ("prize", 30), ("bounty-won", 10)]
    assert lines(room, THE_HOUSE) == house
    assert_balanced(room)


def test_a_tournament_that_the_first_release_finished_gets_the_houses_lines_once():
    room = Room.started(1, house_bots={"fill_to": 3})
    room.t.command_rules = versions.FIRST
    put_out(room, 2, 1)
    put_out(room, 3, 1)
    room.do(flow.wait)
    assert lines(room, THE_HOUSE) == []
    for _ in range(2):
        room.t = snapshot.load(snapshot.dump(room.t))
        room.t.command_rules = versions.LATEST
        room.do(flow.wait)
    assert lines(room, THE_HOUSE) == [("buy-in", -20)]
    assert_balanced(room)


def test_rule_7_2_winners_share_a_bounty_with_odd_points_by_order_of_entry_and_the_last_takes_their_own():
    room = Room.started(3, prizes=BOUNTY)
    put_out(room, 1, 3, 2)
    assert [(entry.bounties, entry.knockouts) for entry in (room[2], room[3])] == [(3, 1), (2, 1)]
    put_out(room, 2, 3)
    shown = views.entry(room.t, room[3])
    assert (shown.prize, shown.bounties, shown.knockouts, shown.bounty) == (30, 12, 2, 0)
    assert_balanced(room)


def test_rule_7_2_the_record_says_who_put_each_player_out_without_bounties_too():
    room = Room.started(3)
    put_out(room, 1, 3, 2)
    assert [line.text for line in room.lines("knockout")] == ["Player 1 is put out by Player 2 and Player 3."]
    assert not room.lines("bounty")


def test_rule_7_2_a_player_who_rebuys_keeps_their_bounty():
    room = Room.started(3, prizes=BOUNTY, rebuys={})
    put_out(room, 1, 2)
    room.do(purchases.rebuy, room[1])
    room.wait(MINUTE)
    assert (room[1].bounty, room[2].bounties, room[2].knockouts, room.lines("knockout")) == (5, 0, 0, [])


def test_rule_7_2_a_progressive_bounty_pays_half_rounded_up_and_adds_the_rest_to_the_winners_head():
    room = Room.started(4, prizes=PROGRESSIVE)
    put_out(room, 1, 2)
    assert (room[2].bounties, views.entry(room.t, room[2]).bounty) == (3, 7)
    put_out(room, 2, 3)
    assert (room[3].bounties, room[3].bounty) == (4, 8)


def test_rule_7_2_a_progressive_bounty_pays_all_to_a_winner_who_is_out_by_then():
    room = Room.started(4, prizes=PROGRESSIVE, rebuys={"most": 1})
    room.do(purchases.rebuy, room[2])
    put_out(room, 1, 2)
    put_out(room, 2, 3)
    assert room[2].finish and not room[2].bounties
    room.wait(MINUTE)
    assert (room[2].bounties, room[2].bounty, room[3].bounties) == (5, 0, 3)


@pytest.mark.parametrize("take_out", [director.withdraw, director.disqualify])
def test_rule_7_2_a_removed_players_bounty_goes_to_the_pool(take_out):
    room = Room.started(3, prizes=PROGRESSIVE)
    room.direct(take_out, room[2])
    room.play()
    assert room.t.pool == 35
    put_out(room, 1, 3)
    assert (room[3].prize, room[3].bounties) == (35, 10)
    assert_balanced(room)


def test_rule_7_2_all_who_make_a_deal_take_their_own_bounties():
    room = Room.started(3, prizes=PROGRESSIVE)
    put_out(room, 1, 2)
    room.do(deals.propose, room[2], DealMethod.CHIPS)
    room.play()
    for number in (2, 3):
        room.do(deals.answer, room[number], 1, accept=True)
    assert [(room[number].prize, room[number].bounties) for number in (2, 3)] == [(20, 10), (10, 5)]
    assert_balanced(room)


def test_rule_7_2_a_withdrawal_and_an_edit_of_the_price_refund_the_fee_and_the_bounty():
    room = Room(2, prizes=BOUNTY)
    room.do(entries.withdraw, room[1])
    assert lines(room, "a1")[-1] == ("refund", 17)
    room.direct(director.edit, room.t.plan.changed(prizes={"buy_in": 10, "bounty": 7}), None)
    assert lines(room, "a2")[3:] == [("refund", 17), ("buy-in", -10), ("bounty", -7)]
    assert (room.t.pool, room[2].bounty) == (10, 7)


def test_cancelling_takes_back_the_bounties_that_were_won_and_costs_the_house_nothing():
    room = Room.started(4, prizes=PROGRESSIVE | {"guarantee": 500}, house_bots={"fill_to": 5})
    room.direct(director.withdraw, room[4])
    put_out(room, 1, 2)
    put_out(room, 5, 2)
    room.direct(director.cancel)
    assert lines(room, "a2")[-2:] == [("refund", 17), ("bounty-returned", -6)]
    assert [room.balance(entry) for entry in room.t.entries.values()] == [0] * 5
    assert views.tournament(room.t).prize_pool == 0


def test_an_entry_is_refunded_whole_whatever_became_of_its_bounty():
    room = Room.started(4, prizes=BOUNTY, house_bots=IDLE_BOTS)
    put_out(room, 1, 5)
    put_out(room, 2, 3)
    put_out(room, 3, 4)
    for number in (1, 2, 3):
        room.do(ledger.refund, room[number], "A test.")
    put_out(room, 5, 4)
    assert [room.balance(room[number]) for number in (1, 2, 3, 4)] == [0, 0, 0, 3]
    assert lines(room, THE_HOUSE) == [("fee", 2), ("bounty-made-good", -5)]
    assert_balanced(room)


@pytest.mark.parametrize(("players", "ladder"), [(2, [20]), (5, [50]), (6, [42, 18]), (30, [150, 90, 60])])
def test_rule_7_3_shares_go_by_the_size_of_the_field(players, ladder):
    table = {3: [100], 6: [70, 30], 10: [50, 30, 20]}
    rows = [{"entries": size, "shares": shares} for size, shares in table.items()]
    t = Room(players, prizes={"shares_by_field": rows}).t
    assert (list(prizes.ladder(t)), prizes.paid_places(t)) == (ladder, len(ladder))


def test_rule_7_8_bots_pay_and_win_nothing_and_the_others_are_paid_in_their_order():
    room = Room.started(3, prizes=BOUNTY | {"shares": [60, 40]}, house_bots=IDLE_BOTS)
    assert (room.t.pool, room[4].bounty) == (30, 0)
    put_out(room, 1, 2, 4)
    put_out(room, 2, 4)
    assert (room.place(room[2]), prizes.prize_of(room.t, room[2])) == (4, 14)
    put_out(room, 3, 4)
    put_out(room, 5, 4)
    assert [entry.prize for entry in views.standings(room.t)] == [0, 0, 26, 16, 0]
    assert (room[2].bounties, room[4].bounties, room[4].knockouts) == (3, 0, 4)
    assert lines(room, THE_HOUSE) == [("fee", 6)]
    assert_balanced(room)


def test_rule_7_8_the_bubble_is_among_those_who_can_win():
    settings = {"seats": 4, "prizes": {"shares": [60, 40]}, "house_bots": {"fill_to": 8, "prizes": False}}
    assert Room.started(3, **settings).t.hand_for_hand
    assert not Room.started(4, **settings).t.hand_for_hand


def test_rule_7_8_a_deal_leaves_the_bots_out():
    room = Room.started(2, prizes={"shares": [100]}, house_bots=IDLE_BOTS)
    room.do(deals.propose, room[1], DealMethod.ICM)
    room.pay(1, {1: 150, 2: 50})
    assert room.t.deal.prizes == {1: 15, 2: 5}


def test_rule_7_8_with_no_one_to_win_them_the_house_adds_no_points():
    room = Room.started(0, prizes={"added": 50}, house_bots=IDLE_BOTS)
    room.play_out()
    assert (room.t.pool, room.ledger) == (0, [])
    room = Room.started(1, house_bots=IDLE_BOTS)
    with room.refuses("LAST_PLAYER"):
        room.direct(director.disqualify, room[1])
