"""The cards not yet dealt, in order."""

from collections.abc import Container, Sequence

from poque.rules.cards import Card


class Stock:
    __slots__ = ("_exposed", "cards")

    def __init__(self, order: Sequence[Card], pile: Container[Card]) -> None:
        """The cards of `pile`, in the order in which they stand among all 61."""
        self.cards = [card for card in order if card in pile]
        self._exposed = 0  # at the bottom

    def deal(self, count: int) -> tuple[Card, ...]:
        cards = tuple(self.cards[:count])
        del self.cards[:count]
        return cards

    def draw(self, count: int, own_discards: Container[Card]) -> tuple[Card, ...]:
        """As many of `count` as it has. The last card is never dealt, nor one exposed, nor a player's own."""
        reach = self.cards[: -max(1, self._exposed)]
        cards = tuple([card for card in reach if card not in own_discards][:count])
        for card in cards:
            self.cards.remove(card)
        return cards

    def expose(self, count: int) -> tuple[Card, ...]:
        """Move as many of `count` as it has, one by one, from the top to the bottom."""
        exposed: tuple[Card, ...] = ()
        while len(exposed) < count and (card := self.draw(1, ())):
            self.cards += card
            self._exposed += 1
            exposed += card
        return exposed
