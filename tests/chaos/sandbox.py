"""A platform whose network, disk and clocks are its own, so that faults in them leave the machine's alone.

Each service has a host. Redis, the launcher and the clients share one more, and a private mount namespace.
"""

import contextlib
import errno
import json
import os
import shutil
import signal
import subprocess
import sys
import threading
from collections import Counter
from pathlib import Path

from tests.chaos.network import Host, Network
from tests.platform import LivePlatform

_HOSTS_VARIABLE = "CHAOS_HOSTS"
_DISK_BYTES = 768 << 20
_PACKAGES = {"ip": "iproute2", "nft": "nftables", "nsenter": "util-linux", "unshare": "util-linux"}


def has_root():
    return sys.platform == "linux" and os.geteuid() == 0


def lacking():
    """What a sandbox needs and this machine has not."""
    if not has_root():
        return ["root on Linux"]
    packages = {package for program, package in _PACKAGES.items() if not shutil.which(program)}
    return [f"the package {name}" for name in sorted(packages | (set() if _faketime() else {"libfaketime"}))]


def is_inside():
    return _HOSTS_VARIABLE in os.environ


def run_inside(names, *command):
    """Runs a command that may make a SandboxedPlatform of these processes, and returns its exit status."""
    with Network() as network:
        hosts = [network.host(name) for name in names]
        described = json.dumps([(host.name, host.namespace, host.address) for host in hosts])
        process = hosts[names.index("redis")].start(
            "unshare", "--mount", *command, env={**os.environ, _HOSTS_VARIABLE: described}, process_group=0
        )
        for number in (signal.SIGINT, signal.SIGTERM):
            signal.signal(number, lambda *_: process.terminate())
        return process.wait()


def _faketime():
    found = (
        Path("/usr").glob(f"{lib}/faketime/libfaketimeMT.so.1") for lib in ("lib/*", "lib*", "local/lib")
    )
    return next((library for each in found for library in each), None)


class Disk:
    """A small filesystem in memory."""

    def __init__(self, folder):
        self.folder = folder

    def __enter__(self):
        assert is_inside(), "it must not show among the machine's own mounts"
        self.folder.mkdir()
        options = f"size={_DISK_BYTES},mode=700"
        subprocess.run(["mount", "-t", "tmpfs", "-o", options, "poque-chaos", self.folder], check=True)
        return self

    def __exit__(self, *_):
        subprocess.run(["umount", "--lazy", self.folder], check=True)
        self.folder.rmdir()

    @contextlib.contextmanager
    def filled(self, *, leaving):
        """Whatever room is made meanwhile is taken too, as by a program that goes on writing."""
        assert self.folder.is_mount()
        filler, is_over = self.folder / "filler", threading.Event()

        def fill():
            while (room := shutil.disk_usage(self.folder).free - leaving) > 0:
                try:
                    os.posix_fallocate(file.fileno(), filler.stat().st_size, min(room, 16 << 20))
                except OSError as error:
                    if error.errno != errno.ENOSPC:
                        raise

        def keep_filling():
            while not is_over.wait(0.05):
                fill()

        with filler.open("wb") as file:
            fill()
            (thread := threading.Thread(target=keep_filling, daemon=True)).start()
            try:
                yield
            finally:
                is_over.set()
                thread.join()
                filler.unlink()


class Clocks:
    """A wall clock for each process, by libfaketime. Their monotonic clocks stay true."""

    def __init__(self, folder):
        self._folder, self._ahead_s, self._lock = folder, Counter(), threading.Lock()
        folder.mkdir()

    def environment(self, name):
        self.step(0, [name])
        return {
            "LD_PRELOAD": str(_faketime()),
            "FAKETIME_TIMESTAMP_FILE": str(self._folder / name),
            "FAKETIME_NO_CACHE": "1",
            "FAKETIME_DONT_FAKE_MONOTONIC": "1",
            "FAKETIME_FORCE_MONOTONIC_FIX": "0",
            # Or each process that is killed would leave a file in /dev/shm.
            "FAKETIME_DISABLE_SHM": "1",
            "PYTHONPATH": str(Path(__file__).with_name("faketime")),
        }

    def step(self, seconds, names=None):
        """Of all, unless some are named."""
        with self._lock:
            files = [self._folder / name for name in names or self._ahead_s]
            for file in files:
                self._ahead_s[file.name] += seconds
                file.with_suffix(".new").write_text(f"{self._ahead_s[file.name]:+d}\n")
            for file in files:
                file.with_suffix(".new").replace(file)


class SandboxedPlatform(LivePlatform):
    def __init__(self, disk, clocks, **options):
        self.disk, self.clocks = disk, clocks
        self.hosts = {each[0]: Host(*each) for each in json.loads(os.environ[_HOSTS_VARIABLE])}
        environment = {"POQUE_HOST": self.hosts["gateway"].address}
        super().__init__(disk.folder / "data", environment=environment, **options)
        self.redis_port = self._redis_port
        self.redis_url = f"redis://{self.hosts['redis'].address}:{self.redis_port}"

    def _add(self, name, command, environment, *rest):
        host = self.hosts[name]
        command = (
            [*command, "--bind", "127.0.0.1", host.address] if name == "redis" else host.command(*command)
        )
        own = {"POQUE_INTERNAL_HOST": host.address, **self.clocks.environment(name)}
        return super()._add(name, command, {**environment, **own}, *rest)
