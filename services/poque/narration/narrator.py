"""A hand's events as a stream tells them, live or in a replay."""

from collections.abc import Mapping, Sequence

from poque.internal.v1.table_pb2 import Pack
from poque.narration.event_buffer import EVENT, EventBuffer
from poque.narration.hand_views import HandViews
from poque.narration.turn_times import turn_times
from poque.rules import events as ev
from poque.rules.cards import Card, names
from poque.rules.strength.judges import describe
from poque.rules.views import cards_seen, seen_by
from poque.v1 import event_pb2 as api
from poque.wire.fields import CardsField, Fields

_ACTED, _TURN_BEGAN, _POSTED = Fields(api.Acted), Fields(api.TurnBegan), Fields(api.Posted)
_DEALT, _SHOWN, _MUCKED = Fields(api.CardsDealt), Fields(api.CardsShown), Fields(api.CardsMucked)
_HAND_BEGAN, _ENDED, _POT, _CHIPS = map(Fields, (api.HandBegan, api.HandEnded, api.Pot, api.Chips))
_DEALT_CARDS, _SHOWN_CARDS = CardsField(_DEALT.cards), CardsField(_SHOWN.cards)
_OWN_CARDS, _BOARD_CARDS = (CardsField(Fields(each).cards) for each in (api.CardsReceived, api.BoardDealt))

_MISHAPS = {
    "faced-in-pack": "A card is found faced in the pack. It is a misdeal, and the stakes stay.",
    "extra-to-several": "Several players are dealt a card too many. It is a misdeal, and the stakes stay.",
    "extra-to-one": "A card too many is dealt, and taken back unseen.",
    "faced-in-dealing": "A card is faced in dealing. It is kept, and everyone has seen it.",
    "exposed-in-draw": "The dealer exposes a card in the draw. It is replaced after everyone else is served.",
    "too-many": "The dealer serves too many cards.",
    "too-few": "The dealer serves too few cards.",
}
_DRAWING = (ev.Discarded, ev.Declined, ev.Looked)
# These are told by the state of the hand that follows them, or by its end.
_UNTOLD = {ev.DealBegan, ev.RoundBegan, ev.DrawBegan, ev.Reshuffled, ev.Returned, ev.Awarded}

# By player, the evaluator's name for the hand in each contest.
Descriptions = Mapping[int, Sequence[str]]


