"""The Celery worker. Its task only places a crew on the process's event loop, where it plays for hours.

So no slot, prefetch or visibility timeout can starve a seat, and leases alone decide who runs a crew.
"""

import asyncio
import contextlib
import logging
import threading
import time
from concurrent.futures import CancelledError
from typing import Any

from celery import Celery

from poque.bots.crews import Crews
from poque.runtime.crews import RUN_CREW, Crew, celery_app
from poque.runtime.presence import RUNNER
from poque.runtime.service import Service
from poque.runtime.settings import Settings
from poque.runtime.telemetry import log

# How long a worker that has more than its share of the crews leaves the queue to the others.
_HOLD_BACK_S = 0.05


def serve(settings: Settings) -> None:
    asyncio.run(_serve(settings))


async def _serve(settings: Settings) -> None:
    service = Service("bots", settings, watched=["gateway", RUNNER])
    crews = Crews(service)
    service.on_leaving.append(crews.leave)
    service.spawn(crews.hold_leases())
    service.spawn(crews.share_out())
    service.spawn(_consume(celery_app(settings.redis_url, service.credentials), crews))
    await service.run()


async def _consume(app: Celery, crews: Crews) -> None:
    """Raises if Celery ends. Its thread holds nothing that matters, so the process may leave without it."""
    loop = asyncio.get_running_loop()
    ended = asyncio.Event()

    async def place(crew: Crew) -> bool:
        await crews.place(crew)
        return crews.is_ahead()

    @app.task(name=RUN_CREW, shared=False)
    def run_crew(**fields: Any) -> None:
        with contextlib.suppress(CancelledError):
            if asyncio.run_coroutine_threadsafe(place(Crew(**fields)), loop).result():
                time.sleep(_HOLD_BACK_S)

    def work() -> None:
        try:
            _worker(app).start()
        finally:
            with contextlib.suppress(RuntimeError):
                loop.call_soon_threadsafe(ended.set)

    threading.Thread(target=work, name="celery", daemon=True).start()
    await ended.wait()
    raise RuntimeError("The Celery worker has ended.")


def _worker(app: Celery) -> Any:
    for name in ("celery", "kombu"):
        logging.getLogger(name).addHandler(_ToTelemetry(logging.WARNING))
    app.set_current()
    return app.WorkController(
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
