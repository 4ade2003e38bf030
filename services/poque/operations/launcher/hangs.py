"""Tells a process that hangs from one that is only kept waiting. deploy/watchdog.sh has the same rules."""

import contextlib
import os
import socket
from collections.abc import Iterator
from pathlib import Path

HANG_S = 20.0
# A longer gap between two looks is a stall of the supervisor's, or of the whole machine.
_LONGEST_LOOK_S = 0.5
# After so many times its patience with no hang, earlier ones are forgotten.
_FORGIVEN_AFTER = 30


class Silence:
    """How long a process has had the chance to show a sign of life, and has not."""

    def __init__(self, patience_s: float = HANG_S) -> None:
        self._least_patience_s = self._patience_s = patience_s
        self._silent_s = self._well_s = 0.0
        self._cpu_s: float | None = None
        self._has_lived = False

    def restart(self) -> None:
        self._silent_s, self._well_s, self._cpu_s, self._has_lived = 0, 0, None, False

    def is_hang(self, pid: int, passed_s: float, *, heard: bool) -> bool:
        """Each hang doubles the patience, so that work that is merely long gets done in the end."""
        passed_s = min(passed_s, _LONGEST_LOOK_S)
        self._well_s += passed_s
        if heard:
            self._silent_s, self._cpu_s, self._has_lived = 0, None, True
            if self._well_s > self._patience_s * _FORGIVEN_AFTER:
                self._patience_s = self._least_patience_s
            return False
        is_busy, cpu_s = activity(pid)
        if not self._has_lived:
            # It may be waiting for a program that it has started, such as the check of Redis's log.
            is_busy = is_busy or any(activity(each)[0] for each in _descendants(pid))
        if not is_busy:
            self._silent_s += passed_s
        elif self._has_lived and self._cpu_s is not None:
            # Time in the queue for a core or the disk is the machine's fault. Starting may take any work.
            self._silent_s += min(passed_s, max(0, cpu_s - self._cpu_s))
        self._cpu_s = cpu_s
        if self._silent_s < self._patience_s:
            return False
        self._patience_s *= 2
        return True


def activity(pid: int) -> tuple[bool, float]:
    """Whether a thread wants a core or waits for the disk, and the CPU time used. Only Linux tells."""
    is_busy, ticks = False, 0
    with contextlib.suppress(OSError):
        for thread in Path(f"/proc/{pid}/task").iterdir():
            with contextlib.suppress(OSError, IndexError):
                fields = (thread / "stat").read_bytes().rpartition(b")")[2].split()
                is_busy |= fields[0] in (b"R", b"D")
                ticks += int(fields[11]) + int(fields[12])
    return is_busy, ticks / os.sysconf("SC_CLK_TCK")


def _descendants(pid: int) -> Iterator[int]:
    with contextlib.suppress(OSError):
        for child in map(int, Path(f"/proc/{pid}/task/{pid}/children").read_bytes().split()):
            yield child
            yield from _descendants(child)


class RedisPulse:
    """Any reply will do, even that it is loading or wants a password. It never waits for one."""

    def __init__(self, port: int) -> None:
        self._port = port
        self._connection: socket.socket | None = None

    def __call__(self) -> bool:
        try:
            if self._connection is None:
                self._connection = socket.create_connection(("127.0.0.1", self._port), timeout=0.05)
                self._connection.settimeout(0)
            elif not self._connection.recv(1024):
                raise ConnectionResetError
            else:
                self._connection.send(b"PING\r\n")
                return True
            self._connection.send(b"PING\r\n")
        except BlockingIOError:
            pass
        except OSError:
            self.close()
        return False

    def close(self) -> None:
        if self._connection:
            self._connection.close()
        self._connection = None
