"""Latency as players feel it. Each has an account and a connection of his own, and gets every event."""

import asyncio
import gc
import random
import resource
import statistics
import subprocess
import sys
import time
from collections import Counter
from collections.abc import Callable

import grpc

from bench import echo
from bench.report import report
from poque.client import Client
from poque.operations.launcher import Platform
from poque.plan import make_plan
from poque.runtime.process import open_files
from poque.v1 import account_pb2, director_pb2, play_pb2, table_pb2
from poque.v1.event_pb2 import Event
from poque.v1.play_pb2_grpc import PlayServiceStub
from poque.wire.plan import plan_to_proto

_SEATS = 6
_CROWD, _WARM_UP_S, _CROWD_S = 2000, 10, 30
# The soft limit on open files that the platform starts under.
_SHELLS_FILES = 256

_NO_PROXY = ("grpc.enable_http_proxy", 0)


class Room:
    """A tournament whose stakes stay so low that no one is ever out."""

    def __init__(self, platform: Platform, players: int, think_s: Callable[[], float]) -> None:
        self.sent_at: dict[str, float] = {}
        self.last_sent_at = 0.0
        self.dropped = 0
        self._platform, self._think_s = platform, think_s
        with Client(platform.address, platform.director_token) as director:
            wanted = account_pb2.CreateAccountsRequest(accounts=[{"name": f"P{n}"} for n in range(players)])
            self._issued = director.accounts.CreateAccounts(wanted).accounts
            levels = [{"blind": 1, "hands": 10_000}]
            plan = {"name": "Bench", "game": "draw-1895", "pace": "fast", "stack": 10**6, "levels": levels}
            request = director_pb2.CreateTournamentRequest(settings=plan_to_proto(make_plan(plan)))
            for each in self._issued:
                request.settings.entries.roster.add(account_id=each.account.id)
            self._id = director.director.CreateTournament(request).tournament.id

    async def play(self, hear: Callable[[Event], None], until: Callable[[], bool]) -> None:
        seats = []
        for each in self._issued:
            joined = asyncio.Event()
            seats.append(asyncio.create_task(self._sit(each.token, joined, hear)))
            if len(seats) % 20 == 0 or len(seats) == len(self._issued):
                await asyncio.wait_for(joined.wait(), 60)
        gc.freeze()
        with Client(self._platform.address, self._platform.director_token) as director:
            request = director_pb2.StartTournamentRequest(tournament_id=self._id)
            await asyncio.to_thread(director.director.StartTournament, request)
        while not until():
            await asyncio.sleep(0.2)
        self.dropped = sum(seat.done() for seat in seats)
        for seat in seats:
            seat.cancel()
        await asyncio.gather(*seats, return_exceptions=True)

    async def _sit(self, token: str, joined: asyncio.Event, hear: Callable[[Event], None]) -> None:
        options = [("grpc.use_local_subchannel_pool", 1), ("grpc.enable_retries", 0), _NO_PROXY]
        async with grpc.aio.insecure_channel(self._platform.address, options) as channel:
            stream = PlayServiceStub(channel).Play(metadata=(("authorization", f"Bearer {token}"),))
            await stream.write(play_pb2.PlayRequest(join={"tournament_id": self._id}))
            async with asyncio.TaskGroup() as thinking:
                async for response in stream:
                    joined.set()
                    for event in response.events:
                        hear(event)
                        if event.HasField("turn"):
                            thinking.create_task(self._answer(stream, event.turn))

    async def _answer(self, stream: grpc.aio.StreamStreamCall, turn: table_pb2.Turn) -> None:
        if think_s := self._think_s():
            await asyncio.sleep(think_s)
        action = table_pb2.Action(
            turn_id=turn.id, kind="ACTION_KIND_DRAW" if turn.options.draw else "ACTION_KIND_CALL"
        )
        if not turn.options.draw and not turn.options.call:
            action.kind, action.raise_to = table_pb2.ACTION_KIND_RAISE, turn.options.least_raise_to
        self.last_sent_at = self.sent_at[turn.id] = time.perf_counter()
        await stream.write(play_pb2.PlayRequest(actions=[action]))


class Stopwatch:
    """From an action's sending until all at its table have been told."""

    def __init__(self, room: Room, after_s: float = 0) -> None:
        self.waits: list[float] = []
        self._room, self._after_s = room, after_s
        self._told: Counter[str] = Counter()
        self._players_at: dict[int, int] = {}

    def playing_s(self) -> float:
        sent_at = self._room.sent_at
        return time.perf_counter() - next(iter(sent_at.values())) if sent_at else 0

    def hear(self, event: Event) -> None:
        if event.HasField("acted"):
            assert not event.acted.move.timed_out
            self._told[turn_id := event.acted.turn_id] += 1
            if self._told[turn_id] == self._players_at[event.table] and self.playing_s() > self._after_s:
                self.waits.append(time.perf_counter() - self._room.sent_at[turn_id])
        elif event.HasField("hand_state"):
            self._players_at[event.table] = len(event.hand_state.players)


async def _echo_ms() -> float:
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE}
    with subprocess.Popen([sys.executable, "-m", echo.__name__], **pipes) as server:
        async with grpc.aio.insecure_channel(
            f"127.0.0.1:{int(server.stdout.readline())}", [_NO_PROXY]
        ) as channel:
            call, waits = channel.unary_unary(echo.METHOD), []
            for _ in range(3000):
                began = time.perf_counter()
                await call(b"x" * 16)
                waits.append(time.perf_counter() - began)
    return statistics.median(waits) * 1000


def one_table() -> None:
    waits: list[float] = []
    with Platform() as platform:
        room = Room(platform, _SEATS, think_s=lambda: 0)

        def hear(event: Event) -> None:
            if event.HasField("turn") and room.last_sent_at:
                waits.append(time.perf_counter() - room.last_sent_at)

        asyncio.run(room.play(hear, until=lambda: len(waits) >= 3000))
    ours, bare = statistics.median(waits) * 1000, asyncio.run(_echo_ms())
    figures = f"median {ours:.2f} ms, a bare unary echo {bare:.2f} ms: {ours / bare:.1f}x"
    report("One table, action to next turn", figures, "at most 8x", met=ours <= 8 * bare)


def crowd(players: int = _CROWD) -> None:
    _, most_files = resource.getrlimit(resource.RLIMIT_NOFILE)
    resource.setrlimit(resource.RLIMIT_NOFILE, (_SHELLS_FILES, most_files))
    with Platform() as platform:
        # For the players' ends of the connections. The platform's processes have started without it.
        open_files.raise_limit()
        room = Room(platform, players, think_s=lambda: random.uniform(0.5, 1.5))
        watch = Stopwatch(room, after_s=_WARM_UP_S)
        asyncio.run(room.play(watch.hear, until=lambda: watch.playing_s() > _WARM_UP_S + _CROWD_S))
    waits = watch.waits
    cuts = statistics.quantiles(waits, n=100)
    p50, p99 = cuts[49] * 1000, cuts[98] * 1000
    figures = f"{len(waits):,} actions, median {p50:.1f} ms, p99 {p99:.1f} ms, {room.dropped} dropped"
    target = "p99 at most 100 ms, no one dropped"
    report(
        f"{players:,} players from a soft limit of {_SHELLS_FILES} files, action to all told",
        figures,
        target,
        met=p99 <= 100 and not room.dropped,
    )
