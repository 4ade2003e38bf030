"""Every hand of a pack, and exactly how many hands of each group can be dealt against it.

Suits have no rank, so hands that differ by a change of suits are one *pattern*. Hands with the same ranks
have one *shape*. The hands of a shape that a pattern leaves are a product over the ranks. That includes the
flushes, so these are then counted suit by suit, taken out, and put where they belong.
"""

from collections.abc import Iterator, Mapping, Sequence
from itertools import chain, combinations
from math import comb

import numpy as np

from poque.rules.cards import RANKS, SUITS, Card, rank_of, suit_of
from poque.rules.games import Game
from poque.rules.strength.batch import strengths
from poque.rules.strength.ranking import CATEGORY_SHIFT, ranking_of

_HELD = 5
_RANK_BITS = 4
_CHUNK = 512  # patterns at a time, so that the working arrays stay small
# By how many of a rank one player holds, and how many the other.
_WAYS = np.array([[comb(4 - held, wanted) for wanted in range(5)] for held in range(5)], np.int16)


class Hands:
    def __init__(self, game: Game, deciding: Mapping[str, int]) -> None:
        """Hands of a category in `deciding` are one group if so many of their cards, in order, are equal."""
        ranking, pack = ranking_of(game), sorted(game.cards)
        dealt = np.fromiter(chain.from_iterable(combinations(pack, _HELD)), np.uint8).reshape(-1, _HELD)
        keys, first, counts = np.unique(_keys(_suit_masks(dealt)), return_index=True, return_counts=True)
        order = np.argsort(strengths(ranking, dealt[first]), kind="stable")
        self._numbers = dict(zip(keys[order].tolist(), range(len(order)), strict=True))
        self.cards = dealt[first[order]]  # a hand of each pattern, weakest first
        self.shares = counts[order] / len(dealt)
        self.strengths = strengths(ranking, self.cards)
        self.opposing = comb(len(pack) - _HELD, _HELD)

        ignored = np.array([_HELD - deciding.get(category, _HELD) for category in ranking.categories])
        shifts = _RANK_BITS * ignored[self.strengths >> CATEGORY_SHIFT]
        _, starts, self.groups = np.unique(
            self.strengths >> shifts << shifts, return_index=True, return_inverse=True
        )
        self.floors = self.strengths[starts]
        self._count(game)

    def number_of(self, cards: Sequence[Card]) -> int:
        """Of the hand's pattern."""
        masks = [0] * len(SUITS)
        for card in cards:
            masks[suit_of(card)] |= 1 << rank_of(card)
        return self._numbers[sum(mask << len(RANKS) * place for place, mask in enumerate(sorted(masks)))]

    def chunks(self) -> Iterator[slice]:
        return (slice(start, start + _CHUNK) for start in range(0, len(self.cards), _CHUNK))

    def against(self, patterns: slice) -> tuple[np.ndarray, np.ndarray]:
        """By pattern and group: how many hands can be dealt against it, and its wins less its losses."""
        met = self._by_shape[self._shapes[patterns]]
        for masks in self._masks[patterns].T:
            met += self._by_mask[masks]
        own = self.groups[patterns]
        edges = np.where(np.arange(len(self.floors)) < own[:, None], met, -met)
        edges[np.arange(len(own)), own] = self._edges_in_group[patterns]
        return met, edges

    def between_groups(self) -> tuple[np.ndarray, np.ndarray]:
        """The same by group and group, as chances."""
        totals = np.zeros((2, len(self.floors), len(self.floors)))
        for chunk in self.chunks():
            groups, starts = np.unique(self.groups[chunk], return_index=True)
            for total, counts in zip(totals, self.against(chunk), strict=True):
                total[groups] += np.add.reduceat(counts * self.shares[chunk, None], starts)
        return totals[0] / self.opposing, totals[1] / self.opposing

    def _count(self, game: Game) -> None:
        ranking = ranking_of(game)
        shapes, self._shapes = np.unique(np.sort(self.cards >> 2), axis=0, return_inverse=True)
        ways = np.ones((len(shapes), len(shapes)), np.int16)
        for rank in ranking.ranks:
            held = (shapes == rank).sum(axis=1)
            ways *= _WAYS[:, held][held]
        plain = np.array([ranking.work_out(shape, suited=False) for shape in shapes.tolist()])

        masks, places = np.unique(_suit_masks(self.cards), return_inverse=True)
        self._masks = places.reshape(-1, len(SUITS))
        unpaired = (np.diff(shapes) > 0).all(axis=1)
        suited = np.array([ranking.work_out(shape, suited=True) for shape in shapes[unpaired].tolist()])
        # Whether a suit, of which these ranks are held, still has each flush.
        left = (masks[:, None] & (1 << shapes[unpaired].astype(np.int64)).sum(axis=1) == 0).astype(np.int16)

        self._by_shape = np.zeros((len(shapes), len(self.floors)), np.float32)
        self._by_mask = np.zeros((len(masks), len(self.floors)), np.float32)
        self._edges_in_group = np.zeros(len(self.cards), np.float32)
        for counts, rows, totals, their_strengths in (
            (ways, self._shapes[:, None], self._by_shape, plain),
            (-left, self._masks, self._by_mask, plain[unpaired]),
            (left, self._masks, self._by_mask, suited),
        ):
            their_groups = np.searchsorted(self.floors, their_strengths, side="right") - 1
            for group in np.unique(their_groups):
                theirs, ours = their_groups == group, slice(*np.searchsorted(self.groups, [group, group + 1]))
                in_group = counts[:, theirs]
                totals[:, group] += in_group.sum(axis=1)
                outcomes = np.sign(self.strengths[ours, None] - their_strengths[theirs])
                self._edges_in_group[ours] += (in_group[rows[ours]].sum(axis=1) * outcomes).sum(axis=1)


def _suit_masks(hands: np.ndarray) -> np.ndarray:
    """The ranks that each hand holds in each suit, as bits, with the suits in order of that number."""
    masks, rows = np.zeros((len(hands), len(SUITS)), np.int16), np.arange(len(hands))
    for cards in hands.T:
        masks[rows, cards & 3] |= np.int16(1) << (cards >> 2)
    return np.sort(masks)


def _keys(masks: np.ndarray) -> np.ndarray:
    return sum(column.astype(np.int64) << len(RANKS) * place for place, column in enumerate(masks.T))
