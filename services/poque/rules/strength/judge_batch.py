"""A judge's strengths for many hands at once, with NumPy, in any order and from any number of cards.

Its arrays are filled from the judge's own tables as shapes are met. 0 is a hand that does not qualify.
"""

from collections.abc import Callable, Iterator
from functools import cache, cached_property, lru_cache, reduce
from itertools import combinations, product
from math import comb
from typing import Any, TypeAlias

import numpy as np
from numpy.typing import NDArray

from poque.rules.cards import JOKER, rank_of, suit_of
from poque.rules.strength.badugi import ACES_FIRST, PAIRS, places_that_play
from poque.rules.strength.best_five import KEYS, RANK_KEYS, SHAPE, BestFive, at_least
from poque.rules.strength.judges import Judge
from poque.rules.strength.lows import low_strength

Cards: TypeAlias = NDArray[np.uint8]
Strengths: TypeAlias = NDArray[np.int32]
Integers: TypeAlias = NDArray[np.signedinteger[Any]]

CHUNK = 16_384  # hands at a time, so that the working arrays stay in the processor's cache
_UNKNOWN = -1
# Here a shape has two halves of eight ranks, each in bits of its own.
_HALF, _HALF_BITS = RANK_KEYS[8], 19
_KEYS = np.zeros(256, np.int64)
_KEYS[: len(KEYS)] = [
    key if key & SHAPE < _HALF else key & ~SHAPE | (key & SHAPE) // _HALF << _HALF_BITS for key in KEYS
]
_PAIR_KEYS = np.add.outer(_KEYS[:64], _KEYS).ravel()  # two cards at once, read as one 16-bit number
# Sixteen bits for each suit and one of them for each rank. The joker is of every suit.
_BITS = np.array(
    [*(1 << 16 * suit_of(card) + rank_of(card) for card in range(JOKER)), 0x8000_8000_8000_8000], np.uint64
)
_ACES_FIRST = np.array([*ACES_FIRST, 0], np.int32)


class Rows:
    """The same number of cards in each row. A single row goes with every row of another."""

    def __init__(self, cards: Cards) -> None:
        self.cards = cards
        self.width: int = cards.shape[1]

    @cached_property
    def keys(self) -> Integers:
        keys = np.zeros(len(self.cards), np.int64)
        paired = self.width & ~1 if self.cards.strides[1] == 1 else 0
        for pair in self.cards[:, :paired].view(np.uint16).T if paired else ():
            keys += _PAIR_KEYS.take(pair, mode="clip")
        for column in self.cards.T[paired:]:
            keys += _KEYS.take(column, mode="clip")
        return keys

    def only(self, rows: Integers) -> "Rows":
        return self if len(self.cards) == 1 else Rows(self.cards.T.take(rows, axis=1).T)

    def choose(self, count: int) -> Iterator["Rows"]:
        for columns in combinations(range(self.width), count):
            yield Rows(self.cards.T[list(columns)].T)


def strengths(judge: Judge, own: Cards, board: Cards | None = None) -> Strengths:
    """Of each row of whole hands, which it takes on trust. `own` or `board` may be one row, for all."""
    board = np.empty((1, 0), np.uint8) if board is None else board
    result = np.empty(len(board) if len(own) == 1 else len(own), np.int32)
    for start in range(0, len(result), CHUNK):
        result[start : start + CHUNK] = strengths_of_rows(judge, _chunk(own, start), _chunk(board, start))
    return result


def _chunk(cards: Cards, start: int) -> Rows:
    return Rows(cards if len(cards) == 1 else cards[start : start + CHUNK])


def strengths_of_rows(judge: Judge, own: Rows, board: Rows) -> Strengths:
    if judge.tables is None:
        return _badugi(judge, own, board)
    if judge.contest.own_cards is None:
        return _of_any(judge.tables, own, board)
    return _of_exactly(judge.tables, judge.contest.own_cards, own, board)


