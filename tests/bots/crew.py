"""One crew, run as the worker runs it, against a scripted server."""

import asyncio
import contextlib

from google.protobuf.duration_pb2 import Duration

from poque.bots.seats import Seats
from poque.bots.strategy_host import StrategyHost
from poque.runtime.cluster.crews import Crew
from poque.v1.event_pb2 import Event
from tests.client.scripted import scripted_server


@contextlib.asynccontextmanager
async def crew_of(entries, *, turn_ms=30_000, human_pace=False, strategies=None):
    """Yields the crew's call, and the queue of its later ones."""
    host = StrategyHost()
    own = {name: host.in_process(name, strategy) for name, strategy in (strategies or {}).items()}
    async with scripted_server() as (calls, open_stream):
        seats = Seats(
            Crew("t", 1, entries, human_pace), lambda name: own.get(name) or host.named(name), open_stream
        )
        running = asyncio.create_task(seats.runner.run())
        try:
            call, welcome = await calls.get(), Event()
            turn = Duration(seconds=turn_ms // 1000, nanos=turn_ms % 1000 * 10**6)
            welcome.welcome.tournament.settings.clock.turn.CopyFrom(turn)
            await call.send(welcome)
            yield call, calls
        finally:
            running.cancel()
            await asyncio.wait([running])
            await host.close()
