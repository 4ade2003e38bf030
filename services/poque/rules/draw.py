"""The draw: who discards next, and who is still owed cards."""

from poque.rules.actions import Action, IllegalAction
from poque.rules.cards import Card
from poque.rules.events import Discarded
from poque.rules.seat import Seat


class Draw:
    __slots__ = ("_muck", "_opener", "_to_serve", "late", "miscount", "to_discard")

    def __init__(self, still_in: list[Seat], muck: list[Card], opener: int | None) -> None:
        self._muck = muck
        self._opener = opener
        self._to_serve: list[Seat] = []
        self.to_discard = still_in.copy()
        self.late: dict[Seat, int] = {}  # exposed cards, to be replaced after everyone else is served
        self.miscount: int | None = None  # the wrong count that the player in turn must answer

    def discard(self, seat: Seat, action: Action) -> Discarded:
        """Take his discard, or raise IllegalAction having changed nothing."""
        if action.kind != "discard":
            raise IllegalAction("WRONG_KIND_OF_ACTION", "This is a turn to draw: discard, or stand pat.")
        cards = tuple(action.cards)
        if cards:
            seat.cards = _without(seat.cards, cards)
            seat.discards = cards
            seat.faced = ()  # no one can tell whether he kept a card that was faced in dealing
            self._to_serve.append(seat)
        seat.drew = len(cards)
        del self.to_discard[0]
        return Discarded(seat.player, cards)

    def next_to_serve(self) -> Seat | None:
        if self._to_serve:
            return self._to_serve[0]
        return next(iter(self.late)) if self.late and not self.to_discard else None

    def owed(self, seat: Seat) -> int:
        """How many cards the player being served is still to get now."""
        return 5 - len(seat.cards) - (0 if self.is_replacing() else self.late.get(seat, 0))

    def is_replacing(self) -> bool:
        """Whether everyone has been served, and only exposed cards are left to replace."""
        return not self._to_serve

    def served(self, seat: Seat) -> None:
        """Only now may his discard be reshuffled, and the opener's never."""
        if self.is_replacing():
            del self.late[seat]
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
