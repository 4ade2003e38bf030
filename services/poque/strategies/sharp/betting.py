"""The bet that is worth most, looking ahead to each opponent's answer, and bluffs in proportion."""

from random import Random

import numpy as np

from poque.client import Action, Turn
from poque.client.action import CALL, CHECK, FOLD
from poque.strategies.drawing import cards_to_keep
from poque.strategies.sharp import opponent_model
from poque.strategies.sharp.equity_tables import Floats, runouts
from poque.strategies.sharp.ranges import Ranges, as_if_two_handed, normalised
from poque.v1.table_pb2 import Player

SIZES = (0.5, 1.0, 2.0)  # of the pot
SHORT_STACK = 4  # pots: with no more than this he goes all-in or not at all
COMMITTED = 0.5  # a bet of this share of the stack may as well be all of it
LATER_BETS = 0.8  # how many bets the last round is worth to the best hand
LATER_STREETS = 0.3  # the same for each round before it, by the lead in equity
POSITION = 0.05  # what speaking last after the draw is worth, in bets
BLUFFS = 0.7  # of the number that would make a call break even: strangers call too much
HOPELESS_BLUFF = 0.3  # the share of its cost that a bluff may be expected to lose
MOST_FOLDS = 0.97  # the most that he counts on, of the folds that would let any hand bet at a profit
FOLDING_HANDS = 0.6  # have less equity than this
DRAWING_DEAD = 0.08  # a hand with less equity is not expected to defend


def choose_bet(turn: Turn, ranges: Ranges) -> Action:
    spot = Spot(turn, ranges)
    worth, best = spot.best(spot.outlook, may_raise=spot.equity >= opponent_model.WEAK)
    if not turn.can_raise or best.kind not in ("fold", "check"):
        return best
    pretended = spot.hand_to_pretend(turn.random, else_folds=best.kind == "fold")
    if pretended is None:
        return best
    # He does just what the good hand would, so that neither the action nor its amount gives him away.
    _, bluff = spot.best(pretended, may_raise=True)
    price = bluff.to or (turn.hand.price if bluff.kind == "call" else 0)
    if any(rival.bet >= price or not rival.stack for rival in spot.rivals):
        return best  # someone cannot be made to fold
    return bluff if spot.worth(spot.outlook, price) > worth - HOPELESS_BLUFF * (price - spot.me.bet) else best


