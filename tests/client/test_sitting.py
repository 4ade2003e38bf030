"""A strategy with hooks, and in leagues, on a live platform."""

import json
import threading
from collections import Counter, defaultdict

import pytest

from poque.client import Offer, Refusal, Seat, take_seat
from poque.client import sitting as sitting_module
from poque.client import watchdog as watchdog_module
from poque.v1 import league_pb2, lobby_pb2
from poque.v1 import tournament_pb2 as api
from tests.client import tournaments
from tests.client.tournaments import SHORT


@pytest.fixture
def director(platform):
    return platform.client()


@pytest.fixture
def player(platform):
    return platform.client(platform.player("Learner", bot=True)[1])


def test_a_slow_answer_delays_no_other_match_and_every_hand_is_told(director, player, tmp_path):
    class Bot:
        """Its first turn lasts until the other match has been played out."""

        def __init__(self):
            self.results, self.first, self.one_is_over = defaultdict(list), {}, threading.Event()

        def __call__(self, turn):
            if self.first.setdefault("turn", turn) is turn:
                self.one_is_over.wait()
            assert turn.opponent_ids == ["house/caller"] and turn.thinking_seconds_left <= 3600
            # The result of each hand comes before the turns of the next.
            assert turn.hand.number == len(self.results[turn.table]) + 1
            return turn.fold() if turn.options.fold and turn.hand.number % 10 else turn.stay()

        def hand_ended(self, result):
            self.results[result.table].append(result)
            if result.hand.number == 100:
                self.one_is_over.set()

    id, bot, troubles = tournaments.create_league(director, {"caller": 2}), Bot(), []
    on_event, seen = tournaments.starting(director, id), tmp_path / "seen.jsonl"
    entry = take_seat(player, id, bot, on_event=on_event, on_trouble=troubles.append, seen=seen)
    assert entry.place and (entry.timeouts, entry.refused, troubles) == (0, 0, [])

    matches = player.leagues.GetCrosstable(league_pb2.GetCrosstableRequest(tournament_id=id)).matches
    chips = {each.table: each.first.chips for each in matches if each.first.entry == entry.number}
    assert {table: sum(each.gain for each in results) for table, results in bot.results.items()} == chips
    results = [each for results in bot.results.values() for each in results]
    assert len(results) == 200 and {each.opponent_ids[0] for each in results} == {"house/caller"}
    assert all(
        each.player_ids[each.position] == entry.account_id and len(each.cards) == 5 for each in results
    )
    assert {each.history[-1].kind == "fold" for each in results if each.shown} == {False}

    lines = [json.loads(line) for line in seen.read_text().splitlines()]
    assert Counter(line["table"] for line in lines if "opened" in line) == dict.fromkeys(chips, 100)
    assert {line["table"] for line in lines if line.get("entry") == entry.number} == chips.keys()


def test_in_a_league_a_bot_cuts_every_pack_that_follows_a_turn_of_its_own(director, player):
    id, events = tournaments.create_league(director, {"caller": 2}), []
    on_event = tournaments.starting(director, id, events)
    entry = take_seat(player, id, lambda turn: turn.stay(), on_event=on_event)
    for table in {event.table for event in events if event.HasField("pack_opened")}:
        _, *packs = [
            each.pack_opened for each in events if each.table == table and each.HasField("pack_opened")
        ]
        assert [[cut.entry for cut in pack.cuts] for pack in packs] == [[entry.number]] * 99


def test_a_program_that_answers_for_itself_is_seated_in_a_league_only_if_it_says_that_it_can(
    director, player
):
    id = tournaments.create_league(director, {"caller": 1})
    with pytest.raises(Refusal) as refused:
        Seat(player, id)
    with Seat(player, id, leagues=True) as seat:
        assert next(iter(seat)).HasField("welcome")
    tournaments.cancel(director, id)
    assert refused.value.reason == "CLIENT_CANNOT_PLAY"


