"""Takes a backup every so often, and keeps the newest few."""

import asyncio
import contextlib
import os
import re
import shutil
import sys
import threading
from collections.abc import Iterator, Mapping
from pathlib import Path
from typing import Annotated, Any

from pydantic import Field, ValidationError
from pydantic_settings import BaseSettings, SettingsConfigDict

from poque.errors import BadInput, Refusal
from poque.operations.access import Access
from poque.operations.backup_contents import SCRATCH_PREFIX
from poque.plan.fields import HOUR_MS
from poque.runtime.process.clock import file_stamp, now_ms
from poque.runtime.redis.backups import BACKUPS_KEY

_FIRST_RETRY_MS = 60_000
# A sleep does not count the time that the machine is suspended.
_LOOK_EVERY_MS = 60_000
_OURS = re.compile(r"poque-\d{8}T\d{6}Z\.backup")


class Schedule(BaseSettings):
    model_config = SettingsConfigDict(env_prefix="POQUE_BACKUP_", env_ignore_empty=True, frozen=True)

    # 0 is never.
    hours: Annotated[float, Field(ge=0, le=366 * 24)] = 24
    keep: Annotated[int, Field(ge=1, le=10_000)] = 7
    folder: Path | None = None


def read_schedule() -> Schedule:
    try:
        return Schedule()
    except ValidationError as error:
        problem = error.errors()[0]
        raise BadInput(f"POQUE_BACKUP_{str(problem['loc'][0]).upper()}: {problem['msg']}") from None


def scheduled_backups(folder: Path) -> list[Path]:
    """Oldest first. Other files in the folder are never touched."""
    return sorted(file for file in folder.glob("*.backup") if _OURS.fullmatch(file.name))


class Scheduler:
    """`environment` is what `poque backup` needs to find the platform."""

    def __init__(
        self, schedule: Schedule, folder: Path, access: Access, environment: Mapping[str, str]
    ) -> None:
        self._every_ms = round(schedule.hours * HOUR_MS) or int(schedule.hours > 0)
        self._keep, self._folder = schedule.keep, folder
        self._access, self._environment = access, environment

    async def run(self) -> None:
        await self._tell(every_ms=self._every_ms or None, failure=None)
        if not self._every_ms:
            await asyncio.Future()
        due_ms, retry_ms = self._first_due_ms(), _FIRST_RETRY_MS
        while True:
            while (left_ms := due_ms - now_ms()) > 0:
                await asyncio.sleep(min(left_ms, _LOOK_EVERY_MS) / 1000)
            began_ms = now_ms()
            if failure := await self._back_up():
                print(f"The scheduled backup failed. {failure}", file=sys.stderr, flush=True)
                due_ms, retry_ms = now_ms() + min(retry_ms, self._every_ms), 2 * retry_ms
            else:
                due_ms, retry_ms = began_ms + self._every_ms, _FIRST_RETRY_MS
            await self._tell(every_ms=self._every_ms, failure=failure)

    @contextlib.contextmanager
    def in_background(self) -> Iterator[None]:
        with contextlib.closing(asyncio.new_event_loop()) as loop:
            task = loop.create_task(self.run())
            thread = threading.Thread(
                target=loop.run_until_complete, args=[asyncio.wait([task])], daemon=True
            )
            thread.start()
            try:
                yield
            finally:
                # A Redis command can swallow a cancellation.
                while thread.is_alive():
                    loop.call_soon_threadsafe(task.cancel)
                    thread.join(1)

    def _first_due_ms(self) -> int:
        """The files are the record, so a platform that is often stopped is backed up all the same."""
        with contextlib.suppress(OSError):
            if kept := scheduled_backups(self._folder):
                return min(kept[-1].stat().st_mtime_ns // 1_000_000, now_ms()) + self._every_ms
        return now_ms() + min(self._every_ms, HOUR_MS)

    async def _back_up(self) -> str | None:
        """Returns why it failed. The old ones go only once the new one is known to be whole."""
        file = self._folder / f"poque-{file_stamp()}.backup"
        try:
            self._folder.mkdir(mode=0o700, parents=True, exist_ok=True)
            self._clear_drafts()
            if failure := await self._run_command(file):
                return failure
            others = [each for each in scheduled_backups(self._folder) if each != file]
            for old in others[: max(0, len(others) + 1 - self._keep)]:
                old.unlink()
        except OSError as error:
            return f"{error.filename}: {error.strerror}."
        return None

    def _clear_drafts(self) -> None:
        for draft in self._folder.glob(".poque-*Z.backup.*"):
            draft.unlink()
        for draft in self._folder.glob(f"{SCRATCH_PREFIX}*"):
            shutil.rmtree(draft)

    async def _run_command(self, file: Path) -> str | None:
        """In a process of its own, since it needs as much memory as Redis holds."""
        process = await asyncio.create_subprocess_exec(
            *(sys.executable, "-P", "-m", "poque", "backup", str(file.absolute())),
            env={**os.environ, **self._environment},
            stdin=asyncio.subprocess.DEVNULL,
            stderr=asyncio.subprocess.PIPE,
        )
        try:
            _, said = await process.communicate()
        except asyncio.CancelledError:
            with contextlib.suppress(ProcessLookupError):
                process.kill()
            await process.wait()
            raise
        if not process.returncode:
            return None
        lines = said.decode(errors="replace").strip().splitlines()
        return lines[-1].removeprefix("poque: ") if lines else f"It ended with status {process.returncode}."

    async def _tell(self, **fields: Any) -> None:
        """For `poque status`. Without Redis there could be no backup, so it waits for Redis."""
        while True:
            with contextlib.suppress(Refusal):
                async with self._access.redis(timeout_s=5) as redis:
                    for field, value in fields.items():
                        if value is None:
                            await redis.hdel(BACKUPS_KEY, field)
                        else:
                            await redis.hset(BACKUPS_KEY, field, value)
                return
            await asyncio.sleep(1)
