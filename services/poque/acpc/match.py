"""One match, as its agent knows it: the table's events become lines, and the agent's lines become actions."""

from collections import deque
from collections.abc import Callable
from typing import Protocol

from poque.acpc.lines import State, Terms, answer_in, beaten_by, mended
from poque.client import Action, Turn
from poque.v1 import table_pb2 as api
from poque.v1.event_pb2 import Event

_MOST_LINES_KEPT = 100_000
_MOST_QUOTED = 120


class Player(Protocol):
    """What a match needs of the entry."""

    def answer(self, turn: Turn, action: Action, fault: api.FaultKind.ValueType) -> None: ...

    def report(self, kind: str, message: str) -> None: ...


class Match:
    def __init__(self, entry: int, terms: Terms, player: Player) -> None:
        self._entry, self._terms, self._player = entry, terms, player
        self.has_missed_a_turn = False
        self._send: Callable[[str], None] | None = None
        self._unsent: deque[str] = deque(maxlen=_MOST_LINES_KEPT)
        self._is_given_up = self._owes_a_line = False
        self._hand = api.HandView()
        self._holes: dict[int, list[str]] = {}  # by entry
        self._told = ""  # the latest line
        self._asked: tuple[Turn, State, str] | None = None

    @property
    def is_responsive(self) -> bool:
        return self._is_given_up or (self._send is not None and not self._owes_a_line)

    # The agent's side.

    def attach(self, send: Callable[[str], None]) -> None:
        """It is told what happened while there was no agent, and asked any open turn."""
        self._send, self._owes_a_line = send, False
        while self._unsent:
            send(self._unsent.popleft())
        self._ask()

    def detach(self) -> None:
        self._send = None

    def give_up(self) -> None:
        """No agent will come. The timeout rule plays at once, so that the other player need not wait."""
        self._is_given_up = True
        self._ask()

    def hear(self, line: str) -> None:
        if not line.strip() or line[0] in "#;":
            return
        self._owes_a_line = False
        if self._asked is None or (text := answer_in(line, self._asked[2])) is None:
            self._player.report("ignored", f"The agent sent {_quoted(line)}, which answers no open turn")
            return
        (turn, state, _), self._asked = self._asked, None
        action, mending = mended(text, state, turn)
        if mending:
            played = f"a raise to {(state.gathered + action.to) * state.scale}" if action.to else "a call"
            self._player.report(mending, f"The agent sent {_quoted(line)}, which was played as {played}")
        fault = api.FAULT_KIND_ILLEGAL if mending == "invalid" else api.FAULT_KIND_UNSPECIFIED
        self._player.answer(turn, action, fault)

    # The table's side.

    def take_turn(self, turn: Turn) -> None:
        self._show(turn.hand)
        self._holes[self._entry] = turn.cards
        state = State(turn.hand, self._terms)
        self._asked = turn, state, self._line(state)
        self._ask()

    def see(self, event: Event) -> None:
        match event.WhichOneof("kind"):
            case "table_state":
                self._show(event.table_state.hand)
                self._holes[self._entry] = list(event.table_state.cards)
            case "hand_began":
                self._hand, self._holes = api.HandView(number=event.hand_began.number), {}
            case "hand_state":
                self._show(event.hand_state)
            case "cards_received":
                self._holes[self._entry] = list(event.cards_received.cards)
            case "cards_shown":
                self._holes[event.cards_shown.entry] = list(event.cards_shown.cards)
                return
            case "acted":
                self._follow(event.acted.move)
            case "hand_ended":
                self._end_hand()
            case _:
                return
        self._tell_others_turn()

    def _show(self, hand: api.HandView) -> None:
        if hand.number != self._hand.number:
            self._holes, self._asked = {}, None
        self._hand.CopyFrom(hand)
        self._holes |= {player.entry: list(player.showing) for player in hand.players if player.showing}

    def _follow(self, move: api.Move) -> None:
        self._hand.moves.append(move)
        if move.entry == self._entry:
            self._asked = None
            if move.timed_out:
                self.has_missed_a_turn = True
                self._player.report("timeouts", "The clock played a turn")

    def _tell_others_turn(self) -> None:
        """The agent's own are told only as they open, so it never thinks about one that the clock took."""
        if self._hand.players and self._holes.get(self._entry):
            state = State(self._hand, self._terms)
            if not state.is_over and state.has_its_board and state.to_act != self._position:
                self._tell(self._line(state))

    def _end_hand(self) -> None:
        if self._hand.players and (own := self._holes.get(self._entry)):
            other = self._hand.players[1 - self._position].entry
            is_showdown = self._hand.moves[-1].kind != api.ACTION_KIND_FOLD
            if is_showdown and other not in self._holes and self._terms.stands_in_for_mucked:
                self._holes[other] = beaten_by(own, self._hand)
            self._tell(self._line(State(self._hand, self._terms)))
        self._hand, self._holes = api.HandView(), {}

    @property
    def _position(self) -> int:
        return int(self._hand.players[0].entry != self._entry)

    def _line(self, state: State) -> str:
        return state.line(self._position, [self._holes.get(each.entry, []) for each in self._hand.players])

    def _tell(self, line: str) -> None:
        if line != self._told:
            self._told = line
            (self._send or self._unsent.append)(line)

    def _ask(self) -> None:
        if self._asked is None:
            return
        turn, _, line = self._asked
        if self._is_given_up:
            self._asked = None
            self._player.answer(turn, turn.default(), api.FAULT_KIND_ERROR)
        elif self._send:
            self._owes_a_line = True
            self._send(line)


def _quoted(line: str) -> str:
    return repr(line.strip()[:_MOST_QUOTED])
