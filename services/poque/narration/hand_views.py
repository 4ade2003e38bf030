"""A hand as messages. Every card in them has passed through `rules.views`."""

from collections.abc import Sequence

from google.protobuf.duration_pb2 import Duration
from google.protobuf.timestamp_pb2 import Timestamp

from poque.rules import events as ev
from poque.rules.cards import NAMES, UNKNOWN
from poque.rules.hand import Hand
from poque.rules.pots import gathered_pots
from poque.rules.views import cards_seen, discards_seen, seen_by
from poque.v1 import game_pb2
from poque.v1 import table_pb2 as api
from poque.v1.event_pb2 import Event
from poque.wire.game import game_to_proto, stakes_to_proto

_PHASES = {
    "deal": api.PHASE_SHUFFLE,
    "betting": api.PHASE_BETTING,
    "draw": api.PHASE_DRAW,
    "showdown": api.PHASE_SHOWDOWN,
    "over": api.PHASE_SHOWDOWN,
}
_DEEDS = {
    "fold": api.ACTION_KIND_FOLD,
    "check": api.ACTION_KIND_CHECK,
    "pass": api.ACTION_KIND_CHECK,
    "call": api.ACTION_KIND_CALL,
    "bring-in": api.ACTION_KIND_CALL,
    "complete": api.ACTION_KIND_RAISE,
    "open": api.ACTION_KIND_RAISE,
    "bet": api.ACTION_KIND_RAISE,
    "raise": api.ACTION_KIND_RAISE,
}
_OWN_AFFAIR = (ev.Acted, ev.Discarded)


def set_time(field: Timestamp | Duration, ms: int) -> None:
    """Several times faster than its own `FromMilliseconds`."""
    field.seconds, field.nanos = ms // 1000, ms % 1000 * 1_000_000


