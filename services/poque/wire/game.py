"""Games and stakes to and from their messages."""

from functools import lru_cache

from poque.errors import Code, Refusal
from poque.rules.games import Game, named_game
from poque.rules.settings import SETTINGS
from poque.rules.stakes import Stakes
from poque.v1 import game_pb2

MOST_DECLARED_GAMES, MOST_GAME_CHARS = 100, 40


def check_abilities(message: game_pb2.Abilities) -> None:
    games = message.games
    if len(games) > MOST_DECLARED_GAMES or any(len(name) > MOST_GAME_CHARS for name in games):
        limits = f"{MOST_DECLARED_GAMES} games, of at most {MOST_GAME_CHARS} characters each"
        raise Refusal(Code.INVALID_ARGUMENT, "BAD_REQUEST", f"`abilities` may name at most {limits}.")


def game_to_proto(game: Game) -> game_pb2.Game:
    return game_pb2.Game(
        name=game.name, contests=game.contests, **{key: getattr(game, key) for key in SETTINGS}
    )


def game_from_proto(message: game_pb2.Game) -> Game:
    """Raises BadInput if the message is not a legal game."""
    return _read_game(message.SerializeToString())


@lru_cache(maxsize=512)
def _read_game(encoded: bytes) -> Game:
    """Every hand's order carries its game, so each distinct one is checked only once."""
    message = game_pb2.Game.FromString(encoded)
    settings = {key: getattr(message, key) for key in SETTINGS}
    settings["ranking"] = list(message.ranking)
    settings["raise_cap"] = message.raise_cap if message.HasField("raise_cap") else "none"
    return named_game(message.name, settings)


def game_from_choice(choice: game_pb2.GameChoice) -> Game:
    """Raises BadInput, with the nearest right spelling, if the choice is not a legal game."""
    return named_game(choice.name, dict(choice.rules))


def stakes_to_proto(stakes: Stakes) -> game_pb2.Stakes:
    return game_pb2.Stakes(
        ante=stakes.ante,
        blind=stakes.blind,
        big_blind=stakes.big_blind,
        min_bet=stakes.min_bet,
        big_bet=stakes.big_bet,
        limit=stakes.limit,
        bring_in=stakes.bring_in,
    )


def stakes_from_proto(message: game_pb2.Stakes) -> Stakes:
    return Stakes(
        message.ante,
        message.blind,
        message.big_blind,
        message.min_bet,
        message.big_bet,
        message.limit,
        message.bring_in,
    )
