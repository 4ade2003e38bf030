"""Latency as players feel it. Each has an account and a connection of their own, and gets every event."""

import asyncio
import gc
import itertools
import random
import resource
import statistics
import subprocess
import sys
import time
from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager

import grpc
import psutil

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
from poque.words import counted

_SEATS = 6
_WARM_UP_S, _CROWD_S = 10, 30
# The soft limit on open files that the platform starts under.
_SHELLS_FILES = 256

_NO_PROXY = ("grpc.enable_http_proxy", 0)


@contextmanager
def started_from_a_shell(**replicas: int) -> Iterator[Platform]:
    _, most_files = resource.getrlimit(resource.RLIMIT_NOFILE)
    resource.setrlimit(resource.RLIMIT_NOFILE, (_SHELLS_FILES, most_files))
    with Platform(replicas=replicas) as platform:
        # For the players' ends of the connections. The platform's processes have started without it.
        open_files.raise_limit()
        yield platform


def issue_accounts(platform: Platform, name: str, count: int) -> Sequence[account_pb2.IssuedAccount]:
    with Client(platform.address, platform.director_token) as director:
        wanted = account_pb2.CreateAccountsRequest(accounts=[{"name": f"{name}{n}"} for n in range(count)])
        return director.accounts.CreateAccounts(wanted).accounts


def own_channel(address: str) -> grpc.aio.Channel:
    options = [("grpc.use_local_subchannel_pool", 1), ("grpc.enable_retries", 0), _NO_PROXY]
    return grpc.aio.insecure_channel(address, options)


async def hang_up(streams: Sequence[asyncio.Task[None]], channels: Sequence[grpc.aio.Channel]) -> None:
    """The tasks go first, since closing a channel looks through every task there is."""
    for stream in streams:
        stream.cancel()
    await asyncio.gather(*streams, return_exceptions=True)
    if others := asyncio.all_tasks() - {asyncio.current_task()}:
        await asyncio.wait(others, timeout=2)
    gc.unfreeze()
    gc.collect()
    for channel in channels:
        await channel.close()


class Room:
    """A tournament whose stakes stay so low that no one is ever out. Its players share out the gateways."""

    def __init__(self, platform: Platform, players: int, think_s: Callable[[], float]) -> None:
        self.sent_at: dict[str, float] = {}
        self.last_sent_at = 0.0
        self.dropped = 0
        self._platform, self._think_s = platform, think_s
        self._issued = issue_accounts(platform, "P", players)
        with Client(platform.address, platform.director_token) as director:
            levels = [{"blind": 1, "hands": 10_000}]
            plan = {"name": "Bench", "game": "draw-1895", "pace": "fast", "stack": 10**6, "levels": levels}
            request = director_pb2.CreateTournamentRequest(settings=plan_to_proto(make_plan(plan)))
            for each in self._issued:
                request.settings.entries.roster.add(account_id=each.account.id)
            self.id = director.director.CreateTournament(request).tournament.id

    async def play(self, hear: Callable[[Event], None], until: Callable[[], bool]) -> None:
        seats, channels = [], []
        for each, address in zip(self._issued, itertools.cycle(self._platform.addresses)):
            joined = asyncio.Event()
            channels.append(channel := own_channel(address))
            seats.append(asyncio.create_task(self._sit(channel, each.token, joined, hear)))
            if len(seats) % 20 == 0 or len(seats) == len(self._issued):
                await asyncio.wait_for(joined.wait(), 60)
        gc.freeze()
        with Client(self._platform.address, self._platform.director_token) as director:
            request = director_pb2.StartTournamentRequest(tournament_id=self.id)
            await asyncio.to_thread(director.director.StartTournament, request)
        while not until():
            await asyncio.sleep(0.2)
        self.dropped = sum(seat.done() for seat in seats)
        await hang_up(seats, channels)

    async def _sit(
        self, channel: grpc.aio.Channel, token: str, joined: asyncio.Event, hear: Callable[[Event], None]
    ) -> None:
        stream = PlayServiceStub(channel).Play(metadata=(("authorization", f"Bearer {token}"),))
        await stream.write(play_pb2.PlayRequest(join={"tournament_id": self.id}))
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

    def p99_ms(self) -> float:
        return statistics.quantiles(self.waits, n=100)[98] * 1000

    def words(self) -> str:
        median = f"median {statistics.median(self.waits) * 1000:.1f} ms"
        return (
            f"{len(self.waits):,} actions, {median}, p99 {self.p99_ms():.1f} ms, {self._room.dropped} dropped"
        )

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


def crowd() -> None:
    _crowd(2000, think_s=(0.5, 1.5), gateways=1)


def big_crowd() -> None:
    for gateways in 1, 2:
        _crowd(5000, think_s=(2, 8), gateways=gateways)


def _crowd(players: int, think_s: tuple[float, float], gateways: int) -> None:
    with started_from_a_shell(gateway=gateways) as platform:
        room = Room(platform, players, think_s=lambda: random.uniform(*think_s))
        watch = Stopwatch(room, after_s=_WARM_UP_S)
        processes = [psutil.Process(platform.pid(name)) for name in platform.names if "gateway" in name]
        loads = []

        def is_over() -> bool:
            if not watch.waits or watch.playing_s() > _WARM_UP_S + _CROWD_S:
                # Each reading is of the time since the last.
                loads[:] = [(each.cpu_percent(), each.memory_info().rss) for each in processes]
                return bool(watch.waits)
            return False

        asyncio.run(room.play(watch.hear, until=is_over))
    who = f"{players:,} players thinking {think_s[0]} to {think_s[1]} s on {counted(gateways, 'gateway')}"
    target, met = "p99 at most 100 ms, no one dropped", watch.p99_ms() <= 100 and not room.dropped
    report(f"{who}, action to all told", watch.words(), target, met=met)
    each = ", and ".join(f"{cpu:.0f}% of a core and {memory / 1e6:.0f} MB" for cpu, memory in loads)
    report(f"  each gateway, from a soft limit of {_SHELLS_FILES} files", each)
