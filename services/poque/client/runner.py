"""One stream that plays any number of entries, and outlives its connections."""

import asyncio
import contextlib
import random
from collections.abc import Callable, Container, Iterable
from typing import TypeAlias

import grpc

from poque.client.abilities import own_abilities
from poque.client.action import WIRE_KINDS, Action
from poque.client.ending import Ending
from poque.client.trouble import Report, Trouble
from poque.client.turn import Turn
from poque.errors import Code, Refusal
from poque.v1.event_pb2 import GAP_REWOUND, Event
from poque.v1.play_pb2 import Join, PlayRequest, PlayResponse, Receipt
from poque.v1.table_pb2 import FAULT_KIND_ILLEGAL, FAULT_KIND_UNSPECIFIED, FaultKind
from poque.wire.status import refusal_of

Stream: TypeAlias = "grpc.aio.StreamStreamCall[PlayRequest, PlayResponse]"

# Four heartbeats.
SILENCE_S = 20.0
_FIRST_PAUSE_S, _LONGEST_PAUSE_S = 0.05, 1.0
_REPEAT_S = 0.25
# How long a cut may wait, to share a message with an answer.
_CUT_WAIT_S = 0.01
PASSING = (Code.UNAVAILABLE, Code.RESOURCE_EXHAUSTED, Code.INTERNAL)


def longer_pause(pause_s: float) -> float:
    """Before the next try at a stream."""
    return min(max(2 * pause_s, _FIRST_PAUSE_S), _LONGEST_PAUSE_S)


