"""Reading an archive from end to end, for damage."""

import zlib
from collections.abc import Callable
from itertools import starmap
from pathlib import Path
from typing import Any

from google.protobuf.message import DecodeError

from poque.archive import faults
from poque.archive.database import reading, row_of, tables_of
from poque.internal.v1.table_pb2 import HandRecord
from poque.internal.v1.writer_pb2 import Journal
from poque.runtime.journal.journaled_machine import snapshot_of
from poque.v1.tournament_pb2 import Tournament

_STEPS_BETWEEN_ASKING = 100_000


def _is_whole_hand(_: int, *row: Any) -> bool:
    try:
        return row == row_of(HandRecord.FromString(row[-1]), row[-1])
    except (DecodeError, TypeError):
        return False


def _is_whole_tournament(id: str, end_ms: int, summary: bytes, journal: bytes) -> bool:
    try:
        return Tournament.FromString(summary).id == id and bool(snapshot_of(Journal.FromString(journal)))
    except (DecodeError, TypeError, zlib.error):
        return False


def _is_whole_line(key: object, position: int, line: bytes) -> bool:
    return isinstance(key, str) and key.startswith("tournament:")


# SQLite keeps no checksums, but what is in a row must parse and agree with the rest of it.
IS_WHOLE: dict[str, Callable[..., bool]] = {
    "hands": _is_whole_hand,
    "tournaments": _is_whole_tournament,
    "lines": _is_whole_line,
}


def damage_in(file: Path, should_stop: Callable[[], bool] = lambda: False) -> str | None:
    try:
        with reading(file) as database:
            database.set_progress_handler(should_stop, _STEPS_BETWEEN_ASKING)
            if database.execute("PRAGMA integrity_check(1)").fetchone() != ("ok",):
                return "some of its pages cannot be read"
            for table in IS_WHOLE.keys() & tables_of(database):
                if not all(starmap(IS_WHOLE[table], database.execute(f"SELECT * FROM {table}"))):
                    return f"one of its {table} cannot be read"
            return None
    except faults.READ_ERRORS as error:
        if not faults.is_damage(error):
            raise
        return faults.cause_of(error)
