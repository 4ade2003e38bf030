"""From a game to its table.

Each seat is solved apart, against an opponent who has more sizes of raise than it has. So the effort goes
into answering whatever may come, and the tree stays small.
"""

from collections.abc import Iterator

import numpy as np

from poque.rules.games import Game
from poque.strategies.solved.solution import CALL, CERTAIN, FIRST_RAISE, Solution, Stage
from tools.equilibrium.cfr import Solver
from tools.equilibrium.hands import Hands
from tools.equilibrium.tree import SEATS, Turns, betting_tree

# In blinds, for a hand's first raise, its second and so on.
OWN_SIZES = [(2, 3, 4, 6, 8), (4, 8), (8,), (8,), (8,)]
KNOWN_SIZES = [(2, 3, 4, 5, 6, 7, 8), (2, 4, 6, 8), (2, 5, 8), (2, 8), (2, 8), (2, 8)]
ROUNDS = 1_500
# Where there are too many strengths to tell all apart, so many cards of each category decide.
_DECIDING = {
    "nothing": 3,
    "pair": 3,
    "two-pair": 4,
    "three-of-a-kind": 3,
    "flush": 1,
    "full-house": 3,
    "four-of-a-kind": 4,
}
_SMALL_PACK = 20


def hands_of(game: Game) -> Hands:
    return Hands(game, {} if len(game.cards) <= _SMALL_PACK else _DECIDING)


def tree_for(seat: int) -> Turns:
    return betting_tree([OWN_SIZES if each == seat else KNOWN_SIZES for each in SEATS])


def solve(hands: Hands, rounds: int = ROUNDS) -> Solution:
    deals, edges = hands.between_groups()
    chances = {}
    for seat in SEATS:
        solver = Solver(tree_for(seat), deals, edges)
        solver.run(rounds)
        chances |= _stored(solver.tree, seat, solver.average(), np.ones((1, len(deals)), bool))
    return Solution(hands.floors.tolist(), OWN_SIZES, KNOWN_SIZES, chances)


def _stored(
    turns: Turns, seat: int, policies: dict[Turns, np.ndarray], reached: np.ndarray
) -> Iterator[tuple[Stage, np.ndarray]]:
    """The seat's chances as bytes. It is the running totals that are rounded, so that they still add up."""
    taken = np.broadcast_to(reached[:, None], policies[turns].shape)
    if turns.speaker == seat:
        chances = taken * np.diff(np.rint(CERTAIN * policies[turns].cumsum(axis=1)), axis=1, prepend=0)
        yield turns.stage, np.ascontiguousarray(chances.transpose(0, 2, 1), np.uint8)
        taken = chances > 0
    if turns.after_call:
        yield from _stored(turns.after_call, seat, policies, taken[:, CALL])
    if turns.after_raise:
        raised = taken[:, FIRST_RAISE:].reshape(-1, reached.shape[1])
        yield from _stored(turns.after_raise, seat, policies, raised)
