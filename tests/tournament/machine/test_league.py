"""The play of a league (rules 9.1 and 9.4), and what the director can do in one."""

from itertools import combinations

import pytest

from poque.internal.v1.erasure_pb2 import Erasure
from poque.internal.v1.tournament_pb2 import TournamentCommand
from poque.tournament import keys
from poque.tournament.commands.dispatch import TournamentMachine
from poque.tournament.writer import _crew
from poque.v1 import tournament_pb2 as api
from poque.v1.chat_pb2 import CHAT_CHANNEL_TABLE
from tests.calls import refused
from tests.tournament.league import ABLE, League
from tests.tournament.service import Service

GAME = {"name": "Test", "game": {"name": "draw-1895"}}


def told(league, change):
    return [event.tournament.entry_changed.entry.number for event in league.entry_events(change)]


def test_every_pair_has_a_table_and_each_entry_sits_at_all_of_its_own():
    league = League.started(5)
    pairs = [tuple(sorted(each.entry for each in order.players)) for order in league.ordered.values()]
    assert pairs == [*combinations(range(1, 6), 2)]
    entry = league.entries()[2]
    assert (entry.tables, entry.table, entry.seat, entry.chips) == ([1, 5, 6, 7], 0, 0, 0)
    attended = league.join(2)
    assert [(each.entry, each.table) for each in attended.matches] == [(2, 1), (2, 5), (2, 6), (2, 7)]
    assert not attended.tables
    summary = league.read()
    assert (summary.counts.tables, summary.counts.tables_at_start, summary.entries_open) == (10, 10, False)


def test_the_deal_alternates_with_stacks_restored_and_stakes_that_never_rise():
    league = League.started(2, 250, league={"stack": 20})
    orders = []
    while league.ordered:
        orders.append(league.ordered[1])
        league.now += 3_600_000
        league.hand(1, won=20)
    dealers = [order.players[-1].entry for order in orders]
    assert dealers in ([1, 2] * 125, [2, 1] * 125)
    assert {each.stack for order in orders for each in (*order.players, *order.seating.occupants)} == {2000}
    assert {(order.stakes.min_bet, order.level, order.measure_luck) for order in orders} == {(100, 1, True)}
    assert league.read().state == api.TOURNAMENT_STATE_FINISHED


def test_a_slow_match_delays_no_other_and_no_one_has_a_place_until_it_ends():
    league = League.started()
    league.hands(1, 100, won=1)
    league.hands(2, 100, won=1)
    assert [*league.ordered] == [3]
    first = league.entries()[1]
    assert (first.state, first.tables, first.place) == (api.ENTRY_STATE_PLAYING, [], 0)
    assert told(league, api.ENTRY_CHANGE_MATCH_OVER) == [1, 2, 1, 3]
    assert league.read().clock.hands_left == 100
    league.hands(3, 100, won=-1)
    assert league.places() == [(1, 1), (3, 2), (2, 3)]
    assert sorted(table for table, order in league.orders if order.seat.closed) == [1, 2, 3]


def test_thinking_time_and_the_time_bank_are_kept_for_each_match():
    league = League.started()
    league.hand(1, thinking_ms=[70_000, 99_000], time_banks_ms=[5, 6])
    league.hand(2)
    clocks = [(each.thinking_ms, each.time_bank_ms) for each in map(league.player, (1, 1, 2), (1, 2, 1))]
    assert clocks == [(70_000, 5), (99_000, 6), (100_000, 30_000)]
    assert league.match(1).match.first.thinking_left.seconds == 70


def test_absence_is_counted_for_each_match_and_coming_back_counts_for_all():
    league = League.started()
    for table in (1, 2):
        league.hand(table, timeouts=[1, 0])
    assert not league.entries()[1].absent
    league.hand(1, timeouts=[2, 0])
    assert [league.player(table, 1).timeouts for table in (1, 2)] == [2, 1]
    assert told(league, api.ENTRY_CHANGE_ABSENT) == [1]

    heard = len(league.orders)
    league.send(1, come_back={})
    assert [table for table, order in league.orders[heard:] if order.HasField("seat")] == [1, 2]
    league.hand(1, timeouts=[3, 0], returns=[0, 0])  # the table had not heard
    assert (league.player(1, 1).timeouts, league.entries()[1].absent) == (0, False)


def test_a_player_with_no_thinking_time_is_not_called_back():
    league = League.started()
    league.hand(1, timeouts=[2, 0], thinking_ms=[0, 5])
    assert league.player(1, 1).HasField("thinking_ms")
    assert told(league, api.ENTRY_CHANGE_ABSENT) == []


def test_sitting_out_holds_in_every_match():
    league = League.started()
    league.send(1, sit_out={})
    for table in (1, 2):
        league.hand(table)
        assert league.player(table, 1).timeouts == 2


