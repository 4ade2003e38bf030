"""The request inside a tournament's or a series' command."""

from typing import Any

from poque.errors import Code, Refusal
from poque.internal.v1.season_pb2 import SeriesCommand
from poque.internal.v1.tournament_pb2 import TournamentCommand
from poque.tournament.machine.state import Abilities
from poque.v1 import game_pb2
from poque.wire.game import check_abilities

MOST_REASON_CHARS = 500


def request_of(command: SeriesCommand | TournamentCommand) -> Any:
    return getattr(command, command.WhichOneof("kind") or "")


def declared_in(message: game_pb2.Abilities) -> Abilities:
    check_abilities(message)
    return Abilities(tuple(message.games), message.any_game, message.leagues)


def check_reason(text: str) -> None:
    if len(text) > MOST_REASON_CHARS:
        message = f"A reason may have at most {MOST_REASON_CHARS} characters."
        raise Refusal(Code.INVALID_ARGUMENT, "BAD_TEXT", message)
