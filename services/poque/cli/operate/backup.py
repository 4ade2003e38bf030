"""`poque backup`"""

import asyncio
import contextlib
import os
import shutil
import signal
import sys
import tempfile
from dataclasses import asdict
from datetime import UTC, datetime
from pathlib import Path
from typing import Annotated, BinaryIO

import typer

from poque.cli.render.output import Json, note, print_json, saving, say
from poque.errors import BadInput, Code, Refusal
from poque.operations.access import Access
from poque.operations.backup import back_up, remember
from poque.operations.backup_check import Holdings, check_backup
from poque.operations.backup_schedule import Scheduler, read_schedule
from poque.words import counted


def command(
    file: Annotated[Path, typer.Argument(help="Where to save it, or - for standard output.")],
    check: Annotated[
        bool, typer.Option("--check", help="Save nothing: read FILE, and say what it holds if it is whole.")
    ] = False,
    schedule: Annotated[
        bool,
        typer.Option(
            "--schedule",
            help="FILE is a folder: until stopped, save one there every POQUE_BACKUP_HOURS, and keep"
            " POQUE_BACKUP_KEEP. `poque up` and Compose do this by themselves.",
        ),
    ] = False,
    as_json: Json = False,
) -> None:
    """Save everything that the platform holds, as of one moment, while play goes on.

    The file holds every card and the dealer's secret, so only its owner may read it.
    """
    if schedule:
        if check or as_json:
            raise BadInput("--schedule goes with neither --check nor --json.")
        _run_schedule(file)
        return
    if as_json and str(file) == "-" and not check:
        raise BadInput("Standard output cannot take both the backup and --json. Name a file.")
    try:
        holdings = _check(file) if check else _save(file)
    except BrokenPipeError:
        raise
    except OSError as error:
        raise BadInput(f"{error.filename or file}: {error.strerror}.") from None
    if as_json:
        print_json(asdict(holdings))
    elif check:
        say(
            f"A whole backup, of format {holdings.format}, taken at {moment(holdings.taken_ms)}.",
            _held(holdings),
        )
    else:
        note(f"Saved the platform as it was at {moment(holdings.taken_ms)}. {_held(holdings)}")


def moment(time_ms: int) -> str:
    return f"{datetime.fromtimestamp(time_ms / 1000, UTC):%Y-%m-%d %H:%M:%S} UTC"


def source_name(file: Path) -> str:
    return "Standard input" if str(file) == "-" else str(file)


def open_source(file: Path) -> contextlib.AbstractContextManager[BinaryIO]:
    """A backup to read. "-" is standard input."""
    return contextlib.nullcontext(sys.stdin.buffer) if str(file) == "-" else file.open("rb")


def _save(file: Path) -> Holdings:
    access = Access.find()
    if str(file) != "-":
        with saving(file, mode=0o600) as out, open(out.fileno(), "r+b", closefd=False) as draft:
            holdings = _write_and_check(access, draft, file.parent)
    elif sys.stdout.isatty():
        raise BadInput("A backup is not text. Name a file, or redirect standard output.")
    else:
        with tempfile.TemporaryFile(dir=_scratch()) as spool:
            holdings = _write_and_check(access, spool, _scratch() or Path(tempfile.gettempdir()))
            spool.seek(0)
            shutil.copyfileobj(spool, sys.stdout.buffer)
            sys.stdout.flush()
    asyncio.run(remember(access, holdings.taken_ms))
    return holdings


def _write_and_check(access: Access, draft: BinaryIO, folder: Path) -> Holdings:
    asyncio.run(back_up(access, draft, folder))
    draft.flush()
    os.fsync(draft.fileno())
    draft.seek(0)
    try:
        return check_backup(draft, "What it would hold", folder)
    except BadInput as error:
        raise Refusal(Code.FAILED_PRECONDITION, "BACKUP_NOT_WHOLE", f"No backup was made. {error}") from None


def _check(file: Path) -> Holdings:
    with open_source(file) as source:
        return check_backup(source, source_name(file), _scratch())


def _scratch() -> Path | None:
    """In a container only the archive's folder has room. Elsewhere the system's will do."""
    archive = os.environ.get("POQUE_ARCHIVE")
    return Path(archive).parent if archive and Path(archive).exists() else None


def _run_schedule(folder: Path) -> None:
    signal.signal(signal.SIGTERM, signal.default_int_handler)
    scheduler = Scheduler(read_schedule(), folder, Access.find(), {})
    with contextlib.suppress(KeyboardInterrupt):
        asyncio.run(scheduler.run())


def _held(holdings: Holdings) -> str:
    lost = f" A salvage had given up {counted(holdings.lost_hands, 'hand')}." if holdings.lost_hands else ""
    return (
        f"It holds {counted(holdings.accounts, 'account')}, {counted(holdings.tournaments, 'tournament')}"
        f" and {counted(holdings.hands, 'hand')}.{lost}"
    )
