"""The best five of any number of cards, by adding up the cards' keys and looking up the sum.

A sum counts the cards of each suit (in its low bits) and of each rank (above them). Without five of a suit
only the ranks matter, and seven cards have just 49,205 shapes. Each shape is worked out when first met, from
those with one card fewer, so a start costs nothing.
"""

from array import array
from collections.abc import Callable, Sequence
from itertools import combinations, combinations_with_replacement
from typing import Literal, Protocol, TypeAlias

from poque.rules.cards import JOKER, Card, rank_of, suit_of

# Ranks are counted in base five, in two halves of eight ranks. Each suit has five bits.
SUIT_BITS, HALF_BITS = 20, 19
RANK_KEYS = tuple(5 ** (rank % 8) << HALF_BITS * (rank // 8) for rank in range(16))
_ONE_OF_EACH_SUIT = 0b00001_00001_00001_00001
_TOP_BITS = 16 * _ONE_OF_EACH_SUIT
KEYS = (
    *(RANK_KEYS[rank_of(card)] << SUIT_BITS | 1 << 5 * suit_of(card) for card in range(JOKER)),
    RANK_KEYS[rank_of(JOKER)] << SUIT_BITS | _ONE_OF_EACH_SUIT,
)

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
        keys, start, flush_bits, unsuited = KEYS, at_least(5), self.flush_bits, self.unsuited

        def strength(own: Sequence[Card], board: Sequence[Card] = ()) -> int | None:
            key = start
            for card in own:
                key += keys[card]
            for card in board:
                key += keys[card]
            if key & flush_bits:
                return self._with_a_flush([*own, *board], key)
            return unsuited[key >> 20]  # SUIT_BITS, spelled out for speed

        return strength

    def _with_a_flush(self, cards: list[Card], key: int) -> int | None:
        if len(cards) == 5:
            return self.suited[key >> SUIT_BITS]
        if self.flushes == "hurt":
            return max(self.of_any(fewer) or 0 for fewer in combinations(cards, len(cards) - 1)) or None
        best = self.unsuited[key >> SUIT_BITS] or 0
        for suit in range(4):
            if key >> 5 * suit & 16:
                shape = sum([RANK_KEYS[card >> 2] for card in cards if card & 3 == suit or card == JOKER])
                best = max(best, self.suited[shape] or 0)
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
            row = rows.get(board_key >> SUIT_BITS) or rows.setdefault(board_key >> SUIT_BITS, unknown[:])
            best, suits = 0, board_key & flush_bits
            for held in combinations(own, count):
                key = all_held
                for card in held:
                    key += KEYS[card]
                if key & suits:
                    value = with_the_board(held, board)
                elif (value := row[column := columns[key >> SUIT_BITS]]) < 0:
                    value = row[column] = with_the_board(held, board)
                best = max(best, value)
            return best or None

        return strength
