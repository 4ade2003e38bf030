"""What the relay is made to do to messages and actions, where the platform cannot be asked to."""

import asyncio
from collections.abc import Awaitable, Callable

from poque.client_check.run import Run
from poque.client_check.traffic import SentTurn
from poque.v1.event_pb2 import Event
from poque.v1.play_pb2 import PlayResponse
from poque.v1.table_pb2 import Action

# Field 2000, holding a message whose field 1 is the text "new". No message of the API has such a field.
_UNKNOWN_FIELD = b"\x82\x7d\x05\x0a\x03new"
# For what has been sent to arrive, so that a trial breaks no more than it means to.
SETTLE_S = 0.2


def turns_in(message: PlayResponse) -> list[Event]:
    return [event for event in message.events if event.HasField("turn")]


def with_unknown_events(message: PlayResponse) -> list[PlayResponse]:
    """Each turn gains an unknown field, and follows an unknown event and unknown news of the tournament."""
    events = []
    for event in message.events:
        if event.HasField("turn"):
            news = Event()
            news.tournament.time.GetCurrentTime()
            news.tournament.MergeFromString(_UNKNOWN_FIELD)
            events += [Event.FromString(_UNKNOWN_FIELD), news]
            event.turn.MergeFromString(_UNKNOWN_FIELD)
        events.append(event)
    return [PlayResponse(events=events, cursor=message.cursor)]


def with_turns_repeated(message: PlayResponse) -> list[PlayResponse]:
    turns = turns_in(message)
    return [message, PlayResponse(events=turns, cursor=message.cursor)] if turns else [message]


async def hold_turns(run: Run, count: int = 1) -> PlayResponse:
    """Keeps back everything from the client's next turn on, and returns it once `count` turns are open.

    The client is then waiting, with a receipt for every action. The hold lasts until the meddling stops.
    """
    traffic, kept = run.traffic, PlayResponse()

    def hold(message: PlayResponse) -> list[PlayResponse]:
        if not kept.events and not turns_in(message):
            return [message]
        kept.MergeFrom(message)
        traffic.changed.set()
        return []

    run.relay.edit = hold
    await run.plays(until=lambda: len({event.turn.id for event in turns_in(kept)}) >= count)
    await run.answers(traffic.open_turns)
    await asyncio.sleep(SETTLE_S)
    return kept


async def intercept_action(run: Run, fate: Callable[[SentTurn], Awaitable[None]]) -> SentTurn:
    """Waits for the client's next action, which meets this fate. So do any more, until the meddling stops."""
    caught: list[SentTurn] = []

    async def intercept(action: Action) -> None:
        caught.append(sent := run.traffic.turns[action.turn_id])
        run.traffic.changed.set()
        await fate(sent)

    run.relay.intercept = intercept
    await run.plays(until=lambda: caught)
    return caught[0]


async def lost(_: SentTurn) -> None:
    """The fate of an action that never arrives."""
    await asyncio.Event().wait()