class Narrator:
    def __init__(self, views: HandViews, buffer: EventBuffer) -> None:
        self._views, self._buffer = views, buffer
        self._hand, self._entries = views.hand, views.entries
        self._has_mishaps = bool(views.hand.game.mishaps)

    def tell_beginning(self, level: int) -> None:
        began = _HAND_BEGAN.number[self._views.number] + _HAND_BEGAN.level[level]
        self._buffer.add_public(EVENT.hand_began.of(began))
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
        # Whether more of the hand has changed than the events themselves tell.
        has_moved_on = self._has_mishaps
        for event, move in self._views.catch_up(timed_out=timed_out, refused=refused):
            if isinstance(event, ev.Acted):
                self._tell_move(move, turn_id, event.stack)
                turn_id, has_moved_on = "", has_moved_on or event.deed == "open"
            elif isinstance(event, ev.Dealt):
                self._tell_dealt(event)
            elif isinstance(event, _DRAWING):
                self._tell_drawing(event, move, turn_id)
                turn_id, has_moved_on = "", has_moved_on or not isinstance(event, ev.Discarded)
            else:
                has_moved_on = True
                if type(event) not in _UNTOLD:
                    self._buffer.add_public(self._other(seen_by(event, None), descriptions))

        if has_moved_on:
            self.tell_state()
        if self._hand.stage == "over":
            self._tell_end()

    def tell_state(self) -> None:
        self._buffer.add_public(EVENT.hand_state.of(self._views.public_bytes()))

    def tell_turn(
        self, turn_id: str, *, bank_time_ms: int, deadline_ms: int, thinking_left_ms: int | None = None
    ) -> None:
        views = self._views
        views.times = times = turn_times(bank_time_ms, deadline_ms, thinking_left_ms)
        self._buffer.add_public(EVENT.turn_began.of(_TURN_BEGAN.entry[views.to_act] + times.in_turn_began))
        self._buffer.add_turn(views.to_act, views.turn_bytes(turn_id))

    def _tell_move(self, move: bytes, turn_id: str, stack: int) -> None:
        # The step may have gone on to end the hand, which empties the pot.
        pot = self._views.pot or sum(seat.put_in for seat in self._hand.seats)
        acted = _ACTED.turn_id.saying(turn_id) + _ACTED.move.of(move) + _ACTED.stack[stack] + _ACTED.pot[pot]
        self._buffer.add_public(EVENT.acted.of(acted))

    def _tell_drawing(self, event: ev.Discarded | ev.Declined | ev.Looked, move: bytes, turn_id: str) -> None:
        self._tell_move(move, turn_id, self._hand.seats[event.player].stack)
        if isinstance(event, ev.Looked):
            self._confide_cards(event.player, seen_by(event, event.player).cards)

    def _tell_dealt(self, event: ev.Dealt) -> None:
        dealt = _DEALT.entry[self._entries[event.player]] + _DEALT_CARDS.of(seen_by(event, None).cards)
        self._buffer.add_public(EVENT.cards_dealt.of(dealt))
        self._confide_cards(event.player)

    def _confide_cards(self, player: int, looked_at: tuple[Card, ...] = ()) -> None:
        cards = _OWN_CARDS.of(cards_seen(self._hand.seats[player], player) + looked_at)
        self._buffer.add_private(self._entries[player], EVENT.cards_received.of(cards))

    def _other(self, event: ev.Event, descriptions: Descriptions | None) -> bytes:
        entries = self._entries
        match event:
            case ev.Shown():
                player = event.player
                name, *low = (
                    descriptions[player] if descriptions else describe(self._hand.game, event.strengths)
                )
                words = _SHOWN.description.saying(name) + _SHOWN.low_description.saying("".join(low))
                return EVENT.cards_shown.of(
                    _SHOWN.entry[entries[player]] + _SHOWN_CARDS.of(event.cards) + words
                )
            case ev.Posted():
                stake = _POSTED.stake.saying(event.stake) + _POSTED.amount[event.chips]
                return EVENT.posted.of(_POSTED.entry[entries[event.player]] + stake)
            case ev.Mucked():
                return EVENT.cards_mucked.of(_MUCKED.entry[entries[event.player]])
            case ev.BoardDealt():
                return EVENT.board_dealt.of(_BOARD_CARDS.of(event.cards))
            case ev.Tabled(player, cards):
                pots = self._views.gathered_pots
                shown = api.CardsShown(
                    entry=entries[player], cards=names(cards), early=True, gathered_pots=pots
                )
                return EVENT.cards_shown.holding(shown)
            case ev.OpenersShown(player, cards):
                shown = api.CardsShown(entry=entries[player], cards=names(cards), openers=True)
                return EVENT.cards_shown.holding(shown)
            case ev.DealPassed():
                return EVENT.deal_passed.of(b"")
            case ev.Mishap(kind, befell, cards):
                entry = 0 if befell is None else entries[befell]
                mishap = api.Mishap(kind=kind, entry=entry, cards=names(cards), description=_MISHAPS[kind])
                return EVENT.mishap.holding(mishap)
        raise ValueError(f"There are no words for {type(event).__name__}.")

    def _tell_end(self) -> None:
        pots = returned = b""
        for event in self._hand.events:
            if type(event) is ev.Returned:
                returned += _ENDED.returned.of(self._chips(event.player, event.chips))
            elif type(event) is ev.Awarded:
                shares = b"".join(map(_POT.shares.of, map(self._chips, event.winners, event.shares)))
                which = _POT.number[event.pot] + _POT.half.saying(event.half or "")
                pots += _ENDED.pots.of(_POT.amount[event.chips] + shares + which)
        stacks = b"".join(
            [_ENDED.stacks.of(self._chips(seat.player, seat.stack)) for seat in self._hand.seats]
        )
        self._buffer.add_public(
            EVENT.hand_ended.of(_ENDED.number[self._views.number] + pots + returned + stacks)
        )

    def _chips(self, player: int, amount: int) -> bytes:
        return _CHIPS.entry[self._entries[player]] + _CHIPS.amount[amount]


def pack_opened(pack: Pack, *, reshuffle: bool) -> bytes:
    opened = api.PackOpened(commitment=pack.commitment.hex(), cuts=pack.cuts or None, reshuffle=reshuffle)
    return EVENT.pack_opened.holding(opened)
