"""One draw: who discards next, and who is still owed cards."""

from poque.rules import events as ev
from poque.rules.actions import Action, IllegalAction, Options
from poque.rules.cards import Card
from poque.rules.deal import Due
from poque.rules.seat import Seat

_TO_DISCARD = Options(discard=True)


class Draw:
    __slots__ = (
        *("_events", "_hand_size", "_late", "_looks_at", "_miscount", "_muck", "_opener", "_to_expose"),
        *("_to_serve", "number", "to_discard"),
    )

    def __init__(
        self, number: int, still_in: list[Seat], muck: list[Card], events: list[ev.Event], opener: int | None
    ) -> None:
        self.number = number  # from 1
        self.to_discard = still_in.copy()
        self._muck, self._events, self._opener = muck, events, opener
        self._hand_size = len(still_in[0].cards)
        self._to_serve: list[Seat] = []
        self._late: dict[Seat, int] = {}  # exposed cards, to be replaced after everyone else is served
        # The dealer's fumbles of the player being served.
        self._to_expose = 0
        self._miscount: int | None = None  # the wrong count, until it is answered
        self._looks_at: int | None = None  # the same, once the answer is to look
        for seat in still_in:
            seat.drew = None
        events.append(ev.DrawBegan())

    def options(self) -> Options:
        return _TO_DISCARD if self._miscount is None else Options(look=True, served=self._miscount)

    def take(self, seat: Seat, action: Action) -> None:
        """Carry out the action, or raise IllegalAction having changed nothing."""
        if self._miscount is not None:
            self._answer_miscount(seat, action)
            return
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
        self._events.append(ev.Discarded(seat.player, cards))

    def _answer_miscount(self, seat: Seat, action: Action) -> None:
        if action.kind == "look":
            self._looks_at = self._miscount
        elif action.kind == "decline":
            self._events.append(ev.Declined(seat.player))
        else:
            raise IllegalAction("WRONG_KIND_OF_ACTION", "The dealer served the wrong count: look or decline.")
        self._miscount = None

    def next_to_serve(self) -> Seat | None:
        if self._to_serve:
            return self._to_serve[0]
        return next(iter(self._late)) if self._late and not self.to_discard else None

    def is_replacing(self) -> bool:
        """Whether everyone has been served, and only exposed cards are left to replace."""
        return not self._to_serve

    def due(self, seat: Seat) -> Due:
        """To the player being served."""
        if self._looks_at is not None:
            return Due("look", self._looks_at, seat)
        owed = self._hand_size - len(seat.cards) - (0 if self.is_replacing() else self._late.get(seat, 0))
        return Due("draw", owed, seat) if owed else Due("exposed", self._to_expose, seat)

    def fumble(self, seat: Seat, kind: ev.MishapKind, count: int, pack: int) -> bool:
        """Returns whether the player must answer it. One who is all-in is not asked."""
        if kind == "exposed-in-draw":
            self._late[seat] = self._to_expose = count
            return False
        self._events.append(ev.Mishap(kind, seat.player, count=count, pack=pack))
        if seat.stack:
            self._miscount = count
        else:
            self._events.append(ev.Declined(seat.player))
        return seat.stack > 0

    def give(self, seat: Seat, cards: tuple[Card, ...], pack: int) -> bool:
        """Returns whether the player has looked at a wrong count, and so is out."""
        kind = self.due(seat).kind
        if kind == "draw":
            seat.cards += cards
            self._events.append(ev.Dealt(seat.player, cards, (), pack))
        elif kind == "exposed":
            self._to_expose -= len(cards)
            self._events.append(ev.Mishap("exposed-in-draw", seat.player, cards, len(cards), pack))
        else:
            self._looks_at = None
            self._muck += cards
            self._events.append(ev.Looked(seat.player, cards, pack))
        if kind == "look" or not self.due(seat).cards:
            self._served(seat)
        return kind == "look"

    def _served(self, seat: Seat) -> None:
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
            raise IllegalAction("CARD_NOT_HELD", "A player may discard only cards that they hold, each once.")
        kept.remove(card)
    return kept
