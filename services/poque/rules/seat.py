"""One player's part in a hand."""

from poque.rules.cards import Card

SILENT = -1


class Seat:
    __slots__ = (
        *("all_discards", "bet", "cards", "dead", "discards", "drew", "faced", "has_openers"),
        *("is_in", "player", "price_when_spoke", "put_in", "stack", "up"),
    )

    def __init__(self, player: int, stack: int) -> None:
        self.player = player  # 0 is p1, on the dealer's left
        self.stack = stack
        self.bet = 0  # in this round
        self.put_in = 0  # in the whole hand: antes, earlier rounds and `bet`
        self.dead = 0  # the part of that which no one need match, such as a big-blind ante
        self.price_when_spoke = SILENT
        self.is_in = True
        self.cards: list[Card] = []
        self.up: tuple[Card, ...] = ()  # those that the streets deal face up
        self.faced: tuple[Card, ...] = ()  # those that everyone can see, for whatever reason
        self.discards: tuple[Card, ...] = ()  # the latest
        self.all_discards: tuple[Card, ...] = ()
        self.drew: int | None = None  # in the latest draw
        self.has_openers: bool | None = None  # None if it does not matter, or a history hides the cards

    @property
    def name(self) -> str:
        return f"p{self.player + 1}"

    def pay(self, chips: int) -> int:
        """Put in `chips`, or the whole stack if that is less. Returns what was paid."""
        if chips > self.stack:
            chips = self.stack
        self.stack -= chips
        self.put_in += chips
        return chips
