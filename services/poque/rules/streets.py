"""What a game is made of: its streets, and the contests that decide its pots. None of this is public."""

from dataclasses import dataclass
from functools import cached_property
from typing import Literal, TypeAlias

Order: TypeAlias = Literal["high", "ace-to-five", "deuce-to-seven", "badugi"]


@dataclass(frozen=True)
class Street:
    """What is dealt or drawn, and the round of betting that follows."""

    down: int = 0  # to each player still in
    up: int = 0  # to each player, after those
    board: int = 0  # face up, for all to use
    draw: bool = False
    led_by: Literal["position", "best-showing"] = "position"
    big_bet: bool = False  # under a fixed limit
    common_if_short: bool = False  # a stock that cannot serve everyone gives one card to the board instead

    @cached_property
    def each(self) -> int:
        return self.down + self.up


@dataclass(frozen=True)
class Contest:
    """A way to win a pot, or half of one where a game has two."""

    order: Order
    own_cards: int | None = None  # exactly so many of a hand are the player's own; None for any
    eight_or_better: bool = False

    @property
    def name(self) -> str:
        return "eight-low" if self.eight_or_better else self.order


@dataclass(frozen=True)
class Form:
    """A named list of streets."""

    name: str
    streets: tuple[Street, ...]
    in_words: str

    @cached_property
    def cards_each(self) -> int:
        """What a player holds at the end."""
        return sum(street.each for street in self.streets)

    @cached_property
    def board_cards(self) -> int:
        return sum(street.board for street in self.streets)

    @cached_property
    def up_cards(self) -> int:
        return sum(street.up for street in self.streets)

    @cached_property
    def draws(self) -> int:
        return sum(street.draw for street in self.streets)

    @cached_property
    def common_cards(self) -> int:
        """How many of each player's cards may be replaced by one on the board."""
        return sum(street.common_if_short for street in self.streets)
