"""What is to be checked, and how the client is started."""

import os
from collections.abc import Collection, Sequence
from dataclasses import dataclass

from poque.client_check.points import Point
from poque.rules.games import GAMES, Game

PATIENCE_S = 20
TIME_LIMIT_S = 600
# The command may have to be compiled first.
_PATIENCES_TO_START = 3


@dataclass(frozen=True)
class Options:
    command: Sequence[str]
    games: Sequence[Game] = tuple(GAMES.values())
    points: Collection[Point] = tuple(Point)
    # The director enters the client, which finds its tournaments by itself.
    entered: bool = False
    # How long the client has for a turn, and for anything else that it must do.
    patience_s: float = PATIENCE_S
    time_limit_s: float = TIME_LIMIT_S
    # Whether what the client prints goes to standard error.
    echo: bool = False

    @property
    def start_s(self) -> float:
        return _PATIENCES_TO_START * self.patience_s

    def command_for(self, tournament_id: str, address: str, token: str) -> list[str]:
        """The tournament's id is the last argument, unless the command says where it goes."""
        words = [
            word.replace("{tournament}", tournament_id)
            .replace("{address}", address)
            .replace("{token}", token)
            for word in self.command
        ]
        is_placed = self.entered or any("{tournament}" in word for word in self.command)
        return words if is_placed else [*words, tournament_id]


def environment_for(tournament_id: str, address: str, token: str) -> dict[str, str]:
    environment = {name: value for name, value in os.environ.items() if name != "POQUE_CA_CERTIFICATE"}
    # gRPC would send even a call to this machine through `https_proxy`.
    unproxied = ",".join(filter(None, [os.environ.get("no_proxy"), "127.0.0.1"]))
    ours = {"POQUE_ADDRESS": address, "POQUE_TOKEN": token, "POQUE_TOURNAMENT": tournament_id}
    return {**environment, **ours, "no_proxy": unproxied}
