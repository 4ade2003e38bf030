"""A hand as messages. Every card in them has passed through `rules.views`."""

from collections.abc import Sequence
from functools import lru_cache

from poque.narration.turn_times import TurnTimes
from poque.rules import events as ev
from poque.rules.actions import Options
from poque.rules.cards import UNKNOWN, names
from poque.rules.hand import Hand
from poque.rules.pots import gathered_pots
from poque.rules.seat import Seat
from poque.rules.stakes import Stakes
from poque.rules.views import cards_seen, discards_seen, seen_by
from poque.v1 import game_pb2
from poque.v1 import table_pb2 as api
from poque.wire.fields import CardsField, Fields
from poque.wire.game import game_to_proto, stakes_to_proto

_VIEW, _PLAYER, _MOVE = Fields(api.HandView), Fields(api.Player), Fields(api.Move)
_TURN, _OPTIONS = Fields(api.Turn), Fields(api.Options)
_BOARD, _SHOWING, _HELD, _DISCARDED = map(
    CardsField, (_VIEW.board, _PLAYER.showing, _TURN.cards, _TURN.discarded)
)
_NO_TIMES = TurnTimes()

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
# Beside a bet and a discard, the events that the view takes note of.
_NOTED = {ev.RoundBegan, ev.BoardDealt, ev.DealBegan, ev.Mishap, ev.Looked, ev.Declined}
_OWN_AFFAIR = (ev.Acted, ev.Discarded)


@lru_cache(maxsize=256)
def _stakes_field(stakes: Stakes) -> bytes:
    return _VIEW.stakes.holding(stakes_to_proto(stakes))


@lru_cache(maxsize=2048)
def _options_field(legal: Options, asked: int) -> bytes:
    if legal.discard:
        return _TURN.options.holding(api.Options(draw=True))
    if legal.look:
        return _TURN.options.holding(api.Options(miscount=legal.served, asked=asked))
    parts = (
        _OPTIONS.fold[legal.fold],
        _OPTIONS.check[legal.check],
        _OPTIONS.call[legal.call],
        _OPTIONS.least_raise_to[legal.least_to],
        _OPTIONS.most_raise_to[legal.most_to],
        _OPTIONS.bring_in[legal.bring_in],
    )
    return _TURN.options.of(b"".join(parts))


