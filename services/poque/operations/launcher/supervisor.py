"""Keeps processes running, ends those that hang, and leaves none behind."""

import contextlib
import os
import signal
import subprocess
import threading
import time
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path

from poque.operations.launcher.hangs import Silence
from poque.operations.launcher.warden import Warden
from poque.runtime.process.pulse import PULSE_VARIABLE

_POLL_S = 0.05
_LISTEN_EVERY_S = 0.25
# A process that keeps dying is started no more often than this.
_RESTART_EVERY_S = 1.0
_STOP_S = 8
_LOG_BYTES = 16 * 1024 * 1024


@dataclass
class Child:
    command: Sequence[str]
    environment: Mapping[str, str]
    log: Path
    # Whether it has shown life since the last call. By default it writes to a pipe that it is given.
    pulse: Callable[[], bool] | None = None
    silence: Silence = field(default_factory=Silence)
    process: subprocess.Popen[bytes] | None = None
    started_at: float = 0
    deaths: int = 0
    # Its ends, to read and to write.
    pipe: tuple[int, int] = field(default_factory=os.pipe)

    def is_heard(self) -> bool:
        if self.pulse:
            return self.pulse()
        try:
            return bool(os.read(self.pipe[0], 1 << 16))
        except BlockingIOError:
            return False

    def last_words(self) -> str:
        lines = self.log.read_text(errors="replace").strip().splitlines()
        return lines[-1].removeprefix("poque: ") if lines else "It said nothing."


class Supervisor:
    def __init__(self, on_death: Callable[[str, int], None], on_hang: Callable[[str], None]) -> None:
        self.children: dict[str, Child] = {}
        self._on_death, self._on_hang = on_death, on_hang
        self._stopping = threading.Event()
        self._watcher = threading.Thread(target=self._watch, daemon=True)
        self._warden = Warden()
        self._watcher.start()

    def add(self, name: str, child: Child) -> None:
        os.set_blocking(child.pipe[0], False)
        self._start(child)
        self.children[name] = child

    def stop(self, *, last: str) -> None:
        """Asks all to stop, and the one named only after the others have."""
        self._stopping.set()
        self._watcher.join()
        running = {name: child.process for name, child in self.children.items() if child.process}
        try:
            _terminate([process for name, process in running.items() if name != last])
            _terminate([process for name, process in running.items() if name == last])
        finally:
            self._warden.kill()
            for process in running.values():
                process.wait()
            for end in (end for child in self.children.values() for end in child.pipe):
                os.close(end)

    def _start(self, child: Child) -> None:
        child.is_heard()
        child.silence.restart()
        if child.log.exists() and child.log.stat().st_size > _LOG_BYTES:
            child.log.replace(child.log.with_suffix(".old"))
        with child.log.open("ab") as log:
            child.process = subprocess.Popen(
                child.command,
                env={**child.environment, PULSE_VARIABLE: str(child.pipe[1])},
                pass_fds=[child.pipe[1]],
                stdin=subprocess.DEVNULL,
                stdout=log,
                stderr=log,
                process_group=self._warden.group,
            )
        child.started_at = time.monotonic()

    def _watch(self) -> None:
        listened_at = time.monotonic()
        while not self._stopping.wait(_POLL_S):
            if (passed_s := time.monotonic() - listened_at) >= _LISTEN_EVERY_S:
                listened_at += passed_s
                self._end_the_hung(passed_s)
            for name, child in list(self.children.items()):
                if child.process and (status := child.process.poll()) is not None:
                    child.process = None
                    child.deaths += 1
                    self._on_death(name, status)
                if not child.process and time.monotonic() - child.started_at > _RESTART_EVERY_S:
                    with contextlib.suppress(OSError):
                        self._start(child)

    def _end_the_hung(self, passed_s: float) -> None:
        for name, child in list(self.children.items()):
            if child.process and child.silence.is_hang(child.process.pid, passed_s, heard=child.is_heard()):
                self._on_hang(name)
                child.process.kill()


def _terminate(processes: list[subprocess.Popen[bytes]]) -> None:
    for process in processes:
        process.terminate()
        process.send_signal(signal.SIGCONT)
    deadline = time.monotonic() + _STOP_S
    for process in processes:
        with contextlib.suppress(subprocess.TimeoutExpired):
            process.wait(max(0, deadline - time.monotonic()))
