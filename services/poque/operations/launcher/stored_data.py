"""Checks a data folder before the services start on it, and notes its length when they have stopped."""

import asyncio
import contextlib
import sqlite3
import subprocess
import time
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

from poque.archive import faults
from poque.archive.faults import Fault
from poque.archive.pairing import mismatch
from poque.errors import BadInput, Refusal
from poque.inputs.folders import DataFolder
from poque.operations.access import Access
from poque.runtime.redis.keys import FORMAT_KEY
from poque.stored.formats import is_readable

_SCRIPT = Path(__file__).with_name("redis-log.sh")
_SAYS = "poque: "


def checked(folder: DataFolder, redis_command: Sequence[str]) -> list[str]:
    """The command, with a check of Redis's log before it. It is still one process."""
    return _script("start", folder, redis_command)


def note_clean_stop(folder: DataFolder, server: str) -> None:
    subprocess.run(_script("stopped", folder, [server]), check=False)


def salvage_log(folder: DataFolder, server: str) -> list[str]:
    """Returns what was done."""
    ran = subprocess.run(_script("salvage", folder, [server]), capture_output=True, text=True, check=False)
    if ran.returncode:
        raise BadInput(f"Redis's log could not be salvaged. {ran.stderr.strip().removeprefix(_SAYS)}")
    return _said_in(ran.stdout)


@contextlib.contextmanager
def reporting_cuts(folder: DataFolder, report: Callable[[str], None]) -> Iterator[None]:
    """Around a start. A cut is reported even if the start then fails."""
    before = set(folder.redis.glob("kept-*"))
    try:
        yield
    finally:
        for kept in set(folder.redis.glob("kept-*")) - before:
            for line in _said_in((folder.logs / "redis.log").read_text(errors="replace")):
                if kept.name in line:
                    report(line)


def _said_in(output: str) -> list[str]:
    """The script's lines among Redis's."""
    return [line.removeprefix(_SAYS) for line in output.splitlines() if line.startswith(_SAYS)]


def require_paired(folder: DataFolder, access: Access, is_redis_starting: Callable[[], bool]) -> None:
    """Waits for Redis. A damaged archive does not stop the start, since play needs none."""

    async def look() -> Fault | None:
        async with access.redis(timeout_s=60) as redis:
            # The services refuse data of a later release.
            stamp = await redis.get(FORMAT_KEY)
            with contextlib.suppress(sqlite3.Error):
                return await mismatch(redis, folder.archive) if stamp is None or is_readable(stamp) else None
        return None

    # In a thread, since our caller may have an event loop of its own.
    with ThreadPoolExecutor(1) as thread:
        while is_redis_starting():
            try:
                fault = thread.submit(lambda: asyncio.run(look())).result()
            except Refusal:
                time.sleep(0.02)
                continue
            if fault and fault.reason != faults.DAMAGED:
                raise BadInput(f"The platform could not start. {fault.message}")
            return


def _script(verb: str, folder: DataFolder, command: Sequence[str]) -> list[str]:
    return ["/bin/sh", str(_SCRIPT), verb, str(folder.redis), str(folder.redis_lengths), *command]
