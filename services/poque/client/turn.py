"""A turn as a strategy sees it. Nothing is worked out until it is asked for."""

import math
import time
from collections.abc import Callable, Iterable, Sequence
from pathlib import Path
from random import Random
from typing import TypeAlias

from poque.client.action import CALL, CHECK, DECLINE, FOLD, LOOK, STAND_PAT, Action, choices, is_legal
from poque.client.past import PastAction, past_actions
from poque.client.rank import Cards, Rank, rank_cards
from poque.rules.cards import BY_NAME
from poque.rules.games import Game
from poque.rules.strength.judges import Judge, judges_of
from poque.v1 import game_pb2, table_pb2
from poque.wire.game import game_from_proto

_UNSEEDED = Random()


class Turn:
    """A call on one player to act, with all that he may know. It wraps a `poque.v1.Turn`."""

    __slots__ = ("_came_s", "message", "options", "random", "table")

    def __init__(self, message: table_pb2.Turn, random: Random = _UNSEEDED, *, table: int = 0) -> None:
        self.message = message
        # Exactly what is legal.
        self.options = message.options
        # Take all of a strategy's luck from here: the arena seeds it, so that its runs repeat.
        self.random = random
        # In a league it tells one match from another.
        self.table = table
        self._came_s = time.time()

    def __repr__(self) -> str:
        return f"<Turn {self.id}: may {choices(self.options)}>"

    @property
    def id(self) -> str:
        return self.message.id

    def save(self, file: Path | str) -> None:
        """Writes it as JSON, your cards included, for `Turn.load`."""
        from poque.client.recording import write_turn  # slow to import

        write_turn(Path(file), self.message, self.table, self._came_s)

    @classmethod
    def load(cls, file: Path | str, *, seed: int = 0) -> "Turn":
        """A saved turn, with as much time as it had when it came, and with `random` seeded."""
        from poque.client.recording import read_turn

        message, table = read_turn(Path(file), time.time())
        return cls(message, Random(seed), table=table)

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

    def rank(self, cards: Cards, board: Cards = ()) -> Rank:
        """What any cards are worth in this game, by the measures of `strength`, `category` and `low`.

        With no `board`, those past a player's own are the board. Raises BadInput for impossible cards.
        """
        return rank_cards(self.game, cards, board)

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
        """As the API gives them, each `kind` a number. `history` has them in the words of an `Action`."""
        return self.message.hand.moves

    @property
    def history(self) -> list[PastAction]:
        """Every action since the cards were last dealt afresh, in order."""
        hand = self.message.hand
        return past_actions(hand, self.message.player_ids, hand.to_act)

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
        return [player for player in hand.players[:] if player.entry != entry and not player.folded]

    @property
    def player_ids(self) -> list[str]:
        """A lasting id for each of `hand.players`: an account's, or "house/" and a house bot's strategy."""
        return list(self.message.player_ids) or [""] * len(self.message.hand.players)

    @property
    def opponent_ids(self) -> list[str]:
        """The lasting id of each of `opponents`."""
        hand = self.message.hand
        seated = zip(hand.players, self.player_ids, strict=True)
        return [id for player, id in seated if player.entry != hand.to_act and not player.folded]

    # The clock, by this computer's. Where none runs, as in the arena, the turn's time is infinite.

    @property
    def seconds_left(self) -> float:
        """Until the turn runs out, time bank included."""
        hand = self.message.hand
        return hand.deadline.ToMilliseconds() / 1000 - time.time() if hand.HasField("deadline") else math.inf

    @property
    def turn_seconds_left(self) -> float:
        """Until your time bank begins to drain."""
        return max(0.0, self.seconds_left - self._bank_s)

    @property
    def bank_seconds_left(self) -> float:
        """What this turn may still take from your time bank."""
        return max(0.0, min(self.seconds_left, self._bank_s))

    @property
    def thinking_seconds_left(self) -> float:
        """In a league, what is left of your total for this match. Otherwise infinite."""
        if not self.message.HasField("thinking_left"):
            return math.inf
        return max(0.0, self.message.thinking_left.ToMilliseconds() / 1000 - (time.time() - self._came_s))

    @property
    def _bank_s(self) -> float:
        message = self.message
        if not message.HasField("bank_time"):
            return 0.0
        return max(0, message.hand.deadline.ToMilliseconds() - message.bank_time.ToMilliseconds()) / 1000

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