def test_faults_are_summed_for_each_match_and_each_entry():
    league = League.started()
    for _ in range(2):
        league.hand(1, turns_timed_out=[2, 0], turns_refused=[0, 1])
    league.hand(2, turns_timed_out=[1, 0])
    match = league.match(1).match
    assert [(side.timeouts, side.refused) for side in (match.first, match.second)] == [(4, 0), (0, 2)]
    for listed in (league.entries().values(), league.crosstable().standings):
        assert [(each.timeouts, each.refused) for each in listed] == [(5, 0), (0, 2), (0, 0)]


@pytest.mark.parametrize(
    "fields", [{"stacks": [10_000, 10_001]}, {"turns_refused": [1]}, {"luck": float("nan")}]
)
def test_a_result_that_does_not_add_up_changes_nothing(fields):
    league = League.started()
    before = league.machine.snapshot()
    with refused("BAD_HAND_RESULT"):
        league.hand(1, **fields)
    assert league.machine.snapshot() == before


def test_a_pause_lets_each_hand_end_and_a_new_clock_holds_in_every_match():
    league = League.started()
    league.send(pause_tournament={})
    league.hand(1)
    assert [*league.ordered] == [2, 3]
    league.send(set_turn_clock={"turn": {"seconds": 2}, "time_bank": {"seconds": 40}})
    league.hand(2)
    league.send(resume_tournament={})
    for table in (1, 2):
        assert (league.ordered[table].turn_ms, league.player(table, 1).time_bank_ms) == (2000, 40_000)


def test_a_cancelled_league_closes_every_table_and_returns_every_point():
    league = League.started()
    league.hands(1, 100, won=1)
    league.send(cancel_tournament={})
    assert sorted(table for table, order in league.orders if order.seat.closed) == [1, 2, 3]
    assert sum(write[3] for write in league.writes if write[1] == keys.BALANCES) == 0
    assert {(entry.place, len(entry.tables)) for entry in league.entries().values()} == {(0, 0)}
    crosstable = league.crosstable()
    assert {each.place for each in crosstable.standings} == {0}
    assert all(match.over for match in crosstable.matches)


@pytest.mark.parametrize("act", ["withdraw_player", "disqualify_player"])
def test_a_removed_players_matches_stop_after_their_hands_and_count_for_no_one(act):
    league = League.started(4)
    league.hands(3, 100, won=50)  # entry 4 gives entry 1 its chips
    league.send(**{act: {"entry": 4}})
    league.hand(5)
    assert (league.entries()[4].tables, league.entries()[4].place) == ([6], 0)
    league.hand(6)
    assert league.entries()[4].place == 4
    assert [*league.ordered] == [1, 2, 4]

    league.play_out(won=[-1, -1, 0, 1])
    assert league.places() == [(2, 1), (3, 2), (1, 3), (4, 4)]
    crosstable = league.crosstable()
    assert [each.score.hands for each in crosstable.standings] == [200, 200, 200, 0]
    assert [each.removed for each in crosstable.standings] == [False, False, False, True]
    assert [match.hands for match in crosstable.matches] == [100, 100, 100, 100, 1, 1]


def test_a_player_between_hands_or_with_no_match_left_is_removed_at_once():
    league = League.started()
    league.hands(1, 100)
    league.hands(2, 100)
    league.send(withdraw_player={"entry": 1})
    assert league.entries()[1].place == 3
    league.send(pause_tournament={})
    league.hand(3)
    league.send(withdraw_player={"entry": 2})
    assert league.places() == [(3, 1), (2, 2), (1, 3)]
    assert league.read().state == api.TOURNAMENT_STATE_FINISHED


def test_no_shows_leave_at_the_end_or_by_hand_with_their_buy_ins_and_their_matches():
    league = League.started(4, entries={"no_shows": "remove"})
    league.join(1)
    league.join(2)
    league.send(remove_no_show={"entry": 4})
    with refused("NOT_FOR_LEAGUES"):
        league.send(put_back_no_show={"entry": 4})
    with refused("ENTRIES_CLOSED"):
        league.send(add_player={"member": {"account_id": "a9", "name": "Late"}})
    league.play_out(won=[-1, 50, 50, 0, 0, 0])
    assert league.places() == [(2, 1), (1, 2)]
    assert (league.read().prize_pool, league.read().counts.no_shows) == (20, 2)
    standings = league.crosstable().standings
    assert [(each.entry, each.place, each.removed) for each in standings[2:]] == [(3, 0, True), (4, 0, True)]


