"""Equity: the share of the pot that each hand wins, on average, if all stay in to the showdown.

Every card that is not given is dealt at random, once. So in a draw game a hand is the cards that it keeps,
and it draws to them one time.
"""

from collections.abc import Iterator, Sequence
from itertools import accumulate, pairwise
from math import comb, sqrt
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from poque.errors import BadInput
from poque.rules.cards import UNKNOWN, Card
from poque.rules.chances.given_cards import check_board, check_different, in_words
from poque.rules.games import Game, variant_of
from poque.rules.strength.judge_batch import CHUNK, Cards, Rows, every_set, strengths_of_rows
from poque.rules.strength.judges import judges_of

USUAL_SAMPLES, FEWEST_SAMPLES, MOST_SAMPLES = 100_000, 100, 1_000_000
# Enough for any two known hands of hold'em or Omaha before the flop.
MOST_EXACT_DEALS, MOST_EXACT_WORK = 2_000_000, 14_000_000


class Equity(NamedTuple):
    equity: float  # of the pot, from 0 to 1
    ci95: float  # half the width of its 95% interval; 0 if it is exact
    win: float  # the chance of the whole pot
    tie: float  # the chance of a part of it
    low_equity: float  # as much of `equity` as comes from the low half of a split pot


def check_samples(samples: int) -> None:
    if not FEWEST_SAMPLES <= samples <= MOST_SAMPLES:
        raise BadInput(f"Samples are from {FEWEST_SAMPLES} to {MOST_SAMPLES:,}, not {samples:,}.")


