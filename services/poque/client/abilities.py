"""What the SDK tells the platform that it can play."""

from poque.rules.games import GAMES
from poque.v1.game_pb2 import Abilities


def own_abilities(*, leagues: bool = False) -> Abilities:
    """Only the games that it knows: in any other, a strategy could not read `Turn.game`.

    Whether it can play a league is up to the program that answers the turns.
    """
    return Abilities(games=GAMES, leagues=leagues)
