"""What a hand may come to, in a game that shows cards. Every sample is fixed, so runs repeat.

A worth is the mean square of the share of the pot that the hand would take from a random one. The square puts
a draw to the best hand above a weak made hand with the same mean.
"""

from functools import lru_cache
from math import comb
from typing import TypeAlias

import numpy as np

from poque.rules.cards import ALL_CARDS, Card
from poque.rules.games import Game, variant_of
from poque.rules.strength.judge_batch import Cards, Strengths, strengths
from poque.rules.strength.judges import judges_of
from poque.strategies.equity.samples import joined, places, shuffles, unseen
from poque.strategies.equity.shares import Chances, Showdowns, compared, shares

Seen: TypeAlias = tuple[Card, ...]

_FIRST_BOARDS = 4_000  # before any of the board is dealt, divided by the cards held
_FIELD = 1_000  # opponents' hands, over all the boards that may come
_LEAST_FIELD = 16  # for each board
_STUD_ENDINGS, _STUD_FIELD = 128, 320


def with_board(game: Game, hands: Cards, board: Seen) -> Chances:
    boards, on_board, fields = _runouts(game, board)
    is_possible = ~on_board[:, hands].any(axis=2)
    rows, columns = np.nonzero(is_possible)
    mine = []
    for judge in judges_of(game):
        mine.append(np.zeros(is_possible.shape, np.int32))
        mine[-1][rows, columns] = strengths(judge, hands[columns], boards[rows])
    worths: Chances = (_shares(mine, fields) ** 2 * is_possible).sum(axis=0) / is_possible.sum(axis=0)
    return worths


def in_stud(game: Game, hidden: Cards, up: Seen, their_up: Seen, seen: frozenset[Card]) -> Chances:
    """Of each row of hidden cards. `seen` is every card that lies face up."""
    stock, to_come = unseen(game, seen), variant_of(game).form.cards_each - len(up) - hidden.shape[1]
    stocks = np.tile(stock, (len(hidden), 1))[(hidden[:, :, None] != stock).all(axis=1)].reshape(
        len(hidden), -1
    )
    dealt = stocks[:, _sample(stocks.shape[1], to_come, _STUD_ENDINGS)]
    hands = joined(up, np.concatenate([hidden[:, None].repeat(dealt.shape[1], axis=1), dealt], axis=2))
    mine = [strengths(judge, hands.reshape(-1, hands.shape[2]))[None] for judge in judges_of(game)]
    worths: Chances = (
        (_shares(mine, _endings(game, their_up, seen)) ** 2).reshape(len(hidden), -1).mean(axis=1)
    )
    return worths


def lead_of_up_cards(game: Game, up: Seen, their_up: Seen, seen: frozenset[Card]) -> float:
    """The share of the pot that these up cards take from the others, whatever is hidden."""
    return float(_shares(_endings(game, up, seen), _endings(game, their_up, seen)).mean())


def _shares(mine: list[Strengths], theirs: list[Strengths]) -> Chances:
    """Both are by contest, with a row for each board."""
    return shares(
        [Showdowns(own, [compared(own, field)]) for own, field in zip(mine, theirs, strict=True)], [1]
    )


def _sample(cards: int, each: int, count: int) -> np.ndarray:
    return places(cards, each, cards if each == 1 else count)


@lru_cache(maxsize=32)
def _endings(game: Game, up: Seen, seen: frozenset[Card]) -> list[Strengths]:
    stock = unseen(game, seen)
    hands = joined(up, stock[_sample(len(stock), variant_of(game).form.cards_each - len(up), _STUD_FIELD)])
    return [strengths(judge, hands)[None] for judge in judges_of(game)]


@lru_cache(maxsize=512)
def _runouts(game: Game, board: Seen) -> tuple[Cards, np.ndarray, list[Strengths]]:
    """The boards that may come, which cards are on each, and what opponents have with each."""
    form, stock = variant_of(game).form, unseen(game, board)
    to_come = form.board_cards - len(board)
    count = min(comb(len(stock), to_come), len(stock) if board else _FIRST_BOARDS // form.cards_each)
    packs = stock[_packs(len(stock), to_come, count)]
    boards, rest = joined(board, packs[:, :to_come]), packs[:, to_come:]
    hands = rest[:, places(rest.shape[1], form.cards_each, max(_LEAST_FIELD, _FIELD // count))]
    on_board = np.zeros((count, len(ALL_CARDS)), bool)
    np.put_along_axis(on_board, boards, values=True, axis=1)
    each = boards.repeat(hands.shape[1], axis=0) if count > 1 else boards
    fields = [strengths(judge, hands.reshape(-1, form.cards_each), each) for judge in judges_of(game)]
    return boards, on_board, [np.sort(field.reshape(count, -1)) for field in fields]


@lru_cache(maxsize=32)
def _packs(cards: int, board: int, count: int) -> np.ndarray:
    """Orders of the stock whose first places are the rest of the board, each card as often as any other."""
    keys = shuffles(cards, count + 1)[1:]
    np.put_along_axis(keys, places(cards, board, count), -1, axis=1)
    return keys.argsort(axis=1, kind="stable")
