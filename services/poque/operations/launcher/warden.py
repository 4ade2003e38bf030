"""A process group that cannot outlive us."""

import contextlib
import os
import signal
import subprocess


class Warden:
    """A shell that leads the group. Its input closes when we end, however we end, and it kills the group.

    A group of their own also keeps Ctrl-C from its members, so that they can be stopped in order.
    """

    def __init__(self) -> None:
        self._shell = subprocess.Popen(
            ["/bin/sh", "-c", "trap '' TERM; read _; kill -KILL 0"],
            stdin=subprocess.PIPE,
            stdout=subprocess.DEVNULL,
            stderr=subprocess.DEVNULL,
            process_group=0,
        )
        self.group = self._shell.pid

    def send_signal(self, number: int) -> None:
        with contextlib.suppress(ProcessLookupError, PermissionError):
            os.killpg(self.group, number)

    def kill(self) -> None:
        self.send_signal(signal.SIGKILL)
        self._shell.communicate()