class Spot:
    """One decision. A price is the whole of a player's bet in the round, and worth is in chips from now."""

    def __init__(self, turn: Turn, ranges: Ranges) -> None:
        self.ranges, self.hand, self.options, self.me = ranges, turn.hand, turn.options, turn.me
        self.rivals = turn.opponents
        self.outlook = self._own_outlook()
        chance = self.outlook @ ranges.beats_all(rival.entry for rival in self.rivals)
        self.equity = float(as_if_two_handed(chance, len(self.rivals)))
        self.pot_when_called = max(1, turn.pot + turn.to_call)
        # Chips beyond what any opponent can match are not in play.
        self.all_in = min(self.me.bet + self.me.stack, max(rival.bet + rival.stack for rival in self.rivals))
        self.must_push_or_fold = ranges.round == 1 and 0 < self.all_in <= min(
            self.options.most_raise_to, SHORT_STACK * self.pot_when_called
        )

    def best(self, outlook: Floats, *, may_raise: bool) -> tuple[float, Action]:
        """The action that is worth most to a hand with this outlook."""
        options, bet, prices = self.options, self.me.bet, self._raises()
        choices: list[tuple[float, Action]] = []
        if options.check:
            choices.append((self.worth(outlook, bet), CHECK))
        elif options.fold:
            choices.append((0.0, FOLD))
        if options.call and (bet or not self.must_push_or_fold):
            choices.append((self.worth(outlook, bet + options.call), CALL))
        if not may_raise:
            # Without a check or a call, the least bet is his only way to stay in.
            prices = [] if options.check or len(choices) > 1 else prices[:1]
        choices += [(self.worth(outlook, price), Action("raise", price)) for price in prices]
        return max(choices, key=lambda choice: choice[0])

    def _raises(self) -> list[int]:
        least, most = self.options.least_raise_to, self.options.most_raise_to
        if not least:
            return []
        if self.must_push_or_fold:
            return [max(least, self.all_in)]
        prices = [self.hand.price + int(size * self.pot_when_called) for size in SIZES]
        prices = [self.all_in if price >= COMMITTED * self.all_in else price for price in prices]
        if not self.options.call and not self.options.check:
            prices.append(least)
        return sorted({min(max(price, least), most) for price in prices})

    def hand_to_pretend(self, luck: Random, *, else_folds: bool) -> Floats | None:
        """The outlook of a good hand of his range, as often as makes a call break even. Otherwise None."""
        ranges = self.ranges

        def fitness(equity: Floats) -> Floats:
            """Bluff with what would be wasted: the best hands that would fold, the worst that could check."""
            if else_folds:
                return np.where(equity < FOLDING_HANDS, equity, 0)
            return np.where(equity < opponent_model.WEAK, 1.0, 0)

        fit = float(fitness(np.array(self.equity)))
        if not fit:
            return None
        range_, equity = ranges.of[ranges.me], ranges.equity(ranges.me)
        if self.hand.needs_openers:
            range_ = range_ * ranges.has_openers(ranges.me)
        size = ranges.usual_bet(self.pot_when_called, ranges.round) / self.pot_when_called
        value = range_ * opponent_model.for_value(equity, size, early=ranges.early)
        bluffs = BLUFFS * float(value.sum()) * size / (1 + size) / len(self.rivals) ** 2
        if luck.random() * float(range_ @ fitness(equity)) >= bluffs * fit:
            return None
        return np.asarray(ranges.outlooks(ranges.me)[luck.choices(range(len(value)), value.tolist())[0]])

    def worth(self, outlook: Floats, price: int) -> float:
        """Of checking, calling or raising so that his bet is `price`."""
        ranges, hand, me = self.ranges, self.hand, self.me
        cost = price - me.bet
        stake = me.put_in + cost
        pot = cost + sum(min(player.put_in, stake) for player in hand.players)
        is_raise = price > hand.price
        to_answer = [
            rival.entry for rival in self.rivals if rival.stack and (is_raise or self._is_to_speak(rival))
        ]
        if to_answer:
            seen = ranges.likelihood(
                me.entry, bet=me.bet, to=price, price=hand.price, pot=hand.pot, unopened=hand.needs_openers
            )
            beats_me = ranges.beats(me.entry, normalised(ranges.of[me.entry] * seen))

        # By grade: the chance of winning, and the chips that the others add in the cases where he wins.
        wins, added = np.ones(len(outlook)), np.zeros(len(outlook))
        all_fold, calls, raised = 1.0, 0.0, []
        for rival in self.rivals:
            range_ = ranges.of[rival.entry]
            if rival.entry not in to_answer:
                wins *= ranges.beats_all([rival.entry])
                all_fold = 0.0
                continue
            owed = min(max(0, price - rival.bet), rival.stack)
            equity = ranges.outlooks(rival.entry) @ beats_me
            staying = range_ * self._stays(equity, range_, owed, pot, cost) if owed else range_
            staying = np.maximum(staying, ranges.wild[rival.entry])
            folds = max(0.0, 1 - float(staying.sum()))
            beaten = ranges.beats(rival.entry, staying)
            survives = beaten + (folds + 1e-12)
            wins *= survives
            added += owed * beaten / survives
            all_fold *= folds
            calls += owed * (1 - folds)
            rise = min(ranges.usual_bet(pot + owed, ranges.round), rival.stack - owed, me.stack - cost)
            if rise > 0:
                chance = opponent_model.raises(equity, range_, rise / (pot + owed), early=ranges.early)
                if hand.needs_openers and not is_raise:
                    chance = opponent_model.opens_jack_pot(
                        equity, ranges.has_openers(rival.entry), 1, forced=False
                    )
                raising = np.minimum(range_ * chance, staying)
                beaten = ranges.beats(rival.entry, raising) / survives
                raised.append((float(raising.sum()), beaten, pot + owed, rise))

        worth = float(outlook @ (wins * (pot + added))) - cost
        for how_often, beaten, stake_pot, rise in raised:
            # He is raised, and then calls or folds, whichever is better.
            won = float(outlook @ (wins * beaten))
            worth += max(0.0, won * (stake_pot + 2 * rise) - how_often * rise) - won * stake_pot
        if ranges.early and all_fold < 0.999:
            called = 1 - all_fold
            equity = np.maximum(wins - all_fold, 0) / called
            worth += called * self._later_gain(outlook, equity, pot + calls / called, self.all_in - price)
        return worth

    def _stays(self, equity: Floats, range_: Floats, owed: int, pot: int, cost: int) -> Floats:
        """By the pot odds, but never so seldom that a bet with any hand would pay."""
        by_odds = opponent_model.stays(equity, owed / (pot + owed), early=self.ranges.early)
        must_stay = 1 - MOST_FOLDS * (cost / pot) ** (1 / len(self.rivals))
        order = (-equity).argsort(kind="stable")
        weights = range_[order] + 1e-12
        defends = np.empty_like(equity)
        defends[order] = np.minimum((must_stay - weights.cumsum()) / weights + 1, 1)
        return np.maximum(by_odds, defends * (equity > DRAWING_DEAD))

    def _is_to_speak(self, rival: Player) -> bool:
        hand = self.hand
        return rival.bet < hand.price or not any(
            move.entry == rival.entry and move.round == hand.round for move in hand.moves
        )

    def _later_gain(self, outlook: Floats, equity: Floats, pot: float, behind: int) -> float:
        """What the rounds still to come add to his share of the pot. `equity` is by grade."""
        ranges = self.ranges
        rounds = len(ranges.form.streets) - ranges.round
        bet = min(ranges.usual_bet(pot, ranges.round + 1), max(0, behind))
        gain = LATER_BETS * float(outlook @ opponent_model.later_gain(equity))
        # In stud the better hand also charges the worse for each card on the way.
        lead = float(as_if_two_handed(outlook @ equity, len(self.rivals))) - 0.5
        return bet * (gain + LATER_STREETS * (rounds - 1) * lead + POSITION * self._position())

    def _position(self) -> float:
        """After the draw: from -1 if he will speak first to 1 if last."""
        game, hand = self.ranges.game, self.hand
        if not self.ranges.form.draws:
            return 0.0
        entries = [player.entry for player in hand.players]
        if hand.opener or hand.needs_openers:
            leader = entries.index(hand.opener or self.me.entry)
        else:
            leader = int(game.opening == "age" and not game.age_leads)
        order = [entry for entry in entries[leader:] + entries[:leader] if entry in self.ranges.still_in]
        return 2 * order.index(self.me.entry) / (len(order) - 1) - 1

    def _own_outlook(self) -> Floats:
        ranges, tables = self.ranges, self.ranges.tables
        kept = ranges.cards
        if ranges.form.up_cards and not ranges.early:
            return np.asarray(ranges.outlooks(ranges.me)[tables.pack.index(kept[0])])
        if ranges.form.draws and ranges.early:
            kept = tuple(cards_to_keep(tables.ranking, kept))
        return tables.outlook(kept, runouts(tables.unseen(ranges.known | ranges.public), 5 - len(kept)))
