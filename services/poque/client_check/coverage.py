"""The kinds of turn that the client has been dealt, game by game, and those that it failed."""

from collections import Counter, defaultdict

from poque.client import Turn
from poque.client_check.kinds import ALL_IN, Kind, is_in_last_round, kind_of, kinds_in
from poque.rules.games import Game


class Coverage:
    def __init__(self) -> None:
        # For each kind, its turns by the name of the game.
        self.dealt: defaultdict[Kind, Counter[str]] = defaultdict(Counter)
        # The client is not sent these again, so that one fault does not spoil every other point.
        self.failed: set[Kind] = set()

    def note(self, turn: Turn) -> None:
        game = turn.hand.game.name
        self.dealt[kind_of(turn)][game] += 1
        if is_in_last_round(turn):
            self.dealt[Kind.LAST_ROUND][game] += 1

    def has_dealt(self, game: Game) -> bool:
        return any(games[game.name] for games in self.dealt.values())

    def lacking(self, game: Game) -> set[Kind]:
        """Its kinds still to be dealt. An all-in may cost the client its seat, so one game does for all."""
        return {
            kind
            for kind in kinds_in(game) - self.failed
            if not (self.dealt[kind] if kind in ALL_IN else self.dealt[kind][game.name])
        }
