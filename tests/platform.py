"""A real platform for tests: Redis, every service and a Celery worker, each its own process."""

import contextlib
import os
import secrets
import signal
import subprocess
import sys
import time

import psutil
import pytest

from poque.client import Client
from poque.operations.launcher import Platform
from poque.v1 import account_pb2

POQUE = [sys.executable, "-m", "poque"]


def wait_for(condition, what="the condition", timeout_s=120):
    """Returns the condition's first true value."""
    deadline = time.monotonic() + timeout_s
    while not (value := condition()):
        assert time.monotonic() < deadline, f"gave up waiting for {what}"
        time.sleep(0.05)
    return value


def still_running(processes):
    def runs(process):
        try:
            return process.is_running() and process.status() != psutil.STATUS_ZOMBIE
        except psutil.NoSuchProcess:
            return False

    return list(filter(runs, processes))


class LivePlatform(Platform):
    @property
    def env(self):
        """For a `poque` subprocess that acts as the director."""
        return {**os.environ, "POQUE_ADDRESS": self.address, "POQUE_TOKEN": self.director_token}

    def client(self, token=None):
        client = Client(self.address, self.director_token if token is None else token)
        return self._stack.enter_context(client)

    def player(self, name, *, bot=False):
        """A new account and its token. A tag lets tests use one name again."""
        account = account_pb2.Account(name=name, tag=secrets.token_hex(4), bot=bot)
        with Client(self.address, self.director_token) as director:
            [issued] = director.accounts.CreateAccounts(
                account_pb2.CreateAccountsRequest(accounts=[account])
            ).accounts
        return issued.account, issued.token

    def kill(self, name, number=signal.SIGKILL):
        pid = wait_for(lambda: self.pid(name), f"{name} to run")
        os.kill(pid, number)
        return pid


def _new(data, **options):
    environment = {"POQUE_SIGN_UP": "open", **options.pop("environment", {})}
    return LivePlatform(data, environment=environment, **options)


@pytest.fixture(scope="session")
def platform(tmp_path_factory):
    """Shared by every test, so none may kill its processes."""
    with _new(tmp_path_factory.mktemp("platform")) as running:
        yield running


@pytest.fixture
def start_platform(tmp_path_factory):
    """Starts a platform of the test's own, with the launcher's options."""
    with contextlib.ExitStack() as stack:
        yield lambda data=None, **options: stack.enter_context(
            _new(data or tmp_path_factory.mktemp("platform"), **options)
        )


@pytest.fixture
def up(tmp_path):
    """Starts `poque up` itself, on free ports and with folders of the test's own."""
    started = []

    def start(*words, stdout=subprocess.PIPE, **variables):
        environment = {**os.environ, "XDG_STATE_HOME": str(tmp_path / "state"), **variables}
        words = ["up", "--data", str(tmp_path / "data"), "--port", "0", "--web-port", "0", *words]
        pipes = {"stdout": stdout, "stderr": subprocess.PIPE}
        started.append(psutil.Popen([*POQUE, *words], text=True, env=environment, **pipes))
        started[-1].environment = environment
        return started[-1]

    yield start
    for process in still_running(started):
        process.terminate()
        process.communicate()
