import asyncio
import threading
from types import SimpleNamespace

import grpc
import pytest

from poque.evaluator import answers, server
from poque.internal.v1 import showdown_pb2, showdown_pb2_grpc
from poque.rules.cards import parse_cards
from poque.rules.chances.equity import Question
from poque.rules.games import GAMES
from poque.runtime.rpc.guard import Guard
from poque.v1 import evaluator_pb2 as pb
from poque.v1 import evaluator_pb2_grpc
from poque.v1.account_pb2 import Account
from poque.wire.game import game_to_proto

GAME = {"name": "draw-1864"}
TRIPS, STRAIGHT, BAD = (
    {"cards": text.split()} for text in ("2c 2d 2h Ks Jd", "5c 6d 7h 8s 9c", "2c 2d 2h Ks Jz")
)


@pytest.fixture
async def stubs():
    async def anyone(method, metadata):
        return Account()

    listener = grpc.aio.server(interceptors=[Guard(anyone)])
    showdown_pb2_grpc.add_ShowdownServiceServicer_to_server(server.Showdowns(), listener)
    evaluator_pb2_grpc.add_EvaluatorServiceServicer_to_server(server.Evaluator(), listener)
    port = listener.add_insecure_port("127.0.0.1:0")
    await listener.start()
    async with grpc.aio.insecure_channel(f"127.0.0.1:{port}") as channel:
        yield SimpleNamespace(
            public=evaluator_pb2_grpc.EvaluatorServiceStub(channel),
            judge=lambda request: showdown_pb2_grpc.ShowdownServiceStub(channel).Judge([request]).read(),
        )
    await listener.stop(None)


def showdown(*hands):
    cards = [bytes(parse_cards(hand)) for hand in hands]
    return showdown_pb2.Showdown(game=game_to_proto(GAMES["draw-1895"]), hands=cards)


async def test_a_bad_showdown_fails_no_other(stubs):
    bad = [showdown("AsAs2c3c4c"), showdown("As"), showdown(), showdown_pb2.Showdown()]
    request = showdown_pb2.JudgeRequest(showdowns=[*bad, showdown("KsKd9h9c2s", "5c6d7h8s9d")])
    *refused, good = (await stubs.judge(request)).verdicts
    assert [verdict.error.reason for verdict in refused] == ["BAD_HAND"] * 3 + ["BAD_GAME"]
    assert good.descriptions == ["two pair, kings and nines", "straight, nine high"]
    assert good.strengths[0] < good.strengths[1]


async def test_hands_are_ranked_in_their_places(stubs):
    response = await stubs.public.RankHands(
        pb.RankHandsRequest(game=GAME, hands=[TRIPS, BAD, STRAIGHT] * 100)
    )
    assert [rank.category for rank in response.ranks] == ["three-of-a-kind", "", "straight"] * 100
    assert "'Jz' is not a card" in response.ranks[1].error.message


@pytest.mark.parametrize(("rules", "winners"), [({}, [0, 2]), ({"ranking": "modern"}, [1])])
async def test_a_comparison_follows_the_games_ranking(stubs, rules, winners):
    comparisons = [{"hands": [TRIPS, STRAIGHT, TRIPS]}, {"hands": [TRIPS]}, {"hands": [TRIPS, BAD]}]
    request = pb.CompareHandsRequest(game=GAME | {"rules": rules}, comparisons=comparisons)
    good, *bad = (await stubs.public.CompareHands(request)).results
    assert good.winners == winners
    assert [result.error.reason for result in bad] == ["BAD_HAND", "BAD_HAND"]


async def test_the_odds_of_filling_a_flush(stubs):
    hands = [{"cards": ["As", "9s", "5s", "3s", "Kd"], "dead_cards": ["2s"]}, BAD]
    good, bad = (await stubs.public.GetDrawOdds(pb.GetDrawOddsRequest(game=GAME, hands=hands))).odds
    [draw] = [draw for draw in good.draws if draw.discard == ["Kd"]]
    assert {each.category: each.outcomes for each in draw.categories} == {
        "nothing": 26,
        "pair": 12,
        "flush": 8,
    }
    assert (len(good.draws), draw.improves, bad.error.reason) == (32, 20 / 46, "BAD_HAND")


@pytest.mark.parametrize(
    ("game", "count", "said"), [({"name": "bluf"}, 1, "Did you mean 'bluff'"), (GAME, 17, "at most 16")]
)
async def test_a_bad_game_or_a_long_list_fails_the_call(stubs, game, count, said):
    with pytest.raises(grpc.aio.AioRpcError, match=said) as error:
        await stubs.public.GetDrawOdds(pb.GetDrawOddsRequest(game=game, hands=[TRIPS] * count))
    assert error.value.code() == grpc.StatusCode.INVALID_ARGUMENT


async def test_odds_hold_up_no_showdown_and_their_queue_is_bounded(stubs, monkeypatch):
    release = threading.Event()
    monkeypatch.setattr(answers, "odds", lambda game, hand: release.wait(30) and pb.HandOdds())
    request = pb.GetDrawOddsRequest(game=GAME, hands=[TRIPS])
    calls = [
        asyncio.ensure_future(stubs.public.GetDrawOdds(request))
        for _ in range(server.MOST_WAITING_FOR_ODDS + 1)
    ]
    try:
        [refused], waiting = await asyncio.wait(calls, return_when=asyncio.FIRST_COMPLETED)
        assert refused.exception().code() == grpc.StatusCode.RESOURCE_EXHAUSTED
        verdicts = (await stubs.judge(showdown_pb2.JudgeRequest(showdowns=[showdown("KsKd9h9c2s")]))).verdicts
        assert verdicts[0].strengths
        assert not any(call.done() for call in waiting)
    finally:
        release.set()
    await asyncio.gather(*waiting)


