"""The client's command, from its start to the end of all that it started."""

import asyncio
import contextlib
import os
import shutil
import signal
import sys
from collections.abc import AsyncIterator, Callable, Mapping, Sequence
from pathlib import Path

from poque.errors import BadInput
from poque.operations.launcher.warden import Warden

_KEPT_BYTES = 4096
_KEPT_LINES = 12
_STOP_S = 2


class ClientProcess:
    def __init__(self, process: asyncio.subprocess.Process, output: int, *, echo: bool) -> None:
        self._process, self._output, self._echoes = process, output, echo
        self._tail = b""

    @property
    def status(self) -> int | None:
        """None while it runs."""
        return self._process.returncode

    @property
    def exit_words(self) -> str:
        status = self.status or 0
        return f"was ended by signal {-status}" if status < 0 else f"exited with status {status}"

    def last_lines(self) -> tuple[str, ...]:
        self.read()
        lines = self._tail.decode(errors="replace").splitlines()
        return tuple(line.expandtabs(4) for line in lines if line.strip())[-_KEPT_LINES:]

    def read(self) -> None:
        try:
            data = os.read(self._output, 1 << 20)
        except BlockingIOError:
            return
        self._tail = (self._tail + data)[-_KEPT_BYTES:]
        if self._echoes:
            sys.stderr.write(data.decode(errors="replace"))
            sys.stderr.flush()


@contextlib.asynccontextmanager
async def running(
    command: Sequence[str], environment: Mapping[str, str], on_exit: Callable[[], None], *, echo: bool
) -> AsyncIterator[ClientProcess]:
    """Raises BadInput if the command cannot start."""
    loop = asyncio.get_running_loop()
    with contextlib.ExitStack() as stack:
        # Our own pipe, since asyncio reports no exit while a child of the client holds one of its pipes open.
        output, written = os.pipe()
        stack.callback(os.close, output)
        stack.callback(os.close, written)
        os.set_blocking(output, False)
        warden = Warden()
        stack.callback(warden.kill)
        try:
            process = await asyncio.create_subprocess_exec(
                *command,
                env=environment,
                stdin=asyncio.subprocess.DEVNULL,
                stdout=written,
                stderr=written,
                process_group=warden.group,
            )
        except OSError as error:
            raise _cannot_start(command[0], error.strerror) from None
        client = ClientProcess(process, output, echo=echo)
        loop.add_reader(output, client.read)
        stack.callback(loop.remove_reader, output)
        exited = asyncio.create_task(process.wait())
        exited.add_done_callback(lambda _: on_exit())
        try:
            yield client
        finally:
            # Some may have left the group.
            family = _family(process.pid) if client.status is None else []
            try:
                warden.send_signal(signal.SIGTERM)
                await asyncio.wait([exited], timeout=_STOP_S)
            finally:
                for pid in family:
                    with contextlib.suppress(ProcessLookupError, PermissionError):
                        os.kill(pid, signal.SIGKILL)
            await exited


def _family(pid: int) -> list[int]:
    """A process and, where the system lists them as Linux does, its descendants."""
    family = [pid]
    with contextlib.suppress(OSError):
        for listing in Path(f"/proc/{pid}/task").glob("*/children"):
            for child in listing.read_text().split():
                family += _family(int(child))
    return family


def require_program(program: str) -> None:
    """So that a slip is found before a platform is started."""
    if not shutil.which(program):
        raise _cannot_start(program, "it is no program that can be run from here")


def _cannot_start(program: str, cause: str | None) -> BadInput:
    hint = ""
    if os.path.isfile(program):  # noqa: PTH113 (Path raises for a name that is too long)
        hint = " If it is a script, put its interpreter first, as in `-- python bot.py`."
    elif " " in program:
        hint = " Write the command after -- as you would run it, not in quotes."
    return BadInput(f"{program[:200]!r} cannot be started: {cause}.{hint}")
