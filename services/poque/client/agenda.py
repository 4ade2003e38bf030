"""An account's own stream, which outlives its connections."""

import asyncio
import random
from collections.abc import Callable
from typing import NoReturn

import grpc

from poque.client import runner
from poque.client.endpoint import Endpoint
from poque.client.trouble import Report, Trouble
from poque.v1.agenda_pb2 import AccountEvent
from poque.v1.play_pb2 import FollowAccountRequest
from poque.v1.play_pb2_grpc import PlayServiceStub
from poque.wire.status import refusal_of


async def follow_account(
    endpoint: Endpoint,
    request: FollowAccountRequest,
    on_event: Callable[[AccountEvent], None],
    report: Report,
) -> NoReturn:
    """Raises a Refusal that trying again would not mend. Each outage is reported once."""
    pause_s, clock = 0.0, asyncio.get_running_loop().time
    async with endpoint.asyncio_channel() as channel:
        while True:
            stream = PlayServiceStub(channel).FollowAccount(request, metadata=endpoint.metadata)
            reason = "UNREACHABLE"
            try:
                async with asyncio.timeout(runner.SILENCE_S) as silence:
                    async for response in stream:
                        silence.reschedule(clock() + runner.SILENCE_S)
                        pause_s = 0.0
                        for event in response.events:
                            on_event(event)
            except grpc.RpcError as error:
                if (refusal := refusal_of(error)).code not in runner.PASSING:
                    raise refusal from None
                reason = refusal.reason
            except TimeoutError:
                pass
            finally:
                stream.cancel()
            if not pause_s:
                report(
                    Trouble(
                        "disconnected", f"No news from {endpoint.address} ({reason}). Trying until there is."
                    )
                )
            pause_s = runner.longer_pause(pause_s)
            await asyncio.sleep(pause_s * random.uniform(0.5, 1))
