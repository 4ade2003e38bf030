"""The one place that decides what a viewer may see. A viewer is a player's index, or None for a spectator."""

from collections.abc import Sequence
from typing import NamedTuple, TypeVar

from msgspec.structs import replace

from poque.rules import events as ev
from poque.rules.cards import UNKNOWN, Card
from poque.rules.seat import Seat
from poque.rules.stock import Stock

E = TypeVar("E", bound=ev.Event)

_UNSEEN = [(UNKNOWN,) * count for count in range(8)]
_PRIVATE = (ev.Dealt, ev.Discarded, ev.Looked)


def seen_by(event: E, viewer: int | None) -> E:
    """The event with UNKNOWN for each card that the viewer did not see."""
    if not isinstance(event, _PRIVATE) or event.player == viewer:
        return event
    if isinstance(event, ev.Dealt):
        return type(event)(event.player, _only(event.faced, event.cards), event.faced, event.pack)
    return replace(event, cards=_UNSEEN[len(event.cards)]) if event.cards else event


def cards_seen(seat: Seat, viewer: int | None) -> tuple[Card, ...]:
    """What a player holds now, or held on folding, with UNKNOWN for each card hidden from the viewer."""
    return tuple(seat.cards) if seat.player == viewer else _only(seat.faced, seat.cards)


def discards_seen(seat: Seat, viewer: int | None) -> tuple[Card, ...]:
    return seat.all_discards if seat.player == viewer else (UNKNOWN,) * len(seat.all_discards)


def _only(faced: tuple[Card, ...], cards: Sequence[Card]) -> tuple[Card, ...]:
    return tuple([card if card in faced else UNKNOWN for card in cards]) if faced else _UNSEEN[len(cards)]


class Origin(NamedTuple):
    player: int | None  # who was dealt it, or None for the board
    card: Card
    pack: int  # its place in `stock.packs`
    position: int  # in that pack's order of all 61 cards, from 0


def origins_seen_by(stock: Stock, viewer: int | None) -> list[Origin]:
    """Where each card came from that the viewer saw, as it was dealt or when it was shown."""
    seen: list[Origin] = []
    hidden: dict[tuple[int | None, Card], Origin] = {}
    for event in stock.hand.events:
        if isinstance(event, ev.DealBegan):
            hidden.clear()  # the cards of a passed deal are never shown
        elif isinstance(event, ev.Tabled | ev.Shown | ev.OpenersShown):
            seen += filter(None, (hidden.pop((event.player, card), None) for card in event.cards))
        seen_now = origins(stock, seen_by(event, viewer))
        seen += seen_now
        hidden |= {(each.player, each.card): each for each in origins(stock, event) if each not in seen_now}
    return seen


def origins(stock: Stock, event: ev.Event) -> list[Origin]:
    """Of the known cards that left the stock in this event."""
    if not ev.takes_cards(event):
        return []
    order = stock.packs[event.pack].order
    return [
        Origin(event.player, card, event.pack, order.index(card)) for card in event.cards if card != UNKNOWN
    ]
