"""CFR+: regrets are kept from going below nought, the seats take turns, and later rounds count for more.

Every hand and every line of a stage is worked on at once. Arrays go by line, action and hand.
"""

import numpy as np

from poque.strategies.solved.solution import CALL, FIRST_RAISE, FOLD
from tools.equilibrium.tree import SEATS, Turns

_NEGLIGIBLE = 1e-30  # with less weight than this in all, the actions are equally likely


class Solver:
    def __init__(self, tree: Turns, deals: np.ndarray, edges: np.ndarray) -> None:
        """`deals[a, b]` is the chance that hand a meets hand b. In `edges` a deal that b wins is negative."""
        self.tree = tree
        self._deals, self._edges = (np.ascontiguousarray(each.T, np.float32) for each in (deals, edges))
        self._everyone = np.ones((1, len(deals)), np.float32)
        shapes = {turns: (len(turns.bet), FIRST_RAISE + len(turns.sizes), len(deals)) for turns in tree}
        self._regrets = {turns: np.zeros(shape, np.float32) for turns, shape in shapes.items()}
        self._played = {turns: np.zeros(shape, np.float32) for turns, shape in shapes.items()}
        self._policy = {turns: _in_proportion(regrets) for turns, regrets in self._regrets.items()}
        self._rounds = 0

    def run(self, rounds: int) -> None:
        for _ in range(rounds):
            self._rounds += 1
            for seat in SEATS:
                self._values(self.tree, seat, self._everyone, self._policy, learns=True)

    def average(self) -> dict[Turns, np.ndarray]:
        """The strategy that tends to an equilibrium."""
        return {turns: _in_proportion(played) for turns, played in self._played.items()}

    def value(self, seat: int) -> float:
        """What the seat gains in a hand, when both play the average."""
        return float(self._values(self.tree, seat, self._everyone, self.average(), learns=False).sum())

    def _values(
        self, turns: Turns, seat: int, reach: np.ndarray, policies: dict[Turns, np.ndarray], *, learns: bool
    ) -> np.ndarray:
        """For each of the seat's hands. `reach` is the chance that each of the opponent's plays to here."""

        def after(later: Turns, reach: np.ndarray) -> np.ndarray:
            return self._values(later, seat, reach, policies, learns=learns)

        def of_calling(reach: np.ndarray) -> np.ndarray:
            if turns.after_call:
                return after(turns.after_call, reach)
            return turns.price[:, None] * (reach @ self._edges)

        policy = policies[turns]
        lines, _, hands = policy.shape
        if turns.speaker != seat:
            taken = reach[:, None] * policy
            if learns:
                self._played[turns] += self._rounds**2 * taken
            values = turns.bet[:, None] * (taken[:, FOLD] @ self._deals) + of_calling(taken[:, CALL])
            if turns.after_raise:
                raised = after(turns.after_raise, taken[:, FIRST_RAISE:].reshape(-1, hands))
                values += raised.reshape(lines, -1, hands).sum(axis=1)
            return values

        options = np.empty_like(policy)
        options[:, FOLD] = -turns.bet[:, None] * (reach @ self._deals)
        options[:, CALL] = of_calling(reach)
        if turns.after_raise:
            raised = after(turns.after_raise, reach.repeat(len(turns.sizes), axis=0))
            options[:, FIRST_RAISE:] = raised.reshape(lines, -1, hands)
        values = (options * policy).sum(axis=1)
        if learns:
            regrets = self._regrets[turns]
            np.maximum(regrets + options - values[:, None], 0, out=regrets)
            policies[turns] = _in_proportion(regrets)
        return values


def _in_proportion(weights: np.ndarray) -> np.ndarray:
    totals = weights.sum(axis=1, keepdims=True)
    unweighted = totals < _NEGLIGIBLE
    return (weights + unweighted) / (totals + np.float32(weights.shape[1]) * unweighted)