class HandViews:
    """Keeps the public HandView as serialized parts, of which an action changes only a few.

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
        dead_button: int = 0,
    ) -> None:
        self.hand, self.number, self.entries = hand, number, entries
        self.pot = self.to_act = 0
        self.gathered_pots: Sequence[int] = ()
        # Of the latest turn that was told.
        self.times = _NO_TIMES
        self._seen = self._round = 0
        self._needs_openers = False
        self._mishaps: list[api.MishapNote] = []
        self._faced_in_dealing: api.MishapNote | None = None

        self._terms = (
            _VIEW.number[number]
            + _VIEW.game.holding(game or game_to_proto(hand.game))
            + _stakes_field(hand.stakes)
        )
        self._places = [
            _PLAYER.entry[entry] + _PLAYER.seat[seat] for entry, seat in zip(entries, seats, strict=True)
        ]
        self._players = [b""] * len(entries)
        self._stage = self._jack_pot = self._moves = self._board = self._side_pots_and_mishaps = b""
        self._dead_button, self._endgame = _VIEW.dead_button[dead_button], b""
        self._player_ids = b"".join(map(_TURN.player_ids.of, map(str.encode, player_ids)))

    def catch_up(self, *, timed_out: bool = False, refused: bool = False) -> list[tuple[ev.Event, bytes]]:
        """Call it after each step of the hand. Returns the new events, each with its Move if it is one.

        `timed_out` and `refused` mark the step's first move.
        """
        hand, news = self.hand, []
        events = hand.events[self._seen :]
        self._seen += len(events)
        for event in events:
            if move := self._note(event):
                if timed_out or refused:
                    move = _marked(move, timed_out=timed_out, refused=refused)
                    timed_out = refused = False
                self._moves += _VIEW.moves.of(move)
            news.append((event, move))

        if len(events) != 1 or not isinstance(only := events[0], _OWN_AFFAIR):
            self._players = list(map(self._shown, hand.seats))
            self._stage = _VIEW.phase[_PHASES[hand.stage]] + _VIEW.round[hand.round]
            self._count_pots()
        elif hand.turn is None or isinstance(only, ev.Discarded) or only.deed != "check":
            self._players[only.player] = self._shown(hand.seats[only.player])
        if self.gathered_pots or self._mishaps or self._side_pots_and_mishaps:
            rest = api.HandView(gathered_pots=self.gathered_pots, mishaps=self._mishaps)
            self._side_pots_and_mishaps = rest.SerializeToString()
        if hand.needs_openers or self._needs_openers:
            self._needs_openers = hand.needs_openers and hand.opener is None
            opener = 0 if hand.opener is None else self.entries[hand.opener]
            self._jack_pot = _VIEW.opener[opener] + _VIEW.needs_openers[self._needs_openers]
        self.to_act = 0 if hand.turn is None else self.entries[hand.turn]
        return news

    def set_endgame(self, endgame: api.Endgame) -> None:
        self._endgame = _TURN.endgame.holding(endgame)

    def stop_clock(self) -> None:
        self.times = _NO_TIMES

    def public(self) -> api.HandView:
        return api.HandView.FromString(self.public_bytes())

    def public_bytes(self) -> bytes:
        parts = (
            self._terms,
            b"".join(self._players),
            self._stage,
            _VIEW.price[self.hand.price],
            _VIEW.pot[self.pot],
            self._jack_pot,
            self._moves,
            _VIEW.to_act[self.to_act],
            self.times.in_view,
            self._board,
            self._dead_button,
            self._side_pots_and_mishaps,
        )
        return b"".join(parts)

    def cards_of(self, player: int) -> list[str]:
        """For that player alone."""
        return names(cards_seen(self.hand.seats[player], player))

    def turn(self, turn_id: str = "") -> api.Turn:
        return api.Turn.FromString(self.turn_bytes(turn_id))

    def turn_bytes(self, turn_id: str) -> bytes:
        """For the player in turn alone: even their options tell whether they have openers."""
        player = self.hand.turn
        assert player is not None
        seat = self.hand.seats[player]
        discards, legal = discards_seen(seat, player), self.hand.options()
        parts = (
            _TURN.id.saying(turn_id),
            _TURN.hand.of(self.public_bytes()),
            _HELD.of(cards_seen(seat, player)),
            _options_field(legal, len(seat.discards) if legal.look else 0),
            _DISCARDED.of(discards) if discards else b"",
            self._player_ids,
            self.times.in_turn,
            self._endgame,
        )
        return b"".join(parts)

    def _note(self, event: ev.Event) -> bytes:
        """Returns its Move, if it is one."""
        if isinstance(event, ev.Acted):
            self.pot += event.chips
            move = self._move(event.player, _DEEDS[event.deed], event.bet if event.chips else 0)
            return move + _MOVE.bring_in[True] if event.deed == "bring-in" else move
        if isinstance(event, ev.Discarded):
            # No one can tell whether a card that was faced in dealing is kept.
            if (
                (faced := self._faced_in_dealing)
                and event.cards
                and faced.entry == self.entries[event.player]
            ):
                del faced.cards[:]
            return self._move(event.player, api.ACTION_KIND_DRAW, len(event.cards))
        if type(event) not in _NOTED:
            return b""
        if isinstance(event, ev.RoundBegan):
            self._round = event.number
        elif isinstance(event, ev.BoardDealt):
            self._board += _BOARD.of(seen_by(event, None).cards)
        elif isinstance(event, ev.DealBegan) and event.number > 1:
            self._moves, self._mishaps, self._faced_in_dealing = b"", [], None
        elif isinstance(event, ev.Mishap):
            self._note_mishap(seen_by(event, None))
        elif isinstance(event, ev.Looked):
            return self._move(event.player, api.ACTION_KIND_LOOK, 0)
        elif isinstance(event, ev.Declined):
            return self._move(event.player, api.ACTION_KIND_DECLINE, 0)
        return b""

    def _move(self, player: int, kind: int, amount: int) -> bytes:
        return (
            _MOVE.entry[self.entries[player]]
            + _MOVE.kind[kind]
            + _MOVE.amount[amount]
            + _MOVE.round[self._round]
        )

    def _note_mishap(self, mishap: ev.Mishap) -> None:
        self._mishaps.append(note := api.MishapNote(kind=mishap.kind, cards=names(mishap.cards)))
        if mishap.player is None:
            return
        note.entry = self.entries[mishap.player]
        if mishap.kind == "faced-in-dealing":
            self._faced_in_dealing = note
        elif mishap.kind in ("too-many", "too-few"):
            note.asked, note.served = len(self.hand.seats[mishap.player].discards), mishap.count

    def _count_pots(self) -> None:
        """Only a player who is all-in makes a side pot, so most hands never count them."""
        hand = self.hand
        self.pot, self.gathered_pots = hand.pot, ()
        for seat in hand.still_in:
            if not seat.stack:
                if hand.stage != "over" and len(pots := gathered_pots(hand.seats)) > 1:
                    self.gathered_pots = [pot.chips for pot in pots]
                return

    def _shown(self, seat: Seat) -> bytes:
        parts = (
            self._places[seat.player],
            _PLAYER.stack[seat.stack],
            _PLAYER.bet[seat.bet],
            _PLAYER.put_in[seat.put_in],
            _PLAYER.folded[not seat.is_in],
            _SHOWING.of([card for card in cards_seen(seat, None) if card != UNKNOWN]) if seat.faced else b"",
            _PLAYER.hidden[len(seat.cards) - len(seat.faced)],
            b"" if seat.drew is None else _PLAYER.drew[seat.drew],
        )
        return _VIEW.players.of(b"".join(parts))


def _marked(move: bytes, *, timed_out: bool, refused: bool) -> bytes:
    marked = api.Move.FromString(move)
    marked.timed_out, marked.refused = timed_out, refused
    return marked.SerializeToString()
