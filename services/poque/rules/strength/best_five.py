"""The best five of any number of cards, by adding up the cards' keys and looking up the sum.

A sum counts the cards of each rank (in its low bits) and of each suit (above them). Without five of a suit
only the ranks matter, and seven cards have just 49,205 shapes. Each shape is worked out when first met, from
those with one card fewer, so a start costs nothing.
"""

from array import array
from collections.abc import Callable, Sequence
from itertools import combinations, combinations_with_replacement
from typing import Literal, Protocol, TypeAlias

from poque.rules.cards import JOKER, Card, rank_of, suit_of

# Ranks are counted in base five. Each suit has five bits.
SHAPE_BITS = 38
SHAPE = (1 << SHAPE_BITS) - 1
RANK_KEYS = tuple(5**rank for rank in range(16))
_SUIT_KEYS = tuple(1 << SHAPE_BITS + 5 * suit for suit in range(4))
_ONE_OF_EACH_SUIT = sum(_SUIT_KEYS)
_TOP_BITS = 16 * _ONE_OF_EACH_SUIT
KEYS = (
    *(RANK_KEYS[rank_of(card)] | _SUIT_KEYS[suit_of(card)] for card in range(JOKER)),
    RANK_KEYS[rank_of(JOKER)] | _ONE_OF_EACH_SUIT,
)
_PAIR_KEYS = [[first + second for second in KEYS] for first in KEYS]
# By a suit's top bit: what each card adds to the shape of that suit.
_SUITED_KEYS = {16 * suit: [key & SHAPE if key & suit else 0 for key in KEYS] for suit in _SUIT_KEYS}

Flushes: TypeAlias = Literal["help", "hurt", "do not count"]


class Strength(Protocol):
    def __call__(self, own: Sequence[Card], board: Sequence[Card] = ()) -> int | None: ...


class WorkOut(Protocol):
    def __call__(self, ranks: Sequence[int], *, suited: bool) -> int: ...


def at_least(count: int) -> int:
    """Added to a sum of keys, it sets the top bit of each suit that has so many cards."""
    return (16 - count) * _ONE_OF_EACH_SUIT


class Shapes(dict[int, int | None]):
    """The strength of the best five, by the sum of RANK_KEYS. None if they do not qualify."""

    def __init__(self, work_out: Callable[[list[int]], int | None]) -> None:
        super().__init__({0: None})
        self._work_out = work_out

    def __missing__(self, shape: int) -> int | None:
        ranks, rest = [], shape
        for rank in range(15, -1, -1):
            while rest >= RANK_KEYS[rank]:
                ranks.append(rank)
                rest -= RANK_KEYS[rank]
        if len(ranks) <= 5:
            best = self._work_out(ranks)
        else:
            best = max([self[shape - RANK_KEYS[rank]] or 0 for rank in set(ranks)]) or None
        self[shape] = best
        return best


class BestFive:
    """The tables of one order. They take it on trust that the cards are different ones of the pack."""

    def __init__(self, work_out: WorkOut, flushes: Flushes) -> None:
        self.flushes = flushes
        self.flush_bits = 0 if flushes == "do not count" else _TOP_BITS
        # Only in a high order is 0 a strength: that of a lone deuce.
        nothing = 0 if flushes == "help" else None
        self.unsuited = Shapes(lambda ranks: work_out(ranks, suited=False) or nothing)
        self.suited = Shapes(lambda ranks: work_out(ranks, suited=True) or nothing)
        self.of_any = self._of_any()

    def _of_any(self) -> Strength:
        keys, pairs, start = KEYS, _PAIR_KEYS, at_least(5)
        last = [key + start for key in KEYS]
        # A flush keeps its bit, and so is never among the shapes that are known.
        known, shape_and_flush = self.unsuited.get, SHAPE | self.flush_bits

        def strength(own: Sequence[Card], board: Sequence[Card] = ()) -> int | None:
            # The commonest hands are spelled out, since a loop takes twice as long.
            size = len(own)
            if size == 2 and len(board) == 5:
                a, b = own
                c, d, e, f, g = board
                key = pairs[a][b] + pairs[c][d] + pairs[e][f] + last[g]
            elif size == 5 and len(board) == 0:
                a, b, c, d, e = own
                key = pairs[a][b] + pairs[c][d] + last[e]
            else:
                key = start
                for card in own:
                    key += keys[card]
                for card in board:
                    key += keys[card]
            return known(key & shape_and_flush) or self._flush_or_new_shape(own, board, key)

        return strength

    def _flush_or_new_shape(self, own: Sequence[Card], board: Sequence[Card], key: int) -> int | None:
        if not (suits := key & self.flush_bits):
            return self.unsuited[key & SHAPE]
        cards = (*own, *board)
        if len(cards) == 5:
            return self.suited[key & SHAPE]
        if self.flushes == "hurt":
            return max(self.of_any(fewer) or 0 for fewer in combinations(cards, len(cards) - 1)) or None
        best = self.unsuited[key & SHAPE] or 0
        while suits:
            suit, shape = suits & -suits, 0
            keys = _SUITED_KEYS[suit]
            for card in cards:
                shape += keys[card]
            if (flush := self.suited[shape] or 0) > best:
                best = flush
            suits -= suit
        return best

    def of_exactly(self, count: int) -> Strength:
        """With so many of a player's own cards and the rest from the board, as in Omaha.

        A table by the shape of the board holds the best that each shape of own cards makes with it.
        """
        of_any, flush_bits = self.of_any, self.flush_bits
        all_held, enough_on_board = at_least(count), at_least(5 - count)
        rows: dict[int, array[int]] = {}
        columns = {
            sum(ranks): column for column, ranks in enumerate(combinations_with_replacement(RANK_KEYS, count))
        }
        unknown = array("i", [-1]) * len(columns)

        def with_the_board(held: Sequence[Card], board: Sequence[Card]) -> int:
            return max([of_any(held, rest) or 0 for rest in combinations(board, 5 - count)])

        def strength(own: Sequence[Card], board: Sequence[Card] = ()) -> int | None:
            if len(own) < count or len(board) < 5 - count:
                helds = combinations(own, min(count, len(own)))
                rests = list(combinations(board, min(5 - count, len(board))))
                values = [of_any(held, rest) for held in helds for rest in rests]
                return max((value for value in values if value is not None), default=None)
            board_key = sum([KEYS[card] for card in board], enough_on_board)
            row = rows.get(board_key & SHAPE) or rows.setdefault(board_key & SHAPE, unknown[:])
            best, suits = 0, board_key & flush_bits
            for held in combinations(own, count):
                key = all_held
                for card in held:
                    key += KEYS[card]
                if key & suits:
                    value = with_the_board(held, board)
                elif (value := row[column := columns[key & SHAPE]]) < 0:
                    value = row[column] = with_the_board(held, board)
                best = max(best, value)
            return best or None

        return strength
