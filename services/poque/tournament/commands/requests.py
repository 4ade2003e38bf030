"""The request inside a tournament's or a series' command."""

from typing import Any

from poque.errors import Code, Refusal
from poque.internal.v1.season_pb2 import SeriesCommand
from poque.internal.v1.tournament_pb2 import TournamentCommand
from poque.tournament.machine.state import Abilities
from poque.v1 import game_pb2

MOST_REASON_CHARS = 500
MOST_DECLARED_GAMES, MOST_GAME_CHARS = 100, 40


def request_of(command: SeriesCommand | TournamentCommand) -> Any:
    return getattr(command, command.WhichOneof("kind") or "")


def declared_in(message: game_pb2.Abilities) -> Abilities:
    games = message.games
    if len(games) > MOST_DECLARED_GAMES or any(len(name) > MOST_GAME_CHARS for name in games):
        limits = f"{MOST_DECLARED_GAMES} games, of at most {MOST_GAME_CHARS} characters each"
        raise Refusal(Code.INVALID_ARGUMENT, "BAD_REQUEST", f"`abilities` may name at most {limits}.")
    return Abilities(tuple(games), message.any_game, message.leagues)


def check_reason(text: str) -> None:
    if len(text) > MOST_REASON_CHARS:
        message = f"A reason may have at most {MOST_REASON_CHARS} characters."
        raise Refusal(Code.INVALID_ARGUMENT, "BAD_TEXT", message)
