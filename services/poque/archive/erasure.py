"""The last two stages of an erasure: the hands and the archive's own file, and then Redis's log."""

import asyncio
import sqlite3
from contextlib import closing
from pathlib import Path
from typing import Any

from redis.exceptions import ResponseError

from poque.archive.drain import Drain
from poque.archive.keeper import Unsound
from poque.internal.v1.table_pb2 import HandRecord
from poque.runtime.process.disk import has_room
from poque.runtime.process.service import Service
from poque.runtime.redis.connection import STORAGE_ERRORS
from poque.runtime.redis.erasures import Erasures, Stage
from poque.wire.eraser import Eraser

_PAUSE_S = 1
_RETRY_S = 5
_LOOK_EVERY_S = 0.1
_HANDS_A_COMMIT = 1000
# For other connections to finish what they are reading or writing.
_PATIENCE_S = 20
_PROBLEM = "ERASURE_STALLED"


class Stalled(Exception):
    """It says what the operator can do."""


class ArchiveErasures:
    def __init__(self, service: Service, drain: Drain) -> None:
        self._redis: Any = service.redis
        self._file, self._problems = service.settings.archive, service.problems
        self._erasures, self._drain = Erasures(service.redis), drain
        _keep_drafts_beside(self._file)

    async def run(self) -> None:
        while not self._drain.keeper.fault:
            await asyncio.sleep(_PAUSE_S)
            try:
                await self._clear_archive()
                await self._clear_log()
                self._problems.set(_PROBLEM, None)
            except (Stalled, sqlite3.Error, ResponseError) as error:
                self._problems.set(_PROBLEM, f"An erasure cannot go on for now: {error}")
                await asyncio.sleep(_RETRY_S)
            except (Unsound, *STORAGE_ERRORS):
                pass

    async def _clear_archive(self) -> None:
        if not (erasures := await self._erasures.at(Stage.ARCHIVE)):
            return
        # No table holds a hand with their name by now, so these are the last.
        await self._drain.catch_up()
        with self._drain.keeper.using():
            for erasure in erasures:
                await asyncio.to_thread(erase_rows, self._file, Eraser(erasure))
            async with self._drain.keeper.lock:
                await asyncio.to_thread(write_anew, self._file)
        self._drain.keeper.require_sound()
        for erasure in erasures:
            await self._erasures.finish(Stage.ARCHIVE, erasure.account_id)

    async def _clear_log(self) -> None:
        if ids := await self._erasures.ids_at(Stage.LOG):
            await rewrite_log(self._redis)
            for account_id in ids:
                await self._erasures.finish(Stage.LOG, account_id)


def erase_rows(file: Path, eraser: Eraser) -> None:
    find = "SELECT id, record FROM hands WHERE id > ? AND instr(record, ?) ORDER BY id LIMIT ?"
    with closing(_connect(file)) as database:
        last = 0
        while rows := database.execute(find, [last, eraser.account_id.encode(), _HANDS_A_COMMIT]).fetchall():
            changes = [(eraser.encoded(HandRecord, record), id) for id, record in rows]
            with database:
                database.executemany("UPDATE hands SET record = ? WHERE id = ?", changes)
            last = rows[-1][0]
        # An ending only spares a client a gap for some minutes, and nothing reads what cannot be read.
        for table, column in ("endings", "ending"), ("unreadable", "record"):
            rows = database.execute(f"SELECT rowid, {column} FROM {table}").fetchall()
            with database:
                holding = [(rowid,) for rowid, stored in rows if eraser.may_be_in(stored)]
                database.executemany(f"DELETE FROM {table} WHERE rowid = ?", holding)


def write_anew(file: Path) -> None:
    """Secure deletion is not enough: a row that moved to another page may have left a copy in the first."""
    # Once for SQLite's draft, and once for its log.
    if not has_room(file.parent, 2 * file.stat().st_size):
        raise Stalled("The archive's disk needs room for twice the archive.")
    with closing(_connect(file)) as database:
        database.execute("VACUUM")
        if database.execute("PRAGMA wal_checkpoint(TRUNCATE)").fetchone()[0]:
            raise Stalled("Something is reading the archive. Close any other program that has it open.")


async def rewrite_log(redis: Any) -> None:
    """Returns once a rewriting that began after this call is complete."""
    before = await _at_rest(redis)
    if not before["aof_enabled"]:
        return
    await redis.bgrewriteaof()
    after = await _at_rest(redis)
    if after["run_id"] != before["run_id"] or after["aof_last_bgrewrite_status"] != "ok":
        raise Stalled("Redis did not finish rewriting its log. Its own log says why.")


async def _at_rest(redis: Any) -> dict[str, Any]:
    busy = ("aof_rewrite_in_progress", "aof_rewrite_scheduled")
    while True:
        info: dict[str, Any] = await redis.info("server", "persistence")
        if not any(info[each] for each in busy):
            return info
        await asyncio.sleep(_LOOK_EVERY_S)


def _connect(file: Path) -> sqlite3.Connection:
    database = sqlite3.connect(f"{file.resolve().as_uri()}?mode=rw", uri=True, timeout=_PATIENCE_S)
    database.execute("PRAGMA synchronous = FULL")
    database.execute("PRAGMA secure_delete = ON")
    return database


def _keep_drafts_beside(file: Path) -> None:
    """That may be the only place where a container can write. The setting is the whole process's."""
    folder = str(file.parent.resolve()).replace("'", "''")
    with closing(sqlite3.connect(":memory:")) as database:
        database.execute(f"PRAGMA temp_store_directory = '{folder}'")
