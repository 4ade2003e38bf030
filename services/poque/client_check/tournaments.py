"""The tournaments that the client is put in, each made to bring about certain turns."""

from collections.abc import Mapping, Sequence
from dataclasses import asdict, replace
from typing import Any, NamedTuple

from poque.plan.stakes import stakes_for
from poque.rules.games import Game, variant_of
from poque.rules.stakes import Stakes
from poque.rules.versions import FIRST_GAMES

UNIT = 10
# Opponents risk no more than this in a hand, and so no one is ever knocked out of a deep tournament.
MOST_RISKED = 50 * UNIT
LEAGUE_MATCHES = 3
_DEEP_STACK = 1_000_000 * UNIT
_SHORT_STACK = 100 * UNIT
_MOST_MISHAPS = 0.2


class Setup(NamedTuple):
    opponents: int
    # As `make_plan` takes them. Levels never end: the check chooses among them.
    settings: dict[str, Any]

    @property
    def opponent_rebuys(self) -> bool:
        return "rebuys" in self.settings


def plainest(games: Sequence[Game]) -> Game:
    """The one in which a hand is soonest over. A client that forgets its `abilities` is still let in."""
    return min(
        games,
        key=lambda game: (game.needs_openers, game.name not in FIRST_GAMES, variant_of(game).form.draws),
    )


def heads_up(games: Sequence[Game]) -> Setup:
    return _deep(1, [_level(plainest(games))], seats=2)


def three_tables(games: Sequence[Game]) -> Setup:
    """Nine players sit at three tables, and eight would fit at two."""
    return _deep(8, [_level(plainest(games))], seats=4)


def every_game(games: Sequence[Game]) -> Setup:
    """A level for each. With a cap of one raise, two opponents can reach it whatever the client does."""
    levels = []
    for game in games:
        rules = {"mishaps": _MOST_MISHAPS} | ({} if game.raise_cap is None else {"raise_cap": 1})
        levels.append(_level(game, rules))
    return _deep(2, levels, seats=3)


def short_stack(games: Sequence[Game]) -> Setup:
    """In the first level any bet is more than the client's stack, and in the second so is the ante.

    The opponent takes a rebuy, to have the larger stack.
    """
    game = all_in_game(games)
    usual, huge = stakes_for(game, UNIT), stakes_for(game, 10 * _SHORT_STACK)
    bets = replace(usual, min_bet=huge.min_bet, big_bet=huge.big_bet, limit=huge.limit)
    stakes = bets, replace(bets, ante=100 * _SHORT_STACK)
    levels = [_level(game, {"big_blind_ante": False}, each) for each in stakes]
    rebuys = {"levels": 1, "most": 1, "chips": _DEEP_STACK}
    return Setup(
        1, {"game": game.name, "seats": 2, "stack": _SHORT_STACK, "levels": levels, "rebuys": rebuys}
    )


def all_in_game(games: Sequence[Game]) -> Game:
    return plainest([game for game in games if variant_of(game).form.draws] or games)


def league(games: Sequence[Game]) -> Setup:
    match = {"hands": 10_000, "thinking_ms": 10_000_000}
    return Setup(LEAGUE_MATCHES, {"game": plainest(games).name, "format": "league", "league": match})


def _deep(opponents: int, levels: list[dict[str, Any]], *, seats: int) -> Setup:
    return Setup(
        opponents, {"game": levels[0]["game"], "seats": seats, "stack": _DEEP_STACK, "levels": levels}
    )


def _level(game: Game, rules: Mapping[str, object] = {}, stakes: Stakes | None = None) -> dict[str, Any]:
    """With those of the rules that the game has."""
    allowed = {key: value for key, value in rules.items() if key in variant_of(game).rulebook.settings}
    amounts = asdict(stakes or stakes_for(game, UNIT))
    return {"game": game.name, "rules": allowed, "hands": 1_000_000, **amounts}
