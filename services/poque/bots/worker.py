"""The Celery worker. Its task only places a crew on the process's event loop, where it plays for hours.

So no slot, prefetch or visibility timeout can starve a seat, and leases alone decide who runs a crew.
"""

import asyncio
import contextlib
import logging
import threading
import time
from collections.abc import Callable
from concurrent.futures import CancelledError
from typing import Any

from celery import Celery

from poque.bots.crews import Crews
from poque.bots.repertoire import Survey
from poque.bots.strategy_host import StrategyHost
from poque.runtime.cluster.crews import RUN_CREW, Crew, celery_app, enqueue
from poque.runtime.cluster.presence import RUNNER
from poque.runtime.process.service import Service
from poque.runtime.process.settings import Settings
from poque.runtime.process.telemetry import log

# How long a worker that has more than its share of the crews leaves the queue to the others.
_HOLD_BACK_S = 0.05


def serve(settings: Settings) -> None:
    asyncio.run(_serve(settings))


async def _serve(settings: Settings) -> None:
    service = Service("bots", settings, watched=["gateway", RUNNER])
    survey = Survey(service)
    service.on_starting.append(survey.publish)
    service.spawn(survey.keep_looking())
    service.spawn(survey.keep_publishing())
    crews = Crews(service, StrategyHost(survey.note))
    service.on_leaving.append(crews.leave)
    service.spawn(crews.hold_leases())
    service.spawn(crews.share_out())
    consumer = _Consumer(celery_app(settings.redis_location(), service.credentials), crews)
    # A worker that beats is taken for one that can be given crews.
    service.on_starting.append(consumer.start)
    service.spawn(consumer.watch())
    await service.run()


class _Consumer:
    """Celery's thread. It holds nothing that matters, so the process may leave without it."""

    def __init__(self, app: Celery, crews: Crews) -> None:
        self._app, self._crews = app, crews
        self._loop = asyncio.get_running_loop()
        self._is_consuming: asyncio.Queue[bool] = asyncio.Queue()

        @app.task(name=RUN_CREW, shared=False)
        def run_crew(**fields: Any) -> None:
            crew = Crew.from_task(fields)
            with contextlib.suppress(CancelledError):
                if asyncio.run_coroutine_threadsafe(self._place(crew), self._loop).result():
                    time.sleep(_HOLD_BACK_S)

    async def start(self) -> None:
        threading.Thread(target=self._work, name="celery", daemon=True).start()
        if not await self._is_consuming.get():
            raise RuntimeError("The Celery worker could not start.")

    async def watch(self) -> None:
        await self._is_consuming.get()
        raise RuntimeError("The Celery worker has ended.")

    async def _place(self, crew: Crew) -> bool:
        """Returns whether to hold back."""
        if self._crews.take_spared(crew):
            # Redis serves whoever has waited longest, which can be this worker every time. Now it is not.
            await enqueue(self._app, crew)
        else:
            await self._crews.place(crew)
        return self._crews.is_ahead()

    def _work(self) -> None:
        try:
            _worker(self._app, lambda _: self._tell(is_consuming=True)).start()
        finally:
            self._tell(is_consuming=False)

    def _tell(self, *, is_consuming: bool) -> None:
        with contextlib.suppress(RuntimeError):
            self._loop.call_soon_threadsafe(self._is_consuming.put_nowait, is_consuming)


def _worker(app: Celery, on_ready: Callable[[object], None]) -> Any:
    for name in ("celery", "kombu"):
        logging.getLogger(name).addHandler(_ToTelemetry(logging.WARNING))
    app.set_current()
    return app.WorkController(
        ready_callback=on_ready,
        pool_cls="solo",
        concurrency=1,
        # No limit: each task is done before the next is fetched, and a limit makes the consumer doze between.
        prefetch_multiplier=0,
        without_gossip=True,
        without_mingle=True,
        without_heartbeat=True,
    )


class _ToTelemetry(logging.Handler):
    def emit(self, record: logging.LogRecord) -> None:
        error = repr(record.exc_info[1]) if record.exc_info else ""
        log.log(min(record.levelno, logging.ERROR), "celery", detail=record.getMessage().strip(), error=error)
