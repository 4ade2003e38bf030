"""A trial for each rule of the stream. It returns a remark, if it has one, or raises the client's Fault.

Most end by seeing the client play on, so that a fault which takes a turn to show is laid to the right trial.
"""

import asyncio
import contextlib
from collections.abc import Iterator

from poque.client_check import meddling
from poque.client_check.findings import Fault, Unfinished
from poque.client_check.run import Run
from poque.client_check.tournaments import LEAGUE_MATCHES
from poque.client_check.traffic import SentTurn
from poque.errors import Code, Refusal
from poque.v1.play_pb2 import FollowRequest
from poque.v1.play_pb2_grpc import PlayServiceStub

_TURNS = 3
# Longer than the short pause before a client reconnects, so that its first try fails.
_OUTAGE_S = 2.0
# How long a client that is still running is watched for a stream that it should not open.
_QUIET_S = 3.0
_MOST_TURNS_BEFORE_MOVE = 200


async def join(run: Run) -> str:
    return "It plays by " + ("Play." if "Play" in run.traffic.calls else "Follow and Act.")


async def unknown_event(run: Run) -> None:
    run.relay.edit = meddling.with_unknown_events
    with _after("Each turn came behind an event of an unknown kind."):
        await run.plays(_TURNS)


async def late_answer(run: Run) -> None:
    async def time_out(sent: SentTurn) -> None:
        run.relay.intercept, sent.is_open = None, False
        await run.relay.act_for_client(sent.turn, sent.turn.default())
        raise Refusal(
            Code.FAILED_PRECONDITION, "TURN_NOT_OPEN", "That turn timed out. Wait for your next turn."
        )

    sent = await meddling.intercept_action(run, time_out)
    with _after(f"Its answer to turn {sent.turn.id} was refused with TURN_NOT_OPEN."):
        await run.plays(_TURNS)


async def repeated_turn(run: Run) -> str:
    run.relay.edit = meddling.with_turns_repeated
    with _after("Each turn was sent twice, with the same id."):
        await run.plays(_TURNS)
        run.relay.stop_meddling()
        await run.plays(_TURNS)
    for sent in run.traffic.played[-2 * _TURNS :]:
        if any(answer != sent.answers[0] for answer in sent.answers):
            return f"It gave turn {sent.turn.id} two different answers. Only the first is played."
    return ""


async def reconnect(run: Run) -> None:
    await meddling.hold_turns(run)
    with _after("Its connection was cut."):
        _cut(run)
        await _resumes(run)


async def cursor(run: Run) -> str:
    await run.plays(_TURNS)
    await meddling.hold_turns(run)
    traffic = run.traffic
    # It must have handled the messages before a turn that it answered. It may not have read the very last.
    handled = set(traffic.cursors[traffic.played[-_TURNS].cursors_before :])
    _cut(run)
    await _resumes(run)
    join = traffic.joins[-1]
    if not join.cursor and join.turns_only:
        return "It sent none, and with `turns_only` it needs none."
    if not join.cursor:
        raise Fault("It reconnected with no cursor, and so lost the events that came while it was cut off.")
    if join.cursor not in handled:
        raise Fault(f"It resumed from {join.cursor[:80]}, though it had answered turns that came after that.")
    return ""


async def passing_errors(run: Run) -> None:
    for refusal in (
        Refusal(Code.RESOURCE_EXHAUSTED, "READER_STALLED", "Open this stream again with your last cursor."),
        Refusal(Code.INTERNAL, "INTERNAL", "The platform failed. Try again."),
    ):
        await meddling.hold_turns(run)
        with _after(f"Its stream was ended with {refusal.code.name}."):
            run.relay.send(refusal)
            run.relay.stop_meddling()
            await _resumes(run)


async def lost_action(run: Run) -> None:
    sent = await meddling.intercept_action(run, meddling.lost)
    await asyncio.sleep(meddling.SETTLE_S)
    with _after(f"Its connection was cut, and its answer to turn {sent.turn.id} never arrived."):
        _cut(run)
        await _resumes(run)


async def busy(run: Run) -> None:
    async def refuse(_: SentTurn) -> None:
        run.relay.intercept = None
        raise Refusal(Code.RESOURCE_EXHAUSTED, "TOO_MANY_REQUESTS", "Slow down and try again.")

    sent = await meddling.intercept_action(run, refuse)
    with _after(f"Its answer to turn {sent.turn.id} was refused with RESOURCE_EXHAUSTED."):
        await run.plays(_TURNS)


async def expired_cursor(run: Run) -> None:
    await meddling.hold_turns(run)
    with _after("Its cursor had expired, so it was sent a welcome with `gap` set, and its open turn."):
        _cut(run)
        run.relay.expired_cursors = set(run.traffic.cursors)
        await _resumes(run)


