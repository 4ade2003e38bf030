"""Turns made by hand, for tests that need no table."""

from pathlib import Path

from poque.client import Turn
from poque.rules.games import named_game
from poque.v1 import table_pb2 as pb
from poque.wire.game import game_to_proto

EXAMPLE = Path(__file__).parents[2] / "examples" / "bot.py"
FACING_A_BET = {"fold": True, "call": 20, "least_raise_to": 40, "most_raise_to": 100}


def turn_message(id="1.1", cards="Ah Ad 7c 4s 2d", game="draw-1895", **options):
    players = [
        pb.Player(entry=4, stack=980, bet=20),
        pb.Player(entry=9, stack=500, folded=True),
        pb.Player(entry=2, stack=700),
    ]
    hand = pb.HandView(game=game_to_proto(named_game(game)), players=players, price=20, pot=30, to_act=2)
    return pb.Turn(id=id, cards=cards.split(), hand=hand, options=pb.Options(**(options or FACING_A_BET)))


def make_turn(**fields):
    return Turn(turn_message(**fields))
