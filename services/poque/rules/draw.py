"""One draw: who discards next, and who is still owed cards."""

from poque.rules.actions import Action, IllegalAction
from poque.rules.cards import Card
from poque.rules.events import Discarded
from poque.rules.seat import Seat


class Draw:
    __slots__ = (
        *("_hand_size", "_late", "_muck", "_opener", "_to_serve"),
        *("looks_at", "miscount", "number", "to_discard", "to_expose"),
    )

    def __init__(self, number: int, still_in: list[Seat], muck: list[Card], opener: int | None) -> None:
        self.number = number  # from 1
        self._muck = muck
        self._opener = opener
        self._hand_size = len(still_in[0].cards)
        self._to_serve: list[Seat] = []
        self._late: dict[Seat, int] = {}  # exposed cards, to be replaced after everyone else is served
        self.to_discard = still_in.copy()
        # The dealer's fumbles of the player being served.
        self.to_expose = 0
        self.miscount: int | None = None  # the wrong count, until it is answered
        self.looks_at: int | None = None  # the same, once the answer is to look
        for seat in still_in:
            seat.drew = None

    def discard(self, seat: Seat, action: Action) -> Discarded:
        """Take the discard, or raise IllegalAction having changed nothing."""
        if action.kind != "discard":
            raise IllegalAction("WRONG_KIND_OF_ACTION", "This is a turn to draw: discard, or stand pat.")
        cards = tuple(action.cards)
        if cards:
            seat.cards = _without(seat.cards, cards)
            seat.discards = cards
            seat.all_discards += cards
            seat.faced = ()  # no one can tell whether a card that was faced in dealing is kept
            self._to_serve.append(seat)
        seat.drew = len(cards)
        del self.to_discard[0]
        return Discarded(seat.player, cards)

    def next_to_serve(self) -> Seat | None:
        if self._to_serve:
            return self._to_serve[0]
        return next(iter(self._late)) if self._late and not self.to_discard else None

    def owed(self, seat: Seat) -> int:
        """How many cards the player being served is still to get now."""
        return self._hand_size - len(seat.cards) - (0 if self.is_replacing() else self._late.get(seat, 0))

    def is_replacing(self) -> bool:
        """Whether everyone has been served, and only exposed cards are left to replace."""
        return not self._to_serve

    def expose(self, seat: Seat, count: int) -> None:
        self._late[seat] = self.to_expose = count

    def served(self, seat: Seat) -> None:
        """Only now may the discard be reshuffled, and the opener's never."""
        if self.is_replacing():
            del self._late[seat]
            return
        del self._to_serve[0]
        if seat.player != self._opener:
            self._muck += seat.discards


def _without(held: list[Card], cards: tuple[Card, ...]) -> list[Card]:
    kept = held.copy()
    for card in cards:
        if card not in kept:
            raise IllegalAction("CARD_NOT_HELD", "A player may discard only cards that he holds, each once.")
        kept.remove(card)
    return kept
