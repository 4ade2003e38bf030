"""Threads for a bot's code: its calls keep their order at each table, and no table waits for another."""

import queue
import threading
from collections import deque
from collections.abc import Callable, Hashable
from dataclasses import dataclass, field
from typing import TypeAlias

Job: TypeAlias = Callable[[], object]

_IDLE_S = 10.0
# On Windows, Ctrl-C does not break into a wait.
_BLINK_S = 0.25


@dataclass(eq=False)
class _Worker:
    # The lane to serve next. None ends it.
    inbox: "queue.SimpleQueue[Hashable | None]" = field(default_factory=queue.SimpleQueue)


@dataclass
class _Lane:
    jobs: deque[Job]
    worker: _Worker


class Lanes:
    """A lane has a thread only while it has jobs, and a thread that is not needed ends.

    With `lent`, the caller must run `serve`. Its thread is then used whenever it is free.
    """

    def __init__(self, *, lent: bool = False) -> None:
        self._lock = threading.Lock()
        self._busy: dict[Hashable, _Lane] = {}
        self._lent = _Worker()
        self._idle = [self._lent] if lent else []
        self._is_closed = False

    def put(self, key: Hashable, job: Job) -> None:
        with self._lock:
            if lane := self._busy.get(key):
                lane.jobs.append(job)
            elif not self._is_closed:
                self._busy[key] = _Lane(deque([job]), self._worker_for(key))

    def is_busy(self, key: Hashable) -> bool:
        return key in self._busy

    def replace_thread(self, key: Hashable) -> None:
        """The lane goes on without the job that it is running."""
        with self._lock:
            if lane := self._busy.get(key):
                lane.worker = self._worker_for(key)

    def drop(self, key: Hashable) -> None:
        """Forgets the jobs that have not begun."""
        with self._lock:
            self._busy.pop(key, None)

    def serve(self) -> None:
        """Runs jobs in the calling thread until `close`."""
        self._work(self._lent)

    def close(self) -> None:
        with self._lock:
            self._is_closed = True
            self._busy.clear()
            while self._idle:
                self._idle.pop().inbox.put(None)

    def _worker_for(self, key: Hashable) -> _Worker:
        if self._idle:
            worker = self._lent if self._lent in self._idle else self._idle[-1]
            self._idle.remove(worker)
        else:
            worker = _Worker()
            # A daemon, so that one which hangs cannot keep the program alive.
            threading.Thread(target=self._work, args=[worker], name="poque-bot", daemon=True).start()
        worker.inbox.put(key)
        return worker

    def _work(self, worker: _Worker) -> None:
        while (key := self._next_lane(worker)) is not None:
            while job := self._next_job(worker, key):
                job()

    def _next_lane(self, worker: _Worker) -> Hashable | None:
        while True:
            try:
                return worker.inbox.get(timeout=_BLINK_S if worker is self._lent else _IDLE_S)
            except queue.Empty:
                with self._lock:
                    if worker is not self._lent and worker in self._idle:
                        self._idle.remove(worker)
                        return None

    def _next_job(self, worker: _Worker, key: Hashable) -> Job | None:
        with self._lock:
            if (lane := self._busy.get(key)) and lane.worker is worker:
                if lane.jobs:
                    return lane.jobs.popleft()
                del self._busy[key]
            if self._is_closed:
                worker.inbox.put(None)
            else:
                self._idle.append(worker)
            return None
