"""Each player's range, narrowed by Bayes' rule through every move of the deal."""

from collections import Counter
from collections.abc import Iterable
from functools import reduce

import numpy as np

from poque.client import Turn
from poque.rules.cards import BY_NAME, Card
from poque.rules.games import variant_of
from poque.rules.strength.ranking import ranking_of
from poque.strategies.sharp import boards, opponent_model
from poque.strategies.sharp.equity_tables import Floats, equity_tables
from poque.v1 import table_pb2 as api

_MOST_READ = 5  # of one player's moves in one round: more tell little, and the work must have a bound


class Ranges:
    """Players go by their entries. Sharp's own range is here too: it is what the others can make of him."""

    def __init__(self, turn: Turn) -> None:
        self.game, self.hand = turn.game, turn.hand
        self.form = variant_of(self.game).form
        self.tables = equity_tables(ranking_of(self.game), self.game.cards, self.game.form)
        self.me = self.hand.to_act
        self.cards = _cards(turn.message.cards)
        self.players = {player.entry: player for player in self.hand.players}
        self.showing = {entry: _cards(player.showing) for entry, player in self.players.items()}
        self.public = {card for cards in self.showing.values() for card in cards}
        self.known = {*self.cards, *_cards(turn.message.discarded)}
        self.still_in = list(self.players)
        self.round = 0
        self.of = {entry: self._as_dealt(entry) for entry in self.players}
        # The part of each range in which he is a wild player.
        self.wild = {
            entry: opponent_model.WILD_PLAYERS * (entry != self.me) * self.of[entry] for entry in self.of
        }
        self._outlooks: dict[int, Floats] = {}
        self._beaten_by: dict[int, Floats] = {}

    @property
    def early(self) -> bool:
        return self.round < len(self.form.streets)

    def rivals(self, entry: int) -> list[int]:
        return [other for other in self.still_in if other != entry]

    def outlooks(self, entry: int) -> Floats:
        if entry not in self._outlooks:
            if not self.form.up_cards:
                self._outlooks[entry] = self.tables.holdings.outlooks
            elif self.round < self.hand.round or (self.players[entry].folded and self.early):
                self._outlooks[entry] = boards.earlier_outlooks(self.tables, self._board(entry))
            elif self.early:
                self._outlooks[entry] = boards.outlooks(self.tables, self._board(entry), self.public)
            else:
                self._outlooks = boards.final_outlooks(
                    self.tables, {e: self._board(e) for e in self.still_in}
                )
        return self._outlooks[entry]

    def beats(self, entry: int, part: Floats) -> Floats:
        """By grade, how much of this part of his range it beats at the showdown. A tie is half."""
        ends = part @ self.outlooks(entry)
        return np.asarray(ends.cumsum() - 0.5 * ends)

    def beats_all(self, entries: Iterable[int]) -> Floats:
        """By grade, the chance of beating all of these players."""
        return reduce(np.multiply, map(self._beats_range, entries))

    def equity(self, entry: int) -> Floats:
        """Of each of his holdings."""
        rivals = self.rivals(entry)
        return as_if_two_handed(self.outlooks(entry) @ self.beats_all(rivals), len(rivals))

    def has_openers(self, entry: int) -> Floats:
        if self.form.up_cards:
            return boards.opens(self.tables, self._board(entry)[0])
        return self.tables.holdings.opens

    def usual_bet(self, pot: float, round_: int) -> float:
        """What a bet or raise adds: as near to the usual share of the pot as the limit allows."""
        stakes = self.hand.stakes
        if self.game.limit == "fixed":
            return (
                stakes.big_bet
                if self.form.streets[min(round_, len(self.form.streets)) - 1].big_bet
                else stakes.min_bet
            )
        return min(max(opponent_model.USUAL_BET * pot, stakes.min_bet), stakes.limit or np.inf)

    def likelihood(self, entry: int, *, bet: int, to: int, price: int, pot: int, unopened: bool) -> Floats:
        """By holding, the chance that he takes his bet from `bet` to `to`. A check leaves it as it is."""
        if unopened and not to:
            return opponent_model.passes_jack_pot(self.has_openers(entry))
        equity, early, called = self.equity(entry), self.early, max(1, pot + price - bet)
        if unopened:
            forced = self.game.opening == "forced-jacks"
            return opponent_model.opens_jack_pot(equity, self.has_openers(entry), to / called, forced=forced)
        is_least_lead = not price and not self.game.check and to <= self.usual_bet(0, self.round)
        if to > price and not is_least_lead:
            return opponent_model.raises(equity, self.of[entry], (to - price) / called, early=early)
        usual = self.usual_bet(called, self.round)
        chance = opponent_model.holds_back(equity, usual / called, early=early)
        if to > price:
            return opponent_model.leads(equity, to / (pot + 2 * to)) * (chance if usual > to else 1)
        if to > bet:
            chance *= opponent_model.stays(equity, min(0.5, (to - bet) / (pot + to - bet)), early=early)
        return chance

    def begin_round(self, number: int) -> None:
        if number != self.round and self.form.up_cards:
            self._outlooks.clear()
            self._beaten_by.clear()
        self.round = number

    def narrow(self, entry: int, if_sensible: Floats, if_wild: Floats | float) -> None:
        sensible = np.maximum(self.of[entry] - self.wild[entry], 0) * if_sensible
        wild = self.wild[entry] * if_wild
        sensible_share, wild_share = float(sensible.sum()) + 1e-30, float(wild.sum()) + 1e-30
        wildness = min(wild_share / (wild_share + sensible_share), opponent_model.MOST_WILD)
        self.wild[entry] = wild * (wildness / wild_share)
        self.of[entry] = sensible * ((1 - wildness) / sensible_share) + self.wild[entry]
        self._beaten_by.pop(entry, None)

    def draw(self, entry: int, count: int) -> None:
        """From here on his holdings are grades."""
        holdings = self.tables.holdings
        chance = opponent_model.draws(holdings.takes, count)
        self.narrow(entry, chance, chance)
        outlooks = holdings.outlooks if count else holdings.pat_outlooks
        self.of[entry], self.wild[entry] = self.of[entry] @ outlooks, self.wild[entry] @ outlooks
        self._outlooks[entry] = self.tables.certain

    def _beats_range(self, entry: int) -> Floats:
        if entry not in self._beaten_by:
            self._beaten_by[entry] = self.beats(entry, self.of[entry])
        return self._beaten_by[entry]

    def _board(self, entry: int) -> tuple[Card, ...]:
        """A hole card that was faced in dealing is the first of those showing."""
        return self.showing[entry][not self.players[entry].hidden :][: self.round]

    def _as_dealt(self, entry: int) -> Floats:
        showing = self.showing[entry]
        ruled_out = self.public if entry == self.me else self.public | self.known
        if self.form.up_cards:
            if not self.players[entry].hidden:
                return np.array([card == showing[0] for card in self.tables.pack], np.float64)
            return normalised(np.array([card not in ruled_out for card in self.tables.pack], np.float64))
        holdings = self.tables.holdings
        range_ = holdings.dealt * holdings.lacks[sorted(ruled_out.difference(showing))].prod(axis=0)
        for card in showing:
            range_ *= 1.001 - holdings.lacks[card]
        return normalised(range_)


