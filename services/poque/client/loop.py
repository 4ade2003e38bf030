"""The event loop on which blocking code's streams run."""

import asyncio
import threading


def _new_loop() -> asyncio.AbstractEventLoop:
    try:
        import uvloop  # faster, but not installed on Windows
    except ImportError:
        return asyncio.new_event_loop()
    return uvloop.new_event_loop()


class _SharedLoop:
    """One for all of a process's streams: gRPC hands events to any loop that it has known, even closed."""

    def __init__(self) -> None:
        self._loop: asyncio.AbstractEventLoop | None = None
        self._lock = threading.Lock()

    def get(self) -> asyncio.AbstractEventLoop:
        with self._lock:
            if self._loop is None:
                self._loop = _new_loop()
                threading.Thread(target=self._loop.run_forever, name="poque", daemon=True).start()
            return self._loop


LOOP = _SharedLoop()