class Runner:
    """Tells each turn and each other event once, in order, and sees each answer through to its receipt.

    `open_stream` calls PlayService.Play. `on_turn` gets an entry and its turn, and must see that `answer` is
    called, at once or later. No callback may block, and all methods are for the thread of the event loop.
    A `join` that declares no abilities is given the SDK's own. Set `leagues` to add those, if the program can
    hold a turn at several tables for one entry: it must ask `is_open`, and not look in `open_turns`.
    `on_event` is spared the kinds of event that are `unwanted`, such as "turn_began".
    """

    def __init__(
        self,
        open_stream: Callable[[], Stream],
        join: Join,
        *,
        on_turn: Callable[[int, Turn], None],
        on_event: Callable[[Event], None],
        on_trouble: Report,
        leagues: bool = False,
        unwanted: Container[str | None] = (),
    ) -> None:
        if not join.HasField("abilities"):
            join.abilities.CopyFrom(own_abilities())
        join.abilities.leagues |= leagues
        self._open_stream, self._join, self._plays_leagues = open_stream, join, join.abilities.leagues
        self._on_turn, self._on_event, self._on_trouble = on_turn, on_event, on_trouble
        self._unwanted = unwanted
        # The turn that each entry has yet to answer. In a league, the latest of them.
        self.open_turns: dict[int, Turn] = {}
        # All that are open, by entry and table.
        self._asked: dict[tuple[int, int], Turn] = {}
        self._open: set[Turn] = set()
        self._unconfirmed: dict[str, tuple[Turn, Action, FaultKind.ValueType]] = {}
        # The turn that was answered last in each seat. Its receipt can overtake the news that it began again.
        self._answered: dict[tuple[int, int], str] = {}
        self._request = PlayRequest()
        self._to_send = asyncio.Event()
        self._stream: Stream | None = None
        self._pause_s = 0.0

    async def run(self) -> None:
        """Returns when the tournament is over. Raises a Refusal that trying again would not mend."""
        while True:
            try:
                await self._converse()
            except grpc.RpcError as error:
                refusal = refusal_of(error)
            except Refusal as raised:
                refusal = raised
            except TimeoutError:
                refusal = Refusal(Code.UNAVAILABLE, "UNREACHABLE", "The stream has fallen silent.")
            except asyncio.CancelledError:
                # Cancelling a call, or closing its channel, looks to its reader like his own cancellation.
                if (task := asyncio.current_task()) and task.cancelling():
                    raise
                await asyncio.sleep(_FIRST_PAUSE_S)
                continue
            else:
                return
            if refusal.reason == "STREAM_REPLACED" or refusal.code not in PASSING:
                raise refusal
            if not self._pause_s:
                message = f"The stream was lost ({refusal.reason}). Reconnecting."
                self._on_trouble(Trouble("disconnected", message))
            self._pause_s = longer_pause(self._pause_s)
            await asyncio.sleep(self._pause_s * random.uniform(0.5, 1))

    @property
    def turns_open(self) -> int:
        """How many wait for their answers."""
        return len(self._open)

    def is_open(self, turn: Turn) -> bool:
        """Whether it still waits for its answer."""
        return turn in self._open

    def answer(
        self,
        entry: int,
        turn: Turn,
        action: Action,
        stands_in_for: FaultKind.ValueType = FAULT_KIND_UNSPECIFIED,
    ) -> bool:
        """Says whether the turn was still open. If it was not, nothing is sent.

        Give `stands_in_for` if the action takes the place of the bot's error or illegal answer.
        """
        if self._asked.get((entry, turn.table)) is not turn:
            return False
        self._close(entry, turn)
        self._answered[entry, turn.table] = turn_id = turn.message.id
        self._send(turn_id, turn, action, stands_in_for)
        return True

    def cut(self, table: int, commitment: str, text: str) -> None:
        """It gets no receipt, and is not sent again if the stream is lost."""
        request = self._request
        if not request.cuts:
            asyncio.get_running_loop().call_later(_CUT_WAIT_S, self._send_unless_sent, request)
        request.cuts.add(table=table, commitment=commitment, text=text)

    def reopen(self) -> None:
        """Opens the stream afresh, which brings back all of its entries that are absent."""
        if self._stream is not None:
            self._stream.cancel()

    async def _converse(self) -> None:
        self._stream = stream = self._open_stream()
        ending = Ending(stream)
        self._request = PlayRequest()
        self._repeat(list(self._unconfirmed))
        writing = asyncio.create_task(self._write(stream))
        clock = asyncio.get_running_loop().time
        try:
            async with asyncio.timeout(SILENCE_S) as silence:
                heard_s = clock()
                async for response in stream:
                    # A new timer for each message would cost more than an action does.
                    if clock() - heard_s > SILENCE_S / 100:
                        heard_s = clock()
                        silence.reschedule(heard_s + SILENCE_S)
                    self._take(response)
        except grpc.aio.AioRpcError as error:
            if (status := await ending.behind(error)).code() != grpc.StatusCode.OK:
                raise status from None
        finally:
            writing.cancel()
            stream.cancel()

    async def _write(self, stream: Stream) -> None:
        # The reader learns why the stream ended.
        with contextlib.suppress(grpc.RpcError, asyncio.InvalidStateError):
            await stream.write(PlayRequest(join=self._join))
            while True:
                await self._to_send.wait()
                self._to_send.clear()
                request, self._request = self._request, PlayRequest()
                await stream.write(request)

    def _send_unless_sent(self, request: PlayRequest) -> None:
        if request is self._request:
            self._to_send.set()

    def _take(self, response: PlayResponse) -> None:
        self._pause_s = 0.0
        for receipt in response.receipts[:]:
            if receipt.HasField("error"):
                self._refused(receipt)
            else:
                self._unconfirmed.pop(receipt.turn_id, None)
        for event in response.events[:]:
            if (kind := event.WhichOneof("kind")) == "turn":
                self._turn_came(event.to_entry, Turn(event.turn, table=event.table))
                continue
            if kind in ("acted", "welcome"):
                self._close_turns_ended_by(event, kind)
            if kind not in self._unwanted:
                self._on_event(event)
        if cursor := response.cursor:
            self._join.cursor = cursor

    def _turn_came(self, entry: int, turn: Turn) -> None:
        """A turn that starts again after an outage is not a new question."""
        turn_id, seat = turn.message.id, (entry, turn.table)
        earlier = self._asked.get(seat)
        if turn_id in self._unconfirmed:
            self._repeat([turn_id])
        elif earlier is not None and earlier.id == turn_id:
            earlier.message = turn.message
        elif self._answered.get(seat) != turn_id:
            # Outside a league an entry has one seat, so a turn at its new table ends any at the old.
            if ended := earlier if self._plays_leagues else self.open_turns.get(entry):
                self._close(entry, ended)
            self._open.add(turn)
            self.open_turns[entry] = self._asked[seat] = turn
            self._on_turn(entry, turn)

    def _close(self, entry: int, turn: Turn) -> None:
        del self._asked[entry, turn.table]
        self._open.remove(turn)
        if self.open_turns.get(entry) is turn:
            del self.open_turns[entry]

    def _close_turns_ended_by(self, event: Event, kind: str) -> None:
        if kind == "acted" and self._asked:
            acted = event.acted
            entry = acted.move.entry
            if (turn := self._asked.get((entry, event.table))) and turn.id == acted.turn_id:
                self._close(entry, turn)
        elif kind == "welcome" and event.welcome.gap == GAP_REWOUND:
            self.open_turns.clear()
            self._asked.clear()
            self._open.clear()
            self._unconfirmed.clear()
            self._answered.clear()

    def _refused(self, receipt: Receipt) -> None:
        error = receipt.error
        if error.code in PASSING:
            asyncio.get_running_loop().call_later(_REPEAT_S, self._repeat, [receipt.turn_id])
        elif sent := self._unconfirmed.pop(receipt.turn_id, None):
            turn, action, _ = sent
            illegal = error.reason != "TURN_NOT_OPEN"
            self._on_trouble(Trouble("illegal" if illegal else "late", error.message))
            if illegal and action != turn.default():
                self._send(receipt.turn_id, turn, turn.default(), FAULT_KIND_ILLEGAL)

    def _repeat(self, turn_ids: Iterable[str]) -> None:
        for turn_id in turn_ids:
            if sent := self._unconfirmed.get(turn_id):
                self._send(turn_id, *sent)

    def _send(self, turn_id: str, turn: Turn, action: Action, stands_in_for: FaultKind.ValueType) -> None:
        self._unconfirmed[turn_id] = turn, action, stands_in_for
        message = self._request.actions.add()
        message.turn_id = turn_id
        message.kind = WIRE_KINDS[action.kind]
        if action.to:
            message.raise_to = action.to
        if action.discards:
            message.discards.extend(action.discards)
        if stands_in_for:
            message.stands_in_for = stands_in_for
        self._to_send.set()
