"""The one place that decides what a viewer may see. A viewer is a player's index, or None for a spectator."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import NamedTuple

from poque.rules import events as ev
from poque.rules.actions import Options
from poque.rules.cards import UNKNOWN, Card
from poque.rules.games import Game
from poque.rules.hand import Hand
from poque.rules.play import Play, Stage
from poque.rules.seat import Seat
from poque.rules.stakes import Stakes

_UNSEEN = [(UNKNOWN,) * count for count in range(7)]
_PRIVATE = (ev.Dealt, ev.Discarded, ev.Looked)


def confidant(event: ev.Event) -> int | None:
    """The one player who sees more of this event than a spectator does, if there is one."""
    if not isinstance(event, _PRIVATE):
        return None
    faced = event.faced if isinstance(event, ev.Dealt) else ()
    return event.player if len(event.cards) > len(faced) else None


def seen_by(event: ev.Event, viewer: int | None) -> ev.Event:
    """The event with UNKNOWN for each card that the viewer did not see."""
    if not isinstance(event, _PRIVATE) or event.player == viewer:
        return event
    if isinstance(event, ev.Dealt):
        return ev.Dealt(event.player, _only(event.faced, event.cards), event.faced, event.pack)
    return replace(event, cards=_UNSEEN[len(event.cards)]) if event.cards else event


def cards_seen(seat: Seat, viewer: int | None) -> tuple[Card, ...]:
    """What a player holds now, or held when he folded, with UNKNOWN for each card hidden from the viewer."""
    return tuple(seat.cards) if seat.player == viewer else _only(seat.faced, seat.cards)


def _only(faced: tuple[Card, ...], cards: Sequence[Card]) -> tuple[Card, ...]:
    return tuple([card if card in faced else UNKNOWN for card in cards]) if faced else _UNSEEN[len(cards)]


@dataclass(slots=True)
class SeatView:
    stack: int
    bet: int  # in this round
    put_in: int  # in the whole hand
    is_in: bool
    cards: tuple[Card, ...]
    faced: tuple[Card, ...]  # those of his cards that everyone can see
    drew: int | None


@dataclass(slots=True)
class View:
    game: Game
    stakes: Stakes
    viewer: int | None
    seats: list[SeatView]
    stage: Stage
    deals: int
    round: int
    pot: int  # this round's bets included
    price: int
    needs_openers: bool
    opener: int | None
    turn: int | None
    options: Options | None  # only for the player in turn: they tell whether he has openers
    discards: tuple[Card, ...]  # the viewer's own


def view(hand: Play, viewer: int | None) -> View:
    seats = [
        SeatView(
            seat.stack, seat.bet, seat.put_in, seat.is_in, cards_seen(seat, viewer), seat.faced, seat.drew
        )
        for seat in hand.seats
    ]
    options = hand.options() if viewer is not None and viewer == hand.turn else None
    discards = () if viewer is None else hand.seats[viewer].discards
    return View(
        *(hand.game, hand.stakes, viewer, seats, hand.stage, hand.deals, hand.round, hand.pot, hand.price),
        *(hand.needs_openers, hand.opener, hand.turn, options, discards),
    )


class Origin(NamedTuple):
    player: int  # who was dealt it
    card: Card
    pack: int  # its place in `hand.packs`
    position: int  # in that pack's order of all 61 cards, from 0


def origins(hand: Hand) -> list[Origin]:
    """Where every card that left a stock came from, in the order of the events."""
    return [origin for event in hand.events for origin in _origins(hand, event)]


def origins_seen_by(hand: Hand, viewer: int | None) -> list[Origin]:
    """The same for the cards that the viewer saw, as they were dealt or when they were shown."""
    seen: list[Origin] = []
    hidden: dict[tuple[int, Card], Origin] = {}
    for event in hand.events:
        if isinstance(event, ev.DealBegan):
            hidden.clear()  # the cards of a passed deal are never shown
        elif isinstance(event, ev.Shown | ev.OpenersShown):
            seen += filter(None, (hidden.pop((event.player, card), None) for card in event.cards))
        seen_now = _origins(hand, seen_by(event, viewer))
        seen += seen_now
        hidden |= {(each.player, each.card): each for each in _origins(hand, event) if each not in seen_now}
    return seen


def _origins(hand: Hand, event: ev.Event) -> list[Origin]:
    if not isinstance(event, ev.Dealt | ev.Looked | ev.Mishap) or event.player is None:
        return []
    if isinstance(event, ev.Mishap) and event.kind != "exposed-in-draw":
        return []
    order = hand.packs[event.pack].order
    return [
        Origin(event.player, card, event.pack, order.index(card)) for card in event.cards if card != UNKNOWN
    ]
