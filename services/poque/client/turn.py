"""A turn as a strategy sees it. Nothing is worked out until it is asked for."""

import time
from collections.abc import Callable, Iterable, Sequence
from random import Random
from typing import TypeAlias

from poque.client.action import CALL, CHECK, DECLINE, FOLD, LOOK, STAND_PAT, Action, choices, is_legal
from poque.rules.cards import BY_NAME
from poque.rules.games import Game
from poque.rules.strength.judges import Judge, judges_of
from poque.v1 import game_pb2, table_pb2
from poque.wire.game import game_from_proto

_UNSEEDED = Random()


class Turn:
    """A call on one player to act, with all that he may know. It wraps a `poque.v1.Turn`."""

    __slots__ = ("message", "options", "random")

    def __init__(self, message: table_pb2.Turn, random: Random = _UNSEEDED) -> None:
        self.message = message
        # Exactly what is legal.
        self.options = message.options
        # Take all of a strategy's luck from here: the arena seeds it, so that its runs repeat.
        self.random = random

    def __repr__(self) -> str:
        return f"<Turn {self.id}: may {choices(self.options)}>"

    @property
    def id(self) -> str:
        return self.message.id

    # The player's own cards.

    @property
    def cards(self) -> list[str]:
        """Such as ["As", "Td", "7h", "7c", "Xx"]: a rank and a suit, or the joker."""
        return list(self.message.cards)

    @property
    def discarded(self) -> list[str]:
        return list(self.message.discarded)

    @property
    def strength(self) -> int:
        """Of your best hand so far, with the board. Higher wins, in low games too.

        In a game that splits the pot it is the high hand. With fewer than five cards only sets count.
        """
        # One who threw all five away holds none while answering a miscount.
        return self._judged(judges_of(self.game)[0]) or 0

    @property
    def category(self) -> str:
        """Such as "nothing", "pair", "full-house" or "three-card"."""
        return judges_of(self.game)[0].category(self.strength)

    @property
    def low(self) -> int | None:
        """In a game that splits the pot, the strength of your low, higher winning. None with no low."""
        _, *lows = judges_of(self.game)
        return self._judged(lows[0]) if lows else None

    def _judged(self, judge: Judge) -> int | None:
        own, board = ([BY_NAME[card] for card in cards] for cards in (self.message.cards, self.hand.board))
        return judge.so_far(own, board)

    # What everyone knows.

    @property
    def hand(self) -> table_pb2.HandView:
        return self.message.hand

    @property
    def board(self) -> list[str]:
        """The cards that lie face up for all to use."""
        return list(self.message.hand.board)

    @property
    def game(self) -> Game:
        return game_from_proto(self.message.hand.game)

    @property
    def stakes(self) -> game_pb2.Stakes:
        return self.message.hand.stakes

    @property
    def moves(self) -> Sequence[table_pb2.Move]:
        return self.message.hand.moves

    @property
    def pot(self) -> int:
        """All chips put in so far, this round's bets included."""
        return self.message.hand.pot

    @property
    def position(self) -> int:
        """The player's index in `hand.players`: 0 on the dealer's left, and highest for the dealer."""
        hand = self.message.hand
        entry = hand.to_act
        return next(index for index, player in enumerate(hand.players) if player.entry == entry)

    @property
    def me(self) -> table_pb2.Player:
        return self.message.hand.players[self.position]

    @property
    def opponents(self) -> list[table_pb2.Player]:
        """The others who have not folded, from the dealer's left."""
        hand = self.message.hand
        entry = hand.to_act
        return [player for player in hand.players if player.entry != entry and not player.folded]

    @property
    def seconds_left(self) -> float:
        """By this computer's clock, time bank included. Infinite where no clock runs, as in the arena."""
        hand = self.message.hand
        return (
            hand.deadline.ToMilliseconds() / 1000 - time.time() if hand.HasField("deadline") else float("inf")
        )

    # What the player may do.

    @property
    def to_call(self) -> int:
        """The chips that a call would add."""
        return self.options.call

    @property
    def can_check(self) -> bool:
        return self.options.check

    @property
    def can_raise(self) -> bool:
        return self.options.least_raise_to > 0

    @property
    def is_draw(self) -> bool:
        """Whether this turn asks for discards."""
        return self.options.draw

    @property
    def is_miscount(self) -> bool:
        """Whether the dealer has served a wrong number of cards, to be declined or looked at."""
        return self.options.HasField("miscount")

    @property
    def is_bring_in(self) -> bool:
        """Whether you must bring it in, by a call, or complete the bet, by a raise. You may not fold."""
        return self.options.bring_in

    def allows(self, action: object) -> bool:
        return is_legal(action, self.options, self.message.cards)

    # Exact actions, each legal only if `options` says so.

    def fold(self) -> Action:
        return FOLD

    def check(self) -> Action:
        return CHECK

    def call(self) -> Action:
        return CALL

    def raise_to(self, price: int) -> Action:
        """Bets, opens or raises, so that the player's whole bet in this round is `price`."""
        return Action("raise", int(price))

    def draw(self, discards: Iterable[str]) -> Action:
        """Throws these cards away for new ones."""
        return Action("draw", 0, tuple(discards.split() if isinstance(discards, str) else discards))

    def stand_pat(self) -> Action:
        return STAND_PAT

    def decline(self) -> Action:
        return DECLINE

    def look(self) -> Action:
        return LOOK

    # Actions that are legal in every turn. In the draw they stand pat, and they decline a miscount.

    def default(self) -> Action:
        """The timeout rule: check, else fold, else post the bring-in, else open for the least."""
        options = self.options
        if options.check:
            return CHECK
        if options.fold:
            return FOLD
        if options.draw:
            return STAND_PAT
        if options.bring_in:
            return CALL
        return Action("raise", options.least_raise_to) if options.least_raise_to else DECLINE

    def stay(self) -> Action:
        """The cheapest way to stay in: check, or call, or where neither is allowed bet the least."""
        options = self.options
        if options.call:
            return CALL
        if options.check:
            return CHECK
        if options.least_raise_to:
            return Action("raise", options.least_raise_to)
        return self.default()

    def bet(self, price: float = 0) -> Action:
        """Raises to the legal price that is nearest to this one. If no raise is allowed, stays in."""
        least, most = self.options.least_raise_to, self.options.most_raise_to
        return Action("raise", int(min(max(price, least), most))) if least else self.stay()


Strategy: TypeAlias = Callable[[Turn], Action]
