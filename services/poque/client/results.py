"""Each hand's result, pieced together from a player's stream."""

from dataclasses import dataclass, field

from poque.client.hooks import HandResult
from poque.v1.event_pb2 import Event
from poque.v1.table_pb2 import HandView


@dataclass
class _Hand:
    view: HandView | None = None
    # Each player's chips before the hand.
    began_with: list[int] = field(default_factory=list)
    cards: list[str] = field(default_factory=list)
    shown: dict[int, list[str]] = field(default_factory=dict)

    def see(self, view: HandView) -> None:
        self.view = view
        self.began_with = self.began_with or [player.stack + player.put_in for player in view.players]


class Results:
    READS = frozenset(
        ("table_state", "hand_began", "hand_state", "cards_received", "cards_shown", "hand_ended")
    )

    def __init__(self) -> None:
        self._hands: dict[int, _Hand] = {}

    def see(self, event: Event, entry: int) -> HandResult | None:
        """The result, if the event ends a hand that the entry was dealt. Events do not tell `player_ids`."""
        kind = event.WhichOneof("kind")
        if kind == "hand_began":
            self._hands[event.table] = _Hand()
        elif kind == "table_state":
            self._hands[event.table] = joined = _Hand(cards=list(event.table_state.cards))
            joined.see(event.table_state.hand)
        elif (hand := self._hands.get(event.table)) is None:
            pass
        elif kind == "hand_state":
            hand.see(event.hand_state)
        elif kind == "cards_received":
            hand.cards = list(event.cards_received.cards)
        elif kind == "cards_shown" and not event.cards_shown.openers:
            hand.shown[event.cards_shown.entry] = list(event.cards_shown.cards)
        elif kind == "hand_ended":
            del self._hands[event.table]
            if hand.view and any(player.entry == entry for player in hand.view.players):
                stacks = zip(event.hand_ended.stacks, hand.began_with, strict=True)
                gains = [after.amount - before for after, before in stacks]
                # A bot may keep it, and a part of a message holds on to all that came with it.
                view = HandView.FromString(hand.view.SerializeToString())
                return HandResult(view, entry, (), gains, hand.cards, hand.shown, event.table)
        return None
