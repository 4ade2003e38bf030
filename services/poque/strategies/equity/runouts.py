"""The showdowns that may follow, in a game whose cards are dealt and never drawn."""

from functools import lru_cache
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from poque.rules.cards import Card
from poque.rules.games import Game, variant_of
from poque.rules.strength.judges import judges_of
from poque.strategies.equity.samples import joined, judged, places, shuffles, unseen
from poque.strategies.equity.shares import Showdowns, compared

_HANDS_A_BOARD = 12  # of an opponent's, for each board that may come
_HANDS = 128  # of each player's, once the board is whole


class Sight(NamedTuple):
    """The cards that one player has seen."""

    own: tuple[Card, ...]
    board: tuple[Card, ...]
    showing: tuple[tuple[Card, ...], ...]  # by each opponent
    dead: tuple[Card, ...]  # the up cards of those who folded


@lru_cache(maxsize=256)  # a player often speaks twice to the same cards
def showdowns(game: Game, round_: int, sight: Sight) -> list[Showdowns]:
    to_come = variant_of(game).form.streets[round_:]
    held = len(sight.own) + sum(street.each for street in to_come)
    board_to_come = sum(street.board for street in to_come)

    stock = unseen(game, [*sight.own, *sight.board, *sight.dead, *sum(sight.showing, ())])
    packs = stock[_packs(len(stock), board_to_come)]
    boards, rest = joined(sight.board, packs[:, :board_to_come]), packs[:, board_to_come:]
    count = _HANDS_A_BOARD if board_to_come else _HANDS
    # Opponents who show the same, as when no one shows anything, share a sample.
    players = list(dict.fromkeys([sight.own, *sight.showing]))
    hands = [joined(known, rest[:, places(rest.shape[1], held - len(known), count)]) for known in players]
    ends, everyone = np.cumsum([each.shape[1] for each in hands]), np.concatenate(hands, axis=1)

    contests = []
    for judge in judges_of(game):
        strengths = judged(judge, everyone, boards)
        mine = strengths[:, : ends[0]]
        against = {
            known: compared(mine, strengths[:, start:end])
            for known, start, end in zip(players[1:], ends[:-1], ends[1:], strict=True)
        }
        contests.append(Showdowns(mine, [against[known] for known in sight.showing]))
    return contests


@lru_cache(maxsize=128)
def _packs(cards: int, board: int) -> NDArray[np.intp]:
    """Orders of the stock whose first places are the rest of the board, each card as often as any other."""
    boards = places(cards, board, cards)
    keys = shuffles(cards, len(boards) + 1)[1:]
    np.put_along_axis(keys, boards, -1, axis=1)
    return keys.argsort(axis=1, kind="stable")
