"""The luck of the cards in two-handed hands (tournament rule 9.3), for many hands at once, with NumPy.

    lucks = measure([question_of(hand, seed) for hand, seed in finished])

Each position is dealt out to a showdown some number of times. An answer depends on its own question alone.
"""

import hashlib
from collections import defaultdict
from collections.abc import Iterator, Sequence
from typing import TypeAlias

import numpy as np
from numpy.typing import NDArray

from poque.rules.chances.positions import Position, Question
from poque.rules.chances.usual_draw import usual_discards
from poque.rules.games import Game, variant_of
from poque.rules.strength.judge_batch import Cards, Rows, strengths_of_rows
from poque.rules.strength.judges import judges_of

Numbers: TypeAlias = NDArray[np.int64]

# A sample's error is multiplied by its weight, so a bigger pot gets more of them.
SAMPLES_A_LEAST_BET, FEWEST_SAMPLES, MOST_SAMPLES = 16, 16, 256
_HANDS_AT_A_TIME = 32  # so that the working arrays stay in the processor's cache


def measure(questions: Sequence[Question]) -> list[float]:
    """For each, the chips that luck gave p1. It took as many from p2."""
    lucks = [0.0] * len(questions)
    for places in _batches(questions):
        batch = [questions[place] for place in places]
        chances = iter(_Sampler(batch).chances())
        for place, question in zip(places, batch, strict=True):
            lucks[place] = sum(weight * (next(chances) - 0.5) for weight in question.weights.values())
    return lucks


def _batches(questions: Sequence[Question]) -> Iterator[list[int]]:
    by_game: defaultdict[Game, list[int]] = defaultdict(list)
    for place, question in enumerate(questions):
        if question.weights:
            by_game[question.game].append(place)
    for places in by_game.values():
        for start in range(0, len(places), _HANDS_AT_A_TIME):
            yield places[start : start + _HANDS_AT_A_TIME]


class _Sampler:
    """The positions of some questions of one game. A sample is a pack: the stock, the cards gone, those held.

    Cards are dealt from its start, so those that are gone come back only if the stock runs out.
    """

    def __init__(self, questions: Sequence[Question]) -> None:
        game = questions[0].game
        self._form = form = variant_of(game).form
        self._judges, self._pack = judges_of(game), bytes(sorted(game.cards))
        self._sizes = form.cards_each, form.cards_each, form.board_cards
        opening = 2 * form.streets[0].each + form.streets[0].board
        # The most cards that a sample can take.
        self._depth = min(sum(self._sizes) + 2 * form.draws * form.cards_each, len(self._pack)) - opening
        self._packs: list[bytes] = []
        self._slots: list[list[int]] = []  # where in the pack each card of the hands and the board lies
        self._counts: list[tuple[int, ...]] = []
        rolls = []
        for question in questions:
            samples = sum(
                self._add(at, abs(weight) / question.least_bet) for at, weight in question.weights.items()
            )
            rolls.append(hashlib.shake_128(b"luck" + question.seed).digest(4 * samples * self._depth))
        self._rolls = b"".join(rolls)

    def _add(self, position: Position, least_bets: float) -> int:
        """Returns how many samples it gets."""
        first, second, board, gone, *draws = position
        held = first + second + board
        stock = self._pack.translate(None, held + gone)
        self._packs.append(stock + gone + held)
        slots: list[int] = []
        owed, at = 0, len(stock) + len(gone)
        for cards, size in zip((first, second, board), self._sizes, strict=True):
            slots += (*range(at, at + len(cards)), *range(owed, owed + size - len(cards)))
            owed, at = owed + size - len(cards), at + len(cards)
        self._slots.append(slots)
        if owed > 1 or any(draws):
            samples = min(max(round(SAMPLES_A_LEAST_BET * least_bets), FEWEST_SAMPLES), MOST_SAMPLES)
        else:
            samples = (len(stock) or len(gone)) if owed else 1  # every way, once
        self._counts.append((samples, len(stock), len(stock) + len(gone), owed, *draws))
        return samples

    def chances(self) -> list[float]:
        """For each position, the first hand's average share of the pot."""
        samples, stocks, unheld, owed, *draws = np.array(self._counts, np.int64).T
        packs = (
            np.frombuffer(b"".join(self._packs), np.uint8).reshape(len(samples), -1).repeat(samples, axis=0)
        )
        tops = np.arange(0, packs.size, len(self._pack))
        self._shuffle(packs, tops, samples, stocks, unheld)
        cards = packs.take(np.array(self._slots).T.repeat(samples, axis=1) + tops)
        each = self._form.cards_each
        hands, board = (cards[:each], cards[each : 2 * each]), cards[2 * each :]
        if rounds := int(np.max(draws)):
            next_cards, ends = tops + owed.repeat(samples), tops + unheld.repeat(samples)
            for past in range(rounds):
                self._draw(hands, [(left > past).repeat(samples) for left in draws], packs, next_cards, ends)
        totals = np.add.reduceat(self._shares(hands, board), samples.cumsum() - samples)
        chances: list[float] = (totals / samples).tolist()
        return chances

    def _shuffle(
        self, packs: Cards, tops: Numbers, samples: Numbers, stocks: Numbers, unheld: Numbers
    ) -> None:
        """Fisher and Yates's, as far as is dealt. A position's samples share out the first card evenly."""
        if not self._depth:
            return
        rolls = np.frombuffer(self._rolls, "<u4").reshape(len(packs), -1).T.astype(np.int64, order="C")
        turns = np.arange(len(packs)) - (samples.cumsum() - samples).repeat(samples)
        depths = np.arange(self._depth)[:, None]
        spans = np.maximum(np.where(depths < stocks, stocks, unheld) - depths, 0).repeat(samples, axis=1)
        rolls[0] += turns << 32
        rolls *= spans
        rolls >>= 32
        rolls[0] //= samples.repeat(samples)
        rolls += tops
        flat = packs.ravel()
        for depth, places in enumerate(rolls):
            rest = flat[depth:]
            drawn = rest.take(places)
            rest[places] = packs[:, depth].copy()
            packs[:, depth] = drawn

    def _draw(
        self,
        hands: Sequence[Cards],
        who_draws: Sequence[NDArray[np.bool_]],
        packs: Cards,
        next_cards: Numbers,
        ends: Numbers,
    ) -> None:
        """One draw for both hands, in the samples whose packs can serve it."""
        thrown = np.vstack(
            [
                usual_discards(self._judges[0].contest.order, hand) & draws
                for hand, draws in zip(hands, who_draws, strict=True)
            ]
        )
        thrown &= next_cards + thrown.sum(axis=0, dtype=np.uint8) <= ends
        for slot, is_thrown in zip((*hands[0], *hands[1]), thrown, strict=True):
            np.copyto(slot, packs.take(next_cards, mode="clip"), where=is_thrown)
            next_cards += is_thrown

    def _shares(self, hands: Sequence[Cards], board: Cards) -> NDArray[np.float64]:
        """Each contest in which a hand qualifies has an equal part of the pot."""
        first, second, common = Rows(hands[0].T), Rows(hands[1].T), Rows(board.T)
        ahead, contested = np.zeros((2, board.shape[1]), np.int32)
        for judge in self._judges:
            mine, theirs = strengths_of_rows(judge, first, common), strengths_of_rows(judge, second, common)
            ahead += np.sign(mine - theirs)
            contested += (mine | theirs) > 0
        shares: NDArray[np.float64] = 0.5 + 0.5 * ahead / np.maximum(contested, 1)
        return shares
