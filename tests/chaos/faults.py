"""What can go wrong. A fault touches only the processes of the platform that it is given."""

import contextlib
import json
import os
import signal
import time
from collections.abc import Callable
from typing import NamedTuple

import redis

from poque.runtime.cluster.presence import LAPSE_MS
from poque.runtime.process.credentials import OPERATOR, read_credentials
from tests.platform import wait_for

PAST_THE_LEASE_S = LAPSE_MS / 1000 + 1


class Fault(NamedTuple):
    kind: str
    # Faults that strike together have no process in common.
    victims: frozenset
    strike: Callable[[], None]


def operator_redis(platform):
    password = read_credentials(platform.operator_file).redis_password
    return redis.Redis.from_url(platform.redis_url, username=OPERATOR, password=password, socket_timeout=30)


def log_of(platform, name):
    lines = (platform.logs / f"{name}.log").read_text().split("\n")[:-1]
    return [json.loads(line) for line in lines if line.startswith("{")]


def replica_of(platform, name):
    """The name under which the process last started."""
    return [line["replica"] for line in log_of(platform, name) if line["event"] == "started"][-1]


class Faults:
    def __init__(self, platform, cable):
        self._platform, self._cable = platform, cable

    def kill(self, name):
        return Fault(f"SIGKILL of {_role(name)}", frozenset([name]), lambda: self._end(name, signal.SIGKILL))

    def stop(self, name):
        return Fault(f"SIGTERM of {_role(name)}", frozenset([name]), lambda: self._end(name, signal.SIGTERM))

    def freeze(self, name):
        def strike():
            with self._frozen([name], signal.SIGCONT):
                time.sleep(PAST_THE_LEASE_S)

        return Fault(f"{_role(name)} frozen past its lease, then woken", frozenset([name]), strike)

    def outage(self, role, seconds):
        """No replica is up for longer than a turn lasts."""
        names = [name for name in self._platform.names if _role(name) == role]

        def strike():
            with self._frozen(names, signal.SIGKILL):
                # So that they need the role in order to come back.
                self._cable.cut(deaf_s=0.2)
                time.sleep(seconds)

        return Fault(f"{role} down for longer than a turn", frozenset([*names, "cable"]), strike)

    def cut_clients(self):
        return Fault("clients' connections cut", frozenset(["cable"]), lambda: self._cable.cut(deaf_s=0.4))

    def cut_redis(self):
        def strike():
            with operator_redis(self._platform) as operator:
                wait_for(lambda: _cut_others(operator), "connections to Redis")

        return Fault("services' connections to Redis cut", frozenset(["redis"]), strike)

    def _end(self, name, number):
        pid = self._platform.kill(name, number)
        wait_for(lambda: self._platform.pid(name) not in (pid, None), f"{name} to be started again")

    @contextlib.contextmanager
    def _frozen(self, names, then):
        pids = {name: self._platform.kill(name, signal.SIGSTOP) for name in names}
        try:
            yield
        finally:
            for pid in pids.values():
                os.kill(pid, then)
        if then == signal.SIGKILL:
            wait_for(lambda: all(self._platform.pid(name) not in (pid, None) for name, pid in pids.items()))


def _cut_others(operator):
    with contextlib.suppress(redis.ConnectionError):
        return operator.client_kill_filter(_type="normal", skipme=True)


def _role(name):
    return name.partition("-")[0]
