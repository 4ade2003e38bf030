"""The cards of one street: who is still to get theirs, and which of them lie face up."""

from typing import Literal, NamedTuple

from poque.rules import events as ev
from poque.rules.cards import Card
from poque.rules.seat import Seat
from poque.rules.streets import Street


class Due(NamedTuple):
    """The cards that a hand awaits. Only a mishap brings the last two kinds."""

    kind: Literal["street", "board", "draw", "exposed", "look"]
    cards: int
    seat: Seat | None = None  # None for the board


class Deal:
    __slots__ = ("_board", "_board_due", "_events", "_street", "fumble", "to_deal")

    def __init__(
        self, street: Street, still_in: list[Seat], board: list[Card], events: list[ev.Event], cards_left: int
    ) -> None:
        self._street, self._board, self._events = street, board, events
        self.to_deal, self._board_due = still_in.copy() if street.each else [], street.board
        if street.common_if_short and cards_left < street.each * len(still_in):
            self.to_deal, self._board_due = [], street.each
        self.fumble: ev.Mishap | None = None  # told once everyone has their cards

    @property
    def due(self) -> Due:
        return (
            Due("street", self._street.each, self.to_deal[0])
            if self.to_deal
            else Due("board", self._board_due)
        )

    def give(self, cards: tuple[Card, ...], pack: int) -> bool:
        """Returns whether those were the street's last cards."""
        if not self.to_deal:
            self._board += cards
            self._events.append(ev.BoardDealt(cards, pack))
            return True
        seat, fumble = self.to_deal.pop(0), self.fumble
        faced = up = cards[self._street.down :]
        if fumble and fumble.player == seat.player:
            faced = fumble.cards + up
        seat.cards += cards
        seat.up += up
        seat.faced += faced
        self._events.append(ev.Dealt(seat.player, cards, faced, pack))
        if fumble and not self.to_deal:
            self._events.append(fumble)
        return not self.to_deal and not self._board_due
