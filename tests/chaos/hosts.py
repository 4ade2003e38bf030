"""The layout on several hosts that docs/hosting.md gives, read from its table and started as it says."""

import json
import os
import re
import subprocess
import sys
from pathlib import Path

from redis import Redis

from poque.operations.launcher.redis_server import find_redis
from poque.runtime.cluster.leases import holder_of, shard_of
from poque.runtime.process.credentials import read_credentials

POQUE = (sys.executable, "-m", "poque")
_PAGE = (Path(__file__).parents[2] / "docs/hosting.md").read_text().partition("## Several hosts")[2]
LAYOUT = {
    name: re.findall(r"`(\w+)`", runs) for name, runs in re.findall(r"(?m)^\| (\w+) \| 10\.\S+ \|(.*)", _PAGE)
}
PORTS = {role: int(port) for role, port in re.findall(r"(?m)^\| `(\w+)` \| (\d+) \|", _PAGE)}
_REDIS_OPTIONS = re.search(r"redis-server (.*?)\n *```", _PAGE, re.DOTALL)[1].replace("\\", "").split()


class Hosts:
    def __init__(self, network, folder):
        self._folder = folder
        self._hosts = {name: network.host(name) for name in LAYOUT}
        [self._store] = [self[name] for name, roles in LAYOUT.items() if "redis" in roles]
        subprocess.run([*POQUE, "credentials", folder / "credentials"], check=True, capture_output=True)
        self.director_token = (folder / "credentials/director.token").read_text().strip()
        self._processes = {
            (name, role): self._start(self[name], role) for name, roles in LAYOUT.items() for role in roles
        }

    def __getitem__(self, name):
        return self._hosts[name]

    def dead(self):
        return [place for place, process in self._processes.items() if process.poll() is not None]

    def problems(self):
        """Of `poque status` on Redis's host, each as its reason and its message."""
        assert not self.dead()
        command = self._store.command(*POQUE, "status", "--json")
        ran = subprocess.run(command, env=self._environment("operator"), capture_output=True, text=True)
        assert ran.stdout, ran.stderr
        return [f"{each['reason']}: {each['message']}" for each in json.loads(ran.stdout)["problems"]]

    def holder(self, role, key):
        """The host whose replica holds a table or a tournament, and that replica's name."""

        def ask():
            password = read_credentials(self._folder / "credentials/operator.json").redis_password
            with Redis(self._store.address, PORTS["redis"], username="operator", password=password) as redis:
                replica = holder_of(redis.hget(f"lease:{role}", shard_of(key)))
                return redis.hget(f"presence:{role}", replica).decode(), replica

        beat, replica = self._store.call(ask)
        [host] = [host for host in self._hosts.values() if f" {host.address}:" in beat]
        return host, replica

    def _environment(self, role):
        return {
            **{name: value for name, value in os.environ.items() if not name.startswith("POQUE_")},
            "POQUE_CREDENTIALS": str(self._folder / f"credentials/{role}.json"),
            "POQUE_REDIS_URL": f"redis://{self._store.address}:{PORTS['redis']}",
        }

    def _start(self, host, role):
        if role == "redis":
            options = [word.replace("10.0.0.2", host.address) for word in _REDIS_OPTIONS]
            command, environment = [find_redis(install=False), *options], None
        else:
            command = [*POQUE, "serve", role]
            environment = self._environment(role) | {
                "POQUE_INTERNAL_HOST": host.address,
                "POQUE_INTERNAL_PORT": str(PORTS[role]),
                **({"POQUE_HOST": "0.0.0.0"} if role == "gateway" else {}),
            }
        with (self._folder / f"{host.name}-{role}.log").open("w") as log:
            return host.start(*command, env=environment, cwd=self._folder, stdout=log, stderr=log)