async def restart(run: Run) -> None:
    await meddling.hold_turns(run)
    _cut(run)
    run.cable.unplug()
    await asyncio.gather(run.venue.restart_gateway(run.tournament_id), asyncio.sleep(_OUTAGE_S))
    await run.cable.plug_in()
    with _after("The gateway was killed, and refused connections until it was back."):
        # gRPC's own pause between tries grows with the outage, and is longer than any turn after a long one.
        await _resumes(run, run.options.start_s)


async def replaced(run: Run) -> None:
    await meddling.hold_turns(run)
    traffic = run.traffic
    joins, request = len(traffic.joins), FollowRequest(join=traffic.joins[-1])
    newer = PlayServiceStub(run.venue.channel).Follow(request, metadata=run.venue.client.metadata)
    try:
        await run.platform_brings(lambda: traffic.was_replaced)
        await _stays_quiet(run, joins)
    finally:
        newer.cancel()
    if len(traffic.joins) > joins:
        raise Fault("It joined again after STREAM_REPLACED, and so took its seat back from the newer stream.")


async def move(run: Run) -> None:
    await run.plays(_TURNS)
    traffic, client = run.traffic, run.opponents.client_entry
    table, played = traffic.played[-1].table, len(traffic.played)
    entries = await run.venue.entries(run.tournament_id)
    neighbour = next(entry for entry in entries if entry.table == table and entry.number != client)
    await run.venue.withdraw(run.tournament_id, neighbour.number)
    with _after(f"Its table, {table}, was broken, and it was seated at another."):
        await run.plays(
            until=lambda: (
                traffic.played[-1].table != table or len(traffic.played) > played + _MOST_TURNS_BEFORE_MOVE
            )
        )
        if traffic.played[-1].table == table:
            raise Unfinished("The private platform did not break the client's table.")
        await run.plays(_TURNS)


async def end(run: Run) -> str:
    await run.plays(1)
    traffic = run.traffic
    joins = len(traffic.joins)
    await run.venue.withdraw(run.tournament_id, 1)
    with _after("It won the tournament."):
        await run.plays(until=lambda: traffic.is_done or traffic.ended_with_ok)
        # One more stream may be an honest look at how things stand.
        await _stays_quiet(run, joins + 1)
        if len(traffic.joins) > joins + 1:
            raise Fault("Its stream ended with OK, and it kept opening it again.")
        if run.process.status:
            raise Fault(f"It {run.process.exit_words}.")
    return "It was still running, and opened no stream." if run.process.status is None else ""


async def league(run: Run) -> None:
    # The first time, some of the turns may be its first in their matches.
    for _ in range(2):
        ids = await _open_every_match(run)
        with _after(f"It was sent a turn in each of {LEAGUE_MATCHES} matches at once."):
            await _answers_all(run, ids)


async def league_lost_actions(run: Run) -> None:
    ids = await _open_every_match(run)
    await meddling.intercept_action(run, meddling.lost)
    await asyncio.sleep(meddling.SETTLE_S)
    with _after(f"Its connection was cut, and its answers in {LEAGUE_MATCHES} matches never arrived."):
        _cut(run)
        await _answers_all(run, ids)


async def _open_every_match(run: Run) -> list[str]:
    """Sends the client a turn at each of its tables, in one message. Returns their ids."""
    kept = await meddling.hold_turns(run, LEAGUE_MATCHES)
    run.relay.stop_meddling()
    run.relay.send(kept)
    return [event.turn.id for event in meddling.turns_in(kept)]


async def _answers_all(run: Run, turn_ids: list[str]) -> None:
    turns = run.traffic.turns
    await run.platform_brings(lambda: all(id in turns for id in turn_ids))
    await run.answers([turns[id] for id in turn_ids])


def _cut(run: Run) -> None:
    """Breaks the client's connections. What was kept from it is lost, and the next is left alone."""
    run.cable.cut()
    run.relay.send(Refusal(Code.UNAVAILABLE, "UNAVAILABLE", "The connection was lost."))
    run.relay.stop_meddling()


async def _resumes(run: Run, seconds: float | None = None) -> None:
    joins, seconds = len(run.traffic.joins), seconds or run.options.patience_s
    if not await run.until(lambda: len(run.traffic.joins) > joins, seconds):
        raise Fault(f"It did not join again within {seconds:g} s.")
    await run.plays(_TURNS)


async def _stays_quiet(run: Run, most_joins: int) -> None:
    """Until it has exited, or has joined too often, or has had the time to."""
    await run.until(
        lambda: run.process.status is not None or len(run.traffic.joins) > most_joins, _QUIET_S, may_exit=True
    )


@contextlib.contextmanager
def _after(what: str) -> Iterator[None]:
    """Begins the message of a fault with what was done to the client."""
    try:
        yield
    except Fault as fault:
        raise Fault(f"{what} {fault}", point=fault.point, kind=fault.kind) from None
