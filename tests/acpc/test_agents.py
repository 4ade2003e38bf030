import asyncio
import sys
from pathlib import Path

import psutil
import pytest

from poque.acpc import agents
from poque.acpc.agents import Awaited, NoAgent, Started
from poque.errors import BadInput
from tests.platform import still_running, wait_for

CONNECT = "import socket, sys; dealer = socket.create_connection(tuple(sys.argv[-2:]));"
GREET = f"{CONNECT} dealer.sendall(b'VERSION:2.0.0\\r\\n');"


def python(code, wait_s=120):
    return Started([sys.executable, "-c", code], Path("league.game"), wait_s=wait_s)


@pytest.mark.parametrize(
    ("source", "cause"),
    [
        (Started(["/no/such/agent"], Path(), wait_s=120), "could not be started: No such file"),
        (python("raise SystemExit(3)"), "status 3 before it connected"),
        (python(f"{CONNECT} dealer.sendall(b'HELLO\\n'); dealer.recv(1)"), "began with 'HELLO'"),
        (python("import signal; signal.pause()", wait_s=0.05), "did not connect"),
    ],
)
async def test_an_agent_that_does_not_start_is_ended_and_the_cause_is_told(source, cause):
    before = psutil.Process().children()
    with pytest.raises(NoAgent, match=cause):
        await source.next()
    assert set(psutil.Process().children()) <= set(before)


async def test_an_agent_that_will_not_leave_is_ended_with_all_that_it_started(monkeypatch):
    monkeypatch.setattr(agents, "_TO_LEAVE_S", 0.01)
    monkeypatch.setattr(agents, "_TO_DIE_S", 0.01)
    deaf = "import os, signal; signal.signal(signal.SIGTERM, signal.SIG_IGN); os.fork() or signal.pause();"
    agent = await python(f"{deaf} {GREET} signal.pause()").next()
    family = [parent := psutil.Process(agent.process.pid), *parent.children()]
    assert len(family) == 2
    await agent.dismiss()
    wait_for(lambda: not still_running(family))


async def test_a_caller_that_is_no_agent_takes_no_match_and_an_endless_line_does_no_harm():
    reports = []
    awaited = Awaited(lambda kind, message: reports.append(message))
    server = await awaited.listen("127.0.0.1", 0)
    address = server.sockets[0].getsockname()
    with pytest.raises(BadInput, match="already in use"):
        await awaited.listen(*address)

    reader, stranger = await asyncio.open_connection(*address)
    stranger.write(b"GET / HTTP/1.1\r\n")
    assert await reader.read() == b"" and "began with 'GET / HTTP/1.1'" in reports[0]

    _, writer = await asyncio.open_connection(*address)
    writer.write(b"VERSION:2.0.0\r\n" + b"x" * 100_000 + b"\n\xff\nlast\n")
    writer.close()
    agent = await awaited.next()
    assert [line async for line in agent.lines()][-2:] == ["\ufffd\n", "last\n"]
    await agent.dismiss()
    stranger.close()
    server.close()
