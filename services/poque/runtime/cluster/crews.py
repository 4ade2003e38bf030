"""The Celery queue on which the tournament service asks for a runner for a crew of house bots."""

import asyncio
from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

import msgspec
from celery import Celery
from kombu.exceptions import OperationalError

from poque.runtime.cluster.crew_name import crew_name
from poque.runtime.cluster.presence import RUNNER
from poque.runtime.process.clock import now_ms
from poque.runtime.process.credentials import Credentials
from poque.runtime.process.service import Service
from poque.runtime.process.telemetry import log
from poque.runtime.redis.connection import STORAGE_ERRORS, tls_options
from poque.runtime.redis.keys import UNRUN_CREWS_KEY
from poque.stored import shapes

RUN_CREW = "poque.run_crew"
# A task that no runner has answered by then is taken for lost, with the worker that had fetched it.
_ASK_AGAIN_MS = 1_000
_EXPIRES_S = 10


@dataclass(frozen=True)
class Crew:
    tournament_id: str
    number: int
    # The entries that each strategy plays.
    entries: dict[str, list[int]]
    # Whether its bots take a moment to think.
    human_pace: bool

    def to_task(self) -> Any:
        return msgspec.to_builtins(msgspec.convert(self, shapes.Crew, from_attributes=True))

    @staticmethod
    def from_task(arguments: dict[str, Any]) -> "Crew":
        return msgspec.convert(msgspec.convert(arguments, shapes.Crew), Crew, from_attributes=True)


def celery_app(redis_url: str, credentials: Credentials) -> Celery:
    # Given a rediss:// URL, kombu checks no certificate, and drops any settings for TLS but the URL's own.
    tls = tls_options(redis_url)
    broker = redis_url.replace("rediss://", "redis://", 1).partition("?")[0] if tls else redis_url
    app = Celery("poque", broker=broker, set_as_current=False)
    app.conf.update(
        broker_use_ssl=tls,
        broker_user=credentials.name,
        broker_password=credentials.redis_password,
        broker_transport_options={
            "global_keyprefix": "bots:",
            "socket_timeout": 5,
            "socket_connect_timeout": 2,
            # Leases bring a lost task back far sooner than the broker would.
            "ack_emulation": False,
            "interval_start": 0.1,
            "interval_step": 0,
            "interval_max": 0.1,
        },
        broker_connection_max_retries=None,
        broker_connection_retry_on_startup=True,
        task_default_queue="crews",
        task_ignore_result=True,
        task_publish_retry=False,
        worker_enable_remote_control=False,
        worker_prefetch_multiplier=1,
    )
    return app


async def enqueue(app: Celery, crew: Crew) -> None:
    await asyncio.to_thread(app.send_task, RUN_CREW, kwargs=crew.to_task(), expires=_EXPIRES_S)


class CrewQueue:
    """For a service that watches the roles RUNNER and "bots"."""

    def __init__(self, service: Service) -> None:
        self._directory, self._redis = service.directory, service.redis
        self._app = celery_app(service.settings.redis_location(), service.credentials)
        self._asked_ms: dict[str, int] = {}

    async def ensure_runner(self, tournament_id: str, number: int, crew: Callable[[], Crew]) -> None:
        """Enqueues the crew if its lease has lapsed. Call it every beat: it is cheap when all is well."""
        name, now = crew_name(tournament_id, number), now_ms()
        runner = self._directory.members[RUNNER].get(name)
        if runner and runner.alive:
            return
        self._asked_ms = {
            asked: at_ms for asked, at_ms in self._asked_ms.items() if 0 <= now - at_ms < _ASK_AGAIN_MS
        }
        if name in self._asked_ms:
            return
        self._asked_ms[name] = now
        try:
            if self._directory.alive("bots"):
                await enqueue(self._app, crew())
            noting = self._redis.pipeline(transaction=False)
            noting.zadd(UNRUN_CREWS_KEY, {name: now})
            noting.zremrangebyscore(UNRUN_CREWS_KEY, 0, now - _EXPIRES_S * 1000)
            await noting.execute()
        except (OperationalError, *STORAGE_ERRORS) as error:
            log.warning("a crew could not be enqueued", crew=name, error=str(error))
