"""Telling the operator of a strategy's faults: each is counted, and a few are logged."""

import time

from prometheus_client import Counter

from poque.client.trouble import Trouble, place_of
from poque.runtime.process.telemetry import log

_FAULTS = Counter("poque_bot_faults", "Turns that a house bot lost to its strategy.", ["strategy", "kind"])
# A broken strategy may fail thousands of times a second.
_LOG_EVERY_S = 10.0
_logged_at: dict[tuple[str, str], float] = {}


def report_fault(strategy: str, kind: str, detail: str = "") -> None:
    """The detail must name no card."""
    _FAULTS.labels(strategy, kind).inc()
    now = time.monotonic()
    if now - _logged_at.get((strategy, kind), -_LOG_EVERY_S) >= _LOG_EVERY_S:
        _logged_at[strategy, kind] = now
        log.warning("a strategy lost its turn", strategy=strategy, kind=kind, detail=detail)


def report_trouble(strategy: str, trouble: Trouble) -> None:
    report_fault(strategy, trouble.kind, place_of(trouble.error) if trouble.error else "")
