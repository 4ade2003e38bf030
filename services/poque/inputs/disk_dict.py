"""A dict in a temporary file, for what must be remembered of an input that is too large for memory."""

import pickle
import sqlite3
import weakref
from collections.abc import Iterator, MutableMapping
from typing import Any

from poque.errors import BadInput


class DiskDict(MutableMapping[Any, Any]):
    """Keys are equal if their `repr`s are. A value is a copy, so one that is changed must be set again."""

    def __init__(self) -> None:
        # With no name, SQLite makes a private file once its cache is full, and deletes it.
        self._connection = sqlite3.connect("")
        weakref.finalize(self, self._connection.close)
        self._run("PRAGMA cache_size = -256")
        self._run("PRAGMA journal_mode = OFF")
        self._run("CREATE TABLE items (name TEXT PRIMARY KEY, item BLOB) WITHOUT ROWID")

    def __getitem__(self, key: Any) -> Any:
        if row := self._run("SELECT item FROM items WHERE name = ?", repr(key)).fetchone():
            return pickle.loads(row[0])[1]
        raise KeyError(key)

    def __setitem__(self, key: Any, value: Any) -> None:
        self._run("INSERT OR REPLACE INTO items VALUES (?, ?)", repr(key), pickle.dumps((key, value)))

    def __delitem__(self, key: Any) -> None:
        if not self._run("DELETE FROM items WHERE name = ?", repr(key)).rowcount:
            raise KeyError(key)

    def __iter__(self) -> Iterator[Any]:
        return (pickle.loads(item)[0] for (item,) in self._run("SELECT item FROM items"))

    def __len__(self) -> int:
        return int(self._run("SELECT count(*) FROM items").fetchone()[0])

    def _run(self, query: str, *values: object) -> sqlite3.Cursor:
        try:
            return self._connection.execute(query, values)
        except sqlite3.OperationalError as error:
            message = f"A temporary file cannot be written: {error}. Set TMPDIR to a folder with room."
            raise BadInput(message) from None
