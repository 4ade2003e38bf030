"""From the two-handed tables to this turn: its size of bet, its crowd and its prizes."""

from functools import lru_cache
from random import Random

import numpy as np

from poque.client import Action, Turn
from poque.rules.games import variant_of
from poque.strategies.sharp.blueprint import FOLD, STAY, Blueprint, Node, blueprint_for
from poque.strategies.sharp.draws import as_batch, draws_after, draws_of
from poque.strategies.sharp.icm import bubble_factor
from poque.strategies.sharp.spots import read
from poque.strategies.sharp.worths import lead_of_up_cards, sight_of, worth_of

# The hands worth playing shrink by the count of opponents to this power, and more against a first raise.
CROWD, CROWD_RAISED = 0.85, 1.1
# How much of a tight start is left in later rounds, as a power. Hidden cards are changed less by what comes.
START_HIDDEN, START_SHOWN, START_RAISED = 0.6, 0.3, 0.8
TOO_CHEAP_TO_FOLD = 0.12  # of the pot
PUSH_OR_FOLD = 20  # least bets
BEST_START = 0.85  # the most that any hand wins against a strong range, with cards to come
BEST_HANDS = 0.004  # their share of all hands

_neighbours = lru_cache(maxsize=1 << 13)(Blueprint.neighbours)


class Decision:
    def __init__(self, turn: Turn) -> None:
        self.turn, self.game, self.blueprint = turn, turn.game, blueprint_for(turn.game)
        self.reading = reading = read(turn)
        self.spot, self.form = reading.spot, variant_of(self.game).form
        self.scale = self.blueprint.scales[self.spot.round - 1]
        self._sight = sight_of(turn, reading.rival)
        self.place = self.scale.place(worth_of(turn, self._sight), turn.random)

    def draw(self) -> Action:
        """The table chooses how many cards to take. Only one opponent can be bluffed by standing pat."""
        cards = self.turn.message.cards
        hand = as_batch(cards)
        keeps = draws_of(self.game).keeps(hand, draws_after(self.game, self.spot.round))
        if self.reading.opponents == 1:
            node, _ = self._node()
            count = int(_move(node, self.place.bucket, self.turn.random))
        else:
            count = int(keeps.worths[0].argmax())
        return self.turn.draw(
            [card for card, kept in zip(cards, keeps.kept[0, count], strict=True) if not kept]
        )

    def bet(self) -> Action:
        turn, place = self.turn, self.place
        node, folding = self._node()
        folds = node.weights[0] / node.weights.sum(axis=0) if node.moves[0] == FOLD else None
        crowd, caution = self._crowd(), self._caution(node, folds)
        if crowd * caution != 1:
            behind = (1 - place.standing) * crowd
            if self.spot.round > 1 and self.reading.opponents == 1:
                behind = min(behind, 1)  # a draw that has missed may still bluff
            if behind * caution > 1:
                is_cheap = 0 < self.spot.size < TOO_CHEAP_TO_FOLD and caution < np.inf
                return turn.stay() if is_cheap else turn.default()
            place = self.scale.at(1 - behind * caution)
        # It is the worst of a bucket that fold.
        if folds is not None and place.within < folds[place.bucket] and turn.random.random() < folding:
            return turn.default()
        return self._action(_move(node, place.bucket, turn.random))

    def _node(self) -> tuple[Node, float]:
        """A solved spot to stand for this one, and the share of its folds that hold here."""
        spot, blueprint = self.spot, self.blueprint
        if self.form.up_cards:
            lead = lead_of_up_cards(self.game, self._sight, leads=bool(spot.leads))
            spot = spot._replace(up_cards=blueprint.up_cards(spot.round, lead))
        smaller, larger = _neighbours(blueprint, blueprint.nearest_depth(self.reading.depth), spot)
        if smaller is None:
            assert larger is not None
            return larger, 1 - _as_smaller(spot.size, 0, larger.size) if spot.raises else 1
        if larger is None or self.turn.random.random() < _as_smaller(spot.size, smaller.size, larger.size):
            return smaller._replace(size=spot.size) if larger else smaller, 1
        return larger, 1

    def _crowd(self) -> float:
        """By how many times fewer hands are played than two-handed."""
        now, first = self.reading.opponents, self.reading.opponents_of_first
        if self.spot.round == 1:
            count = (now + max(now, first)) / 2
            if self.spot.raises:
                return float(count**CROWD_RAISED)
            # Whoever has spoken without raising has shown a weak hand, and is not counted.
            return float(max(1, count - self.reading.opponents_heard) ** CROWD)
        left = START_RAISED if self.spot.raises else START_HIDDEN if self.form.draws else START_SHOWN
        return float((now * max(1, first / now) ** left) ** CROWD)

    def _caution(self, node: Node, folds: np.ndarray | None) -> float:
        """The same, for the prizes and for a larger bet than was solved."""
        is_last = self.spot.round == len(self.form.streets)
        factor, size = bubble_factor(self.turn, self.reading, is_last_round=is_last), self.spot.size
        if folds is None or not size or (self.spot.round == 1 and not self.spot.raises):
            return float(factor**0.5)
        solved, needed = _odds(min(size, node.size), 1), _odds(size, factor)
        if needed <= solved + 0.01:
            return 1.0
        # The hands that stay run from those that just have the odds to the best, evenly in their logarithm.
        staying = max(1 - float(folds @ self.scale.shares), BEST_HANDS * 2)
        best = 1.0 if is_last else BEST_START
        return (
            np.inf
            if needed >= best
            else float((staying / BEST_HANDS) ** ((needed - solved) / (best - solved)))
        )

    def _action(self, move: float) -> Action:
        turn, reading = self.turn, self.reading
        me = turn.me
        all_in = me.bet + me.stack
        is_short = self.spot.round == 1 and reading.depth <= PUSH_OR_FOLD and len(turn.hand.players) > 2
        if is_short and turn.options.most_raise_to == all_in and (move != STAY or not turn.can_check):
            return turn.bet(all_in)
        if move == STAY:
            return turn.stay()
        price = turn.hand.price + move * reading.pot
        return turn.bet(all_in if price > 0.8 * all_in else round(price))


def _move(node: Node, bucket: int, luck: Random) -> float:
    """Any but a fold."""
    first = node.moves[0] == FOLD
    weights = node.weights[first:, bucket].tolist()
    return luck.choices(node.moves[first:], weights)[0] if any(weights) else STAY


def _as_smaller(size: float, smaller: float, larger: float) -> float:
    """How often to take a bet for the smaller of two sizes: the pseudo-harmonic mapping."""
    return (larger - size) * (1 + smaller) / ((larger - smaller) * (1 + size)) if larger > smaller else 0.0


def _odds(size: float, bubble: float) -> float:
    """The chance of winning that a call needs."""
    return bubble * size / (bubble * size + 1 + size)
