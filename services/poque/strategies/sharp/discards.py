"""The draw that is worth most against the ranges still in."""

from poque.client import Action, Turn
from poque.rules.cards import JOKER, Card, names, rank_of
from poque.rules.strength.ranking import Ranking
from poque.strategies.drawing import best_four, cards_to_keep
from poque.strategies.sharp import opponent_model
from poque.strategies.sharp.equity_tables import runouts
from poque.strategies.sharp.ranges import Ranges

_BET_AFTER_THE_DRAW = 0.5  # of the pot
_DISGUISE = 0.015  # the most of the pot that he will give up to take a card fewer, and so be harder to read


def choose_discards(turn: Turn, ranges: Ranges) -> Action:
    tables, cards = ranges.tables, ranges.cards
    worth = ranges.beats_all(ranges.rivals(ranges.me))
    if turn.me.stack and any(player.stack for player in turn.opponents):
        worth = worth + _BET_AFTER_THE_DRAW * opponent_model.later_gain(worth)
    unseen = tables.unseen(ranges.known | ranges.public)
    keeps = _worth_keeping(tables.ranking, cards)
    served = {count: runouts(unseen, count) for count in {5 - len(kept) for kept in keeps}}
    disguise = _DISGUISE * turn.random.random()

    def value(kept: tuple[Card, ...]) -> float:
        # A hopeless hand gains nothing by disguise, so it is in proportion to the hand's worth.
        return float(tables.outlook(kept, served[5 - len(kept)]) @ worth) * (1 + disguise * len(kept))

    best = max(keeps, key=value)
    return turn.draw(names(card for card in cards if card not in best))


def _worth_keeping(ranking: Ranking, cards: tuple[Card, ...]) -> list[tuple[Card, ...]]:
    """The few of the 32 draws that can be best."""
    downwards = sorted(cards, reverse=True)
    ranks = [rank_of(card) for card in downwards]
    by_sets = sorted(
        downwards, key=lambda card: 5 if card == JOKER else ranks.count(rank_of(card)), reverse=True
    )
    keeps = [cards_to_keep(ranking, cards), best_four(ranking, cards)[1], downwards[:1]]
    keeps += [by_sets[:count] for count in range(2, 6)]
    return list(dict.fromkeys(tuple(sorted(kept)) for kept in keeps))
