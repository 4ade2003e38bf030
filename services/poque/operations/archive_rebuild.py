"""Copies all that can be read of any archive's tables into a new archive."""

import sqlite3
from collections.abc import Iterator, Sequence
from contextlib import closing, suppress
from pathlib import Path
from typing import NamedTuple

from poque.archive.checks import IS_WHOLE, damage_in
from poque.archive.database import reading
from poque.archive.faults import READ_ERRORS
from poque.operations.sqlite_pages import Value, rows_in

_TYPES = {"INTEGER": int, "TEXT": str, "BLOB": bytes, "REAL": int | float}
# These describe the archive as a whole, or index its hands, and are written afresh.
_NOT_COPIED = ("identity", "lost", "sqlite_sequence", "hand_lists", "listed_hands", "index_reach")


class _Table(NamedTuple):
    name: str
    # Each one's name, declared type and whether it may be null.
    columns: list[tuple[str, str, bool]]
    # The column that is stored as the rowid, if one is.
    rowid_at: int | None

    def row(self, rowid: int, values: Sequence[Value]) -> list[Value] | None:
        """The values as a row of this table, if they have its shape."""
        row = list(values)
        if len(row) != len(self.columns) or (self.rowid_at is not None and row[self.rowid_at] is not None):
            return None
        if self.rowid_at is not None:
            row[self.rowid_at] = rowid
        fits = all(
            may_be_null if value is None else isinstance(value, _TYPES.get(kind, object))
            for value, (_, kind, may_be_null) in zip(row, self.columns, strict=True)
        )
        return row if fits and IS_WHOLE[self.name](*row) else None


def copy_rows(source: Path, target: Path) -> None:
    """A row that `target` has already stays as it is."""
    with closing(sqlite3.connect(target)) as new, new:
        _copy_schema(source, new)
        wanted = [each for each in _tables(new) if each.name not in _NOT_COPIED]
        is_damaged = damage_in(source) is not None
        for table in wanted:
            # A query ends at the first bad page, and may pass off another's bytes as the end of a long row.
            if not (is_damaged and table.name in IS_WHOLE):
                for row in _by_query(source, table):
                    _insert(new, table, row)
        known = [table for table in wanted if table.name in IS_WHOLE]
        for rowid, values in rows_in(source) if is_damaged else ():
            fitting = [(table, found) for table in known if (found := table.row(rowid, values))]
            if len(fitting) == 1:
                _insert(new, *fitting[0])


def _copy_schema(source: Path, new: sqlite3.Connection) -> None:
    """Any table or index that a new archive lacks."""
    have = {name for (name,) in new.execute("SELECT name FROM sqlite_master")}
    with suppress(*READ_ERRORS), reading(source) as old:
        for name, sql in old.execute("SELECT name, sql FROM sqlite_master WHERE sql NOT NULL").fetchall():
            if name not in have:
                new.execute(sql)


def _tables(database: sqlite3.Connection) -> list[_Table]:
    tables = []
    for (name,) in database.execute("SELECT name FROM sqlite_master WHERE type = 'table'").fetchall():
        info = database.execute(
            'SELECT name, type, "notnull", pk FROM pragma_table_info(?)', [name]
        ).fetchall()
        keys = [at for at, column in enumerate(info) if column[3]]
        rowid_at = keys[0] if len(keys) == 1 and info[keys[0]][1] == "INTEGER" else None
        columns = [(column, kind, not (not_null or key)) for column, kind, not_null, key in info]
        tables.append(_Table(name, columns, rowid_at))
    return tables


def _by_query(source: Path, table: _Table) -> Iterator[Sequence[Value]]:
    with suppress(*READ_ERRORS), reading(source) as old:
        yield from old.execute(f'SELECT * FROM "{table.name}"')


def _insert(new: sqlite3.Connection, table: _Table, row: Sequence[Value]) -> None:
    if len(row) == len(table.columns):
        new.execute(f'INSERT OR IGNORE INTO "{table.name}" VALUES ({", ".join("?" * len(row))})', row)
