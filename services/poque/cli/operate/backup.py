"""`poque backup`"""

import asyncio
import os
import sys
from datetime import UTC, datetime
from pathlib import Path
from typing import Annotated

import typer

from poque.cli.render.output import note, saving
from poque.errors import BadInput
from poque.operations.access import Access
from poque.operations.backup import back_up


def command(
    file: Annotated[Path, typer.Argument(help="Where to save it, or - for standard output.")],
) -> None:
    """Save everything that the platform holds, as of one moment, while play goes on.

    The file holds every card and the dealer's secret, so only its owner may read it.
    """
    access = Access.find()
    if str(file) != "-":
        with saving(file, mode=0o600) as out:
            taken_ms = asyncio.run(back_up(access, out.buffer))
            out.flush()
            os.fsync(out.fileno())
    elif sys.stdout.isatty():
        raise BadInput("A backup is not text. Name a file, or redirect standard output.")
    else:
        taken_ms = asyncio.run(back_up(access, sys.stdout.buffer))
    note(f"Saved the platform as it was at {moment(taken_ms)}.")


def moment(time_ms: int) -> str:
    return f"{datetime.fromtimestamp(time_ms / 1000, UTC):%Y-%m-%d %H:%M:%S} UTC"
