"""One number for a hand, by which it is put in a bucket. Training and play both come here.

Hands that must be played apart are kept apart by a whole number added to their worth: their kind.
"""

from collections.abc import Iterable
from functools import lru_cache
from typing import NamedTuple

import numpy as np

from poque.client import Turn
from poque.rules.cards import BY_NAME, Card
from poque.rules.games import Game, variant_of
from poque.rules.strength.judge_batch import Cards
from poque.rules.strength.ranking import ranking_of
from poque.strategies.equity.shares import Chances
from poque.strategies.sharp import prospects
from poque.strategies.sharp.draws import COUNTS, draws_after, draws_of, is_all_hidden
from poque.strategies.sharp.prospects import Seen
from poque.v1.table_pb2 import Player

KIND = 2  # more than any worth
WITH_OPENERS = COUNTS * KIND


class Sight(NamedTuple):
    """The cards that lie face up, as one player looks at one rival."""

    board: Seen = ()
    up: Seen = ()
    their_up: Seen = ()
    seen: frozenset[Card] = frozenset()  # all of them, folded players' too


def worths(game: Game, round_: int, hidden: Cards, sight: Sight) -> Chances:
    """Before a draw, a hand's kind is the count of cards that it does best to take, and in a jack pot
    whether it has openers.
    """
    if variant_of(game).form.board_cards:
        return prospects.with_board(game, hidden, sight.board)
    if not is_all_hidden(game):
        return prospects.in_stud(game, hidden, sight.up, sight.their_up, sight.seen)
    if not (draws := draws_after(game, round_)):
        return draws_of(game).share_beaten(hidden)
    by_count = draws_of(game).keeps(hidden, draws).worths
    found: Chances = by_count.max(axis=1) + KIND * by_count.argmax(axis=1)
    if game.needs_openers and round_ == 1:
        found += WITH_OPENERS * np.array([ranking_of(game).opens(cards) for cards in hidden.tolist()])
    return found


def sight_of(turn: Turn, rival: Player) -> Sight:
    form, hand = variant_of(turn.game).form, turn.hand
    board = _cards(hand.board)
    if not form.up_cards:
        return Sight(board)
    # A common card is one of everyone's up cards.
    seen = frozenset([BY_NAME[card] for player in hand.players for card in player.showing]).union(board)
    return Sight((), _cards(turn.me.showing) + board, _cards(rival.showing) + board, seen)


def worth_of(turn: Turn, sight: Sight) -> float:
    hidden = tuple([card for card in _cards(turn.message.cards) if card not in sight.up])
    return _worth(turn.game, turn.hand.round, hidden, sight)


@lru_cache(maxsize=1 << 14)  # a player often speaks twice to the same cards
def _worth(game: Game, round_: int, hidden: Seen, sight: Sight) -> float:
    return float(worths(game, round_, np.array([hidden], np.uint8), sight)[0])


@lru_cache(maxsize=1 << 12)
def lead_of_up_cards(game: Game, sight: Sight, *, leads: bool) -> float:
    """That of the player who speaks first, over the other."""
    first, second = (sight.up, sight.their_up) if leads else (sight.their_up, sight.up)
    return prospects.lead_of_up_cards(game, first, second, sight.seen)


def _cards(names: Iterable[str]) -> Seen:
    return tuple(sorted([BY_NAME[name] for name in names]))
