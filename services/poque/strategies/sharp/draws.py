"""What each keep is worth, in a game whose cards are all hidden. It serves games with no draw too.

Holdings that can only end alike have one shape. There are few enough shapes to work backwards through every
draw, card by card. Only the player's own discards are not allowed for.
"""

from collections.abc import Iterable
from functools import lru_cache
from itertools import product
from typing import NamedTuple

import numpy as np

from poque.rules.cards import ALL_CARDS, BY_NAME, JOKER, rank_of, suit_of
from poque.rules.games import Game, variant_of
from poque.rules.strength.judge_batch import Cards, Integers, strengths
from poque.rules.strength.judges import judges_of
from poque.strategies.equity.samples import unseen
from poque.strategies.equity.shares import Chances

COUNTS = 4  # of cards taken: none, one, two, and three or more
_AVERAGE_WORTH = 0.27  # those who stay in have much better than average hands
_SUITS = np.array([4 if card == JOKER else suit_of(card) for card in ALL_CARDS])
_RANKS = np.array([rank_of(card) for card in ALL_CARDS])


class Keeps(NamedTuple):
    """For each hand, the best keep for each count of cards taken."""

    worths: Chances  # the chance of winning the showdown
    kept: np.ndarray  # whether it has each card of the hand


class Draws:
    def __init__(self, game: Game) -> None:
        judge, form = judges_of(game)[0], variant_of(game).form
        self._suits_clash = judge.contest.order == "badugi"
        self._by_suit = np.zeros((len(ALL_CARDS), 5))
        self._by_suit[ALL_CARDS, _SUITS] = (2.0 if self._suits_clash else 5.0) ** _RANKS
        self._subsets = np.array(
            sorted(product((True, False), repeat=form.cards_each), key=sum, reverse=True)
        )
        taken = (form.cards_each - self._subsets.sum(axis=1)).clip(max=COUNTS - 1)
        self._of_count = taken == np.arange(COUNTS)[:, None]

        keys, self._with_a_card, hands, shares = self._grow(unseen(game, ()), form.cards_each)
        self._places = np.argsort(keys)
        self._keys, self._whole = keys[self._places], len(keys) - len(hands)
        _, ranked = np.unique(strengths(judge, hands), return_inverse=True)
        of_rank = np.bincount(ranked, shares)
        self._beaten: Chances = (of_rank.cumsum() - of_rank / 2)[ranked]
        self._worths = self._calibrated(hands, shares, form.draws) if form.draws else []

    def share_beaten(self, hands: Cards) -> Chances:
        """Of all hands as they are dealt."""
        return self._beaten[self._shapes(self._by_suit[hands].sum(axis=1)) - self._whole]

    def keeps(self, hands: Cards, draws: int) -> Keeps:
        """With so many draws to come, this one included."""
        worths = self._worths[draws - 1][self._shapes_of_keeps(hands)]
        by_count = worths[:, None] * self._of_count
        return Keeps(by_count.max(axis=2), self._subsets[(by_count + self._of_count).argmax(axis=2)])

    def _grow(self, pack: Cards, size: int) -> tuple[Integers, list[Integers], Cards, Chances]:
        """Every shape's key, the smallest holdings first; for each size, what each card makes of each shape;
        and a whole hand of each shape, with the share of all hands that have it.
        """
        holdings, shares = np.empty((1, 0), np.uint8), np.ones(1)
        keys, with_a_card = [self._key(np.zeros((1, 5)))], []
        for held in range(size):
            rows, cards = np.nonzero((holdings[:, :, None] != pack).all(axis=1))
            longer = np.column_stack([holdings[rows], pack[cards]])
            # The first of each shape stands for it, and would else lean towards a flush in clubs.
            order = np.random.RandomState(held).permutation(len(longer))
            longer_keys = self._key(self._by_suit[longer].sum(axis=1))
            new_keys, first = np.unique(longer_keys[order], return_index=True)
            becomes = new_keys.searchsorted(longer_keys)
            with_a_card.append(becomes.reshape(len(holdings), -1))
            holdings, shares = longer[order[first]], np.bincount(becomes, shares[rows]) / (len(pack) - held)
            keys.append(new_keys)
        return np.concatenate(keys), with_a_card, holdings, shares

    def _calibrated(self, hands: Cards, shares: Chances, draws: int) -> list[Chances]:
        """A showdown is against the best of several dealt hands: as many as leave a start its usual worth."""
        keeps, low, high = self._shapes_of_keeps(hands), 0.0, 8.0
        for _ in range(8):
            middle = (low + high) / 2
            worths, of_hands = [], self._beaten ** (2**middle)
            for _ in range(draws):
                by_size = [of_hands]
                for becomes in reversed(self._with_a_card):
                    by_size.insert(0, by_size[0][becomes].mean(axis=1))
                worths.append(np.concatenate(by_size))
                of_hands = worths[-1][keeps].max(axis=1)
            low, high = (middle, high) if of_hands @ shares > _AVERAGE_WORTH else (low, middle)
        return worths

    def _shapes_of_keeps(self, hands: Cards) -> Integers:
        return self._shapes(self._subsets @ self._by_suit[hands])

    def _shapes(self, by_suit: Chances) -> Integers:
        return self._places[self._keys.searchsorted(self._key(by_suit))]

    def _key(self, by_suit: Chances) -> Integers:
        """From the ranks held in each suit, the joker's last. In badugi it matters which share a suit."""
        if self._suits_clash:
            return np.sort(by_suit[..., :4]).astype(np.int64) @ (1 << 15 * np.arange(4))
        is_suited = np.sign(by_suit) @ (1.0, 1.0, 1.0, 1.0, 0.0) <= 1
        keys: Integers = (by_suit @ np.full(5, 2.0) + is_suited).astype(np.int64)
        return keys


draws_of = lru_cache(maxsize=32)(Draws)


def as_batch(cards: Iterable[str]) -> Cards:
    """One hand, from the names of its cards."""
    return np.array([[BY_NAME[card] for card in cards]], np.uint8)


def is_all_hidden(game: Game) -> bool:
    form = variant_of(game).form
    return not (form.up_cards or form.board_cards)


def draws_after(game: Game, round_: int) -> int:
    return sum(street.draw for street in variant_of(game).form.streets[round_:])
