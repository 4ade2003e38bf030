"""The cards of one street: who is still to get theirs, and which of them lie face up."""

from collections.abc import Sequence
from typing import Literal

from poque.rules import events as ev
from poque.rules.cards import Card
from poque.rules.record import Record
from poque.rules.seat import Seat
from poque.rules.streets import Street


class Due(Record):
    """The cards that a hand awaits. Only a mishap brings the last two kinds."""

    kind: Literal["street", "board", "draw", "exposed", "look"]
    cards: int
    seat: Seat | None = None  # None for the board


class Deal:
    __slots__ = ("_board", "_board_due", "_events", "_street", "fumble", "to_deal")

    def __init__(
        self, street: Street, still_in: list[Seat], board: list[Card], events: list[ev.Event], is_short: bool
    ) -> None:
        """If the stock `is_short`, the players' cards go to the board instead."""
        self._street, self._board, self._events = street, board, events
        self.to_deal = still_in.copy() if street.each and not is_short else []
        self._board_due = street.each if is_short else street.board
        self.fumble: ev.Mishap | None = None  # told once everyone has their cards

    @property
    def due(self) -> Due:
        return (
            Due("street", self._street.each, self.to_deal[0])
            if self.to_deal
            else Due("board", self._board_due)
        )

    def give(self, hands: Sequence[tuple[Card, ...]], pack: int) -> bool:
        """To so many of the players in turn, or else to the board. Returns whether the street is dealt."""
        if not self.to_deal:
            self._board += hands[0]
            self._events.append(ev.BoardDealt(hands[0], pack))
            return True
        down, fumble = self._street.down, self.fumble
        for cards in hands:
            seat = self.to_deal.pop(0)
            seat.cards += cards
            faced = cards[down:]
            seat.up += faced
            if fumble and fumble.player == seat.player:
                faced = fumble.cards + faced
            seat.faced += faced
            self._events.append(ev.Dealt(seat.player, cards, faced, pack))
        if fumble and not self.to_deal:
            self._events.append(fumble)
        return not self.to_deal and not self._board_due
