"""The solver's inner loops, compiled. They take one stage's trees, with every bucket side by side.

A matrix is by the opponent's bucket and then that of the `player` whose regrets are being updated. `opens` is
a tuple by bucket, so that the compiler knows how many there are.
"""

from typing import NamedTuple

import numpy as np
from numba import njit

from tools.training.trees import ANY_HAND, NOBODY, WITH_OPENERS

TREMBLE = np.float32(0.005)  # the chance of a move at random, so that every spot is met and has an answer
_compiled = njit(fastmath=True, cache=True, error_model="numpy")


class Forest(NamedTuple):
    """By node. A tree's nodes are together, and a node's children are together and after it."""

    roots: np.ndarray  # and then the count of nodes
    actor: np.ndarray
    first_child: np.ndarray
    children: np.ndarray
    needs: np.ndarray
    exit: np.ndarray  # a row of the next stage's matrices, or -1 where the hand ends
    worth: np.ndarray
    regrets: np.ndarray  # of the move that leads to it, by bucket
    totals: np.ndarray  # the same for its weight in the average strategy


@_compiled
def _play(forest: Forest, tree: int, opens: tuple[bool, ...], chance: np.ndarray, reach: np.ndarray) -> None:
    """Fills in each move's chance, by regret matching, and each seat's chance of playing to each node."""
    root, buckets = forest.roots[tree], len(opens)
    total, legal = np.empty(buckets, np.float32), np.empty(buckets, np.float32)
    reach[0] = 1
    for node in range(root, forest.roots[tree + 1]):
        actor, first = forest.actor[node], forest.first_child[node]
        if actor == NOBODY:
            continue
        total[:], legal[:] = 0, 0
        for child in range(first, first + forest.children[node]):
            at, needs = child - root, forest.needs[child]
            for bucket in range(buckets):
                chance[at, bucket] = 1
            if needs != ANY_HAND:
                for bucket in range(buckets):
                    chance[at, bucket] = opens[bucket] == (needs == WITH_OPENERS)
            for bucket in range(buckets):
                legal[bucket] += chance[at, bucket]
                total[bucket] += chance[at, bucket] * max(forest.regrets[child, bucket], np.float32(1e-20))
        for child in range(first, first + forest.children[node]):
            at = child - root
            for bucket in range(buckets):
                matched = max(forest.regrets[child, bucket], np.float32(1e-20)) / total[bucket]
                chance[at, bucket] *= (np.float32(1) - TREMBLE) * matched + TREMBLE / legal[bucket]
                reach[at, actor, bucket] = reach[node - root, actor, bucket] * chance[at, bucket]
                reach[at, 1 - actor, bucket] = reach[node - root, 1 - actor, bucket]


@_compiled
def _scratch(forest: Forest, buckets: int) -> tuple[np.ndarray, np.ndarray]:
    nodes = np.diff(forest.roots).max()
    return np.empty((nodes, buckets), np.float32), np.empty((nodes, 2, buckets), np.float32)


@_compiled
def forward(
    forest: Forest, player: int, opens: tuple[bool, ...], arrivals: np.ndarray, own: np.ndarray, exits: int
) -> np.ndarray:
    """From the chance of coming to each tree, the player's own moves aside, to that of leaving by each exit.

    Where several lines share an exit, each counts by how much of the player's `own` range takes it.
    """
    buckets = len(opens)
    leaving, taken = np.zeros((exits, buckets, buckets), np.float32), np.full(exits, 1e-12, np.float32)
    chance, reach = _scratch(forest, buckets)
    for tree in range(len(arrivals)):
        _play(forest, tree, opens, chance, reach)
        root = forest.roots[tree]
        for node in range(root, forest.roots[tree + 1]):
            exit_ = forest.exit[node]
            if exit_ < 0:
                continue
            share = np.float32(1e-12)
            for bucket in range(buckets):
                share += own[tree, bucket] * reach[node - root, player, bucket]
            taken[exit_] += share
            for theirs in range(buckets):
                weight = share * forest.worth[node] * reach[node - root, 1 - player, theirs]
                for bucket in range(buckets):
                    leaving[exit_, theirs, bucket] += weight * arrivals[tree, theirs, bucket]
    return leaving / taken.reshape(exits, 1, 1)


@_compiled
def backward(
    forest: Forest,
    player: int,
    opens: tuple[bool, ...],
    arrivals: np.ndarray,
    gains: np.ndarray,
    weight: float,
) -> np.ndarray:
    """From the first seat's gain at each exit to that at each root. It updates the player's regrets, and adds
    the opponent's play to the average.
    """
    buckets, sign = len(opens), np.float32(1 - 2 * player)
    at_roots, ended = np.zeros_like(arrivals), np.ones((buckets, buckets), np.float32)
    chance, reach = _scratch(forest, buckets)
    values, summed = np.empty_like(chance), np.empty(buckets, np.float32)
    for tree in range(len(arrivals)):
        _play(forest, tree, opens, chance, reach)
        root, their_range = forest.roots[tree], arrivals[tree].sum(axis=1) * np.float32(weight)
        for node in range(forest.roots[tree + 1] - 1, root - 1, -1):
            at, actor, first = node - root, forest.actor[node], forest.first_child[node]
            summed[:] = 0
            if actor == NOBODY:
                after = ended if forest.exit[node] < 0 else gains[forest.exit[node]]
                for theirs in range(buckets):
                    scale = forest.worth[node] * reach[at, 1 - player, theirs]
                    for bucket in range(buckets):
                        gain = scale * after[theirs, bucket]
                        summed[bucket] += sign * gain * arrivals[tree, theirs, bucket]
                        at_roots[tree, theirs, bucket] += gain * reach[at, player, bucket]
            elif actor == player:
                for child in range(first, first + forest.children[node]):
                    for bucket in range(buckets):
                        summed[bucket] += chance[child - root, bucket] * values[child - root, bucket]
                for child in range(first, first + forest.children[node]):
                    for bucket in range(buckets):
                        forest.regrets[child, bucket] += values[child - root, bucket] - summed[bucket]
            else:
                for child in range(first, first + forest.children[node]):
                    for bucket in range(buckets):
                        summed[bucket] += values[child - root, bucket]
                        forest.totals[child, bucket] += (
                            their_range[bucket] * reach[child - root, actor, bucket]
                        )
            for bucket in range(buckets):
                values[at, bucket] = summed[bucket]
    return at_roots


@_compiled
def discount(regrets: np.ndarray, kept: float) -> None:
    """Old regrets fade, and negative ones by half, as in discounted CFR."""
    flat = regrets.ravel()
    for at in range(len(flat)):
        flat[at] *= np.float32(kept) if flat[at] > 0 else np.float32(0.5)
