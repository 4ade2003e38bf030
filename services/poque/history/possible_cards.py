"""Which cards a history may name next, though it gives no order for the stock and may hide some cards."""

from collections.abc import Sequence

from poque.errors import BadInput
from poque.rules.cards import NAMES, UNKNOWN, Card
from poque.rules.hand import Hand
from poque.rules.seat import Seat
from poque.rules.strength.ranking import check_in_pack


class PossibleCards:
    """The account of one deal's pack."""

    def __init__(self, hand: Hand) -> None:
        self._hand = hand
        self._unseen = set(hand.game.cards)  # in the stock, or behind some ??
        self._doubtful: dict[int, set[Card]] = {}  # by player: known cards that a discard of ?? may hide
        self._in_stock = len(hand.game.cards)
        self._exposed: list[Card] = []  # at the bottom of the stock

    @property
    def is_spent(self) -> bool:
        return self._in_stock <= max(1, len(self._exposed))

    def take(self, seat: Seat | None, card: Card) -> None:
        """The card leaves the stock for this player, or for the board."""
        if card != UNKNOWN:
            self._sight(seat, card)
        self._in_stock -= 1

    def put_at_bottom(self, card: Card) -> None:
        self._exposed.append(card)
        self._in_stock += 1

    def allow_reshuffle(self) -> None:
        """The stock may have been reshuffled by now. Other rooms shuffle in discards not yet replaced."""
        hand = self._hand
        self._unseen.update(hand.muck, self._exposed, *self._doubtful.values())
        if hand.from_elsewhere:
            self._unseen.update(*(seat.discards for seat in hand.still_in))

    def reshuffle(self) -> int:
        """Returns the size of the new stock."""
        self.allow_reshuffle()
        self._in_stock += len(self._hand.muck)
        self._exposed.clear()
        return self._in_stock

    def before_discard(self, seat: Seat, cards: Sequence[Card]) -> None:
        """Bring what is known of his hand into line with a discard that knows more, or less."""
        self._learn(seat, cards)
        if hidden := cards.count(UNKNOWN):
            doubtful = self._doubtful.setdefault(seat.player, set())
            doubtful |= set(seat.cards) - {UNKNOWN, *cards}
            if hidden > seat.cards.count(UNKNOWN):
                seat.cards = [UNKNOWN if card in doubtful else card for card in seat.cards]

    def show(self, seat: Seat, cards: Sequence[Card]) -> None:
        if len(cards) > len(seat.cards):
            raise BadInput(f"{seat.name} holds {len(seat.cards)} cards, not {len(cards)}.")
        if len(cards) == len(seat.cards) and UNKNOWN not in cards:
            doubtful = self._doubtful.get(seat.player, set()) - set(cards)
            seat.cards = [UNKNOWN if card in doubtful else card for card in seat.cards]
        self._learn(seat, cards)

    def _learn(self, seat: Seat, cards: Sequence[Card]) -> None:
        for card in cards:
            if card != UNKNOWN and cards.count(card) > 1:
                raise BadInput(f"{NAMES[card]} is there twice.")
            if card == UNKNOWN or card in seat.cards:
                continue
            if UNKNOWN not in seat.cards:
                raise BadInput(f"{seat.name} does not hold {NAMES[card]}.")
            if card not in self._doubtful.get(seat.player, ()):
                self._sight(seat, card)
            seat.cards[seat.cards.index(UNKNOWN)] = card

    def _surely_holds(self, seat: Seat, card: Card) -> bool:
        return card in seat.cards and card not in self._doubtful.get(seat.player, ())

    def _sight(self, seat: Seat | None, card: Card) -> None:
        check_in_pack(self._hand.game, card)
        if seat and card in seat.discards:
            raise BadInput(f"{seat.name} discarded {NAMES[card]}, and no one gets his own back.")
        if card not in self._unseen or any(self._surely_holds(other, card) for other in self._hand.still_in):
            raise BadInput(f"{NAMES[card]} has been dealt already.")
        self._unseen.remove(card)
