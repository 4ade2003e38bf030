"""The exact odds of each draw, found by ranking every set of cards that could be served."""

from collections.abc import Sequence
from itertools import combinations
from math import comb
from typing import NamedTuple

import numpy as np

from poque.errors import BadInput
from poque.rules.batch import Integers, strengths_of_keys
from poque.rules.cards import Card
from poque.rules.games import Game
from poque.rules.ranking import CATEGORY_SHIFT, KEYS, check_hand, check_in_pack, ranking_of


class Odds(NamedTuple):
    discard: tuple[Card, ...]
    outcomes: int
    categories: dict[str, int]  # outcomes by category, weakest first
    improves: float  # the chance of a higher category than now


def draw_odds(game: Game, cards: Sequence[Card], dead: Sequence[Card] = ()) -> list[Odds]:
    """All 32 draws, from standing pat to taking five. Every card neither held nor dead is equally likely."""
    check_hand(game, cards)
    for card in dead:
        check_in_pack(game, card)
    unseen = sorted(game.cards.difference(cards, dead))
    if len(unseen) < 5:
        raise BadInput("With those cards dead, fewer than five are left to draw.")
    ranking = ranking_of(game)
    now = ranking.strength(cards) >> CATEGORY_SHIFT
    odds = []
    for count, served in enumerate(_sums_of_keys(unseen)):
        for discard in combinations(cards, count):
            kept = sum(KEYS[card] for card in cards if card not in discard)
            tally = np.bincount(strengths_of_keys(ranking, served + kept) >> CATEGORY_SHIFT).tolist()
            categories = {ranking.categories[place]: ways for place, ways in enumerate(tally) if ways}
            odds.append(Odds(discard, len(served), categories, sum(tally[now + 1 :]) / len(served)))
    return odds


def _sums_of_keys(cards: list[Card]) -> list[Integers]:
    """For each count from 0 to 5, the sum of keys of every set of that many cards.

    Sets are ordered by their last card, so those within the first n cards are the first comb(n, count).
    """
    sums = [np.zeros(1, np.int32)]
    for count in range(5):
        sums.append(np.concatenate([sums[-1][: comb(n, count)] + KEYS[card] for n, card in enumerate(cards)]))
    return sums
