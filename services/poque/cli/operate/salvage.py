"""`poque salvage`"""

import asyncio
import contextlib
import os
import sqlite3
from collections.abc import Iterator
from pathlib import Path
from typing import Annotated

import typer

from poque.archive.inventory import in_words
from poque.cli.operate.backup import open_source, source_name
from poque.cli.options import InstallRedis
from poque.cli.render.output import say
from poque.errors import BadInput
from poque.inputs.folders import DataFolder, default_data
from poque.operations.access import Access
from poque.operations.backup_contents import opened
from poque.operations.backup_schedule import read_schedule, scheduled_backups
from poque.operations.launcher.platform import Platform, locked
from poque.operations.launcher.redis_server import find_redis
from poque.operations.launcher.stored_data import salvage_log
from poque.operations.salvage import Salvaged, salvage
from poque.runtime.process.credentials import SERVICES
from poque.runtime.process.settings import read_settings
from poque.words import counted

_MOST_NAMED = 20


def command(
    data: Annotated[
        Path | None, typer.Option(help="The folder of `poque up`. By default ~/.local/share/poque/data.")
    ] = None,
    backup: Annotated[
        Path | None,
        typer.Option(metavar="FILE", help="Take what is lost from this backup, or - for input."),
    ] = None,
    install_redis: InstallRedis = False,
) -> None:
    """Go on with what can be read of damaged or partial data. The platform must be stopped.

    Whatever it replaces or cuts, it keeps a copy of. With POQUE_CREDENTIALS set and no --data, it works on
    POQUE_REDIS_URL and POQUE_ARCHIVE instead of a folder.
    """
    schedule_folder = read_schedule().folder
    try:
        if data is None and os.environ.get("POQUE_CREDENTIALS"):
            archive = read_settings().archive
            with _archives_in(backup, archive.parent) as backups:
                salvaged = asyncio.run(salvage(Access.find(), archive, backups))
        else:
            folder = DataFolder((data or default_data()).resolve())
            schedule_folder = schedule_folder or folder.backups
            salvaged = _in_folder(folder, backup, install_redis)
    except OSError as error:
        raise BadInput(f"{error.filename or 'The salvage failed'}: {error.strerror}.") from None
    except sqlite3.Error as error:
        raise BadInput(f"The new archive could not be written: {error}. The old one is as it was.") from None
    if salvaged is None:
        say("The archive is sound, and goes with the data in Redis.")
    else:
        say(*_report(salvaged))
        if (salvaged.lost or salvaged.begins_empty or salvaged.went_back) and schedule_folder:
            for newest in scheduled_backups(schedule_folder)[-1:]:
                say(f"The newest scheduled backup is {newest}. Copy it away: later ones will push it out.")
    say("The platform can be started.")


def _in_folder(folder: DataFolder, backup: Path | None, install_redis: bool) -> Salvaged | None:
    if not any(part.exists() for part in (folder.redis, folder.archive, folder.redis_lengths)):
        raise BadInput(f"{folder.path} holds no data of poque's.")
    with _archives_in(backup, folder.path) as backups:
        with locked(folder.path):
            for line in salvage_log(folder, find_redis(install=install_redis)):
                say(line)
        with Platform(folder.path, replicas=dict.fromkeys(SERVICES, 0)) as redis_alone:
            access = Access.read(redis_alone.redis_url, redis_alone.operator_file)
            return asyncio.run(salvage(access, folder.archive, backups))


@contextlib.contextmanager
def _archives_in(backup: Path | None, scratch: Path) -> Iterator[list[Path]]:
    if backup is None:
        yield []
        return
    with open_source(backup) as source, opened(source, source_name(backup), scratch) as contents:
        yield [contents.archive]


def _report(salvaged: Salvaged) -> Iterator[str]:
    if salvaged.begins_empty:
        yield "Salvaged: nothing. Lost: all of Redis's data, and so every account, tournament and hand."
        yield "The platform will begin empty. If you have a backup, `poque restore` it before you start."
    elif salvaged.went_back:
        yield f"Salvaged: {in_words(salvaged.held)}. Lost: all that changed after this copy of Redis's data."
        yield "Accounts, entries, results and ratings are as they were then. A later backup would lose less."
    else:
        yield f"Salvaged: {in_words(salvaged.held)}. Lost: {in_words(salvaged.lost)}."
    for item, count in salvaged.lost.most_common(_MOST_NAMED):
        yield f"  {item.of}: {counted(count, item.kind)}"
    if len(salvaged.lost) > _MOST_NAMED:
        yield f"  and {len(salvaged.lost) - _MOST_NAMED:,} more"
    if salvaged.lost:
        yield "If you have a backup, run this again with it: --backup FILE, or under Compose FILE=..."
    if salvaged.kept:
        yield f"The files as they were are kept in {salvaged.kept}."
