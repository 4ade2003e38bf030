"""Logs, as lines of JSON on standard error. They name tables and entries, and never a card or a token."""

import contextlib
import logging
import sys

import structlog
from prometheus_client import start_http_server

from poque.runtime.process.settings import Settings

log: structlog.typing.FilteringBoundLogger = structlog.get_logger()


class _Lines(structlog.WriteLogger):
    """A line that cannot be written, as on a full disk, is lost. It must not end the work that logs it."""

    def msg(self, message: str) -> None:
        with contextlib.suppress(OSError):
            super().msg(message)

    debug = info = warning = error = critical = exception = msg


def start_telemetry(service: str, settings: Settings) -> None:
    def name_service(_: object, __: str, line: structlog.typing.EventDict) -> structlog.typing.EventDict:
        return {"service": service, **line}

    structlog.configure(
        processors=[
            structlog.processors.add_log_level,
            structlog.processors.TimeStamper(fmt="iso", key="time"),
            name_service,
            # Plain tracebacks: the richer kinds print local variables, which hold cards.
            structlog.processors.format_exc_info,
            structlog.processors.JSONRenderer(),
        ],
        wrapper_class=structlog.make_filtering_bound_logger(getattr(logging, settings.log_level.upper())),
        logger_factory=lambda *_: _Lines(sys.stderr),
        cache_logger_on_first_use=True,
    )
    if settings.metrics_port is not None:
        server, _ = start_http_server(settings.metrics_port, settings.internal_host)
        log.info("serving metrics", port=server.server_port)
