"""Outlooks in stud, where a holding is a hole card."""

from collections.abc import Collection, Sequence
from functools import lru_cache

import numpy as np

from poque.rules.cards import Card
from poque.rules.strength.batch import CARD_KEYS, Integers, strengths_of_keys
from poque.rules.strength.ranking import KEYS
from poque.strategies.sharp.equity_tables import EquityTables, Floats, Indices, picks

_RUNOUTS = 128


def outlooks(tables: EquityTables, board: Sequence[Card], seen: Collection[Card]) -> Floats:
    """For each card of the pack as the hole card under an unfinished board."""
    holes, unseen, to_come = np.array(tables.pack), tables.unseen(seen), 4 - len(board)
    if len(unseen) <= to_come:  # a short pack, nearly dealt out
        unseen = tables.unseen(board)
    coming = unseen.take(picks(len(unseen), to_come, _RUNOUTS))
    keys = _keys(tables, board)[:, None] + CARD_KEYS.take(coming).sum(axis=0, dtype=np.int32)
    width = tables.grade_count + 1
    grades = tables.grade(strengths_of_keys(tables.ranking, keys))
    # A card cannot be both in the hole and to come: those cases go to a spare column, which is dropped.
    grades[holes.searchsorted(coming), np.arange(coming.shape[1])] = width - 1
    grades += width * np.arange(len(holes))[:, None]
    counts = np.bincount(grades.ravel(), minlength=width * len(holes)).reshape(-1, width)[:, :-1]
    return np.asarray(counts / counts.sum(axis=1, keepdims=True), np.float64)


@lru_cache(maxsize=128)
def earlier_outlooks(tables: EquityTables, board: tuple[Card, ...]) -> Floats:
    """For reading a past round, in which the dead cards matter too little to be worth the work."""
    return outlooks(tables, board, board)


def final_outlooks(tables: EquityTables, boards: dict[int, tuple[Card, ...]]) -> dict[int, Floats]:
    """With all cards out a kicker can decide, so each strength that is possible gets a grade of its own."""
    final = strengths_of_keys(tables.ranking, np.array([_keys(tables, board) for board in boards.values()]))
    possible = np.unique(final)
    grades: Indices = possible.searchsorted(final)
    return dict(zip(boards, np.eye(len(possible))[grades], strict=True))


@lru_cache(maxsize=256)
def opens(tables: EquityTables, first_up: Card) -> Floats:
    return np.array([tables.ranking.opens([hole, first_up]) for hole in tables.pack], np.float64)


def _keys(tables: EquityTables, board: Sequence[Card]) -> Integers:
    return CARD_KEYS.take(tables.pack) + sum(KEYS[card] for card in board)
