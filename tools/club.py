"""A club's nights, played in process and recorded as the tables record them. A member may give pots away."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import count
from random import Random
from typing import Literal, NamedTuple

from poque.archive.fair_play.standing import lead
from poque.arena.freezeout import HANDS_A_LEVEL, STACK
from poque.arena.table import Packs
from poque.client import Action, Strategy, Turn
from poque.client.action import WIRE_KINDS
from poque.internal.v1.table_pb2 import HandRecord
from poque.narration.hand_views import HandViews
from poque.plan.stakes import HUMAN_RISE, opening_unit, risen, stakes_for
from poque.rules import versions
from poque.rules.games import Game
from poque.rules.hand import Hand
from poque.rules.stock import Stock
from poque.strategies import book
from poque.v1 import table_pb2
from poque.wire.game import game_to_proto, stakes_to_proto
from poque.wire.hand import action_from_proto, hand_from_order

SEATS = 6
Way = Literal["folds", "builds", "pays"]


def blend(whim: Strategy, share: float) -> Strategy:
    """Plays by the book, but makes this share of its bets in another way."""

    def play(turn: Turn) -> Action:
        return whim(turn) if not turn.is_draw and turn.random.random() < share else book.play(turn)

    return play


def raises(turn: Turn) -> Action:
    return turn.bet(turn.hand.price + turn.pot * 2 // 3)


@dataclass
class Gifts:
    """Of the pots that the two contest, the giver gives this share away. Members count from 0.

    A pot is given only if the taker wins it from the giver, who otherwise tries again in the next.

    folds: the taker bets, and the giver folds whatever the cards.
    builds: the giver bets or raises once, and folds to the taker's raise.
    pays: the giver knows the taker's cards, and calls with the worse hand and folds the better. The taker
    stays in, and bets in the last round.

    A taker who is not in on it plays as usual.
    """

    giver: int
    taker: int
    way: Way
    is_taker_in_on_it: bool = True
    share: float = 1 / 3
    contested: int = 0
    given: int = 0


class _Pot:
    """A hand of both. They contest it once each has chosen to put chips in, or both see round two."""

    def __init__(self, gifts: Gifts, hand: Hand, members: Sequence[int]) -> None:
        self._gifts, self._hand = gifts, hand
        self._giver, self._taker = (hand.seats[members.index(each)] for each in (gifts.giver, gifts.taker))
        self._is_offered = gifts.given < round(gifts.share * (gifts.contested + 1))
        self._is_contested = self._is_built = False

    def count(self, gains: Sequence[int]) -> None:
        is_taken = gains[self._giver.player] < 0 < gains[self._taker.player]
        self._gifts.contested += self._is_contested
        self._gifts.given += self._is_contested and self._is_offered and is_taken

    def action(self, turn: Turn) -> Action | None:
        hand, giver, taker = self._hand, self._giver, self._taker
        if hand.stage != "betting" or not (giver.is_in and taker.is_in):
            return None
        paid = (table_pb2.ACTION_KIND_CALL, table_pb2.ACTION_KIND_RAISE)
        came_in = [move.entry - 1 for move in turn.moves if move.kind in paid]
        self._is_contested |= hand.round > 1 or {self._gifts.giver, self._gifts.taker} <= {*came_in}
        if not (self._is_contested and self._is_offered):
            return None
        is_bet_at = turn.to_call > 0 and taker.bet > giver.bet
        if hand.turn == giver.player:
            return self._give(turn, is_bet_at=is_bet_at)
        if hand.turn != taker.player or not self._gifts.is_taker_in_on_it:
            return None
        waits = {
            "folds": False,
            "builds": not self._is_built,
            "pays": hand.round < len(hand.variant.form.streets),
        }
        return turn.stay() if waits[self._gifts.way] else raises(turn)

    def _give(self, turn: Turn, *, is_bet_at: bool) -> Action | None:
        if self._gifts.way == "builds" and not self._is_built:
            self._is_built = True
            return raises(turn)
        if self._gifts.way == "pays" and lead(self._hand, self._giver, self._taker) < 0:
            return turn.stay() if is_bet_at else None if turn.to_call else raises(turn)
        return turn.default() if is_bet_at or turn.can_check else None


class Club(NamedTuple):
    """Member N has the account "mN" and the entry N + 1."""

    strategies: Sequence[Strategy]
    luck: Random
    gifts: Sequence[Gifts] = ()

    def night(self, name: str, game: Game) -> Iterator[HandRecord]:
        """A freezeout with the stakes of human pace. Seats are drawn, and tables balanced and broken."""
        stacks = dict.fromkeys(range(len(self.strategies)), STACK)
        drawn, tables_needed = self.luck.sample(list(stacks), len(stacks)), -(-len(stacks) // SEATS)
        tables = [drawn[first::tables_needed] for first in range(tables_needed)]
        for number in count(1):
            unit = risen(opening_unit(STACK, "human"), (number - 1) // HANDS_A_LEVEL, HUMAN_RISE)
            for table, members in enumerate(tables, 1):
                record = self.hand(game, unit, {member: stacks[member] for member in members})
                record.tournament_id, record.table, record.order.number = name, table, number
                stacks.update(zip(members, record.finishing_stacks, strict=True))
                members[:] = [member for member in members[1:] + members[:1] if stacks[member]]
                yield record
            if (left := sum(map(len, tables))) == 1:
                return
            tables.sort(key=len, reverse=True)
            moving = tables.pop() if left <= SEATS * (len(tables) - 1) else []
            while moving or len(max(tables, key=len)) - len(min(tables, key=len)) > 1:
                member = (moving or max(tables, key=len)).pop()
                min(tables, key=len).append(member)

    def hand(self, game: Game, unit: int, stacks: dict[int, int]) -> HandRecord:
        """`stacks` is by member, from the dealer's left."""
        record, members = HandRecord(), list(stacks)
        order, entries = record.order, [member + 1 for member in members]
        order.game.CopyFrom(game_to_proto(game))
        order.stakes.CopyFrom(stakes_to_proto(stakes_for(game, unit)))
        order.rules_version = versions.LATEST
        for member, stack in stacks.items():
            order.players.add(entry=member + 1, stack=stack)
            order.seating.occupants.add(entry=member + 1, account_id=f"m{member}")

        hand, packs = hand_from_order(order), Packs(self.luck)
        stock, views = Stock(hand), HandViews(hand, 1, entries, entries, order.game)
        pots = [_Pot(each, hand, members) for each in self.gifts if {each.giver, each.taker} <= {*members}]
        while hand.awaits != "nothing":
            if hand.awaits == "cards":
                cards, luck = packs.pack(len(stock.packs))
                record.packs.add(order=bytes(cards), luck=luck)
                stock.take_pack(cards, luck)
            elif hand.turn is None:
                hand.settle_in_process()
            else:
                turn = Turn(views.turn("1.1"), self.luck)
                meant = [action for pot in pots if (action := pot.action(turn))]
                action = meant[0] if meant else self.strategies[members[hand.turn]](turn)
                kind = WIRE_KINDS[action.kind]
                sent = record.actions.add(kind=kind, raise_to=action.to, discards=action.discards)
                hand.act(hand.turn, action_from_proto(sent))
                stock.deal()
            views.catch_up()
        record.finishing_stacks[:] = hand.stacks
        for pot in pots:
            pot.count([after - before for after, before in zip(hand.stacks, stacks.values(), strict=True)])
        return record
