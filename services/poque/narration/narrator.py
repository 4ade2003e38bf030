"""A hand's events as a stream tells them, live or in a replay."""

from collections.abc import Mapping, Sequence

from poque.internal.v1.table_pb2 import Pack
from poque.narration.event_buffer import EventBuffer
from poque.narration.hand_views import HandViews, set_time
from poque.rules import events as ev
from poque.rules.cards import names
from poque.rules.strength.judges import describe
from poque.rules.views import seen_by
from poque.v1 import event_pb2 as api
from poque.v1.event_pb2 import Event
from poque.v1.table_pb2 import Move

_MISHAPS = {
    "faced-in-pack": "A card is found faced in the pack. It is a misdeal, and the stakes stay.",
    "extra-to-several": "Several players are dealt a card too many. It is a misdeal, and the stakes stay.",
    "extra-to-one": "A card too many is dealt, and taken back unseen.",
    "faced-in-dealing": "A card is faced in dealing. It is kept, and everyone has seen it.",
    "exposed-in-draw": "The dealer exposes a card in the draw. It is replaced after everyone else is served.",
    "too-many": "The dealer serves too many cards.",
    "too-few": "The dealer serves too few cards.",
}
# After any other event, more of the hand has changed than the events themselves tell.
_SELF_TELLING = (ev.Acted, ev.Discarded, ev.Dealt)

# By player, the evaluator's name for the hand in each contest.
Descriptions = Mapping[int, Sequence[str]]


class Narrator:
    """The events that every action brings are made once a hand: a new message costs as much as ten fields."""

    def __init__(self, views: HandViews, buffer: EventBuffer) -> None:
        self._views, self._buffer = views, buffer
        self._hand, self._entries = views.hand, views.entries
        self._acted_event, self._began_event = Event(), Event()
        self._acted, self._began = self._acted_event.acted, self._began_event.turn_began
        self._move = self._acted.move
        self._bank_time, self._deadline = self._began.bank_time, self._began.deadline

    def tell_beginning(self, level: int) -> None:
        self._buffer.add_public(
            Event(hand_began=api.HandBegan(number=self._views.public.number, level=level))
        )
        self.tell_step()

    def tell_step(
        self,
        *,
        turn_id: str = "",
        timed_out: bool = False,
        refused: bool = False,
        descriptions: Descriptions | None = None,
    ) -> None:
        """Tells the hand's latest step. `timed_out` and `refused` mark the move that it began with."""
        has_moved_on = bool(self._hand.game.mishaps)
        for event, move in self._views.catch_up():
            if move is not None:
                if timed_out:
                    move.timed_out, timed_out = True, False
                if refused:
                    move.refused, refused = True, False
                self._tell_move(event, move, turn_id)
                turn_id = ""
            elif isinstance(event, ev.Dealt):
                self._tell_dealt(event)
            elif told := self._other(seen_by(event, None), descriptions):
                self._buffer.add_public(told)
            opens = isinstance(event, ev.Acted) and event.deed == "open"
            has_moved_on = has_moved_on or opens or not isinstance(event, _SELF_TELLING)

        if has_moved_on:
            self.tell_state()
        if self._hand.stage == "over":
            self._tell_end()

    def tell_state(self) -> None:
        self._buffer.add_public(Event(hand_state=self._views.public))

    def tell_turn(
        self, turn_id: str, *, bank_time_ms: int, deadline_ms: int, thinking_left_ms: int | None = None
    ) -> None:
        self._views.set_clock(
            bank_time_ms=bank_time_ms, deadline_ms=deadline_ms, thinking_left_ms=thinking_left_ms
        )
        set_time(self._bank_time, bank_time_ms)
        set_time(self._deadline, deadline_ms)
        self._began.entry = entry = self._views.public.to_act
        self._buffer.add_public(self._began_event)
        self._buffer.add_turn(entry, self._views.turn_event(turn_id))

    def _tell_move(self, event: ev.Event, move: Move, turn_id: str) -> None:
        acted, seats = self._acted, self._hand.seats
        acted.turn_id = turn_id
        self._move.CopyFrom(move)
        acted.stack = (
            event.stack if isinstance(event, ev.Acted) else seats[self._entries.index(move.entry)].stack
        )
        # The step may have gone on to end the hand, which empties the pot.
        acted.pot = self._views.public.pot or sum(seat.put_in for seat in seats)
        self._buffer.add_public(self._acted_event)
        if isinstance(event, ev.Looked):
            looked_at = names(seen_by(event, event.player).cards)
            self._confide_cards(move.entry, [*self._views.cards_of(event.player), *looked_at])

    def _tell_dealt(self, event: ev.Dealt) -> None:
        seen, entry, told = seen_by(event, None), self._entries[event.player], Event()
        dealt = told.cards_dealt
        dealt.entry = entry
        dealt.cards.extend(names(seen.cards))
        self._buffer.add_public(told)
        self._confide_cards(entry, self._views.cards_of(event.player))

    def _confide_cards(self, entry: int, cards: list[str]) -> None:
        told = Event()
        told.cards_received.cards.extend(cards)
        self._buffer.add_private(entry, told)

    def _other(self, event: ev.Event, descriptions: Descriptions | None) -> Event | None:
        entries = self._entries
        match event:
            case ev.Shown(player, cards, strengths):
                name, *low = descriptions[player] if descriptions else describe(self._hand.game, strengths)
                shown = api.CardsShown(
                    entry=entries[player], cards=names(cards), description=name, low_description="".join(low)
                )
                return Event(cards_shown=shown)
            case ev.Tabled(player, cards):
                pots = self._views.public.gathered_pots
                shown = api.CardsShown(
                    entry=entries[player], cards=names(cards), early=True, gathered_pots=pots
                )
                return Event(cards_shown=shown)
            case ev.Mucked(player):
                return Event(cards_mucked=api.CardsMucked(entry=entries[player]))
            case ev.BoardDealt(cards):
                return Event(board_dealt=api.BoardDealt(cards=names(cards)))
            case ev.Posted(player, stake, chips):
                return Event(posted=api.Posted(entry=entries[player], stake=stake, amount=chips))
            case ev.OpenersShown(player, cards):
                return Event(
                    cards_shown=api.CardsShown(entry=entries[player], cards=names(cards), openers=True)
                )
            case ev.DealPassed():
                return Event(deal_passed=api.DealPassed())
            case ev.Mishap(kind, befell, cards):
                entry = 0 if befell is None else entries[befell]
                return Event(
                    mishap=api.Mishap(kind=kind, entry=entry, cards=names(cards), description=_MISHAPS[kind])
                )
        return None

    def _tell_end(self) -> None:
        entries, told = self._entries, Event()
        ended = told.hand_ended
        ended.number = self._views.public.number
        for event in self._hand.events:
            if isinstance(event, ev.Returned):
                ended.returned.add(entry=entries[event.player], amount=event.chips)
            elif isinstance(event, ev.Awarded):
                shares = ended.pots.add(amount=event.chips, number=event.pot, half=event.half).shares
                for winner, share in zip(event.winners, event.shares, strict=True):
                    shares.add(entry=entries[winner], amount=share)
        add_stack = ended.stacks.add
        for entry, stack in zip(entries, self._hand.stacks, strict=True):
            add_stack(entry=entry, amount=stack)
        self._buffer.add_public(told)


def pack_opened(pack: Pack, *, reshuffle: bool) -> Event:
    opened = api.PackOpened(commitment=pack.commitment.hex(), cuts=pack.cuts, reshuffle=reshuffle)
    return Event(pack_opened=opened)
