"""Plays at equilibrium, from a table, in the two-handed games that are solved. Elsewhere it is `sharp`.

`make solved` rebuilds the tables, and docs/solved.md gives the method.
"""

from dataclasses import replace
from functools import cache, lru_cache
from pathlib import Path

from poque.client import Action, Turn
from poque.rules.games import GAMES, Game, variant_of
from poque.strategies import sharp
from poque.strategies.solved.solution import (
    CALL,
    COMING_IN,
    FIRST_RAISE,
    FOLD,
    LEAST_RAISE,
    MOST_RAISE,
    Solution,
)
from poque.v1.table_pb2 import ACTION_KIND_CALL, HandView

TABLES = Path(__file__).parent / "tables"
SOLVED_GAMES = [game for game in GAMES.values() if len(variant_of(game).form.streets) == 1]
# With two players, an age, one round and no straights, these change nothing.
_IDLE_SETTINGS = ("name", "first_dealer", "straddle", "check", "age_leads", "low_ace")


def play(turn: Turn) -> Action:
    hand = turn.hand
    solution = solution_of(turn.game) if len(hand.players) == 2 else None
    if solution is None or not _is_staked_as_solved(hand, solution):
        return sharp.play(turn)
    called, raises = betting_so_far(hand)
    # There are none after a move that was not its own choice, such as one made before it took the seat.
    if not (weights := solution.weights(turn.strength, called, raises)):
        return sharp.play(turn)
    [action] = turn.random.choices(range(len(weights)), weights)
    if action == FOLD:
        return turn.fold()
    if action == CALL:
        return turn.call()
    size = solution.sizes_to_make(len(raises))[action - FIRST_RAISE]
    return turn.raise_to(hand.price + size * hand.stakes.blind)


@lru_cache(maxsize=64)
def solution_of(game: Game) -> Solution | None:
    for solved in SOLVED_GAMES:
        if replace(game, **{key: getattr(solved, key) for key in _IDLE_SETTINGS}) == solved:
            return _stored(solved)
    return None


def table_file(game: Game) -> Path:
    return TABLES / f"{game.name}.npz"


@cache
def _stored(game: Game) -> Solution:
    return Solution.load(table_file(game))


def _is_staked_as_solved(hand: HandView, solution: Solution) -> bool:
    stakes, blind = hand.stakes, hand.stakes.blind
    if (stakes.ante, stakes.min_bet, stakes.limit) != (0, LEAST_RAISE * blind, MOST_RAISE * blind):
        return False
    return all(player.stack + player.put_in >= solution.highest_price * blind for player in hand.players)


def betting_so_far(hand: HandView) -> tuple[bool, list[float]]:
    """Whether the dealer began with a call, and what each raise added, in blinds."""
    blind = hand.stakes.blind
    called, raises, price = False, [], COMING_IN * blind
    for move in hand.moves:
        if move.kind == ACTION_KIND_CALL:
            called = True
        else:
            raises.append((move.amount - price) / blind)
            price = move.amount
    return called, raises
