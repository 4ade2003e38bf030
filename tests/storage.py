"""A Redis of the tests' own, with each service's real rights."""

import subprocess

import pytest
import redis

from poque.operations.launcher.redis_server import find_redis
from poque.runtime.process.credentials import (
    OPERATOR,
    REDIS_USERS_FILE,
    credentials_file,
    provision,
    read_credentials,
)
from poque.runtime.redis.connection import connect
from tests.platform import wait_for


class Storage:
    def __init__(self, folder):
        self.folder, self.socket = folder, folder / "r.sock"
        password = self.credentials(OPERATOR).redis_password
        self.operator = redis.Redis(unix_socket_path=str(self.socket), username=OPERATOR, password=password)

    def credentials(self, name):
        return read_credentials(credentials_file(self.folder, name))

    def connect(self, name):
        return connect(f"unix://{self.socket}", self.credentials(name))

    def fill(self):
        self.operator.config_set("maxmemory", 1)
        with pytest.raises(redis.OutOfMemoryError):
            self.operator.set("one", "more")


@pytest.fixture
def storage(tmp_path_factory):
    folder = tmp_path_factory.mktemp("redis")
    provision(folder)
    storage = Storage(folder)
    program = find_redis(install=False)
    options = ["--port", "0", "--unixsocket", storage.socket, "--aclfile", folder / REDIS_USERS_FILE]
    with subprocess.Popen([program, *options, "--save", ""], cwd=folder, stdout=subprocess.DEVNULL) as server:
        try:
            wait_for(storage.socket.exists, "Redis")
            yield storage
        finally:
            storage.operator.close()
            server.kill()
