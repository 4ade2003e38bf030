import asyncio
import random

from poque.evaluator import answers, server
from poque.internal.v1.luck_pb2 import LuckQuestion, MeasureRequest
from poque.rules.chances.luck import measure
from poque.rules.chances.positions import question_of
from poque.rules.games import GAMES
from poque.wire.game import game_to_proto
from poque.wire.luck import luck_question
from tests.rules.playing import LiveHand, play_out, stakes_for


def hand_of(name):
    game = GAMES[name]
    return play_out(random.Random(name), LiveHand(game, stakes_for(game), [300, 300]))


def asked(hand):
    return luck_question(hand, game_to_proto(hand.game), b"seed")


def test_a_bad_question_fails_no_other():
    hands = [hand_of("holdem"), hand_of("triple-draw")]
    twice, long, unknown = asked(hands[0]), asked(hands[0]), LuckQuestion()
    twice.positions[0].second = twice.positions[0].first
    long.positions[0].first_draws = 1
    first, *bad, last = answers.lucks([asked(hands[0]), twice, long, unknown, asked(hands[1])])
    assert [answer.error.reason for answer in bad] == ["BAD_HAND"] * 3
    assert [first.chips, last.chips] == measure([question_of(hand, b"seed") for hand in hands]) != [0, 0]


async def test_a_long_request_leaves_room_for_showdowns():
    async def requests():
        yield MeasureRequest(questions=[asked(hand_of("holdem"))] * 100)

    measuring, rounds = asyncio.ensure_future(anext(server.Luck().Measure(requests(), None))), 0
    while not measuring.done():
        await asyncio.sleep(0)
        rounds += 1
    assert len(measuring.result().answers) == 100 and rounds > 100 // 16
