"""`poque restore`"""

import asyncio
import contextlib
import os
from pathlib import Path
from typing import Annotated, BinaryIO

import typer

from poque.cli.operate.backup import moment, open_source, source_name
from poque.cli.options import InstallRedis
from poque.cli.render.output import say
from poque.errors import BadInput
from poque.inputs.folders import DataFolder, default_data
from poque.operations.access import Access
from poque.operations.launcher.platform import Platform, locked
from poque.operations.restore import load, unpacked
from poque.runtime.process.credentials import SERVICES
from poque.runtime.process.settings import read_settings


def command(
    file: Annotated[Path, typer.Argument(help="What `poque backup` saved, or - for standard input.")],
    data: Annotated[
        Path | None, typer.Option(help="The folder for `poque up`. By default ~/.local/share/poque/data.")
    ] = None,
    install_redis: InstallRedis = False,
) -> None:
    """Load a backup into an empty platform that is not running. Play goes back to the backup's moment.

    With POQUE_CREDENTIALS set and no --data, it loads POQUE_REDIS_URL and POQUE_ARCHIVE instead of a folder.
    """
    name = source_name(file)
    try:
        with open_source(file) as source:
            if data is None and os.environ.get("POQUE_CREDENTIALS"):
                taken_ms = _into_redis(source, name)
            else:
                taken_ms = _into_folder(source, name, data or default_data(), install_redis=install_redis)
    except OSError as error:
        raise BadInput(f"{error.filename or name}: {error.strerror}.") from None
    say(f"Restored the platform as it was at {moment(taken_ms)}. Start it, and play goes on from there.")


def _into_redis(source: BinaryIO, name: str) -> int:
    access, archive = Access.find(), read_settings().archive
    with unpacked(source, name, archive.parent) as backup:
        asyncio.run(load(backup, access, archive))
    return backup.taken_ms


def _into_folder(source: BinaryIO, name: str, data: Path, *, install_redis: bool) -> int:
    redis_alone = Platform(data, install_redis=install_redis, replicas=dict.fromkeys(SERVICES, 0))
    is_new = not data.exists()
    with contextlib.ExitStack() as stack:
        with locked(data):
            try:
                backup = stack.enter_context(unpacked(source, name, data))
            except BadInput:
                if is_new:
                    DataFolder(data).lock.unlink()
                    data.rmdir()
                raise
            if not (folder := DataFolder(data)).redis.exists() and not folder.archive.exists():
                # The folder was emptied for this, so there is no log to be as long as it was.
                folder.redis_lengths.unlink(missing_ok=True)
        stack.enter_context(redis_alone)
        access = Access.read(redis_alone.redis_url, redis_alone.operator_file)
        asyncio.run(load(backup, access, DataFolder(data).archive))
    return backup.taken_ms
