"""One player's part in a hand."""

from poque.rules.cards import Card

SILENT = -1


class Seat:
    __slots__ = (
        *("bet", "cards", "discards", "drew", "faced", "has_openers"),
        *("is_in", "player", "price_when_spoke", "put_in", "stack"),
    )

    def __init__(self, player: int, stack: int) -> None:
        self.player = player  # 0 is p1, on the dealer's left
        self.stack = stack
        self.bet = 0  # in this round
        self.put_in = 0  # in the whole hand: antes, earlier rounds and `bet`
        self.price_when_spoke = SILENT
        self.is_in = True
        self.cards: list[Card] = []
        self.faced: tuple[Card, ...] = ()  # those of his cards that everyone can see
        self.discards: tuple[Card, ...] = ()
        self.drew: int | None = None
        self.has_openers: bool | None = None  # None if it does not matter, or a history hides his cards

    @property
    def name(self) -> str:
        return f"p{self.player + 1}"

    def pay(self, chips: int) -> int:
        """Put in `chips`, or what he has if that is less. Returns what he paid."""
        if chips > self.stack:
            chips = self.stack
        self.stack -= chips
        self.put_in += chips
        return chips