class Question:
    """Hands, whole or in part, with the board so far and the cards that are out of play. Raises BadInput."""

    def __init__(
        self,
        game: Game,
        hands: Sequence[Sequence[Card]],
        board: Sequence[Card] = (),
        dead: Sequence[Card] = (),
        samples: int = USUAL_SAMPLES,
    ) -> None:
        form, self._judges = variant_of(game).form, judges_of(game)
        if not 2 <= len(hands) <= game.max_seats:
            raise BadInput(f"Equity in {game.name} takes 2 to {game.max_seats} hands, not {len(hands)}.")
        check_samples(samples)
        check_board(game, board)
        common = max(0, len(board) - form.board_cards)
        if (longest := max(map(len, hands))) > (each := form.cards_each - common):
            raise BadInput(f"A player holds at most {in_words(each)} cards here, not {longest}.")
        # The board comes last.
        self._known = [[card for card in cards if card != UNKNOWN] for cards in (*hands, board)]
        seen = [card for cards in (*self._known, dead) for card in cards if card != UNKNOWN]
        check_different(game, seen)
        self._stock = np.array(sorted(game.cards.difference(seen)), np.uint8)

        self._needs = self._lacking(each, form.board_cards + common)
        if sum(self._needs) > len(self._stock) and longest <= form.cards_each - form.common_cards:
            self._needs = self._lacking(
                form.cards_each - form.common_cards, form.board_cards + form.common_cards
            )
        if sum(self._needs) > len(self._stock):
            raise BadInput(f"{sum(self._needs)} cards are still to come, but {len(self._stock)} are left.")

        ways, left = 1, len(self._stock)
        for need in self._needs:
            ways, left = ways * comb(left, need), left - need
        a_deal = len(hands) * sum(comb(each, judge.contest.own_cards or 0) for judge in self._judges)
        self.is_exact = ways <= samples or (ways <= MOST_EXACT_DEALS and ways * a_deal <= MOST_EXACT_WORK)
        self.deals = ways if self.is_exact else samples
        # What an answer costs, known before any of it is done: the hands ranked, and the cards shuffled.
        self.work = self.deals * (a_deal + (0 if self.is_exact else sum(self._needs)))

    def _lacking(self, each: int, on_board: int) -> list[int]:
        *hands, board = self._known
        return [*(each - len(hand) for hand in hands), on_board - len(board)]

    def answer(self, seed: int = 0) -> list[Equity]:
        """One for each hand."""
        totals = np.zeros((5, len(self._known) - 1))
        for dealt in self._every_deal() if self.is_exact else self._sampled_deals(seed):
            *hands, board = map(_joined, self._known, dealt)
            totals += self._count(hands, board)
        return [self._equity(*column) for column in totals.T.tolist()]

    def _count(self, hands: list[Rows], board: Rows) -> list[NDArray[Any]]:
        """For each hand the sums of its shares, their squares, its wins, its ties and its low shares."""
        deals = max(len(rows.cards) for rows in (*hands, board))
        winners = []
        for judge in self._judges:
            ranked = np.empty((len(hands), deals), np.int32)
            for row, hand in zip(ranked, hands, strict=True):
                row[:] = strengths_of_rows(judge, hand, board)
            winners.append(ranked == np.maximum(ranked.max(axis=0), 1))
        counts = [won.sum(axis=0, dtype=np.uint8) for won in winners]
        halves = np.maximum(np.sum([count > 0 for count in counts], axis=0, dtype=np.uint8), 1)
        parts = [
            won * (1 / (halves * np.maximum(count, 1))) for won, count in zip(winners, counts, strict=True)
        ]
        shares = sum(parts[1:], parts[0])
        wins = np.array([np.count_nonzero(row == 1) for row in shares])
        some = np.array([np.count_nonzero(row > 0) for row in shares])
        lows = parts[-1].sum(axis=1) if parts[1:] else np.zeros(len(hands))
        return [shares.sum(axis=1), np.einsum("ij,ij->i", shares, shares), wins, some - wins, lows]

    def _equity(self, shares: float, squares: float, wins: float, ties: float, lows: float) -> Equity:
        # Two wins and two losses are added, as Agresti and Coull do, so that a sample with no loss in it
        # does not pass for a certainty.
        padded = self.deals + 4
        variance = (squares + 2) / padded - ((shares + 2) / padded) ** 2
        ci95 = 0.0 if self.is_exact else 1.96 * sqrt(variance / padded)
        return Equity(shares / self.deals, ci95, wins / self.deals, ties / self.deals, lows / self.deals)

    def _every_deal(self) -> Iterator[list[Cards]]:
        dealt: dict[int, Cards] = {}
        stocks, deals = self._stock[None], 1
        # The one who needs most is served last, after whom no stocks need be kept.
        order = sorted(np.flatnonzero(self._needs).tolist(), key=self._needs.__getitem__)
        for who in order:
            sets = every_set(stocks, self._needs[who])
            ways, deals = len(sets) // deals, len(sets)
            dealt = {other: cards.repeat(ways, axis=0) for other, cards in dealt.items()} | {who: sets}
            if who != order[-1]:
                stocks = stocks.repeat(ways, axis=0)
                for column in sets.T:
                    stocks = stocks[stocks != column[:, None]].reshape(deals, -1)
        none = np.empty((1, 0), np.uint8)
        for start in range(0, deals, CHUNK):
            yield [dealt.get(who, none)[start : start + CHUNK] for who in range(len(self._needs))]

    def _sampled_deals(self, seed: int) -> Iterator[list[Cards]]:
        rng, size = np.random.default_rng(seed), len(self._stock)
        for start in range(0, self.deals, CHUNK):
            count = min(CHUNK, self.deals - start)
            # A column is a stock, shuffled only as far as it is dealt.
            stocks, columns = self._stock.repeat(count).reshape(size, count), np.arange(count)
            for at in range(sum(self._needs)):
                places = rng.integers(at, size, count) * count + columns
                drawn = stocks.take(places)
                stocks.put(places, stocks[at].copy())
                stocks[at] = drawn
            yield [stocks[first:end].T for first, end in pairwise([0, *accumulate(self._needs)])]


def _joined(known: list[Card], dealt: Cards) -> Rows:
    held = np.array([known], np.uint8)
    if not dealt.shape[1]:
        return Rows(held)
    return Rows(np.vstack([held.T.repeat(len(dealt), axis=1), dealt.T]).T if known else dealt)
