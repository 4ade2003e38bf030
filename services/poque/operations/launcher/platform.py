"""One platform: a private Redis, the services and the workers, on this machine's loopback."""

import asyncio
import contextlib
import fcntl
import os
import signal
import sys
import tempfile
import threading
import time
from collections.abc import Callable, Iterator, Mapping
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from typing import Self

from poque.errors import BadInput, Code, Refusal
from poque.inputs.folders import DataFolder
from poque.operations.access import Access
from poque.operations.launcher import stored_data
from poque.operations.launcher.hangs import HANG_S, RedisPulse, Silence
from poque.operations.launcher.ports import reserve_ports
from poque.operations.launcher.redis_server import find_redis, redis_command
from poque.operations.launcher.supervisor import Child, Supervisor
from poque.runtime.cluster.leases import SHARDS, holder_of
from poque.runtime.cluster.presence import WRITERS, Directory
from poque.runtime.cluster.roll import PLACE_VARIABLE
from poque.runtime.process import credentials
from poque.runtime.process.settings import address
from poque.runtime.redis.connection import STORAGE_ERRORS, connect

REDIS = "redis"
_START_S = 120
# These belong to whoever runs the launcher as a client, and are no service's business.
_CLIENT_VARIABLES = ("POQUE_TOKEN", "POQUE_ADDRESS")
_NOTICE_URLS = "POQUE_NOTICE_URLS"


