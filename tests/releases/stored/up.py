"""`poque up` of the Python that runs this, and the signals that stop it."""

import contextlib
import os
import signal
import subprocess
import sys
from pathlib import Path

from poque.client import connect
from tests.releases.stored.club import wait_for

POQUE = Path(sys.executable).with_name("poque")


def poque(*words):
    return subprocess.run([POQUE, *words], stdout=subprocess.PIPE, text=True, check=True).stdout


class Up:
    """It stops cleanly on exit, unless it has been killed."""

    def __init__(self, data):
        command = [POQUE, "up", "--data", data, "--port", "0", "--web-port", "0", "--install-redis"]
        self._launcher = subprocess.Popen(command, stdout=subprocess.PIPE, text=True)

    def __enter__(self):
        assert self._launcher.stdout.readline(), "the platform did not start"
        self.director = connect()
        return self

    def __exit__(self, *_):
        self.director.close()
        self._launcher.terminate()
        self._launcher.communicate()

    def freeze(self, role):
        [pid] = [pid for pid, command in self._tree().items() if command.endswith(f"serve {role}")]
        os.kill(pid, signal.SIGSTOP)

    def kill(self):
        """The launcher goes first, or it would start the others again."""
        tree = self._tree()
        for pid in tree:
            with contextlib.suppress(ProcessLookupError):
                os.kill(pid, signal.SIGKILL)
        wait_for(lambda: not tree.keys() & {pid for pid, _, _ in _processes()}, "the processes to die")

    def _tree(self):
        """The launcher and all that descend from it: each one's command by its pid."""
        processes, tree = list(_processes()), {self._launcher.pid: "up"}
        while more := {pid: words for pid, parent, words in processes if parent in tree and pid not in tree}:
            tree |= more
        return tree


def _processes():
    listing = subprocess.check_output(["ps", "-Aww", "-o", "pid=,ppid=,stat=,args="], text=True)
    for pid, parent, state, command in (line.split(maxsplit=3) for line in listing.splitlines()):
        if not state.startswith("Z"):
            yield int(pid), int(parent), command
