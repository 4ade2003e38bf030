"""The fair-play report, on hands that were really played. `make fair-play` measures it at full size."""

import asyncio
from concurrent.futures import ThreadPoolExecutor
from random import Random
from types import SimpleNamespace

import pytest

from poque.archive.fair_play import service
from poque.archive.fair_play.choices import Play
from poque.archive.fair_play.pairs import weigh
from poque.archive.records import play_again
from poque.client import Turn, take_seat
from poque.errors import Refusal
from poque.rules.game_table import VARIANTS
from poque.rules.games import named_game
from poque.strategies import book, caller, random
from poque.v1 import account_pb2, lobby_pb2
from poque.v1.fair_play_pb2 import GetFairPlayReportRequest
from poque.v1.seasons_pb2 import CreateSeasonRequest
from tests.calls import refused
from tests.cli.organise.test_live import poque
from tests.gateway.tournaments import cancel, create, start
from tests.platform import wait_for
from tools.club import Club, Gifts, blend, raises

__all__ = ["poque"]

MEMBERS = {f"m{number}": f"m{number}" for number in range(4)}
# Sound, loose, aggressive and timid.
STYLES = [book.play, blend(caller.play, 0.6), blend(raises, 0.3), blend(Turn.default, 0.3)]


def played(strategies, game, hands, gifts=()):
    club, records = Club(strategies, Random(1), gifts), []
    for number in range(1, hands + 1):
        records.append(club.hand(named_game(game), 10, {(number + seat) % 4: 2000 for seat in range(4)}))
        records[-1].order.number = number
    (play := Play()).add(records)
    return records, play


@pytest.mark.parametrize("is_taker_in_on_it", [True, False])
def test_a_giver_heads_the_report_with_hands_that_show_it(is_taker_in_on_it):
    gifts = Gifts(giver=1, taker=0, way="folds", is_taker_in_on_it=is_taker_in_on_it)
    records, play = played(STYLES, "draw-1895", 800, [gifts])
    first, *others = weigh(play, MEMBERS, 10).pairs
    assert (first.giver, first.taker, first.flagged) == ("m1", "m0", True)
    assert not any(pair.flagged for pair in others)
    folds = [look.scene for look in first.looks if look.deed == "folded-better"]
    assert folds
    for scene in folds:
        record = records[scene.hand - 1]
        hand = play_again(record).hand
        giver = [player.entry for player in record.order.players].index(2)
        assert (hand.seats[giver].is_in, bytes(hand.seats[giver].cards)) == (False, scene.cards)
        assert hand.strengths(list(scene.cards)) > hand.strengths(list(scene.rivals_cards))

    # Merged accounts count as one, and a house bot is in no pair.
    halves = [
        each._replace(player="old") if each.player == "m1" and at % 2 else each
        for at, each in enumerate(play.choices)
    ]
    assert weigh(Play(play.hands, halves, play.flows), MEMBERS | {"old": "m1"}, 10).pairs[0] == first
    assert weigh(play, {id: id for id in ("m1", "m2", "m3")}, 10).compared == 3


@pytest.mark.parametrize(("styles", "hands"), [(STYLES, 800), ([blend(caller.play, 0.95)] * 4, 200)])
def test_players_who_are_only_loose_aggressive_or_timid_are_not_flagged(styles, hands):
    findings = weigh(played(styles, "draw-1895", hands)[1], MEMBERS, 10)
    assert findings.compared == 6
    assert not any(pair.flagged for pair in findings.pairs)


@pytest.mark.parametrize("game", VARIANTS)
def test_every_game_is_read_and_a_hand_that_looks_better_leads_more_often(game):
    def loose(turn):
        return random.play(turn) if turn.random.random() < 0.3 else turn.stay()

    _, play = played([loose] * 4, game, 40)
    assert weigh(play, MEMBERS, 10).compared > 0
    ahead, behind = ([each.spot.standing for each in play.choices if each.lead == way] for way in (1, -1))
    assert sum(ahead) / len(ahead) > sum(behind) / len(behind)


def test_no_hands_make_an_empty_report():
    assert weigh(Play(), {}, 10) == (0, [])


def test_a_slow_report_is_made_once_and_collected_later_while_others_are_refused(monkeypatch):
    begun, may_end = [], asyncio.Event()

    class Slow(service.FairPlay):
        async def _make(self, ids):
            begun.append(ids)
            await may_end.wait()
            return f"on {ids[0]}"

    async def ask(reports):
        monkeypatch.setattr(service, "_ANSWER_S", 0)
        for id, whose in (("a", "This report"), ("b", "Another report"), ("a", "This report")):
            with pytest.raises(Refusal, match=whose) as refusal:
                await reports._report_on((id,))
            assert refusal.value.reason == "ARCHIVE_BUSY"
        monkeypatch.undo()
        may_end.set()
        return [await reports._report_on((id,)) for id in "ab"]

    archive = SimpleNamespace(peers=None, redis=None, settings=SimpleNamespace(archive=None))
    assert asyncio.run(ask(Slow(archive, drain=None))) == ["on a", "on b"]
    assert begun == [("a",), ("b",)]


