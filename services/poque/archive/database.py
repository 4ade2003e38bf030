"""The archive's SQLite file. A connection is used by one thread at a time."""

import sqlite3
from collections.abc import Iterable
from contextlib import AbstractContextManager, closing
from pathlib import Path
from typing import NamedTuple

from google.protobuf.message import DecodeError

from poque.errors import BadInput
from poque.internal.v1.table_pb2 import HandRecord
from poque.stored.formats import FORMAT, is_readable, too_new

APPLICATION_ID = int.from_bytes(b"poqu")

# `entries` reads ",3,17,5,". Searching it in an index costs readers a little, where a row for each player
# would cost every hand six more writes.
_SCHEMA = f"""
BEGIN;
CREATE TABLE hands (
    id INTEGER PRIMARY KEY AUTOINCREMENT,
    tournament TEXT NOT NULL,
    table_number INTEGER NOT NULL,
    number INTEGER NOT NULL,
    entries TEXT NOT NULL,
    record BLOB NOT NULL,
    UNIQUE (tournament, table_number, number)
);
CREATE INDEX hands_in_order ON hands (tournament, id, entries);
CREATE TABLE unreadable (record BLOB PRIMARY KEY);
PRAGMA application_id = {APPLICATION_ID};
PRAGMA user_version = {FORMAT};
COMMIT;
"""
# What format 1 lacks.
_ADDED = (
    "CREATE TABLE IF NOT EXISTS identity (identity TEXT NOT NULL)",
    "CREATE TABLE IF NOT EXISTS lost (kind TEXT NOT NULL, name TEXT NOT NULL, count INTEGER NOT NULL)",
)
_INSERT = "INSERT INTO hands (tournament, table_number, number, entries, record) VALUES (?, ?, ?, ?, ?)"
_AT_TABLE = "FROM hands WHERE tournament = ? AND table_number = ?"


class Choice(NamedTuple):
    """Some of a tournament's hands. Zero means any."""

    tournament_id: str
    table: int = 0
    hand: int = 0
    entry: int = 0

    def where(self) -> str:
        """With the fields as named parameters."""
        tests = {
            "tournament = :tournament_id": True,
            "table_number = :table": self.table,
            "number = :hand": self.hand,
            "instr(entries, ',' || :entry || ',')": self.entry,
        }
        return " AND ".join(test for test, applies in tests.items() if applies)


class Span(NamedTuple):
    """The ids that a listing has still to cover, and how many hands it had in all."""

    first: int
    last: int
    total: int


