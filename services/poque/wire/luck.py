"""The question of a hand's luck, to and from its message."""

from poque.errors import BadInput
from poque.internal.v1.luck_pb2 import LuckPosition, LuckQuestion
from poque.rules.chances.positions import Position, Question, check_position, question_of
from poque.rules.hand import Hand
from poque.v1.game_pb2 import Game
from poque.wire.game import game_from_proto

MEASURE = "/poque.internal.v1.LuckService/Measure"
MOST_POSITIONS = 100


def luck_question(hand: Hand, game: Game, seed: bytes) -> LuckQuestion:
    """Of a two-handed hand that is over. The players must not have known the seed."""
    question = question_of(hand, seed)
    positions = [LuckPosition(**at._asdict(), weight=weight) for at, weight in question.weights.items()]
    return LuckQuestion(game=game, least_bet=question.least_bet, seed=seed, positions=positions)


def question_from_proto(message: LuckQuestion) -> Question:
    """Raises BadInput, which names no card."""
    game = game_from_proto(message.game)
    if message.least_bet < 1 or len(message.positions) > MOST_POSITIONS:
        raise BadInput(f"A question of luck takes a least bet, and at most {MOST_POSITIONS} positions.")
    weights: dict[Position, int] = {}
    for each in message.positions:
        at = Position(each.first, each.second, each.board, each.gone, each.first_draws, each.second_draws)
        check_position(game, at)
        weights[at] = weights.get(at, 0) + each.weight
    return Question(game, message.least_bet, message.seed, weights)
