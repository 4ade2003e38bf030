"""One player's part in a hand."""

from msgspec import field

from poque.rules.cards import Card
from poque.rules.record import Record

SILENT = -1


class Seat(Record, eq=False):
    player: int  # 0 is p1, on the dealer's left
    stack: int
    bet: int = 0  # in this round
    put_in: int = 0  # in the whole hand: antes, earlier rounds and `bet`
    dead: int = 0  # the part of that which no one need match, such as a big-blind ante
    price_when_spoke: int = SILENT
    is_in: bool = True
    cards: list[Card] = field(default_factory=list)
    up: tuple[Card, ...] = ()  # those that the streets deal face up
    faced: tuple[Card, ...] = ()  # those that everyone can see, for whatever reason
    discards: tuple[Card, ...] = ()  # the latest
    all_discards: tuple[Card, ...] = ()
    drew: int | None = None  # in the latest draw
    has_openers: bool | None = None  # None if it does not matter, or a history hides the cards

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
