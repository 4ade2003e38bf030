"""What can go wrong. A fault touches only the processes, links, disk and clocks of its own platform."""

import contextlib
import json
import os
import re
import signal
import threading
import time
from collections.abc import Callable
from typing import NamedTuple

import psutil
import redis

from poque.inputs.folders import DataFolder
from poque.operations.launcher.hangs import HANG_S
from poque.runtime.cluster.presence import LAPSE_MS
from poque.runtime.process.credentials import OPERATOR, read_credentials
from tests.chaos.network import Cut
from tests.chaos.status_checker import NAMED_AFTER_S, process, shows
from tests.platform import wait_for

PAST_THE_LEASE_S = LAPSE_MS / 1000 + 1
LONG_S = NAMED_AFTER_S + 1.5
TAILS = {
    "a torn command": b"*3\r\n$3\r\nSET\r\n$12\r\npoque:fo",
    # Were it applied, no service would start.
    "a torn transaction": b"*1\r\n$5\r\nMULTI\r\n*3\r\n$3\r\nSET\r\n$12\r\npoque:format\r\n$2\r\n99\r\n",
    "zeros": bytes(4096),
    "a torn command and zeros": b"*3\r\n$3\r\nSET\r\n$12\r\npoque" + bytes(1000),
}
_REDIS_DOWN = ("REDIS_DOWN", "")


class Fault(NamedTuple):
    kind: str
    # Which process, link or clock, and how.
    detail: str
    # Faults that strike together have no victim in common.
    victims: set
    # A context manager in which the fault lasts. It may give a condition until which it must.
    inflict: Callable
    seconds: float = 0
    # Of a fault that status must name: the reasons that fit, and what must be left alone for it to tell.
    signs: tuple = ()
    witnesses: frozenset = frozenset()
    # The processes that die of it.
    deaths: frozenset = frozenset()

    def __str__(self):
        return f"{self.kind} ({self.detail})" if self.detail else self.kind

    def clashes(self, other):
        return self.victims & (other.victims | other.witnesses) or other.victims & self.witnesses


def operator_redis(platform):
    password = read_credentials(platform.operator_file).redis_password
    return redis.Redis.from_url(platform.redis_url, username=OPERATOR, password=password, socket_timeout=30)


def log_of(platform, name):
    lines = (platform.logs / f"{name}.log").read_text().split("\n")[:-1]
    return [json.loads(line) for line in lines if line.startswith("{")]


def replica_of(platform, name):
    """The name under which the process last started."""
    return [line["replica"] for line in log_of(platform, name) if line["event"] == "started"][-1]


def role_of(name):
    return name.partition("-")[0]


