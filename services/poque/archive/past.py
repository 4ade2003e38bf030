"""The archive's tables of tournaments that are over. A connection is used by one thread at a time."""

import sqlite3
from collections.abc import Collection, Iterable, Mapping
from pathlib import Path

from poque.internal.v1 import past_pb2 as pb
from poque.internal.v1.tournament_pb2 import TournamentSnapshot
from poque.internal.v1.writer_pb2 import Journal
from poque.runtime.journal.journaled_machine import snapshot_of

# `journal` is a tournament's whole state, from which all that is said of it can be worked out again.
SCHEMA = """
BEGIN;
CREATE TABLE IF NOT EXISTS tournaments (
    id TEXT PRIMARY KEY,
    end_ms INTEGER NOT NULL,
    summary BLOB NOT NULL,
    journal BLOB NOT NULL
);
CREATE TABLE IF NOT EXISTS lines (
    list TEXT NOT NULL,
    position INTEGER NOT NULL,
    line BLOB NOT NULL,
    PRIMARY KEY (list, position)
);
CREATE TABLE IF NOT EXISTS endings (
    tournament TEXT PRIMARY KEY,
    lapses_ms INTEGER NOT NULL,
    ending BLOB NOT NULL
);
COMMIT;
"""
_MOST_LINES_BYTES = 8 << 20


class Past:
    def __init__(self, file: Path) -> None:
        """For a file that `Database` has accepted."""
        self._connection = sqlite3.connect(
            f"{file.resolve().as_uri()}?mode=rw", uri=True, check_same_thread=False
        )
        self._run = self._connection.execute
        self._run("PRAGMA synchronous = FULL")
        self._run("PRAGMA secure_delete = ON")
        # Few rows are read twice, so a larger cache would only fill.
        self._run("PRAGMA cache_size = -128")
        self._connection.executescript(SCHEMA)

    def close(self) -> None:
        self._connection.close()

    def put_tournament(self, put: pb.PutTournamentRequest, now_ms: int, *, has_moved: bool = False) -> None:
        """A mover that stalled must not undo what was done meanwhile."""
        stored = self.journal(put.tournament_id)
        if stored and (has_moved or _edition_of(stored) > _edition_of(put.journal)):
            return
        with self._connection:
            row = (put.tournament_id, put.end_ms, put.summary, put.journal)
            self._run("INSERT OR REPLACE INTO tournaments VALUES (?, ?, ?, ?)", row)
            self._run("DELETE FROM endings WHERE lapses_ms <= ?", [now_ms])
            if put.ending_lapses_ms > now_ms:
                ending = (put.tournament_id, put.ending_lapses_ms, put.ending.SerializeToString())
                self._run("INSERT OR REPLACE INTO endings VALUES (?, ?, ?)", ending)

    def put_lines(self, lists: Iterable[pb.Lines], lines_moved: Mapping[str, int]) -> None:
        """Those that have moved may have been rewritten, so only a blank replaces them."""
        rows = (
            (some.list, at, line)
            for some in lists
            for at, line in enumerate(some.lines, some.start)
            if at >= lines_moved.get(some.list, 0) or not line
        )
        with self._connection:
            self._connection.executemany("INSERT OR REPLACE INTO lines VALUES (?, ?, ?)", rows)

    def rewrite_lines(self, name: str, old: Iterable[bytes], new: Iterable[bytes]) -> None:
        rows = [(after, name, before) for before, after in zip(old, new, strict=True)]
        with self._connection:
            self._connection.executemany("UPDATE lines SET line = ? WHERE list = ? AND line = ?", rows)

    def journal(self, tournament_id: str) -> bytes:
        row = self._run("SELECT journal FROM tournaments WHERE id = ?", [tournament_id]).fetchone()
        return row[0] if row else b""

    def summaries(self, ids: Collection[str]) -> dict[str, bytes]:
        query = f"SELECT id, summary FROM tournaments WHERE id IN ({', '.join('?' * len(ids))})"
        return dict(self._run(query, list(ids)))

    def lines(self, name: str, start: int, stop: int) -> pb.GetLinesResponse:
        query = "SELECT position, line FROM lines WHERE list = ? AND position >= ? AND position < ?"
        response, size = pb.GetLinesResponse(next=stop), 0
        rows = self._run(f"{query} ORDER BY position", [name, start, stop])
        for position, line in rows:
            if size >= _MOST_LINES_BYTES:
                response.next = position
                break
            response.lines.append(line)
            size += len(line)
        rows.close()
        return response

    def lines_at(self, name: str, positions: Iterable[int]) -> pb.GetLinesAtResponse:
        query = "SELECT line FROM lines WHERE list = ? AND position = ?"
        response, size = pb.GetLinesAtResponse(), 0
        for position in positions:
            if size >= _MOST_LINES_BYTES:
                break
            response.covered += 1
            if row := self._run(query, [name, position]).fetchone():
                response.lines[position] = row[0]
                size += len(row[0])
        return response

    def ending(self, tournament_id: str, now_ms: int) -> pb.Ending:
        query = "SELECT ending FROM endings WHERE tournament = ? AND lapses_ms > ?"
        row = self._run(query, [tournament_id, now_ms]).fetchone()
        return pb.Ending.FromString(row[0] if row else b"")

    def rewind(self, moved: Collection[str], lines_moved: Mapping[str, int]) -> None:
        """Keeps only the tournaments that had left Redis at some moment, and so many lines of each list."""
        with self._connection:
            ids = self._run("SELECT id FROM tournaments").fetchall()
            self._connection.executemany(
                "DELETE FROM tournaments WHERE id = ?", [row for row in ids if row[0] not in moved]
            )
            lists = self._run("SELECT DISTINCT list FROM lines").fetchall()
            self._connection.executemany(
                "DELETE FROM lines WHERE list = ? AND position >= ?",
                [(name, lines_moved.get(name, 0)) for (name,) in lists],
            )
            self._run("DELETE FROM endings")

    def drop_later_editions(self, ids: Iterable[str]) -> None:
        """Of tournaments that an older Redis holds whole, and could otherwise never put again."""
        with self._connection:
            later = [(id,) for id in ids if _edition_of(self.journal(id))]
            self._connection.executemany("DELETE FROM tournaments WHERE id = ?", later)


def _edition_of(journal: bytes) -> int:
    return TournamentSnapshot.FromString(snapshot_of(Journal.FromString(journal))).edition