def test_it_is_absent_while_it_hangs_and_comes_back_once_it_can_play(director, player, monkeypatch):
    monkeypatch.setattr(watchdog_module, "HUNG_S", 0)
    clock = {"turn_ms": 100, "time_bank_ms": 0}
    id = tournaments.create_league(director, {"caller": 1}, clock=clock, league={"hands": 1_000_000})
    start, news, troubles = tournaments.starting(director, id), [], []
    is_absent, is_reported = threading.Event(), threading.Event()

    def play(turn):
        is_absent.wait(), is_reported.wait()
        news.append("played")
        return turn.default()

    def on_event(event):
        start(event)
        change = event.tournament.entry_changed.change
        if change == api.ENTRY_CHANGE_ABSENT:
            is_absent.set()
        elif change == api.ENTRY_CHANGE_BACK and "back" not in news:
            news.append("back")
            tournaments.cancel(director, id)

    def on_trouble(trouble):
        troubles.append(trouble.kind)
        if trouble.kind == "hung":
            is_reported.set()

    take_seat(player, id, play, on_event=on_event, on_trouble=on_trouble)
    assert news[0] == "played" and "back" in news and {"hung", "late"} <= set(troubles)


def test_a_hook_that_hangs_is_reported_and_does_not_outlive_the_league(director, player, monkeypatch):
    monkeypatch.setattr(watchdog_module, "HUNG_S", 0)
    monkeypatch.setattr(sitting_module, "HOOK_S", 0)
    id, troubles, released = tournaments.create_league(director, {"caller": 1}), [], threading.Event()

    def play(turn):
        return turn.default()

    def hand_ended(result):
        tournaments.cancel(director, id)
        released.wait()

    play.hand_ended = hand_ended
    take_seat(player, id, play, on_event=tournaments.starting(director, id), on_trouble=troubles.append)
    released.set()
    assert [trouble.message for trouble in troubles] == ["hand_ended did not return in 0 seconds."]


def test_hooks_rebuy_and_decline_in_the_calling_thread(director, player):
    offers, threads = [], set()

    def play(turn):
        """It wins only when all-in for a blind, so it always ends with no chips."""
        threads.add(threading.current_thread())
        return turn.fold() if turn.options.fold else turn.default()

    play.rebuy = lambda offer: offers.append(offer) or not offer.rebuys
    id = tournaments.create(
        director,
        {"caller": 1},
        stack=400,
        levels=[{"blind": 100, "min_bet": 200, "limit": 400}],
        structure={"level_hands": 1000},
        clock={"turn_ms": 600_000},
        rebuys={"levels": 1, "most": 5, "chips": 10},
        prizes={"buy_in": 7},
    )
    start = tournaments.starting(director, id)
    entry = take_seat(player, id, play, on_event=start, on_trouble=pytest.fail)
    assert offers == [Offer(7, 10, 0, 0), Offer(7, 10, 0, 1)] and entry.rebuys == 1
    assert threads == {threading.current_thread()}


def test_hooks_take_the_add_on_and_a_final_deal(director, player):
    asked = []

    def play(turn):
        if len(asked) == 1 and not tournaments.tournament(player, id).entries_open:
            asked.append("proposed")
            request = lobby_pb2.ProposeFinalDealRequest(tournament_id=id, method=api.FINAL_DEAL_METHOD_CHIPS)
            player.lobby.ProposeFinalDeal(request)
        return turn.default()

    play.add_on = play.final_deal = lambda terms: asked.append(terms) or True
    id = tournaments.create(
        director,
        **SHORT | {"stack": 100_000},
        structure={"level_hands": 1, "rise": 1.1},
        clock={"turn_ms": 600_000},
        rebuys={"levels": 1},
        add_on={"cost": 5, "chips": 300},
        prizes={"buy_in": 100},
    )
    entry = take_seat(player, id, play, on_event=tournaments.starting(director, id), on_trouble=pytest.fail)
    offer, _, deal = asked
    assert (offer.cost, offer.chips, entry.add_on) == (5, 300, True)
    assert entry.prize == deal.prize and sum(deal.prizes) == sum(deal.ladder) == 305
    assert sum(deal.stacks) == 300_300