def every_set(stocks: Cards, count: int) -> Cards:
    """A row for every set of so many cards from the first row of `stocks`, then from the second, and so on.

    Sets are ordered by their last card, so those within the first n cards are the first comb(n, count).
    """
    rows, size = stocks.shape
    sets = np.empty((0, rows, 1), np.uint8)
    for held in range(count):
        within = size - count + held + 1
        longer = np.empty((held + 1, rows, comb(within, held + 1)), np.uint8)
        for last in range(held, within):
            block = longer[:, :, comb(last, held + 1) : comb(last + 1, held + 1)]
            block[:held], block[held] = sets[:, :, : comb(last, held)], stocks[:, last, None]
        sets = longer
    return sets.reshape(count, rows * comb(size, count)).T


class _Places:
    """Numbers the shapes of up to so many cards from 0, by one look-up for each half of the ranks."""

    def __init__(self, cards: int) -> None:
        sizes = reduce(np.add.outer, [np.arange(5, dtype=np.uint8)] * 8).ravel()
        fitting = np.flatnonzero(sizes <= cards)
        self._lower = np.zeros(len(sizes), np.int32)
        self._lower[fitting[sizes[fitting].argsort(kind="stable")]] = np.arange(len(fitting))
        # An upper half is followed by every lower half that it leaves room for, the smallest first.
        room = np.bincount(sizes[fitting], minlength=cards + 1).cumsum()[cards - sizes[fitting]]
        self._upper = np.zeros(len(sizes), np.int32)
        self._upper[fitting] = room.cumsum() - room
        self.count = int(room.sum())

    def of(self, keys: Integers) -> Integers:
        shapes = keys & SHAPE
        places = self._upper.take(shapes >> _HALF_BITS, mode="clip")
        shapes &= (1 << _HALF_BITS) - 1
        places += self._lower.take(shapes, mode="clip")
        return places


_places = cache(_Places)


@lru_cache(maxsize=24)
def _array(tables: BestFive, *purpose: object, size: int) -> Strengths:
    """Made of zeros, which take no memory until written, so it holds each strength less _UNKNOWN."""
    return np.zeros(size, np.int32)


def _look_up(array: Strengths, places: Integers, work_out: Callable[[Integers], Any]) -> Strengths:
    """`work_out` is given one row for each place that is not yet filled."""
    found = array.take(places, mode="clip")
    if not found.all():
        missing = np.flatnonzero(found == 0)
        new, first = np.unique(places[missing], return_index=True)
        array[new] = np.asarray(work_out(missing[first])) - _UNKNOWN
        found = array.take(places, mode="clip")
    found += _UNKNOWN
    return found


def _of_any(tables: BestFive, own: Rows, board: Rows) -> Strengths:
    width = own.width + board.width
    few, many = sorted((own.keys, board.keys), key=len)
    keys, places = many + (few + at_least(5)), _places(width)
    result = _look_up(
        _array(tables, "unsuited", width, size=places.count),
        places.of(keys),
        lambda rows: [tables.unsuited[shape] or 0 for shape in _shapes(keys[rows])],
    )
    if tables.flush_bits and len(rows := np.flatnonzero(keys & tables.flush_bits != 0)):
        cards = _side_by_side(own.only(rows), board.only(rows))
        if tables.flushes == "help":
            result[rows] = np.maximum(result[rows], _flushes(tables, cards))
        elif width == 5:
            result[rows] = _flushes(tables, cards)
        else:
            result[rows] = [tables.of_any(hand) or 0 for hand in cards.tolist()]
    return result


def _shapes(keys: Integers) -> list[int]:
    """As the judge's tables have them."""
    upper, lower = np.divmod(keys & SHAPE, 1 << _HALF_BITS)
    shapes: list[int] = (upper * _HALF + lower).tolist()
    return shapes


