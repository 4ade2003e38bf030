"""What the client says that it can play, in each `Register` and `Join`."""

from collections.abc import Sequence
from typing import NamedTuple

from poque.client_check.findings import Finding
from poque.rules.games import GAMES, Game
from poque.rules.versions import FIRST_GAMES
from poque.v1.game_pb2 import Abilities
from poque.words import counted, some_of

_MOST_NAMED = 5


class _Declared(NamedTuple):
    games: frozenset[str]
    leagues: bool

    def __str__(self) -> str:
        games = _listed(sorted(self.games)) if 0 < len(self.games) <= _MOST_NAMED else ""
        return (games or counted(len(self.games), "game")) + (", and leagues" if self.leagues else "")


class Declarations:
    """`wanted` are the games to check. Of those, the check keeps to what every declaration allows."""

    def __init__(self, wanted: Sequence[Game]) -> None:
        self._wanted = wanted
        # Each that differs from the others, and the call that first held it.
        self._made: dict[_Declared, str] = {}
        self._unknown: set[str] = set()

    def note(self, call: str, abilities: Abilities) -> None:
        names = set(GAMES if abilities.any_game else abilities.games or FIRST_GAMES)
        self._unknown |= names - GAMES.keys()
        self._made.setdefault(_Declared(frozenset(names & GAMES.keys()), abilities.leagues), call)

    def __bool__(self) -> bool:
        return bool(self._made)

    @property
    def games(self) -> list[Game]:
        return [game for game in self._wanted if all(game.name in each.games for each in self._made)]

    @property
    def leagues(self) -> bool:
        return bool(self._made) and all(each.leagues for each in self._made)

    def finding(self) -> Finding:
        (first, call), *others = self._made.items()
        unknown = (
            f" The platform has no game called {_listed(sorted(self._unknown))}." if self._unknown else ""
        )
        if others:
            other, other_call = others[0]
            return Finding("fail", f"Its {call} declared {first}, but a later {other_call} declared {other}.")
        if not self.games:
            asked = ", and none that --game names" if first.games else ""
            return Finding("fail", f"It declared {first}{asked}.{unknown}")
        return Finding("pass", f"It declared {first}.{unknown}")


def _listed(names: Sequence[str]) -> str:
    return some_of((name[:40] for name in names), _MOST_NAMED)
