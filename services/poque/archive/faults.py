"""What can be wrong with the stored data, and what the operator is told to do."""

import sqlite3
from pathlib import Path
from typing import NamedTuple

from google.protobuf.message import DecodeError

SALVAGE = "`poque salvage` (under Compose, `make salvage`)"
DAMAGED, REDIS_DATA_LOST = "ARCHIVE_DAMAGED", "REDIS_DATA_LOST"

# What reading a damaged archive can raise. `is_damage` tells it from a busy or full disk.
READ_ERRORS = (sqlite3.Error, DecodeError, UnicodeDecodeError)

_MEANWHILE = "Until then no hand leaves Redis, and there are no histories or backups."
_DAMAGE_CODES = (sqlite3.SQLITE_CORRUPT, sqlite3.SQLITE_NOTADB, sqlite3.SQLITE_ERROR)


class Fault(NamedTuple):
    reason: str
    message: str


def is_damage(error: Exception) -> bool:
    code: int = getattr(error, "sqlite_errorcode", sqlite3.SQLITE_CORRUPT)
    return code & 0xFF in _DAMAGE_CODES


def cause_of(error: Exception) -> str:
    """Only SQLite's own messages are sure to quote no record, and so no card."""
    return str(error) if hasattr(error, "sqlite_errorcode") else "a record cannot be read"


def missing(file: Path) -> Fault:
    return Fault("ARCHIVE_MISSING", f"The archive, {file}, is missing or empty. {_put_back(file)}")


def replaced(file: Path, how: str) -> Fault:
    return Fault("ARCHIVE_REPLACED", f"The archive, {file}, {how}. {_put_back(file)}")


def damaged(file: Path, cause: str) -> Fault:
    return Fault(
        DAMAGED,
        f"The archive, {file}, is damaged: {cause}. Stop the platform and run {SALVAGE},"
        f" which keeps all that can be read. {_MEANWHILE}",
    )


def redis_data_lost(file: Path, how: str) -> Fault:
    return Fault(
        REDIS_DATA_LOST,
        f"Redis {how}, {file}. With the platform stopped, put back a whole copy of Redis's folder, or"
        f" restore a backup into a new data folder or new volumes. To go on with what is left, run"
        f" {SALVAGE}.",
    )


def rescued_copies(file: Path) -> list[Path]:
    """What the archive's process saved of a file that was taken from under it. The newest is first."""
    return sorted(file.parent.glob(f"{file.name}.rescued-*Z"), reverse=True)


def _put_back(file: Path) -> str:
    copies = rescued_copies(file)
    if copies and not file.exists():
        return f"Rename the copy {copies[0].name} to {file.name}, or run {SALVAGE}. {_MEANWHILE}"
    source = f"the copy {copies[0].name}" if copies else "what is left"
    return f"Put back the right one, or run {SALVAGE} to go on from {source}. {_MEANWHILE}"
