"""Fixed samples of the cards that might be dealt."""

from collections.abc import Iterable, Sequence
from functools import lru_cache
from itertools import combinations

import numpy as np
from numpy.typing import NDArray

from poque.rules.cards import Card
from poque.rules.games import Game
from poque.rules.strength.judge_batch import Cards, Strengths, strengths
from poque.rules.strength.judges import Judge


def unseen(game: Game, seen: Iterable[Card]) -> Cards:
    return np.array(sorted(game.cards.difference(seen)), np.uint8)


def shuffles(cards: int, count: int) -> NDArray[np.intp]:
    """So many orders of so many places. RandomState gives the same in every version of NumPy."""
    return np.random.RandomState(cards).random_sample((count, cards)).argsort(axis=1)


@lru_cache(maxsize=512)
def places(cards: int, each: int, count: int) -> NDArray[np.intp]:
    """Hands cut from whole packs, so that every card comes about equally often. Of no cards there is one."""
    if not each:
        return np.zeros((1, 0), np.intp)
    a_pack = cards // each
    return shuffles(cards, -(-count // a_pack))[:, : a_pack * each].reshape(-1, each)[:count]


def joined(known: Sequence[Card], dealt: Cards) -> Cards:
    """The known cards in front of each row."""
    cards = np.empty((*dealt.shape[:-1], len(known) + dealt.shape[-1]), np.uint8)
    cards[..., : len(known)], cards[..., len(known) :] = known, dealt
    return cards


def judged(judge: Judge, hands: Cards, boards: Cards) -> Strengths:
    """`hands[i, j]` with `boards[i]`. A hand that does not qualify has 0."""
    rows, each, held = hands.shape
    # Every choice of the cards that must play goes in one batch, as a small batch costs as much as a large.
    used = judge.contest.own_cards or held
    own = hands[..., list(combinations(range(held), used))].reshape(-1, used)
    boards = boards.repeat(len(own) // rows, axis=0) if rows > 1 else boards
    best: Strengths = strengths(judge, own, boards).reshape(rows, each, -1).max(axis=2)
    return best
