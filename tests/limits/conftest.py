"""One `poque up` for all of these tests, from a shell with few open files, and with a broken plug-in."""

import json
import os
import secrets
import subprocess
import sys
from pathlib import Path

import psutil
import pytest

from poque.client import Client
from poque.operations.launcher.redis_server import find_redis
from poque.runtime.process import open_files
from poque.v1 import account_pb2
from tests.platform import wait_for

POQUE = Path(sys.executable).with_name("poque")
SOFT_FILES, HARD_FILES = 128, 256


class Cramped:
    def __init__(self, launcher, environment, word):
        self.address, self.web = word["address"], word["web"]
        self.director_token = Path(word["director_token_file"]).read_text().strip()
        self._launcher, self._environment = psutil.Process(launcher.pid), environment
        self.director = Client(self.address, self.director_token)

    def client(self):
        return self.director

    def token(self):
        request = account_pb2.CreateAccountsRequest(accounts=[{"name": "Ada", "tag": secrets.token_hex(4)}])
        return self.director.accounts.CreateAccounts(request).accounts[0].token

    def processes(self):
        """Redis and the services, by name."""
        commands = {each: each.cmdline() for each in self._launcher.children()}
        return {
            words[-1] if "serve" in words else "redis": each
            for each, words in commands.items()
            if "serve" in words or "-server" in words[0]
        }

    def poque(self, *words):
        return subprocess.run([POQUE, *words], env=self._environment, capture_output=True, text=True)

    def problems(self):
        status = json.loads(self.poque("status", "--json").stdout)
        return {problem["reason"]: problem["message"] for problem in status["problems"]}


@pytest.fixture(scope="package")
def cramped(tmp_path_factory):
    open_files.raise_limit()
    home = tmp_path_factory.mktemp("cramped")
    (info := home / "site" / "club_bots-1.0.dist-info").mkdir(parents=True)
    (info / "METADATA").write_text("Metadata-Version: 2.1\nName: club-bots\nVersion: 1.0\n")
    (info / "entry_points.txt").write_text(
        "[poque.strategies]\nbroken = no_such_module:play\nsound = poque.strategies.caller:play\n"
    )
    environment = {name: value for name, value in os.environ.items() if not name.startswith("POQUE_")}
    environment |= {"XDG_STATE_HOME": str(home), "XDG_DATA_HOME": str(home), "PYTHONPATH": str(info.parent)}
    # That home hides a Redis that poque has installed.
    environment["PATH"] += f"{os.pathsep}{Path(find_redis(install=False)).parent}"
    script = f'ulimit -Sn {SOFT_FILES} && ulimit -Hn {HARD_FILES} && exec "$@"'
    command = [
        "sh",
        "-c",
        script,
        "sh",
        POQUE,
        "up",
        "--data",
        home / "data",
        "--port",
        "0",
        "--web-port",
        "0",
    ]
    with subprocess.Popen(command, env=environment, stdout=subprocess.PIPE) as launcher:
        try:
            assert launcher.stdout.readline(), "the platform did not start"
            word = wait_for(lambda: next((home / "poque").glob("*.json"), None))
            running = Cramped(launcher, environment, json.loads(word.read_text()))
            with running.director:
                yield running
        finally:
            launcher.terminate()
            launcher.communicate()