class Database:
    def __init__(self, file: Path) -> None:
        """Raises BadInput, having changed nothing, unless the file is new or an archive that it can read."""
        self.file = file
        try:
            file.parent.mkdir(parents=True, exist_ok=True)
            # It holds every card.
            if not file.exists():
                file.touch(mode=0o600)
            self._connection = sqlite3.connect(file, check_same_thread=False)
        except (OSError, sqlite3.Error) as error:
            raise BadInput(f"{file}: The archive cannot be opened: {error}.") from None
        try:
            self._prepare()
        except (BadInput, sqlite3.Error) as error:
            self.close()
            raise BadInput(f"{file}: {str(error).rstrip('.')}. Nothing was changed.") from None

    def _prepare(self) -> None:
        run = self._connection.execute
        marks = (
            "SELECT *, (SELECT count(*) FROM sqlite_master) FROM pragma_application_id, pragma_user_version"
        )
        application, version, tables = run(marks).fetchone()
        if not (application or version or tables):
            self._connection.executescript(_SCHEMA)
        elif application != APPLICATION_ID:
            raise BadInput("This database is not an archive of poque's.")
        elif not is_readable(version):
            raise BadInput(too_new("The archive is of", version))
        run("PRAGMA journal_mode = WAL")
        run("PRAGMA synchronous = FULL")
        # Few pages are read twice, so a larger cache would only fill.
        run("PRAGMA cache_size = -256")
        # A salvage reads every page, and must not find there what was deleted.
        run("PRAGMA secure_delete = ON")

    def stamp(self) -> None:
        """Before adding hands, which an earlier release would replay under the wrong rules."""
        if self._connection.execute("PRAGMA user_version").fetchone() != (FORMAT,):
            self._connection.execute(f"PRAGMA user_version = {FORMAT}")
        for table in _ADDED:
            self._connection.execute(table)

    def name(self, identity: str) -> None:
        with self._connection:
            self._connection.execute("DELETE FROM identity")
            self._connection.execute("INSERT INTO identity VALUES (?)", [identity])

    def last_id(self) -> int:
        return int(self._connection.execute("SELECT ifnull(max(id), 0) FROM hands").fetchone()[0])

    def skip_ids(self, used: int) -> None:
        """The ids of lost hands stay free, for a backup to fill."""
        with self._connection:
            self._connection.execute("DELETE FROM sqlite_sequence WHERE name = 'hands'")
            self._connection.execute(
                "INSERT INTO sqlite_sequence VALUES ('hands', ?)", [max(used, self.last_id())]
            )

    def close(self) -> None:
        self._connection.close()

    def add(self, records: Iterable[bytes]) -> int:
        """Stores them and syncs. Adding one again changes nothing. Returns how many could not be read."""
        unreadable = 0
        with self._connection:
            for encoded in records:
                try:
                    record = HandRecord.FromString(encoded)
                except DecodeError:
                    record = HandRecord()
                if record.tournament_id:
                    self._add(record, encoded)
                else:
                    unreadable += 1
                    self._connection.execute("INSERT OR IGNORE INTO unreadable VALUES (?)", [encoded])
        return unreadable

    def _add(self, record: HandRecord, encoded: bytes) -> None:
        run, row = self._connection.execute, row_of(record, encoded)
        key = row[:3]
        try:
            run(_INSERT, row)
        except sqlite3.IntegrityError:
            if run(f"SELECT record {_AT_TABLE} AND number = ?", key).fetchone() != (encoded,):
                # A restore has rewound the table, so its later hands are undone too.
                run(f"DELETE {_AT_TABLE} AND number >= ?", key)
                run(_INSERT, row)

    def span(self, choice: Choice) -> Span:
        query = f"SELECT ifnull(min(id), 0), ifnull(max(id), 0), count(*) FROM hands WHERE {choice.where()}"
        return Span(*self._connection.execute(query, choice._asdict()).fetchone())

    def read(
        self, choice: Choice, span: Span, most: int, *, newest_first: bool = False
    ) -> list[tuple[int, HandRecord]]:
        """Records, each after its id."""
        # The plus keeps SQLite from passing over a whole league's hands, in their order, for one table's.
        key, way = "+id" if choice.table else "id", "DESC" if newest_first else "ASC"
        query = (
            f"SELECT id, record FROM hands WHERE id IN (SELECT id FROM hands WHERE {choice.where()}"
            f" AND {key} BETWEEN :first AND :last ORDER BY {key} {way} LIMIT :most) ORDER BY id {way}"
        )
        rows = self._connection.execute(query, {**choice._asdict(), **span._asdict(), "most": most})
        return [(row_id, HandRecord.FromString(record)) for row_id, record in rows]


def row_of(record: HandRecord, encoded: bytes) -> tuple[str, int, int, str, bytes]:
    entries = ",".join([str(player.entry) for player in record.order.players])
    return record.tournament_id, record.table, record.order.number, f",{entries},", encoded


def reading(file: Path) -> AbstractContextManager[sqlite3.Connection]:
    """A connection that neither makes the file nor changes it."""
    return closing(sqlite3.connect(f"{file.absolute().as_uri()}?mode=ro", uri=True))


def tables_of(database: sqlite3.Connection) -> set[str]:
    return {name for (name,) in database.execute("SELECT name FROM sqlite_master WHERE type = 'table'")}


def copy_database(file: Path, target: Path) -> None:
    """A consistent copy in one file. Hands may be added meanwhile."""
    with reading(file) as connection:
        connection.execute("VACUUM INTO ?", [str(target)])
