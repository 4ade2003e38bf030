"""Finding, installing and configuring the Redis server."""

import os
import re
import shlex
import shutil
import subprocess
import sys
from pathlib import Path

from poque.errors import BadInput
from poque.inputs.folders import installed_redis

# Numbered stream entries and read-only keys in access lists came with Redis 7.
_LEAST_MAJOR = 7
_NAMES = ("redis-server", "valkey-server")


def find_redis(*, install: bool) -> str:
    if server := _installed():
        return server
    needed = f"poque needs redis-server or valkey-server, version {_LEAST_MAJOR} or later"
    if not (steps := _install_steps()):
        raise BadInput(f"{needed}, and found no conda, apt or brew to install it with. Put one on PATH.")
    command = " && ".join(map(shlex.join, steps))
    if not install:
        raise BadInput(f"{needed}. Pass --install-redis, or run: {command}")
    print(f"{needed}. Installing it with: {command}", file=sys.stderr, flush=True)
    if not all(subprocess.run(step, stdout=sys.stderr).returncode == 0 for step in steps):
        raise BadInput(f"Installing Redis failed. Run it yourself to see why: {command}")
    if server := _installed():
        return server
    raise BadInput(f"{needed}, and the one just installed is older. Put a newer one on PATH.")


def redis_command(server: str, folder: Path, port: int, users_file: Path, max_memory: str) -> list[str]:
    settings = {
        "bind": "127.0.0.1",
        "port": port,
        "dir": folder,
        "aclfile": users_file,
        "appendonly": "yes",
        "appendfsync": "always",
        "save": "",
        # Redis raises its own limit on open files to hold them, or as far as it may.
        "maxclients": 10_000,
        "maxmemory": max_memory,
        "maxmemory-policy": "noeviction",
    }
    return [server, *(word for name, value in settings.items() for word in (f"--{name}", str(value)))]


def _installed() -> str | None:
    found = [shutil.which(name, path=path) for path in (None, installed_redis() / "bin") for name in _NAMES]
    return next((server for server in found if server and _major(server) >= _LEAST_MAJOR), None)


def _major(server: str) -> int:
    version = re.search(
        r"v=(\d+)", subprocess.run([server, "--version"], capture_output=True, text=True).stdout
    )
    return int(version[1]) if version else 0


def _install_steps() -> list[list[str]]:
    """Conda comes first: it needs no root, and starts no system service."""
    if conda := next(filter(shutil.which, ("micromamba", "mamba", "conda")), None):
        channel = ["--override-channels", "--channel", "conda-forge"]
        return [
            [
                conda,
                "create",
                "--yes",
                "--quiet",
                "--prefix",
                str(installed_redis()),
                *channel,
                "redis-server",
            ]
        ]
    if shutil.which("apt-get"):
        apt = ["apt-get"] if os.geteuid() == 0 else ["sudo", "apt-get"]
        return [[*apt, "update"], [*apt, "install", "--yes", "redis-server"]]
    return [["brew", "install", "redis"]] if shutil.which("brew") else []