def test_the_director_gets_a_report_of_finished_tournaments_under_present_names(platform, poque):
    director = platform.client()
    people = [platform.player(name) for name in ("Giver", "Taker", "Third", "Fourth")]
    giver, taker, *_ = (account for account, _ in people)
    levels = [
        {"blind": 1, "big_blind": 2, "hands": 60},
        {"blind": 5000, "big_blind": 10_000, "hands": 500},
    ]
    id = create(platform, game="modern-draw", levels=levels, schedule={"cron": "@yearly"})

    def gives(turn):
        """Stays in against everyone but the taker, who has entry 2."""
        is_taken = any(each.entry == 2 and each.bet for each in turn.opponents)
        return turn.default() if is_taken and turn.hand.round > 1 else turn.stay()

    def bets_by_turns(entry):
        def play(turn):
            is_mine = turn.hand.round > 1 and turn.hand.number % 3 == entry % 3
            if turn.to_call and turn.hand.round > 1 and turn.hand.number <= 60:
                return turn.default()
            return turn.bet(turn.options.least_raise_to) if is_mine and not turn.to_call else turn.stay()

        return play

    clients = [platform.client(token) for _, token in people]
    for client in clients:
        client.lobby.Register(lobby_pb2.RegisterRequest(tournament_id=id, abilities={"any_game": True}))
    asked = GetFairPlayReportRequest(tournament_ids=[id, id])
    start(platform, id)
    with refused("TOURNAMENT_NOT_OVER"):
        director.fair_play.GetFairPlayReport(asked)
    with ThreadPoolExecutor(4) as pool:
        strategies = (gives, *map(bets_by_turns, (2, 3, 4)))
        list(pool.map(lambda client, play: take_seat(client, id, play, cut=False), clients, strategies))
    over = wait_for(lambda: (shown := poque.json(f"tournament show {id}"))["end_time"] and shown)

    heir, _ = platform.player("Heir [b]")
    merge = account_pb2.MergeAccountsRequest(account_id=giver.id, into_account_id=heir.id)
    director.accounts.MergeAccounts(merge)
    report = director.fair_play.GetFairPlayReport(asked)
    assert (report.tournament_ids, report.hands_read) == ([id], over["counts"]["hands"])
    first = report.pairs[0]
    assert (first.from_member.account_id, first.to_member.account_id, first.flagged) == (
        heir.id,
        taker.id,
        True,
    )
    text = poque.text(f"fair-play {id}")
    assert "1. From Heir [b] to Taker: worth a look" in text
    assert " ".join(first.odd_hands[0].from_cards) in text

    assert poque.json(f"fair-play {id} --to 2001-01-01")["hands_read"] == 0
    season = director.seasons.CreateSeason(CreateSeasonRequest(settings={"name": f"Fair {id}"})).season.id
    assert poque.json(f"fair-play --season {season}")["tournament_ids"] == []
    poque.text(f"season add {season} {id}")
    assert wait_for(lambda: poque.json(f"fair-play --season {season}")["tournament_ids"]) == [id]
    other = poque.json(f"tournament show {create(platform, schedule={'cron': '@yearly'})}")
    for series, nights in ((over["series_id"], [id]), (other["series_id"], [])):
        assert poque.json(f"fair-play --series {series}")["tournament_ids"] == nights
        assert poque.json(f"fair-play {id} --series {series}")["tournament_ids"] == nights
        poque.text(f"series end {series}")
    assert "must end after" in poque.refusal("fair-play --from 2030-01-02 --to 2030-01-01")
    assert "director" in poque.refusal(f"fair-play {id}", people[1][1])
    unfinished, since = (
        create(platform),
        director.lobby.GetTournament(lobby_pb2.GetTournamentRequest(tournament_id=id)),
    )
    span = GetFairPlayReportRequest(from_time=since.tournament.start_time)
    assert {id, unfinished} & {*director.fair_play.GetFairPlayReport(span).tournament_ids} == {id}
    cancel(platform, unfinished)
    with refused("TOO_MUCH_WORK"):
        director.fair_play.GetFairPlayReport(GetFairPlayReportRequest(tournament_ids=[id] * 501))
    with refused("SERIES_NOT_FOUND"):
        director.fair_play.GetFairPlayReport(GetFairPlayReportRequest(series_id="none"))
