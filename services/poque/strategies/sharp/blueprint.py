"""The trained tables of one game: how hands fall into buckets, and what each bucket does in each spot.

tools/training writes them, and docs/sharp.md has the method.
"""

from bisect import bisect
from functools import cache, lru_cache
from importlib.resources import files
from math import log
from random import Random
from typing import NamedTuple

import numpy as np

from poque.rules.games import GAMES, Game, variant_of
from poque.strategies.sharp.spots import Choice, Spot

TABLES = files("poque.strategies.sharp") / "tables"
PARTS = 8  # of a bucket, which tell its better hands from its worse
DITHER = 1e-9  # added at random to a worth, so that a bucket may end among equal hands
FOLD, STAY = -2.0, -1.0  # any other move is a raise, as a share of the pot, or a count of cards to take

_SMALL_POT = 0.3  # least bets, added so that a pot of nothing has a logarithm
_EXACT = Spot._fields.index("began")
# What a difference of one in each of a spot's terms counts for, the pots by their logarithms.
_WEIGHTS = {
    "choice": 60,
    "jack_pot": 20,
    "leads": 8,
    "raises": 3,
    "last_raiser": 1.5,
    "began": 1,
    "matched": 1.5,
}
_WEIGHTS |= dict.fromkeys(("up_cards", "drew", "they_drew", "they_draw"), 2)
_DISTANCES = np.array([_WEIGHTS.get(term, 0) for term in Spot._fields], np.float32)
_AS_NEAR = 1.45  # a neighbour in size may be further by this much, which is less than any exact term


class Place(NamedTuple):
    """Where a hand stands."""

    bucket: int
    within: float  # from 0 for the bucket's worst hand to 1 for its best
    standing: float  # the share of all hands that are worth less


class Scale:
    """The buckets of one round, from the weakest."""

    def __init__(self, cuts: np.ndarray, buckets: np.ndarray, edges: np.ndarray) -> None:
        """`cuts` divide worths into parts, each run of which is one of `buckets`. `edges` are standings."""
        self._cuts, self._buckets, self._edges = cuts.tolist(), buckets.tolist(), edges.tolist()
        self.shares = np.diff(edges)

    def place(self, worth: float, luck: Random) -> Place:
        run, part = divmod(bisect(self._cuts, worth + DITHER * luck.random()), PARTS)
        bucket, within = self._buckets[run], (part + luck.random()) / PARTS
        low, high = self._edges[bucket : bucket + 2]
        return Place(bucket, within, low + within * (high - low))

    def at(self, standing: float) -> Place:
        bucket = bisect(self._edges, standing, 1, len(self._edges) - 1) - 1
        low, high = self._edges[bucket : bucket + 2]
        return Place(bucket, (standing - low) / (high - low), standing)


class Node(NamedTuple):
    """A spot that was solved."""

    size: float
    moves: list[float]
    weights: np.ndarray  # a row for each move and a column for each bucket


class Blueprint:
    def __init__(self, name: str) -> None:
        with (TABLES / f"{name}.npz").open("rb") as file, np.load(file) as stored:
            arrays = dict(stored)
        self.scales = [
            Scale(*each) for each in zip(arrays["cuts"], arrays["buckets"], arrays["edges"], strict=True)
        ]
        self._up_card_cuts = arrays["up_card_cuts"].tolist()
        self._depths = arrays["depths"]
        self._spots = np.column_stack([arrays["terms"].T, arrays["amounts"].T]).astype(np.float32)
        self._starts = np.concatenate([[0], arrays["counts"].cumsum(dtype=np.intp)])
        self._moves, self._weights = arrays["moves"], arrays["weights"]
        self._all_depths: list[int] = np.unique(self._depths).tolist()
        self._stages: dict[tuple[int, int, bool], tuple[np.ndarray, np.ndarray]] = {}

    def up_cards(self, round_: int, lead: float) -> int:
        return bisect(self._up_card_cuts[round_ - 1], lead)

    def nearest_depth(self, depth: float) -> int:
        return min(self._all_depths, key=lambda solved: abs(log(solved / depth)))

    def neighbours(self, depth: int, spot: Spot) -> tuple[Node | None, Node | None]:
        """Of the spots most like this one, that with the next smaller bet and that with the next larger."""
        rows, points = self._stage(depth, spot.round, drawing=spot.choice == Choice.DRAW)
        distances = np.abs(points - _point(np.array([spot], np.float32))).sum(axis=0)
        near = np.flatnonzero(distances <= distances.min() + _AS_NEAR)
        gaps = np.log((self._spots[rows[near], -1] + 0.01) / (spot.size + 0.01))
        costs = distances[near] + 2 * np.abs(gaps)
        smaller, larger = (
            self._node(rows[near[side][costs[side].argmin()]]) if side.any() else None
            for side in (gaps <= 0.002, gaps >= -0.002)
        )
        return smaller, larger

    def _stage(self, depth: int, round_: int, *, drawing: bool) -> tuple[np.ndarray, np.ndarray]:
        if (key := (depth, round_, drawing)) not in self._stages:
            spots = self._spots
            rows = np.flatnonzero(
                (self._depths == depth) & (spots[:, 0] == round_) & ((spots[:, 1] == Choice.DRAW) == drawing)
            )
            self._stages[key] = rows, _point(spots[rows])
        return self._stages[key]

    def _node(self, row: int) -> Node:
        moves = slice(*self._starts[row : row + 2])
        return Node(float(self._spots[row, -1]), self._moves[moves].tolist(), self._weights[moves])


def _point(spots: np.ndarray) -> np.ndarray:
    """A column for each spot, in which distance is a plain sum."""
    points = np.column_stack([spots[:, :_EXACT], np.log(spots[:, _EXACT:] + _SMALL_POT)]) * _DISTANCES
    return np.ascontiguousarray(points.T)


_load = cache(Blueprint)


@lru_cache(maxsize=256)
def blueprint_for(game: Game) -> Blueprint:
    """With an organiser's settings it is that of the named game which is most like it."""

    def likeness(other: Game) -> tuple[bool, ...]:
        same = [variant_of(other).form == variant_of(game).form, other.contests == game.contests]
        terms = "needs_openers", "limit", "check", "opening", "pack", "ranking", "name"
        return *same, *[getattr(other, term) == getattr(game, term) for term in terms]

    return _load(max(GAMES.values(), key=likeness).name)
