"""Ranking many hands at once, with NumPy."""

from functools import lru_cache
from itertools import combinations_with_replacement

import numpy as np
from numpy.typing import NDArray

from poque.rules.strength.ranking import KEYS, RANK_WEIGHTS, SUIT_BITS, SUITED_SUMS, WILD, Ranking

Integers = NDArray[np.int32]

_CHUNK = 16_384  # hands at a time, so that the working arrays stay in the processor's cache
CARD_KEYS = np.zeros(256, np.int32)
CARD_KEYS[: len(KEYS)] = KEYS
_PAIR_KEYS = np.add.outer(CARD_KEYS, CARD_KEYS).ravel()  # two cards at once, read as one 16-bit number
_SHAPES = RANK_WEIGHTS[WILD] + 4 * RANK_WEIGHTS[WILD - 1] + 1
_HALVES = np.array([_SHAPES * (total in SUITED_SUMS) for total in range(1 << SUIT_BITS)], np.int32)


def strengths(ranking: Ranking, hands: NDArray[np.uint8]) -> Integers:
    """The strength of each row of five different cards of the pack, which it takes on trust."""
    hands = np.ascontiguousarray(hands, np.uint8)
    result = np.empty(len(hands), np.int32)
    for start in range(0, len(hands), _CHUNK):
        chunk = hands[start : start + _CHUNK]
        pairs = chunk[:, :4].view(np.uint16)
        keys = _PAIR_KEYS.take(pairs[:, 0], mode="clip")
        keys += _PAIR_KEYS.take(pairs[:, 1], mode="clip")
        keys += CARD_KEYS.take(chunk[:, 4], mode="clip")
        result[start : start + _CHUNK] = strengths_of_keys(ranking, keys)
    return result


def strengths_of_keys(ranking: Ranking, keys: Integers) -> Integers:
    """The same from each hand's sum of CARD_KEYS."""
    places = _HALVES.take(keys & (1 << SUIT_BITS) - 1, mode="clip")
    places += keys >> SUIT_BITS
    return _table(ranking).take(places, mode="clip")


@lru_cache(maxsize=8)
def _table(ranking: Ranking) -> Integers:
    """Every shape of hand by the sum of its ranks' weights: the unsuited half, then the suited."""
    table = np.zeros(2 * _SHAPES, np.int32)
    shapes = [ranks for ranks in combinations_with_replacement(ranking.ranks, 5) if ranks[0] != ranks[4]]
    if "five-of-a-kind" in ranking.categories:
        shapes += [(*ranks, WILD) for ranks in combinations_with_replacement(ranking.ranks, 4)]
    for ranks in shapes:
        place = sum(RANK_WEIGHTS[rank] for rank in ranks)
        table[place] = ranking.work_out(ranks, suited=False)
        if len(set(ranks)) == 5:
            table[_SHAPES + place] = ranking.work_out(ranks, suited=True)
    return table