class Faults:
    """Links, the disk and clocks need a SandboxedPlatform, and a process that keeps dying a StatusWatch."""

    def __init__(self, platform, cable, watch=None):
        self._platform, self._cable, self._watch = platform, cable, watch

    def kill(self, name, number=signal.SIGKILL):
        def strike():
            self._wait_for_another(name, self._platform.kill(name, number))

        return Fault(number.name, name, {name}, _at_once(strike), deaths={name})

    def freeze(self, name, seconds=PAST_THE_LEASE_S):
        fault = Fault("hung, then woken", name, {name}, lambda: self._frozen([name], signal.SIGCONT), seconds)
        return _named_by(fault, _absence(name))

    def hang(self, name):
        @contextlib.contextmanager
        def inflict():
            with self._frozen([name], signal.SIGCONT) as pids:
                yield lambda: self._platform.pid(name) != pids[name]

        fault = Fault("hung until the launcher ends it", name, {name}, inflict, HANG_S - 1, deaths={name})
        return _named_by(fault, _absence(name))

    def outage(self, role, seconds):
        """No replica is up for longer than a turn lasts."""
        names = [name for name in self._platform.names if role_of(name) == role]

        @contextlib.contextmanager
        def inflict():
            with self._frozen(names, signal.SIGKILL):
                # So that they need the role in order to come back.
                self._cable.cut(deaf_s=0.2)
                yield

        fault = Fault("every replica down", role, {*names, "cable"}, inflict, seconds, deaths=set(names))
        return _named_by(fault, _absence(role)[:1])

    def keep_dying(self, name):
        """Each time that it has come up, until status says so. The fault begins with the second death."""
        sign = ("KEEPS_DYING", process(name) + " keeps")

        def kill_each(killed, is_over):
            while not is_over.is_set():
                with contextlib.suppress(ProcessLookupError):
                    killed.append(self._platform.kill(name))
                self._wait_until_up(name, is_over)

        @contextlib.contextmanager
        def inflict():
            began, killed, is_over = time.monotonic(), [], threading.Event()
            (killer := threading.Thread(target=kill_each, args=[killed, is_over], daemon=True)).start()
            try:
                wait_for(lambda: killed[1:], f"{name} to die again", 60)
                yield lambda: any(shows(poll, [sign]) for poll in self._watch.since(began))
            finally:
                is_over.set()
                killer.join()

        fault = Fault("keeps dying", name, {name}, inflict, LONG_S + 0.5, deaths={name})
        return _named_by(fault, (sign, *_absence(name)))

    def cut_clients(self):
        return Fault("clients' connections cut", "", {"cable"}, _at_once(lambda: self._cable.cut(deaf_s=0.4)))

    def cut_redis(self):
        def strike():
            with operator_redis(self._platform) as operator:
                wait_for(lambda: _cut_others(operator), "connections to Redis")

        return Fault("connections to Redis cut", "", {"redis"}, _at_once(strike))

    def cut_off_log(self, tail, seconds):
        """As in a power cut, Redis stops in the middle of a write that it has not acknowledged."""
        folder = DataFolder(self._platform.data).redis

        @contextlib.contextmanager
        def inflict():
            with self._frozen(["redis"], signal.SIGKILL) as pids:
                wait_for(lambda: psutil.Process(pids["redis"]).status() == "stopped", "Redis to stop")
                manifest = folder / "appendonlydir" / "appendonly.aof.manifest"
                last = re.findall(r"file (\S+) seq \d+ type i", manifest.read_text())[-1]
                with manifest.with_name(last).open("ab") as log:
                    log.write(TAILS[tail])
                yield
            wait_for(self._redis_answers, "Redis to start on its cut-off log", 60)
            copies = list(folder.glob("kept-*"))
            is_kept = any(copy.read_bytes().endswith(TAILS[tail]) for copy in copies)
            for copy in copies:
                copy.unlink()
            assert is_kept, "no copy of the log was kept"

        fault = Fault("log cut off", tail, {"redis"}, inflict, seconds, deaths={"redis"})
        return _named_by(fault, [_REDIS_DOWN])

    def fill_disk(self, seconds):
        """That of Redis, the archive and the logs. Redis stops when it cannot write."""

        @contextlib.contextmanager
        def inflict():
            pid = self._platform.pid("redis")
            with self._platform.disk.filled(leaving=0):
                yield lambda: self._platform.pid("redis") != pid

        fault = Fault("disk full", "", {"redis", "disk"}, inflict, seconds, deaths={"redis"})
        return _named_by(fault, [_REDIS_DOWN, ("DISK_NEARLY_FULL", "")], "archive")

    def nearly_fill_disk(self, seconds):
        fault = Fault("disk nearly full", "", {"disk"}, lambda: self._platform.disk.filled(leaving=24 << 20))
        return _named_by(fault._replace(seconds=seconds), [("DISK_NEARLY_FULL", "")], "archive")

    def cut_link(self, caller, callee, lost, seconds):
        """`lost` is "requests", "replies" or "both"."""
        near, far = self._platform.hosts[caller], self._platform.hosts[callee]
        # The clients are on Redis's host, and a player's own connection is their own affair.
        port = self._platform.redis_port if callee == "redis" else None
        if (caller, callee, lost) == ("gateway", "redis", "replies"):
            lost = "requests"

        def inflict():
            return (
                Cut(far, near) if lost == "replies" else Cut(near, far, port=port, both_ways=lost == "both")
            )

        kind = "link cut both ways" if lost == "both" else "link cut one way"
        fault = Fault(kind, f"{caller} to {callee}, {lost} lost", {f"{caller}'s links"}, inflict, seconds)
        if callee == "redis":
            return _named_by(fault._replace(victims={*fault.victims, caller}), _absence(caller))
        sign = ("LINK_CUT", f"^{role_of(caller)}-.* at {re.escape(far.address)}:")
        return _named_by(fault, [sign], caller, callee)

    def step_clocks(self, by_s):
        """All together and for good, as on one machine. It is over at once, so there is nothing to name."""
        kind = f"every clock stepped {'forwards' if by_s > 0 else 'back'}"
        return Fault(kind, f"{by_s:+} s", {"clocks"}, _at_once(lambda: self._platform.clocks.step(by_s)))

    def step_clock(self, name, by_s, seconds):
        """That of one host, until it is set right."""

        @contextlib.contextmanager
        def inflict():
            self._platform.clocks.step(by_s, [name])
            try:
                yield
            finally:
                self._platform.clocks.step(-by_s, [name])

        kind = f"one clock stepped {'forwards' if by_s > 0 else 'back'}"
        fault = Fault(kind, f"{name}, {by_s:+} s", {name}, inflict, seconds)
        sign = ("CLOCKS_DIFFER", f"{role_of(name)}-.* {'ahead of' if by_s > 0 else 'behind'} ")
        return _named_by(fault, [sign], name)

    def _wait_for_another(self, name, pid):
        wait_for(lambda: self._platform.pid(name) not in (pid, None), f"{name} to be started again", 60)

    def _wait_until_up(self, name, is_over):
        with (self._platform.logs / f"{name}.log").open("rb") as log:
            log.seek(0, os.SEEK_END)
            said = b""
            while not re.search(b'"started"|Ready to accept', said) and not is_over.wait(0.05):
                said += log.read()
        # Long enough to be given work.
        is_over.wait(0.5)

    def _redis_answers(self):
        with contextlib.suppress(redis.RedisError), operator_redis(self._platform) as operator:
            return operator.dbsize()

    @contextlib.contextmanager
    def _frozen(self, names, then):
        pids = {name: self._platform.kill(name, signal.SIGSTOP) for name in names}
        try:
            yield pids
        finally:
            for name, pid in pids.items():
                if self._platform.pid(name) == pid:
                    os.kill(pid, then)
        if then == signal.SIGKILL:
            for name, pid in pids.items():
                self._wait_for_another(name, pid)


def _at_once(strike):
    return lambda: contextlib.nullcontext(strike())


def _named_by(fault, signs, *witnesses):
    """Status learns nearly all that it knows from Redis, so it can see nothing behind a fault there."""
    if fault.seconds <= NAMED_AFTER_S:
        return fault
    needed = {"redis", *witnesses, *(f"{name}'s links" for name in witnesses)}
    return fault._replace(signs=tuple(signs), witnesses=frozenset(needed))


def _absence(name):
    if name == "redis":
        return (_REDIS_DOWN,)
    return (("SERVICE_DOWN", f"No {role_of(name)} replica"), ("REPLICA_LOST", process(name) + r" \("))


def _cut_others(operator):
    with contextlib.suppress(redis.ConnectionError):
        return operator.client_kill_filter(_type="normal", skipme=True)