def hands(*texts):
    return [{"cards": text.split()} for text in texts]


async def test_a_split_pot_has_winners_of_each_half_and_says_which_cards_play(stubs):
    held = hands("As 2d Jh Jc", "Kh Kc 9d 9s", "Ad 2h Qd Qh", *["Tc Td Th 9c"] * 7)
    boards = ["3c 4d 8h Ks Qs", "3c 9h 4s Ks Qs", "3c 4d", "3c 4d As"]
    comparisons = [{"hands": held, "board": board.split()} for board in boards]
    request = pb.CompareHandsRequest(game={"name": "omaha-8"}, comparisons=comparisons)
    split, no_low, short, twice = (await stubs.public.CompareHands(request)).results
    assert (split.winners, split.low_winners, no_low.winners, no_low.low_winners) == ([1], [0, 2], [1], [])
    assert split.ranks[1].cards_that_play == ["Kh", "Kc", "8h", "Ks", "Qs"]
    assert not split.ranks[1].HasField("low")
    low = split.ranks[0].low
    assert (low.description, low.cards_that_play) == ("eight-four low", ["As", "2d", "3c", "4d", "8h"])
    assert "four cards of your own and then a board of three to five, not 4 and 2" in short.error.message
    assert "As is there twice" in twice.error.message


@pytest.mark.parametrize(
    ("name", "cards", "board", "said"),
    [
        ("holdem", "As Ks", "Qs Js Ts", "straight flush, ace high"),
        ("holdem", "As Ks Qs Js Ts 2d 2c", "", "straight flush, ace high"),
        ("razz", "As 2s 3s 4s Kd Kh", "7s", "seven-four low"),
        ("badugi", "As 4d 6h Kh", "", "three-card 6-4-A"),
        ("badugi", "As 4d 6h Kh 2c", "", "A hand is four cards, not 5."),
        ("razz", "As 2s 3s 4s", "", "A hand is five to seven cards, not 4."),
        ("bluff", "As 2s 3s 4s", "7s", "The game bluff has no board."),
    ],
)
async def test_a_hand_is_as_many_cards_as_its_game_deals(stubs, name, cards, board, said):
    request = pb.RankHandsRequest(
        game={"name": name}, hands=[{"cards": cards.split(), "board": board.split()}]
    )
    [rank] = (await stubs.public.RankHands(request)).ranks
    assert (rank.description or rank.error.message) == said


async def test_there_are_odds_of_drawing_to_a_badugi_and_none_in_holdem(stubs):
    request = pb.GetDrawOddsRequest(game={"name": "badugi"}, hands=hands("As 2d 3h Kh"))
    [odds] = (await stubs.public.GetDrawOdds(request)).odds
    [draw] = [draw for draw in odds.draws if draw.discard == ["Kh"]]
    assert (len(odds.draws), draw.improves, len(draw.lows), draw.lows[-1].category) == (
        16,
        10 / 48,
        10,
        "four",
    )
    with pytest.raises(grpc.aio.AioRpcError, match="no odds of drawing in holdem"):
        await stubs.public.GetDrawOdds(pb.GetDrawOddsRequest(game={"name": "holdem"}))


async def test_equity_is_exact_or_sampled_and_a_bad_matchup_fails_no_other(stubs):
    matchups = [
        {"hands": hands("As Ks", "Qd Qc"), "board": ["2s", "7s", "9d", "3h"], "dead_cards": ["4s"]},
        {"hands": hands("As Ks", "As")},
        {"hands": hands("As Ah", "")},
    ]
    request = pb.GetEquityRequest(game={"name": "holdem"}, matchups=matchups, samples=5000, seed=2**64 - 1)
    turn, bad, aces = (await stubs.public.GetEquity(request)).results
    assert (turn.exact, turn.deals, turn.hands[0].equity, turn.hands[0].ci95) == (True, 43, 14 / 43, 0)
    assert bad.error.reason == "BAD_HAND"
    assert (aces.exact, aces.deals) == (False, 5000)
    assert abs(aces.hands[0].equity - 0.852) < 2 * aces.hands[0].ci95 < 0.02
    assert (await stubs.public.GetEquity(request)).results[2] == aces


@pytest.mark.parametrize(
    ("count", "samples", "said"),
    [(17, 0, "at most 16"), (1, -1, "from 100 to"), (16, 10**6, "fewer matchups")],
)
async def test_too_much_work_is_refused_before_any_is_done(stubs, monkeypatch, count, samples, said):
    monkeypatch.delattr(answers, "equity")
    matchups = [{"hands": hands("", "")}] * count
    with pytest.raises(grpc.aio.AioRpcError, match=said) as error:
        await stubs.public.GetEquity(
            pb.GetEquityRequest(game={"name": "holdem"}, matchups=matchups, samples=samples)
        )
    assert error.value.code() == grpc.StatusCode.INVALID_ARGUMENT


def test_any_one_matchup_fits_at_the_usual_samples():
    assert max(Question(game, [[]] * game.max_seats).work for game in GAMES.values()) <= server.MOST_WORK
