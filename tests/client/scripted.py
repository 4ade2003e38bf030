"""A real gRPC server whose every message the test chooses, for the faults that a platform seldom shows."""

import asyncio
import contextlib

import grpc

from poque.errors import Refusal
from poque.v1 import play_pb2, play_pb2_grpc
from poque.v1.event_pb2 import Event
from poque.wire.status import abort
from tests.client.turns import turn_message


def turn_event(id, entry=2, **fields):
    table = id.partition(".")[0]
    return Event(table=int(table) if table.isdigit() else 1, to_entry=entry, turn=turn_message(id, **fields))


class Call:
    def __init__(self, context, join):
        self.context, self.join = context, join
        self.ending = asyncio.get_running_loop().create_future()

    async def send(self, *events, **fields):
        await self.context.write(play_pb2.PlayResponse(events=events, **fields))

    async def actions(self, count=None):
        """Those of the next request, or of as many requests as hold `count`."""
        actions = list((await self.context.read()).actions)
        while count and len(actions) < count:
            actions += (await self.context.read()).actions
        return actions

    def end(self, code=None, reason=""):
        self.ending.set_result(code and Refusal(code, reason, "As the script says."))


class Script(play_pb2_grpc.PlayServiceServicer):
    def __init__(self):
        self.calls = asyncio.Queue()

    async def Play(self, requests, context):
        self.calls.put_nowait(call := Call(context, (await context.read()).join))
        if refusal := await call.ending:
            await abort(context, refusal)


@contextlib.asynccontextmanager
async def scripted_server():
    """Yields a queue of the calls that come, and a function that makes one."""
    server, script = grpc.aio.server(), Script()
    play_pb2_grpc.add_PlayServiceServicer_to_server(script, server)
    port = server.add_insecure_port("127.0.0.1:0")
    await server.start()
    try:
        async with grpc.aio.insecure_channel(f"127.0.0.1:{port}") as channel:
            yield script.calls, play_pb2_grpc.PlayServiceStub(channel).Play
    finally:
        await server.stop(None)
