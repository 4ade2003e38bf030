"""Which cards a history may name next, though it gives no order for the stock and may hide some cards."""

from collections.abc import Sequence

from poque.errors import BadInput
from poque.rules.cards import NAMES, UNKNOWN, Card
from poque.rules.games import Game
from poque.rules.ranking import check_in_pack
from poque.rules.seat import Seat


class Tally:
    """The account of one deal's pack."""

    def __init__(self, game: Game) -> None:
        self._game = game
        self._unseen = set(game.cards)  # in the stock, or behind some ??
        self._doubtful: dict[int, set[Card]] = {}  # by player: known cards that his discard of ?? may hide
        self.in_stock = len(game.cards)
        self.exposed: list[Card] = []  # at the bottom of the stock

    @property
    def is_spent(self) -> bool:
        return self.in_stock <= max(1, len(self.exposed))

    def take(self, seat: Seat, card: Card) -> None:
        """The card leaves the stock for this player."""
        if card != UNKNOWN:
            self._sight(seat, card)
        self.in_stock -= 1

    def put_at_bottom(self, card: Card) -> None:
        self.exposed.append(card)
        self.in_stock += 1

    def reshuffle(self, muck: list[Card]) -> None:
        self.in_stock += len(muck)
        self._unseen.update(muck, self.exposed, *self._doubtful.values())
        muck.clear()
        self.exposed.clear()

    def before_discard(self, seat: Seat, cards: Sequence[Card]) -> None:
        """Bring what is known of his hand into line with a discard that knows more, or less."""
        self._learn(seat, cards)
        if hidden := cards.count(UNKNOWN):
            self._doubtful[seat.player] = doubtful = set(seat.cards) - {UNKNOWN, *cards}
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

    def _sight(self, seat: Seat, card: Card) -> None:
        check_in_pack(self._game, card)
        if card in seat.discards:
            raise BadInput(f"{seat.name} discarded {NAMES[card]}, and no one gets his own back.")
        if card not in self._unseen:
            raise BadInput(f"{NAMES[card]} has been dealt already.")
        self._unseen.remove(card)
