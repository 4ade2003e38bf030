"""The life of a service's process: connect, listen, beat, and on SIGTERM hand over and leave."""

import asyncio
import contextlib
import gc
import signal
from collections.abc import Awaitable, Callable, Collection, Coroutine
from typing import Any

import grpc
from grpc_health.v1 import health, health_pb2_grpc

from poque.errors import BadInput
from poque.runtime.cluster.presence import LAPSE_MS, Directory
from poque.runtime.cluster.roll import Roll, own_place
from poque.runtime.cluster.skew import watch_skew
from poque.runtime.process.clock import now_ms
from poque.runtime.process.credentials import read_credentials
from poque.runtime.process.metrics import READY, watch_redis_memory
from poque.runtime.process.open_files import watch_open_files
from poque.runtime.process.problems import Problems
from poque.runtime.process.pulse import start_pulse
from poque.runtime.process.settings import Settings, address
from poque.runtime.process.telemetry import log, start_telemetry
from poque.runtime.redis.connection import STORAGE_ERRORS, check_format, connect
from poque.runtime.rpc.guard import Guard, services_only
from poque.runtime.rpc.links import watch_links
from poque.runtime.rpc.peers import Peers
from poque.wire.channels import INTERNAL_MESSAGE_BYTES, Options, server_options

_LEAVING_S = 5
_SIGN_EVERY_S = 1


class Service:
    """Make one, add servicers to its `server`, spawn its background work, and await `run`.

    `watched` are the roles that it calls, or whose heartbeats it needs.
    """

    def __init__(self, role: str, settings: Settings, *, watched: Collection[str] = ()) -> None:
        start_telemetry(role, settings)
        self.role = role
        self.settings = settings
        self.credentials = read_credentials(settings.credentials)
        if self.credentials.name != role:
            raise BadInput(f"{settings.credentials} is for the {self.credentials.name}, not for the {role}.")
        self.redis = connect(settings.redis_location(), self.credentials)
        self.directory = Directory(self.redis, role, watched)
        self.problems = Problems(self.redis, self.directory.replica)
        place = own_place(settings.internal_host, settings.internal_port)
        self.roll = Roll(self.redis, role, place, self.directory.replica)
        self.peers = Peers(self.directory, self.credentials.token)
        self.health = health.aio.HealthServicer()
        self.server = self.new_server(
            Guard(services_only(self.credentials)), server_options(INTERNAL_MESSAGE_BYTES)
        )
        # Awaited in order once Redis is known to be ours, and in order on SIGTERM.
        self.on_starting: list[Callable[[], Awaitable[None]]] = []
        self.on_leaving: list[Callable[[], Awaitable[None]]] = []
        # Awaited once its address is known, and before its first heartbeat.
        self.on_listening: list[Callable[[], Awaitable[None]]] = []
        # Beside a recent heartbeat, what it takes to be ready. The metrics' thread calls these.
        self.ready_when: list[Callable[[], bool]] = []
        self._started = asyncio.Event()
        self._stopped: asyncio.Future[None] = asyncio.get_running_loop().create_future()
        self._tasks: set[asyncio.Task[None]] = set()

    def new_server(self, guard: Guard, options: Options) -> grpc.aio.Server:
        server = grpc.aio.server(interceptors=[guard], options=options)
        health_pb2_grpc.add_HealthServicer_to_server(self.health, server)
        return server

    def spawn(self, work: Coroutine[Any, Any, None]) -> asyncio.Task[None]:
        """Runs once the service has started. If it fails the process ends, to be started afresh."""

        async def when_started() -> None:
            with contextlib.closing(work):
                await self._started.wait()
                await work

        task = asyncio.create_task(when_started())
        self._tasks.add(task)
        task.add_done_callback(self._task_ended)
        return task

    def stop(self) -> None:
        if not self._stopped.done():
            self._stopped.set_result(None)

    async def run(self, *, handle_signals: bool = True) -> None:
        start_pulse()
        await check_format(self.redis)
        with contextlib.suppress(*STORAGE_ERRORS):
            await self.roll.sign()
        for step in self.on_starting:
            await step()
        port = listen(self.server, self.settings.internal_host, self.settings.internal_port)
        await self.server.start()
        self.directory.address = address(self.settings.reachable_host(), port)
        for step in self.on_listening:
            await step()
        if handle_signals:
            for number in (signal.SIGTERM, signal.SIGINT):
                asyncio.get_running_loop().add_signal_handler(number, self.stop)

        # What is loaded by now stays for good, so no collection need look at it.
        gc.freeze()
        self.spawn(self.directory.run())
        self.spawn(self.problems.run())
        self.spawn(self._stay_on_the_roll())
        self.spawn(watch_skew(self.redis, self.directory.replica, self.problems))
        self.spawn(watch_links(self.directory, self.peers, self.problems))
        self.spawn(watch_open_files(self.role, self.problems))
        if self.settings.metrics_port is not None:
            READY.set_function(self._is_ready)
            self.spawn(watch_redis_memory(self.redis))
        self._started.set()
        log.info("started", replica=self.directory.replica, address=self.directory.address)
        await self._stopped
        await self._leave()

    async def _stay_on_the_roll(self) -> None:
        while True:
            await asyncio.sleep(_SIGN_EVERY_S)
            # A Redis that keeps dying may be gone again in a second, and each of its starts must be noted.
            await self.directory.next_reading()
            with contextlib.suppress(*STORAGE_ERRORS):
                await self.roll.sign()

    def _is_ready(self) -> bool:
        own = self.directory.members[self.role].get(self.directory.replica)
        is_beating = own is not None and now_ms() - own.beat_ms < LAPSE_MS
        return is_beating and not self._stopped.done() and all(is_met() for is_met in self.ready_when)

    async def _leave(self) -> None:
        await self.health.enter_graceful_shutdown()
        with contextlib.suppress(TimeoutError, *STORAGE_ERRORS):
            async with asyncio.timeout(_LEAVING_S):
                for step in self.on_leaving:
                    await step()
                await self.roll.strike()
                await self.directory.leave()
        await self.server.stop(grace=0.1)
        # On Python 3.11 a Redis command can swallow a cancellation, so it may take more than one.
        while self._tasks:
            for task in self._tasks:
                task.cancel()
            await asyncio.wait(self._tasks, timeout=1)
        await self.redis.aclose()
        log.info("stopped")

    def _task_ended(self, task: asyncio.Task[None]) -> None:
        self._tasks.discard(task)
        if not task.cancelled() and (error := task.exception()) and not self._stopped.done():
            self._stopped.set_exception(error)


def listen(server: grpc.aio.Server, host: str, port: int, tls: grpc.ServerCredentials | None = None) -> int:
    place = address(host, port)
    try:
        return server.add_secure_port(place, tls) if tls else server.add_insecure_port(place)
    except RuntimeError:
        raise BadInput(f"Cannot listen on {place}. Is the port in use?") from None
