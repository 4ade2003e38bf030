"""Starting hands, in a game whose cards are dealt and never drawn.

One sample of deals says what each kind of two cards is worth, and a start is the sum of the twos in it.
"""

from collections.abc import Sequence
from functools import lru_cache
from itertools import combinations
from typing import NamedTuple

import numpy as np

from poque.rules.cards import ALL_CARDS, RANKS, Card, rank_of, suit_of
from poque.rules.games import Game, variant_of
from poque.rules.strength.judges import judges_of
from poque.strategies.equity.samples import judged, shuffles, unseen
from poque.strategies.equity.shares import Showdowns, compared, shares
from poque.strategies.percentiles import share_beaten

_DEALS = 4000  # each of the whole pack
_STARTS = 4000  # among which a start is placed


class _Table(NamedTuple):
    worth: list[list[float]]  # by two cards
    # The sorted worths of starts, by the ranks that they show.
    starts: dict[tuple[int, ...], list[float]]


def standings(game: Game, own: Sequence[Card], showing: Sequence[Sequence[Card]]) -> list[float]:
    """For each opponent, the share of starts with their up cards that this one beats."""
    table = _table(game)
    worth = _worth(table.worth, own)
    return [share_beaten(worth, table.starts[tuple(map(rank_of, up))]) for up in showing]


def _worth(twos: list[list[float]], start: Sequence[Card]) -> float:
    # Rounded, so that equal starts tie in whatever order they are summed.
    return round(sum([twos[a][b] for a, b in combinations(start, 2)]), 9)


@lru_cache(maxsize=64)
def _table(game: Game) -> _Table:
    form, pack = variant_of(game).form, unseen(game, ())
    first, seats = form.streets[0], (len(pack) - form.board_cards) // form.cards_each
    packs = pack[shuffles(len(pack), _DEALS)]
    boards = packs[:, : form.board_cards]
    hands = packs[:, len(pack) - seats * form.cards_each :].reshape(_DEALS, seats, -1)
    strengths = [judged(judge, hands, boards) for judge in judges_of(game)]
    # Against two, which values the hands that win big above those that merely beat an average one.
    won = shares([Showdowns(each, [compared(each, each)] * 2) for each in strengths], [1, 1]).ravel()

    starts = hands[..., : first.each].reshape(-1, first.each)
    kind_of = np.array([[_kind(a, b) for a in ALL_CARDS] for b in ALL_CARDS])
    kinds = np.concatenate([kind_of[a, b] for a, b in combinations(starts.T, 2)])
    totals = np.bincount(kinds, np.resize(won, len(kinds)), kind_of.max() + 1)
    twos = (totals / np.bincount(kinds, minlength=len(totals)).clip(1))[kind_of].tolist()

    worths: dict[tuple[int, ...], list[float]] = {}
    for start in starts[:_STARTS].tolist():
        worths.setdefault(tuple(map(rank_of, start[first.down :])), []).append(_worth(twos, start))
    return _Table(twos, {showing: sorted(each) for showing, each in worths.items()})


def _kind(a: Card, b: Card) -> int:
    low, high = sorted((rank_of(a), rank_of(b)))
    return 2 * (len(RANKS) * high + low) + (suit_of(a) == suit_of(b))
