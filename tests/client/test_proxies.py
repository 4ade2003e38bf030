"""`https_proxy` is for other machines."""

import os
import socket
import subprocess
import sys

import pytest

from poque.wire.hosts import is_loopback

_CALL = """
import asyncio, sys
from poque.client import Client

client, method = Client(sys.argv[1], ""), "/grpc.health.v1.Health/Check"

async def call():
    await client.endpoint.asyncio_channel().unary_unary(method)(b"", timeout=60)

client.endpoint.channel().unary_unary(method)(b"", timeout=60)
asyncio.run(call())
"""


@pytest.fixture
def proxy():
    """It only listens. With the environment that sends everything to it."""
    with socket.create_server(("127.0.0.1", 0)) as server:
        others = {name: value for name, value in os.environ.items() if not name.lower().endswith("_proxy")}
        yield server, {**others, "https_proxy": f"http://127.0.0.1:{server.getsockname()[1]}"}


def test_a_call_to_this_machine_goes_straight_there(platform, proxy):
    server, environment = proxy
    subprocess.run([sys.executable, "-c", _CALL, platform.address], env=environment, check=True)
    server.settimeout(0)
    with pytest.raises(BlockingIOError):
        server.accept()


def test_a_call_to_another_machine_goes_through_the_proxy(proxy):
    server, environment = proxy
    server.settimeout(120)
    with subprocess.Popen([sys.executable, "-c", _CALL, "club.example:7895"], env=environment) as caller:
        try:
            with server.accept()[0] as connection:
                assert connection.recv(1024).startswith(b"CONNECT club.example:7895")
        finally:
            caller.kill()


def test_which_hosts_are_this_machine():
    own = ["localhost", "LocalHost.", "a.localhost", "127.8.0.1", "[::1]", "[::ffff:127.0.0.1]", "0.0.0.0"]
    assert all(map(is_loopback, own))
    assert not any(map(is_loopback, ["localhost.example", "127.0.0.1.example", "10.0.0.1", "[2001:db8::1]"]))