@pytest.mark.parametrize(
    ("reason", "command"),
    [
        ("NOT_FOR_LEAGUES", {"add_time": {"hands": 5}}),
        ("NOT_FOR_LEAGUES", {"add_time": {"duration": {"seconds": 5}}}),
        ("NOT_FOR_LEAGUES", {"set_level": {"level": 2}}),
        ("NOT_FOR_LEAGUES", {"update_levels": {"levels": [{"blind": 500}]}}),
        ("NOT_FOR_LEAGUES", {"propose_final_deal": {"method": 1}}),
        ("ENTRIES_CLOSED", {"add_house_bots": {"count": 1}}),
        ("ENTRIES_CLOSED", {"extend_entries": {"late_levels": 2}}),
        ("NO_REBUY_LEFT", {"rebuy": {}}),
        ("NOT_OUT", {"re_enter": {}}),
    ],
)
def test_what_makes_no_sense_in_a_league_is_refused(reason, command):
    league = League.started(2)
    before = league.machine.snapshot()
    with refused(reason):
        league.send(1, **command)
    assert league.machine.snapshot() == before


def test_an_edit_in_play_takes_only_the_clock():
    league = League.started()
    wanted = {
        "format": "league",
        "league": {"hands": 200},
        "levels": [{"blind": 5}],
        "clock": {"turn": {"seconds": 1}},
    }
    reply = league.send(amend_tournament={"settings": GAME | wanted}).reply
    assert b"league.hands" in reply and b"levels" in reply
    plan = league.t.plan
    assert (plan.clock.turn_ms, plan.league.hands, plan.least_bet) == (1000, 100, 100)


def test_a_freezeout_in_play_takes_no_levels_from_a_league():
    service = Service()
    service.register(1, 2)
    service.send(time_up=True)
    before = service.machine.tournament.plan.level(2)
    service.send(amend_tournament={"settings": GAME | {"format": "league"}})
    assert service.machine.tournament.plan.level(2) == before


def test_a_client_must_declare_that_it_plays_leagues():
    league = League(2)
    before = league.machine.snapshot()
    with refused("CLIENT_CANNOT_PLAY"):
        league.send(3, register={"abilities": {"any_game": True}})
    with refused("CLIENT_CANNOT_PLAY"):
        league.join(1, {"any_game": True})
    assert league.machine.snapshot() == before

    service = Service()
    service.register(1)
    service.send(2, register={"abilities": ABLE})
    with pytest.raises(Exception, match=r"shut out Player 1 \(entry 1\), whose clients cannot play a league"):
        service.send(update_tournament={"settings": GAME | {"format": "league"}})


def test_house_bots_are_crewed_by_their_seats_and_named_to_their_tables():
    league = League.started(0, house_bots={"fill_to": 40, "strategy": "caller"})
    assert league.t.crews == {1: 20, 2: 20}
    assert _crew(league.t, 2).entries == {"caller": [*range(21, 41)]}
    assert {each.strategy for each in league.ordered[1].seating.occupants} == {"caller"}


def test_a_player_may_speak_at_any_of_their_tables():
    league = League.started()
    league.send(1, ask_to_speak={"channel": CHAT_CHANNEL_TABLE, "table": 2})
    with refused("CHANNEL_CLOSED"):
        league.send(1, ask_to_speak={"channel": CHAT_CHANNEL_TABLE, "table": 3})


def test_an_erased_name_leaves_every_table():
    league = League.started()
    heard = len(league.orders)
    league.send(erase=Erasure(account_id="a3", names=["Player 3"], label="Former member"))
    seatings = {table: order.seat for table, order in league.orders[heard:]}
    assert [*seatings] == [2, 3]
    assert all("Former member" in {each.name for each in seat.occupants} for seat in seatings.values())
    assert b"Player 3" not in league.machine.snapshot()


def test_a_challenge_starts_at_once_and_leaves_no_outcome():
    roster = [{"account_id": "a1", "name": "Player 1", "bot": True}]
    settings = {"format": "league", "league": {"hands": 100}, "entries": {"roster": roster}}
    settings |= {"house_bots": {"counts": {"book": 1}}, "prizes": {"buy_in": 0}}
    league = League(0)
    league.machine, league.writes = TournamentMachine("t", b""), []
    league.send(1, create_tournament={"settings": GAME | settings}, challenge=True)
    assert (league.read().state, league.read().challenge) == (api.TOURNAMENT_STATE_RUNNING, True)
    league.play_out(won=[1])
    assert league.places() == [(1, 1), (2, 2)]
    assert not {keys.OUTCOMES, keys.BALANCES} & {write[1] for write in league.writes}

    league.send(table_closed=1)
    moved = TournamentCommand(moved=True).SerializeToString()
    assert api.Tournament.FromString(league.machine.apply(moved, league.now).writes[0][3]).challenge
