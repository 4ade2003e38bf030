"""Drawing to a low: what to keep, and what it may become."""

from collections.abc import Sequence
from functools import lru_cache
from itertools import combinations, islice
from math import comb
from typing import TypeAlias

import numpy as np

from poque.rules.cards import ACE, SUITS, Card, rank_of, suit_of
from poque.rules.games import Game, variant_of
from poque.rules.strength.judge_batch import Strengths, strengths
from poque.rules.strength.judges import judges_of
from poque.strategies.equity.samples import joined, places, unseen
from poque.strategies.equity.shares import Showdowns, compared
from poque.strategies.percentiles import share_beaten

Keep: TypeAlias = tuple[Card, ...]

_DRAWS = 480  # sampled for each keep
_QUANTILES = (np.arange(48) + 0.5) / 48  # at which what a keep becomes is read
_STARTS = 500  # among which a start is placed
_SPARE_RANKS = 3  # a sensible player keeps only the ranks of the best hand and so many above them
_PAT = 0.3  # a player who stands pat has this best share of what drawing one card makes


def keeps(game: Game, cards: Sequence[Card]) -> list[Keep]:
    """The whole hand, and the lowest cards of each smaller count that do not spoil one another."""
    downwards = _downwards(game, cards)
    found = [tuple(downwards)]
    needs_suits = variant_of(game).contests[0].order == "badugi"

    def is_clean(keep: Keep) -> bool:
        return len({*map(rank_of, keep)}) == len(keep) == len({*map(suit_of, keep)} if needs_suits else keep)

    for count in reversed(range(len(cards))):
        upwards = reversed(list(combinations(downwards, count)))
        # One card short, the lowest may be a draw to a straight or a flush, so the next is tried too.
        found += islice(filter(is_clean, upwards), 2 if count == len(cards) - 1 else 1)
    return found


def showdowns(
    game: Game, kept: Sequence[Keep], draws: int, drew: Sequence[tuple[int, int] | None]
) -> Showdowns:
    """A row for each keep, with so many draws to come.

    `drew` is each opponent's last draw, if any: the cards taken, and the draws left before it.
    """
    mine = np.array([_becomes(game, _plain(keep), draws) for keep in kept])
    against = {each: compared(mine.reshape(1, -1), _field(game, each)) for each in set(drew)}
    return Showdowns(mine, [against[each].reshape(2, *mine.shape) for each in drew])


def standing(game: Game, cards: Sequence[Card]) -> float:
    """The share of starting hands that this one beats."""
    return share_beaten(_promise(game, cards), _starts(game))


def _downwards(game: Game, cards: Sequence[Card]) -> list[Card]:
    return sorted(cards, key=lambda card: -1 if game.low_ace and rank_of(card) == ACE else card, reverse=True)


def _plain(keep: Keep) -> Keep:
    """The same with its suits renamed in order, so that like keeps share a sample."""
    suits = list(dict.fromkeys(map(suit_of, keep)))
    return tuple([card - suit_of(card) + suits.index(suit_of(card)) for card in keep])


@lru_cache(maxsize=1 << 14)
def _becomes(game: Game, keep: Keep, draws: int) -> Strengths:
    judge, needed = judges_of(game)[0], variant_of(game).form.cards_each - len(keep)
    if not needed:
        return np.full(len(_QUANTILES), judge.strength(keep), np.int32)
    stock = unseen(game, keep)
    hands = joined(keep, stock[places(len(stock), needed, len(stock) if needed == 1 else _DRAWS)])
    made = np.sort(strengths(judge, hands))
    # Good cards are kept as they come, so several draws are about as good as the best of one try for each way
    # of sharing the needed cards among them.
    tries = comb(needed + draws - 1, needed)
    becomes: Strengths = made[(_QUANTILES ** (1 / tries) * len(made)).astype(int)]
    return becomes


@lru_cache(maxsize=256)
def _field(game: Game, drew: tuple[int, int] | None) -> Strengths:
    """One row: what a sensible player ends with."""
    form = variant_of(game).form
    taken, draws = drew or (min(2, form.draws), form.draws)
    if not taken:
        one_card = np.sort(_field(game, (1, 1)))
        return one_card[:, -int(_PAT * one_card.size) :]
    lowest = _downwards(game, [card for card in game.cards if not suit_of(card)])[
        -form.cards_each - _SPARE_RANKS :
    ]
    kept = [
        tuple(card + place % len(SUITS) for place, card in enumerate(ranks))
        for ranks in combinations(lowest, form.cards_each - taken)
    ]
    return np.concatenate([_becomes(game, keep, draws) for keep in kept])[None]


def _promise(game: Game, cards: Sequence[Card]) -> float:
    return max([_promise_of_keep(game, _plain(keep)) for keep in keeps(game, cards)])


@lru_cache(maxsize=1 << 14)
def _promise_of_keep(game: Game, keep: Keep) -> float:
    return float(showdowns(game, [keep], variant_of(game).form.draws, [None]).against[0].mean())


@lru_cache(maxsize=16)
def _starts(game: Game) -> list[float]:
    pack = unseen(game, ())
    hands = pack[places(len(pack), variant_of(game).form.cards_each, _STARTS)]
    return sorted(_promise(game, cards) for cards in hands.tolist())
