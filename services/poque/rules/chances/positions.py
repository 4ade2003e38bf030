"""The luck of a two-handed hand as a question: which chances of winning it is made of, and for how much each.

Every time cards leave the stock, the position after them counts for the matched pot and the position before
them counts against it. The one before has the discards made and the cards still owed, so its chance is the
average of the one after over every deal that was possible, whatever the players did.
"""

from collections import defaultdict
from typing import NamedTuple

from poque.errors import BadInput
from poque.rules import events as ev
from poque.rules.games import Game, variant_of
from poque.rules.hand import Hand


class Position(NamedTuple):
    """The cards at one moment, a byte a card. Whatever they lack is still to be dealt."""

    first: bytes  # the hand whose chance is wanted, which is served first
    second: bytes
    board: bytes = b""
    gone: bytes = b""  # in neither hand nor the stock: discards, and cards exposed
    first_draws: int = 0  # draws to come, which are made by a rule of thumb
    second_draws: int = 0


class Question(NamedTuple):
    """The luck of p1, in chips, is the sum of each weight times its position's chance less a half."""

    game: Game
    least_bet: int
    seed: bytes
    weights: dict[Position, int]


def question_of(hand: Hand, seed: bytes) -> Question:
    """Of a two-handed hand that is over. The players must not have known the seed."""
    if len(hand.seats) != 2:
        raise ValueError(f"Luck is measured between two players, not {len(hand.seats)}.")
    walk = _Walk(hand)
    for event in hand.events:
        if not walk.follow(event):
            break
    # With no cards dealt the chances are even.
    weights = {at: weight for at, weight in walk.weights.items() if weight and (at.first or at.second)}
    return Question(hand.game, hand.stakes.min_bet, seed, weights)


def check_position(game: Game, position: Position) -> None:
    """Raises BadInput, which names no card."""
    form, (first, second, board, gone, *draws) = variant_of(game).form, position
    cards = first + second + board + gone
    if (
        len(game.cards.intersection(cards)) != len(cards)
        or max(len(first), len(second)) > form.cards_each
        or len(board) > form.board_cards
        or not 0 <= min(draws) <= max(draws) <= form.draws
    ):
        raise BadInput(f"That is no position of {game.name}.")


class _Walk:
    """Goes through a hand's events, knowing at each only what has happened so far."""

    def __init__(self, hand: Hand) -> None:
        self.weights: defaultdict[Position, int] = defaultdict(int)
        self._hand = hand
        self._staked, self._dead = [0, 0], 0
        antes = zip(hand.forced.antes, hand.starting_stacks, strict=True)
        dead = hand.forced.antes_are_dead
        self._coming_in = min(
            min(hand.forced.price, stack - ante) if dead else min(hand.forced.price + ante, stack)
            for ante, stack in antes
        )
        self._begin_deal(needs_openers=False)

    def _begin_deal(self, *, needs_openers: bool) -> None:
        self._held = [b"", b""]
        self._board = self._gone = self._openers_discards = b""
        self._discards, self._drawer = [b"", b""], 0  # the latest of each, and who made theirs last
        # A high hand is valued well enough as it stands. A low is not, since one bad card hides four good.
        variant = self._hand.variant
        self._draws = [0 if variant.contests[0].order == "high" else variant.form.draws] * 2
        self._is_drawing = False
        self._needs_openers = needs_openers

    def follow(self, event: ev.Event) -> bool:
        """False once the stock is no longer in random order, so that no more luck can be told."""
        match event:
            case ev.Acted():
                self._staked[event.player] += event.chips
            case ev.RoundBegan():
                self._begin_round()
            case ev.Dealt() | ev.BoardDealt():
                return self._deal(event)
            case ev.Posted() if event.stake == "ante" and self._hand.forced.antes_are_dead:
                self._dead += event.chips
            case ev.Posted():
                self._staked[event.player] += event.chips
            case ev.DealBegan():
                self._begin_deal(needs_openers=event.needs_openers)
            case ev.Discarded():
                self._discard(event.player, bytes(event.cards))
            case ev.Mishap(kind="exposed-in-draw"):
                self._gone += bytes(event.cards)
            case ev.Reshuffled():
                return self._reshuffle(event.count)
        return True

    @property
    def _matched_pot(self) -> int:
        """The blinds count as matched. Where only one posts, the first deal would else be for nothing."""
        return 2 * max(min(self._staked), self._coming_in) + self._dead

    def _position(self, first: int) -> Position:
        held, draws = self._held, self._draws
        return Position(held[first], held[1 - first], self._board, self._gone, draws[first], draws[1 - first])

    def _deal(self, event: ev.Dealt | ev.BoardDealt) -> bool:
        first = 0
        if self._is_drawing and event.player is not None:
            first = event.player
            # Reshuffled discards of their own are passed over, and so gather on top of the stock.
            if self._discards[first].translate(None, self._gone):
                return False
        pot = -self._matched_pot if first else self._matched_pot
        self.weights[self._position(first)] -= pot
        if event.player is None:
            self._board += bytes(event.cards)
        else:
            self._held[event.player] += bytes(event.cards)
        self.weights[self._position(first)] += pot
        return True

    def _begin_round(self) -> None:
        if self._needs_openers and not any(map(self._hand.holds_openers, self._held)):
            self.weights[self._position(0)] -= self._matched_pot  # no showdown can come of this deal
        self._is_drawing = self._needs_openers = False

    def _discard(self, player: int, cards: bytes) -> None:
        self._is_drawing = True
        self._held[player] = self._held[player].translate(None, cards)
        self._discards[player], self._drawer = cards, player
        self._gone += cards
        if player == self._hand.opener:
            self._openers_discards += cards
        # One who stands pat is taken to stay so.
        self._draws[player] = max(0, self._draws[player] - 1) if cards else 0

    def _reshuffle(self, count: int) -> bool:
        """All goes back but the opener's discards and those of the player being served.

        The count differs if everyone has been served, and an exposed card is being replaced.
        """
        self._gone = bytes(sorted({*self._openers_discards, *self._discards[self._drawer]}))
        out = sum(map(len, (*self._held, self._board, self._gone)))
        return out + count == len(self._hand.game.cards)
