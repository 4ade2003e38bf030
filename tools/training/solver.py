"""Discounted counterfactual regret minimisation, over the stages of a game: its rounds and its draws."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

import numpy as np

from poque.rules.games import Game, variant_of
from poque.strategies.sharp.spots import Spot
from tools.training import kernels
from tools.training.buckets import Abstraction
from tools.training.trees import Node, Situation, betting_tree, draw_tree, first_situations


class Solved(NamedTuple):
    spot: Spot
    moves: list[float]
    chances: np.ndarray  # a row for each move and a column for each bucket


class Stage:
    """A tree for each situation and texture. `step` takes the cards on from its exits to the next stage."""

    def __init__(self, trees: Sequence[Node], shape: tuple[int, ...], step: np.ndarray | None) -> None:
        textures, buckets, _ = shape
        self.nodes: list[Node] = []
        self.step, self._textures = step, textures
        exits: dict[Situation, int] = {}
        roots, columns = [], []
        for number, tree in enumerate(trees):
            roots.append(at := len(self.nodes))
            self.nodes.append(tree)
            while at < len(self.nodes):
                node, at = self.nodes[at], at + 1
                exit_ = (
                    -1
                    if node.then is None
                    else exits.setdefault(node.then, len(exits)) * textures + number % textures
                )
                columns.append((node.actor, len(self.nodes), len(node.children), node.needs, exit_))
                self.nodes += node.children
        self.exits = list(exits)
        self.forest = kernels.Forest(
            np.array([*roots, len(self.nodes)]),
            *np.ascontiguousarray(np.transpose(columns)),
            np.array([node.worth for node in self.nodes], np.float32),
            *np.zeros((2, len(self.nodes), buckets), np.float32),
        )
        # Each seat's range on coming to each tree.
        self.ranges = np.ones((2, len(trees), buckets), np.float32)
        self._drew = np.transpose([situation.drew for situation in self.exits])

    def carried(self, matrices: np.ndarray, *, back: bool) -> np.ndarray:
        """Chances go on through the step, and gains come back through it."""
        if self.step is None:
            return matrices
        if self.step.ndim == 2:
            rows = matrices.reshape(len(self.exits), -1)
            return (rows @ (self.step.T if back else self.step)).reshape(matrices.shape)
        first, second = self.step[self._drew]
        return first @ matrices @ second.mT if back else first.mT @ matrices @ second

    def solution(self) -> Iterator[Solved]:
        for node, first in zip(self.nodes, self.forest.first_child, strict=True):
            if node.spot:
                totals = self.forest.totals[first : first + len(node.children)] + 1e-30
                yield Solved(node.spot, [child.move for child in node.children], totals / totals.sum(axis=0))


def stages_of(game: Game, depth: int, cards: Abstraction) -> list[Stage]:
    streets, shape = variant_of(game).form.streets, cards.start.shape
    stages, situations = [], first_situations(game, depth)
    for round_, step in enumerate([*cards.steps, None], 1):
        draws = round_ < len(streets) and streets[round_].draw
        trees = [
            betting_tree(game, depth, round_, each, texture)
            for each in situations
            for texture in range(shape[0])
        ]
        stages.append(Stage(trees, shape, None if draws else step))
        if draws:
            stages.append(Stage([draw_tree(round_, each) for each in stages[-1].exits], shape, step))
        situations = stages[-1].exits
    return stages


def solve(game: Game, depth: int, cards: Abstraction, iterations: int) -> tuple[list[Solved], float]:
    """What each bucket does in each spot, and the first seat's gain in least bets a hand."""
    stages = stages_of(game, depth, cards)
    opens = cards.opens or (False,) * cards.start.shape[1]
    start = np.tile(cards.start, (len(first_situations(game, depth)), 1, 1)).astype(np.float32)
    showdown, gains = cards.showdown.astype(np.float32), []
    for done in range(1, iterations + 1):
        for player in range(2):
            at_start = _update(stages, player, opens, start, showdown, (done / iterations) ** 3)
        gains.append(float((at_start * start)[: len(cards.start)].sum()))
        for stage in stages:
            kernels.discount(stage.forest.regrets, done**1.5 / (done**1.5 + 1))
    return [solved for stage in stages for solved in stage.solution()], float(
        np.mean(gains[iterations // 2 :])
    )


def _update(
    stages: list[Stage],
    player: int,
    opens: tuple[bool, ...],
    start: np.ndarray,
    showdown: np.ndarray,
    weight: float,
) -> np.ndarray:
    def turned(matrices: np.ndarray) -> np.ndarray:
        """Between the first seat's bucket first, and the opponent's."""
        return np.ascontiguousarray(matrices if player else matrices.mT)

    arrivals = [turned(start)]
    for stage in stages[:-1]:
        stage.ranges[1 - player] = arrivals[-1].sum(axis=2)
        exits = len(stage.exits) * len(showdown)
        leaving = kernels.forward(stage.forest, player, opens, arrivals[-1], stage.ranges[player], exits)
        arrivals.append(turned(stage.carried(turned(leaving), back=False)))
    gains = showdown
    for stage, arriving in zip(reversed(stages), reversed(arrivals), strict=True):
        after = turned(stage.carried(gains, back=True))
        gains = turned(kernels.backward(stage.forest, player, opens, arriving, after, weight))
    return gains
