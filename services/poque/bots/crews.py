"""The crews that one worker runs, and their leases."""

import asyncio
import contextlib
from collections import Counter

from prometheus_client import Gauge

from poque.bots.seats import Seats
from poque.bots.strategy_host import StrategyHost
from poque.client.runner import Stream
from poque.errors import Code, Refusal
from poque.runtime.cluster.crew_name import crew_name
from poque.runtime.cluster.crews import Crew
from poque.runtime.cluster.presence import BEAT_MS, RUNNER
from poque.runtime.process.service import Service
from poque.runtime.process.telemetry import log
from poque.runtime.redis.connection import STORAGE_ERRORS
from poque.v1.play_pb2_grpc import PlayServiceStub

_CREWS = Gauge("poque_bot_crews", "The crews of house bots that this worker runs.")
# Longer than it takes a crew to find its next runner.
_SHARE_OUT_S = 3


class Crews:
    """For a service that watches the roles "gateway" and RUNNER."""

    def __init__(self, service: Service, host: StrategyHost) -> None:
        self._service, self._directory = service, service.directory
        self._host = host
        self._running: dict[str, asyncio.Task[None]] = {}
        # A heartbeat that crossed a letting-go would take the lease again.
        self._leases = asyncio.Lock()
        self._leaving = False
        # The crew that was last let go for another worker to take.
        self._spared = ""
        _CREWS.set_function(lambda: len(self._running))

    async def place(self, crew: Crew) -> None:
        """Does nothing if the crew has a runner. If this fails, the tournament asks again."""
        name = crew_name(crew.tournament_id, crew.number)
        with contextlib.suppress(*STORAGE_ERRORS):
            async with self._leases:
                if self._leaving or name in self._running or not any(crew.entries.values()):
                    return
                if await self._directory.hold(RUNNER, [name]):
                    self._running[name] = self._service.spawn(self._run(name, crew))

    def take_spared(self, crew: Crew) -> bool:
        """True once, for a crew that comes straight back after this worker let it go."""
        if self._spared != crew_name(crew.tournament_id, crew.number):
            return False
        self._spared = ""
        return self.is_ahead()

    def is_ahead(self, by: int = 1) -> bool:
        """Whether another live worker runs so many crews fewer."""
        held = Counter(member.holder for member in self._directory.alive(RUNNER).values())
        others = self._directory.alive(self._directory.role).keys() - {self._directory.replica}
        return any(held[other] + by <= len(self._running) for other in others)

    async def hold_leases(self) -> None:
        while True:
            await asyncio.sleep(BEAT_MS / 1000)
            # Without Redis no one else can take a lease either, so the crews stay.
            with contextlib.suppress(*STORAGE_ERRORS):
                async with self._leases:
                    held = await self._directory.hold(RUNNER, list(self._running)) if self._running else set()
                    for name in self._running.keys() - held:
                        log.warning("another worker has taken a crew", crew=name)
                        self._running.pop(name).cancel()

    async def share_out(self) -> None:
        """Lets one crew go at a time, to be enqueued again, until a worker that came later has its share."""
        while True:
            await asyncio.sleep(_SHARE_OUT_S)
            if self.is_ahead(by=2):
                self._spared, running = next(reversed(self._running.items()))
                running.cancel()
                with contextlib.suppress(*STORAGE_ERRORS):
                    await self._let_go([self._spared])

    async def leave(self) -> None:
        self._leaving = True
        for task in self._running.values():
            task.cancel()
        await self._host.close()
        await self._let_go(list(self._running))

    async def _run(self, name: str, crew: Crew) -> None:
        log.info("running a crew", crew=name, seats=sum(map(len, crew.entries.values())))
        try:
            await Seats(crew, self._host.named, self._open_stream).runner.run()
        except Refusal as refusal:
            log.warning("a crew was turned away", crew=name, reason=refusal.reason)
            # The tournament asks again at once, and the next try should not follow as quickly.
            await asyncio.sleep(BEAT_MS / 1000)
        with contextlib.suppress(*STORAGE_ERRORS):
            await self._let_go([name])

    async def _let_go(self, names: list[str]) -> None:
        async with self._leases:
            for name in names:
                self._running.pop(name, None)
            # Only those that are still ours.
            for name in await self._directory.hold(RUNNER, names):
                await self._directory.let_go(RUNNER, name)

    def _open_stream(self) -> Stream:
        peers = self._service.peers
        if (address := peers.any_address("gateway")) is None:
            raise Refusal(Code.UNAVAILABLE, "UNAVAILABLE", "No gateway is up.")
        return PlayServiceStub(peers.channel(address)).Play(metadata=peers.metadata)