class HandViews:
    """Keeps one public HandView up to date: building it anew for each turn costs more than the rules do.

    `entries`, `seats` and `player_ids` are those of p1, p2 and so on.
    """

    def __init__(
        self,
        hand: Hand,
        number: int,
        entries: Sequence[int],
        seats: Sequence[int],
        game: game_pb2.Game | None = None,
        player_ids: Sequence[str] = (),
    ) -> None:
        self.hand = hand
        self.entries = entries
        # The view lives inside the one message that tells each turn, so that it is never copied there.
        self._turn_event = Event()
        self._turn = turn = self._turn_event.turn
        self._cards, self._discarded, self._options = turn.cards, turn.discarded, turn.options
        turn.player_ids.extend(player_ids)
        self.public = turn.hand
        self.public.number = number
        self.public.game.CopyFrom(game or game_to_proto(hand.game))
        self.public.stakes.CopyFrom(stakes_to_proto(hand.stakes))
        add = self.public.players.add
        self._players = [add(entry=entry, seat=seat) for entry, seat in zip(entries, seats, strict=True)]
        self._showing: list[tuple[int, ...]] = [()] * len(entries)
        self._add_move = self.public.moves.add
        self._seen = 0
        self._round = 0
        self._has_side_pot = False
        self._faced_in_dealing: api.MishapNote | None = None

    def catch_up(self) -> list[tuple[ev.Event, api.Move | None]]:
        """Call it after each step of the hand. Returns the new events, each with its move if it is one."""
        hand, public = self.hand, self.public
        events = hand.events[self._seen :]
        self._seen += len(events)
        news = [(event, self._note(event)) for event in events]

        if len(events) == 1 and isinstance(only := events[0], _OWN_AFFAIR):
            self._show_player(only.player)
        else:
            for player in range(len(self._players)):
                self._show_player(player)
            public.phase, public.round = _PHASES[hand.stage], hand.round
            self._show_pots()
        public.price, public.pot = hand.price, hand.pot
        if hand.needs_openers or public.needs_openers:
            public.needs_openers = hand.needs_openers and hand.opener is None
            public.opener = 0 if hand.opener is None else self.entries[hand.opener]
        public.to_act = 0 if hand.turn is None else self.entries[hand.turn]
        return news

    def cards_of(self, player: int) -> list[str]:
        """For that player alone."""
        return [NAMES[card] for card in cards_seen(self.hand.seats[player], player)]

    def set_endgame(self, endgame: api.Endgame) -> None:
        self._turn.endgame.CopyFrom(endgame)

    def set_clock(self, *, bank_time_ms: int, deadline_ms: int, thinking_left_ms: int | None = None) -> None:
        """For the turn that is about to be told."""
        set_time(self._turn.bank_time, bank_time_ms)
        set_time(self.public.deadline, deadline_ms)
        if thinking_left_ms is not None:
            set_time(self._turn.thinking_left, thinking_left_ms)

    def turn_event(self, turn_id: str) -> Event:
        """For the player in turn alone: even his options tell whether he has openers. Reused next turn."""
        player = self.hand.turn
        assert player is not None
        self._turn.id = turn_id
        self._cards[:] = self.cards_of(player)
        if (discards := discards_seen(self.hand.seats[player], player)) or self._discarded:
            self._discarded[:] = [NAMES[card] for card in discards]

        legal, options = self.hand.options(), self._options
        options.Clear()
        if legal.discard:
            options.draw = True
        elif legal.look:
            options.miscount, options.asked = legal.served, len(self.hand.seats[player].discards)
        else:
            options.fold, options.check, options.call = legal.fold, legal.check, legal.call
            options.least_raise_to, options.most_raise_to = legal.least_to, legal.most_to
            if legal.bring_in:
                options.bring_in = True
        return self._turn_event

    def turn(self, turn_id: str = "") -> api.Turn:
        turn = api.Turn()
        turn.CopyFrom(self.turn_event(turn_id).turn)
        return turn

    def _note(self, event: ev.Event) -> api.Move | None:
        if isinstance(event, ev.Acted):
            kind, amount = _DEEDS[event.deed], event.bet if event.chips else 0
        elif isinstance(event, ev.Discarded):
            kind, amount = api.ACTION_KIND_DRAW, len(event.cards)
            # No one can tell whether a card that was faced in dealing is kept.
            if (faced := self._faced_in_dealing) and amount and faced.entry == self.entries[event.player]:
                del faced.cards[:]
        elif isinstance(event, ev.Declined | ev.Looked):
            kind, amount = (
                api.ACTION_KIND_LOOK if isinstance(event, ev.Looked) else api.ACTION_KIND_DECLINE,
                0,
            )
        else:
            if isinstance(event, ev.RoundBegan):
                self._round = event.number
            elif isinstance(event, ev.DealBegan):
                if event.number > 1:
                    del self.public.moves[:], self.public.mishaps[:]
                    self._faced_in_dealing = None
            elif isinstance(event, ev.BoardDealt):
                self.public.board.extend([NAMES[card] for card in seen_by(event, None).cards])
            elif isinstance(event, ev.DrawBegan):
                for shown in self._players:
                    shown.ClearField("drew")
            elif type(event) is ev.Mishap:
                self._note_mishap(seen_by(event, None))
            return None
        move = self._add_move()
        move.entry, move.kind, move.amount, move.round = self.entries[event.player], kind, amount, self._round
        if kind == api.ACTION_KIND_CALL and isinstance(event, ev.Acted) and event.deed == "bring-in":
            move.bring_in = True
        return move

    def _note_mishap(self, mishap: ev.Mishap) -> None:
        note = self.public.mishaps.add(kind=mishap.kind, cards=[NAMES[card] for card in mishap.cards])
        if mishap.player is None:
            return
        note.entry = self.entries[mishap.player]
        if mishap.kind == "faced-in-dealing":
            self._faced_in_dealing = note
        elif mishap.kind in ("too-many", "too-few"):
            note.asked, note.served = len(self.hand.seats[mishap.player].discards), mishap.count

    def _show_pots(self) -> None:
        """Only a player who is all-in makes a side pot, so most hands never count them."""
        hand = self.hand
        if self._has_side_pot:
            self._has_side_pot = False
            del self.public.gathered_pots[:]
        for seat in hand.still_in:
            if not seat.stack:
                if hand.stage != "over" and len(pots := gathered_pots(hand.seats)) > 1:
                    self._has_side_pot = True
                    self.public.gathered_pots.extend([pot.chips for pot in pots])
                return

    def _show_player(self, player: int) -> None:
        seat, shown = self.hand.seats[player], self._players[player]
        shown.stack, shown.bet, shown.put_in = seat.stack, seat.bet, seat.put_in
        shown.folded, shown.hidden = not seat.is_in, len(seat.cards) - len(seat.faced)
        if seat.drew is not None:
            shown.drew = seat.drew
        if seat.faced != self._showing[player]:
            self._showing[player] = seat.faced
            shown.showing[:] = [NAMES[card] for card in cards_seen(seat, None) if card != UNKNOWN]