def _flushes(tables: BestFive, cards: Cards) -> Strengths:
    def work_out(suit: int) -> int:
        shape = sum(key for rank, key in enumerate(RANK_KEYS) if suit >> rank & 1)
        return tables.suited[shape] or 0 if suit.bit_count() >= 5 else 0

    bits = reduce(np.bitwise_or, [_BITS.take(column, mode="clip") for column in cards.T])
    suits = bits.view(np.int16).astype(np.int32) & 0xFFFF
    array = _array(tables, "suited", size=1 << 16)
    found = _look_up(array, suits, lambda rows: list(map(work_out, suits[rows].tolist())))
    return reduce(np.maximum, found.reshape(-1, 4).T)


def _of_exactly(tables: BestFive, count: int, own: Rows, board: Rows) -> Strengths:
    """An array by the shapes of the board and of the cards held has their best hand, flushes aside."""

    def with_the_board(held: Rows, rows: Integers) -> Strengths:
        """Each row with each choice from its board, side by side, in one batch."""
        choices = np.array(list(combinations(range(board.width), 5 - count)), np.intp)
        cards = _side_by_side(held.only(rows), board.only(rows)).T
        rests = cards[count + choices.T].reshape(5 - count, len(choices) * cards.shape[1])
        ranked = _of_any(tables, Rows(np.tile(cards[:count], len(choices)).T), Rows(rests.T))
        best: Strengths = ranked.reshape(len(choices), -1).max(axis=0)
        return best

    boards, helds = _places(board.width), _places(count)
    array = _array(tables, "exactly", count, board.width, size=boards.count * helds.count)
    board_places, suits = boards.of(board.keys), (board.keys + at_least(5 - count)) & tables.flush_bits
    results = []
    for held in own.choose(count):
        places = helds.of(held.keys) * boards.count + board_places
        result = array.take(places, mode="clip") + np.int32(_UNKNOWN)
        is_suited = (held.keys + at_least(count)) & suits != 0
        if len(rows := np.flatnonzero(is_suited | (result == _UNKNOWN))):
            result[rows] = with_the_board(held, rows)
            learnt = rows[~is_suited[rows]]
            array[places[learnt]] = result[learnt] - _UNKNOWN
        results.append(result)
    return reduce(np.maximum, results)


def _badugi(judge: Judge, own: Rows, board: Rows) -> Strengths:
    cards = _side_by_side(own, board)
    if cards.shape[1] != 4 or judge.contest.own_cards is not None or (cards == JOKER).any():
        return np.array(
            [judge.strength(row[: own.width], row[own.width :]) for row in cards.tolist()], np.int32
        )
    columns = [_ACES_FIRST.take(column, mode="clip") for column in cards.T]
    for a, b in ((0, 1), (2, 3), (0, 2), (1, 3), (1, 2)):  # sorts any four
        columns[a], columns[b] = np.minimum(columns[a], columns[b]), np.maximum(columns[a], columns[b])
    heights = [column >> 2 for column in columns]
    pattern = columns[0] & 3
    for at in range(1, 4):
        pattern = pattern << 3 | columns[at] & 3 | (heights[at] == heights[at - 1]) * np.int32(PAIRS)
    bases, *weights = _badugi_patterns().take(pattern, axis=1, mode="clip")
    result: Strengths = bases - sum(weight * height for weight, height in zip(weights, heights, strict=True))
    return result


@cache
def _badugi_patterns() -> Strengths:
    """By pattern: the strength before any card is counted, and then the weight of each card's height."""
    table = np.zeros((5, 4 * 8**3), np.int32)
    for column, pattern in enumerate(product(range(4), range(8), range(8), range(8))):
        places = places_that_play(pattern)
        table[0, column] = low_strength(len(places) - 1, [])
        for at, place in enumerate(places):
            table[1 + place, column] = 1 << 16 - 4 * at
    return table


def _side_by_side(own: Rows, board: Rows) -> Cards:
    rows = max(len(own.cards), len(board.cards))
    return np.vstack([np.broadcast_to(each.cards.T, (each.width, rows)) for each in (own, board)]).T