class Platform:
    """A context manager: ready on entry, and gone on exit. Without a data folder it keeps nothing.

    `environment` adds to the services' settings. A port of 0 is any free one. A `seed` decides the seats, the
    packs and the house bots' luck, and so is only for a platform that keeps nothing.
    """

    def __init__(
        self,
        data: Path | None = None,
        *,
        install_redis: bool = False,
        port: int = 0,
        web_port: int = 0,
        replicas: Mapping[str, int] | None = None,
        environment: Mapping[str, str] | None = None,
        on_death: Callable[[str, int], None] = lambda name, status: None,
        on_hang: Callable[[str], None] = lambda name: None,
        hang_s: float = HANG_S,
        seed: int | None = None,
    ) -> None:
        if data and seed is not None:
            raise ValueError("A platform that keeps its data cannot be seeded.")
        self._module = ["poque"] if seed is None else ["poque.cli.operate.serve_seeded", str(seed)]
        self._redis_server = find_redis(install=install_redis)
        self._kept = data
        self._replicas = {role: (replicas or {}).get(role, 1) for role in credentials.SERVICES}
        # A platform that keeps nothing is private: settings meant for `poque up` must not publish it.
        unwanted = _CLIENT_VARIABLES if data else ("POQUE_",)
        inherited = {name: value for name, value in os.environ.items() if not name.startswith(unwanted)}
        self._environment = {**inherited, **(environment or {})}
        # They hold secrets that only the tournament service needs.
        self._notice_urls = self._environment.pop(_NOTICE_URLS, "")
        self._on_death, self._on_hang, self._hang_s = on_death, on_hang, hang_s
        self._ports = contextlib.ExitStack()
        self._redis_port, self._port, self._web_port = reserve_ports(self._ports, 0, port, web_port)
        # Each gateway listens on ports of its own.
        self._gateway_ports = {"gateway": [self._port, self._web_port]} | {
            f"gateway-{number}": reserve_ports(self._ports, 0, 0)
            for number in range(2, self._replicas["gateway"] + 1)
        }

        host = self._environment.get("POQUE_HOST") or "127.0.0.1"
        self._host = {"0.0.0.0": "127.0.0.1", "::": "::1"}.get(host, host)
        self.tls_certificate = self._environment.get("POQUE_TLS_CERTIFICATE") or None
        self.address = address(self._host, self._port)
        self.addresses = [address(self._host, port) for port, _ in self._gateway_ports.values()]
        self.web = f"{'https' if self.tls_certificate else 'http'}://{address(self._host, self._web_port)}"
        self.redis_url = f"redis://127.0.0.1:{self._redis_port}"

    def __enter__(self) -> Self:
        with contextlib.ExitStack() as stack:
            stack.push(self._ports)
            stack.enter_context(_stopped_by_signals())
            temporary = (
                None if self._kept else stack.enter_context(tempfile.TemporaryDirectory(prefix="poque-"))
            )
            self.data = Path(self._kept or str(temporary)).resolve()
            self._folder = DataFolder(self.data)
            self.logs, self.secrets = self._folder.logs, self._folder.credentials
            stack.enter_context(locked(self.data))
            credentials.provision(self.secrets)
            self.director_token_file = self.secrets / credentials.DIRECTOR_TOKEN_FILE
            self.director_token = self.director_token_file.read_text().strip()
            self.operator_file = credentials.credentials_file(self.secrets, credentials.OPERATOR)

            self._supervisor = Supervisor(self._on_death, self._on_hang)
            once_stopped = stack.enter_context(contextlib.ExitStack())
            stack.callback(self._supervisor.stop, last=REDIS)
            self._start()
            self._wait_until_ready()
            once_stopped.callback(self._note_clean_stop)
            self._stack = stack.pop_all()
        return self

    def __exit__(self, *_: object) -> None:
        self._stack.close()

    @property
    def names(self) -> list[str]:
        """Of its processes: "redis", "table", "table-2" and so on."""
        return list(self._supervisor.children)

    def pid(self, name: str) -> int | None:
        process = self._supervisor.children[name].process
        return process.pid if process else None

    def _start(self) -> None:
        for folder in (self.logs, self._folder.redis):
            folder.mkdir(mode=0o700, exist_ok=True)
        max_memory = self._environment.get("POQUE_REDIS_MAX_MEMORY") or "2gb"
        users = self.secrets / credentials.REDIS_USERS_FILE
        command = redis_command(self._redis_server, self._folder.redis, self._redis_port, users, max_memory)
        pulse = RedisPulse(self._redis_port)
        self._ports.callback(pulse.close)
        self._add(REDIS, stored_data.checked(self._folder, command), self._environment, pulse)
        if self._kept and self._replicas["archive"]:
            access, redis = Access.read(self.redis_url, self.operator_file), self._supervisor.children[REDIS]
            stored_data.require_paired(self._folder, access, lambda: not redis.deaths)
        for role, count in self._replicas.items():
            environment = {
                # NumPy would start a thread for each core in each process.
                "OPENBLAS_NUM_THREADS": "1",
                **self._environment,
                "POQUE_CREDENTIALS": str(credentials.credentials_file(self.secrets, role)),
                "POQUE_REDIS_URL": self.redis_url,
                "POQUE_REDIS_CA_CERTIFICATE": "",
                "POQUE_ARCHIVE": str(self._folder.archive),
                "POQUE_REDIS_FOLDER": str(self._folder.redis),
                "POQUE_PORT": str(self._port),
                "POQUE_WEB_PORT": str(self._web_port),
                "POQUE_INTERNAL_PORT": "0",
            }
            if role == "tournament":
                environment[_NOTICE_URLS] = self._notice_urls
            for name in [role, *(f"{role}-{number}" for number in range(2, count + 1))][:count]:
                if first_port := int(self._environment.get("POQUE_METRICS_PORT") or 0):
                    environment = {**environment, "POQUE_METRICS_PORT": str(first_port + len(self.names) - 1)}
                if ports := self._gateway_ports.get(name):
                    environment = {
                        **environment,
                        "POQUE_PORT": str(ports[0]),
                        "POQUE_WEB_PORT": str(ports[1]),
                    }
                command = [sys.executable, "-P", "-m", *self._module, "serve", role]
                self._add(name, command, {**environment, PLACE_VARIABLE: name})

    def _add(
        self, name: str, command: list[str], environment: Mapping[str, str], pulse: RedisPulse | None = None
    ) -> None:
        log = self.logs / f"{name}.log"
        self._supervisor.add(name, Child(command, environment, log, pulse, Silence(self._hang_s)))

    def _note_clean_stop(self) -> None:
        process = self._supervisor.children[REDIS].process
        if self._kept and process and process.returncode == 0:
            stored_data.note_clean_stop(self._folder, self._redis_server)

    def _wait_until_ready(self) -> None:
        began_ms, deadline = time.time() * 1000, time.monotonic() + _START_S
        # In a thread, since our caller may have an event loop of its own.
        with ThreadPoolExecutor(1) as thread:
            while not thread.submit(lambda: asyncio.run(self._is_ready(began_ms))).result():
                for name, child in self._supervisor.children.items():
                    if child.deaths:
                        raise BadInput(
                            f"The platform could not start. Its {name} process said: {child.last_words()}"
                        )
                if time.monotonic() > deadline:
                    raise Refusal(
                        Code.UNAVAILABLE, "UNAVAILABLE", f"The platform did not start. See {self.logs}."
                    )
                time.sleep(0.1)

    async def _is_ready(self, began_ms: float) -> bool:
        try:
            async with connect(self.redis_url, credentials.read_credentials(self.operator_file)) as redis:
                directory = Directory(redis, credentials.OPERATOR, credentials.SERVICES)
                await directory.read()
            # Those of an earlier run may not have lapsed yet.
            ours = {
                role: {name for name, member in directory.alive(role).items() if member.since_ms > began_ms}
                for role in self._replicas
            }
            writers = [role for role in WRITERS if self._replicas[role]]
            holders = {role: list(map(holder_of, directory.leases[role].values())) for role in writers}
            if any(len(ours[role]) < count for role, count in self._replicas.items()) or any(
                len(holders[role]) < SHARDS or set(holders[role]) != ours[role] for role in writers
            ):
                return False
        except STORAGE_ERRORS:
            return False
        return True


@contextlib.contextmanager
def locked(data: Path) -> Iterator[None]:
    """Makes the data folder, and keeps every other poque out of it."""
    try:
        data.mkdir(mode=0o700, parents=True, exist_ok=True)
        lock = DataFolder(data).lock.open("w")
    except OSError as error:
        raise BadInput(f"{data} cannot hold the platform's data: {error.strerror}.") from None
    with lock:
        try:
            fcntl.flock(lock, fcntl.LOCK_EX | fcntl.LOCK_NB)
        except BlockingIOError:
            raise BadInput(f"Another poque is using {data}. Stop it, or choose another folder.") from None
        yield


@contextlib.contextmanager
def _stopped_by_signals() -> Iterator[None]:
    """SIGTERM and a closed terminal unwind the main thread as Ctrl-C does."""
    numbers = [signal.SIGINT, signal.SIGTERM]
    if signal.getsignal(signal.SIGHUP) != signal.SIG_IGN:
        numbers.append(signal.SIGHUP)
    if threading.current_thread() is not threading.main_thread():
        numbers = []
    before = {number: signal.signal(number, signal.default_int_handler) for number in numbers}
    try:
        yield
    finally:
        for number, handler in before.items():
            signal.signal(number, handler)
