"""Where agents come from: a command that is run once for each match, or a port to which they connect."""

import asyncio
import contextlib
import os
import re
import signal
import socket
import subprocess
import sys
from collections.abc import AsyncIterator, Callable, Sequence
from pathlib import Path
from typing import Protocol

from poque.errors import BadInput

LONGEST_LINE = 4096
_MOST_UNREAD = 16 * 2**20
_GREETING = re.compile(r"VERSION:[0-9]+\.[0-9]+\.[0-9]+")
_GREETING_S = 60
_TO_LEAVE_S, _TO_DIE_S = 10, 2


class NoAgent(Exception):
    """The message says why."""


class Agent:
    """A connection, and the process behind it if that is ours."""

    def __init__(self, reader: asyncio.StreamReader, writer: asyncio.StreamWriter) -> None:
        self._reader, self._writer = reader, writer
        self.process: asyncio.subprocess.Process | None = None

    def send(self, line: str) -> None:
        transport = self._writer.transport
        if transport.get_write_buffer_size() > _MOST_UNREAD:
            transport.abort()
        if not transport.is_closing():
            self._writer.write(f"{line}\r\n".encode())

    async def lines(self) -> AsyncIterator[str]:
        """Until it hangs up. A line that is too long is dropped."""
        while True:
            try:
                line = await self._reader.readline()
            except ValueError:
                continue
            except OSError:
                return
            if not line:
                return
            yield line.decode(errors="replace")

    async def check_greeting(self) -> None:
        """Raises NoAgent."""
        line = await anext(self.lines(), "")
        if not _GREETING.match(line):
            said = f"began with {line.strip()[:40]!r}" if line else "hung up"
            raise NoAgent(f"The agent {said}, when it should have sent VERSION:2.0.0")

    async def dismiss(self) -> None:
        """Hangs up, as the ACPC's dealer does at a match's end. A process of ours gets time to leave."""
        try:
            # Closing with a late answer unread would reset the connection, and lose the agent its last lines.
            with contextlib.suppress(OSError):  # which a timeout is
                async with asyncio.timeout(_TO_LEAVE_S):
                    self._writer.write_eof()
                    async for _ in self.lines():
                        pass
                    if self.process:
                        await self.process.wait()
        finally:
            self._writer.transport.abort()
            if self.process:
                await _end(self.process)


class Agents(Protocol):
    # How many times a match's agent may fail. None for any number.
    most_failures: int | None

    async def next(self) -> Agent:
        """One that has greeted us. Raises NoAgent."""


class Started:
    """Each run of the command gets a port of its own, on loopback."""

    most_failures: int | None = 3

    def __init__(self, command: Sequence[str], definition: Path, *, wait_s: float) -> None:
        is_placed = any("{port}" in word for word in command)
        self._command = [*command] if is_placed else [*command, "{host}", "{port}"]
        self._definition, self._wait_s = definition, wait_s

    async def next(self) -> Agent:
        callers: asyncio.Queue[Agent] = asyncio.Queue()
        server = await _listen("127.0.0.1", 0, lambda *ends: callers.put_nowait(Agent(*ends)))
        try:
            process = await self._run(*server.sockets[0].getsockname())
            try:
                return await self._greeting(process, callers)
            except BaseException:
                await _end(process)
                raise
        finally:
            server.close()

    async def _run(self, host: str, port: int) -> asyncio.subprocess.Process:
        fillings = {"{host}": host, "{port}": str(port), "{game}": str(self._definition)}
        words = [
            re.sub(r"\{(?:host|port|game)\}", lambda found: fillings[found[0]], word)
            for word in self._command
        ]
        # The agent has no use for the token, and what it prints must not spoil our own output.
        environment = {name: value for name, value in os.environ.items() if name != "POQUE_TOKEN"}
        try:
            return await asyncio.create_subprocess_exec(
                *words, stdin=subprocess.DEVNULL, stdout=sys.stderr, env=environment, start_new_session=True
            )
        except OSError as error:
            raise NoAgent(f"{words[0]} could not be started: {error.strerror}") from None

    async def _greeting(self, process: asyncio.subprocess.Process, callers: asyncio.Queue[Agent]) -> Agent:
        calling, leaving = asyncio.create_task(callers.get()), asyncio.create_task(process.wait())
        try:
            async with asyncio.timeout(self._wait_s):
                await asyncio.wait([calling, leaving], return_when=asyncio.FIRST_COMPLETED)
                if not calling.done():
                    raise NoAgent(f"The agent ended with status {process.returncode} before it connected")
                agent = calling.result()
                await agent.check_greeting()
        except TimeoutError:
            raise NoAgent(f"The agent did not connect and send its version in {self._wait_s:g} s") from None
        finally:
            calling.cancel()
            leaving.cancel()
        agent.process = process
        return agent


class Awaited:
    """Each agent that connects takes the match that has waited longest for one."""

    most_failures: int | None = None

    def __init__(self, report: Callable[[str, str], None]) -> None:
        self._report = report
        self._greeted: asyncio.Queue[Agent] = asyncio.Queue()

    async def listen(self, host: str, port: int) -> asyncio.Server:
        try:
            return await _listen(host, port, self._greet)
        except socket.gaierror:
            raise BadInput(f"--host: {host[:80]!r} is not an address of this machine.") from None
        except OSError as error:
            raise BadInput(f"Cannot listen on {host}:{port}: {os.strerror(error.errno or 0)}.") from None

    async def next(self) -> Agent:
        return await self._greeted.get()

    async def _greet(self, reader: asyncio.StreamReader, writer: asyncio.StreamWriter) -> None:
        agent = Agent(reader, writer)
        try:
            await asyncio.wait_for(agent.check_greeting(), _GREETING_S)
        except (NoAgent, TimeoutError) as error:
            self._report("failed", str(error) or f"A caller sent no version in {_GREETING_S} s")
            writer.close()
        else:
            self._greeted.put_nowait(agent)


async def _listen(
    host: str, port: int, called: Callable[[asyncio.StreamReader, asyncio.StreamWriter], object]
) -> asyncio.Server:
    return await asyncio.start_server(called, host, port, limit=LONGEST_LINE)  # type: ignore[arg-type]


async def _end(process: asyncio.subprocess.Process) -> None:
    """With all that it started, since an agent is often a script around a program."""
    try:
        _signal(process, forcibly=False)
        with contextlib.suppress(TimeoutError):
            await asyncio.wait_for(process.wait(), _TO_DIE_S)
    finally:
        _signal(process, forcibly=True)
    await process.wait()


def _signal(process: asyncio.subprocess.Process, *, forcibly: bool) -> None:
    with contextlib.suppress(ProcessLookupError, PermissionError):
        if sys.platform == "win32":
            process.kill()
        else:
            os.killpg(process.pid, signal.SIGKILL if forcibly else signal.SIGTERM)
