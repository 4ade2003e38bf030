"""One table before a large gallery. The spectators are in a process of their own."""

import asyncio
import gc
import multiprocessing
import random
import statistics
import time
from collections import Counter
from multiprocessing.connection import Connection

import grpc

from bench.latency import Room, Stopwatch, hang_up, issue_accounts, own_channel, started_from_a_shell
from bench.report import report
from poque.v1.play_pb2 import WatchRequest
from poque.v1.play_pb2_grpc import PlayServiceStub

_SEATS, _SPECTATORS = 6, 1000
_WARM_UP_S, _MEASURED_S = 2, 30
# Time for the last action that is measured to reach everyone.
_LINGER_S = 2


def one_table_watched() -> None:
    ours, theirs = multiprocessing.Pipe()
    with started_from_a_shell() as platform:
        room = Room(platform, _SEATS, think_s=lambda: random.uniform(0.05, 0.15))
        tokens = [each.token for each in issue_accounts(platform, "Spectator", _SPECTATORS)]
        arguments = platform.address, room.id, tokens, theirs
        multiprocessing.get_context("spawn").Process(target=_gallery, args=arguments, daemon=True).start()
        theirs.close()
        ours.recv()
        watch = Stopwatch(room, after_s=_WARM_UP_S)
        asyncio.run(room.play(watch.hear, until=lambda: watch.playing_s() > _WARM_UP_S + _MEASURED_S))
        ours.send("stop")
        all_told_at, dropped = ours.recv()
    measure, target = f"{_SPECTATORS:,} spectators of one table, its players", "p99 at most 100 ms"
    report(measure, watch.words(), target, met=watch.p99_ms() <= 100 and not room.dropped)
    # The players may have left before the very last was sent.
    turns = list(room.sent_at.items())[:-1]
    lags = [all_told_at[turn_id] - sent_at for turn_id, sent_at in turns if turn_id in all_told_at]
    figures = f"median {statistics.median(lags) * 1000:.0f} ms, longest {max(lags) * 1000:.0f} ms"
    is_whole = not dropped and len(lags) == len(turns)
    report("  action to every spectator told", figures, "all hear every action", met=is_whole)


def _gallery(address: str, tournament_id: str, tokens: list[str], pipe: Connection) -> None:
    """Says when all are watching. Once stopped, gives when all had heard of each turn, and how many left."""
    told, all_told_at = Counter[str](), {}

    async def watch(channel: grpc.aio.Channel, token: str, joined: asyncio.Event) -> None:
        request = WatchRequest(tournament_id=tournament_id, tables=[1])
        metadata = (("authorization", f"Bearer {token}"),)
        async for response in PlayServiceStub(channel).Watch(request, metadata=metadata):
            joined.set()
            for event in response.events:
                if event.HasField("acted"):
                    told[turn_id := event.acted.turn_id] += 1
                    if told[turn_id] == len(tokens):
                        all_told_at[turn_id] = time.perf_counter()

    async def run() -> None:
        streams, channels = [], [own_channel(address) for _ in tokens]
        for channel, token in zip(channels, tokens, strict=True):
            streams.append(asyncio.create_task(watch(channel, token, joined := asyncio.Event())))
            if len(streams) % 20 == 0 or len(streams) == len(tokens):
                await asyncio.wait_for(joined.wait(), 60)
        gc.freeze()
        pipe.send("watching")
        await asyncio.to_thread(pipe.recv)
        await asyncio.sleep(_LINGER_S)
        dropped = sum(stream.done() for stream in streams)
        await hang_up(streams, channels)
        pipe.send((all_told_at, dropped))

    asyncio.run(run())