def read_ranges(turn: Turn) -> Ranges:
    ranges, hand = Ranges(turn), turn.hand
    bets, price = _blinds(turn)
    pot = _dead_money(hand, bets) + sum(bets.values())
    unopened = hand.needs_openers or hand.opener != 0
    read: Counter[tuple[int, int]] = Counter()
    raised: dict[int, list[bool]] = {entry: [] for entry in ranges.players}
    ranges.begin_round(1)
    for move in hand.moves:
        entry, kind = move.entry, move.kind
        if move.round != ranges.round:
            ranges.begin_round(move.round)
            bets, price = {}, 0
        if kind in (api.ACTION_KIND_FOLD, api.ACTION_KIND_LOOK):
            ranges.still_in.remove(entry)
        elif kind == api.ACTION_KIND_DRAW:
            ranges.draw(entry, move.amount)
        elif kind != api.ACTION_KIND_DECLINE:
            bet = bets.get(entry, 0)
            bets[entry] = to = max(bet, move.amount)
            read[entry, move.round] += 1
            if read[entry, move.round] <= _MOST_READ and not ranges.players[entry].folded:
                seen = ranges.likelihood(entry, bet=bet, to=to, price=price, pot=pot, unopened=unopened)
                if unopened:
                    ranges.narrow(entry, seen, seen)
                else:
                    if_wild = opponent_model.wild_repeats(raised[entry].count(to > price), len(raised[entry]))
                    ranges.narrow(entry, seen, if_wild)
                    raised[entry].append(to > price)
            pot, price, unopened = pot + to - bet, max(price, to), unopened and not to
    ranges.begin_round(hand.round)
    return ranges


def _blinds(turn: Turn) -> tuple[dict[int, int], int]:
    """The level's blinds by entry, and the price of coming in. A straddle is not told apart from them."""
    stakes, players = turn.stakes, turn.hand.players
    if stakes.big_blind:
        small, big = (1, 0) if len(players) == 2 else (0, 1)
        return {players[small].entry: stakes.blind, players[big].entry: stakes.big_blind}, stakes.big_blind
    first = next((move for move in turn.moves if move.amount), None)
    is_called = stakes.blind and first is not None and first.kind == api.ACTION_KIND_CALL
    return {players[0].entry: stakes.blind}, max(2 * stakes.blind, first.amount if first and is_called else 0)


def _dead_money(hand: api.HandView, blinds: dict[int, int]) -> int:
    """The antes, those of passed deals included."""
    bets = {(entry, 1): blind for entry, blind in blinds.items()}
    for move in hand.moves:
        if move.kind in (api.ACTION_KIND_CALL, api.ACTION_KIND_RAISE):
            bets[move.entry, move.round] = move.amount
    return max(0, hand.pot - sum(bets.values()))


def as_if_two_handed(equity: Floats, rivals: int) -> Floats:
    """So that one opponent model serves any table. Not all of the rivals will stay, hence the root."""
    return equity if rivals == 1 else equity ** (rivals**-0.5)


def normalised(weights: Floats) -> Floats:
    return weights / (float(weights.sum()) or 1.0)


def _cards(names: Iterable[str]) -> tuple[Card, ...]:
    return tuple([BY_NAME[name] for name in names])
