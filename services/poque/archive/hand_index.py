"""The archive's index of each member's hands and faults, and of the pots of tables that were asked about.

It follows from the table of hands alone, holds no name or card, and is built again wherever it is missing.
A connection is used by one thread at a time.
"""

import sqlite3
import time
from collections.abc import Collection, Iterable, Iterator
from contextlib import closing
from heapq import nlargest
from operator import attrgetter
from pathlib import Path
from typing import NamedTuple

from poque.archive.records import faults_of, is_of_league, played_if_possible, players_of
from poque.internal.v1.table_pb2 import HandRecord
from poque.rules.events import Awarded
from poque.runtime.process.credentials import HOUSE

# An account has a list for each of its tournaments, and one for '' that has them all. So a hand costs each
# member two rows of three integers, and a house bot nothing. A row outlives a hand that a restore undoes, and
# does no harm, since no id is used twice. Other lists are kept under a name that no account has for its id.
_SCHEMA = """
BEGIN;
CREATE TABLE IF NOT EXISTS hand_lists (
    id INTEGER PRIMARY KEY,
    account TEXT NOT NULL,
    tournament TEXT NOT NULL,
    UNIQUE (account, tournament)
);
CREATE TABLE IF NOT EXISTS listed_hands (
    list INTEGER NOT NULL,
    hand INTEGER NOT NULL,
    pot INTEGER NOT NULL,
    PRIMARY KEY (list, hand)
) WITHOUT ROWID;
CREATE INDEX IF NOT EXISTS listed_by_pot ON listed_hands (list, pot, hand);
CREATE TABLE IF NOT EXISTS index_reach (
    id INTEGER PRIMARY KEY,
    above INTEGER NOT NULL,
    last INTEGER NOT NULL
);
COMMIT;
"""
_IN_LIST = (
    "FROM listed_hands CROSS JOIN hands ON hands.id = hand"
    " WHERE list = (SELECT id FROM hand_lists WHERE account = :account AND tournament = :tournament)"
)
_LISTED = f"SELECT pot, hand {_IN_LIST}"
_NEWEST = f"{_LISTED} AND hand <= :hand ORDER BY hand DESC LIMIT :most"
# In two parts, since SQLite would seek by the pot alone, and then pass over every hand of an equal one.
_BIGGEST = (
    f"{_LISTED} AND pot = :pot AND hand <= :hand ORDER BY hand DESC LIMIT :most",
    f"{_LISTED} AND pot < :pot ORDER BY pot DESC, hand DESC LIMIT :most",
)
_UNLISTED_AT_TABLE = (
    "SELECT id, record FROM hands WHERE tournament = :tournament AND table_number = :table AND number >"
    f" ifnull((SELECT number {_IN_LIST} ORDER BY hand DESC LIMIT 1), 0) ORDER BY number"
)
_MOST_INTEGER = (1 << 63) - 1

# An account, a tournament, a hand's id and its pot.
_Row = tuple[str, str, int, int]


class Reach(NamedTuple):
    """The index has every hand whose id is over `above`, and no more than `last`."""

    above: int
    last: int


class Listed(NamedTuple):
    """A hand's place in either order."""

    pot: int = _MOST_INTEGER
    hand: int = _MOST_INTEGER


class Wanted(NamedTuple):
    accounts: tuple[str, ...]
    # Empty for all.
    tournament: str = ""
    by_pot: bool = False


def faults_list(account_id: str) -> str:
    return f"faults of {account_id}"


def table_list(table: int) -> str:
    return f"table {table}"


class HandIndex:
    def __init__(self, file: Path) -> None:
        """For a file that `Database` has accepted."""
        self._connection = sqlite3.connect(
            f"{file.resolve().as_uri()}?mode=rw", uri=True, check_same_thread=False
        )
        self._run = self._connection.execute
        # A step that a power cut undoes is taken again.
        self._run("PRAGMA synchronous = NORMAL")
        self._run("PRAGMA secure_delete = ON")
        self._run("PRAGMA cache_size = -256")
        self._connection.executescript(_SCHEMA)

    def close(self) -> None:
        self._connection.close()

    def extend(self, seconds: float) -> Reach:
        """Takes in new hands and then older ones, for about so long and at least one hand, in one commit."""
        until = time.monotonic() + seconds
        stored = self._run("SELECT above, last FROM index_reach").fetchone()
        (newest,) = self._run("SELECT ifnull(max(id), 0) FROM hands").fetchone()
        above, last = stored or (newest, newest)
        rows: list[_Row] = []
        if last < newest:
            last = self._read("id > ? AND id <= ? ORDER BY id", (last, newest), until, rows) or newest
        elif above:
            above = max(0, self._read("id <= ? ORDER BY id DESC", (above,), until, rows) - 1)
        if (above, last) != stored:
            with self._connection:
                self._put(rows)
                self._run("INSERT OR REPLACE INTO index_reach VALUES (1, ?, ?)", (above, last))
        return Reach(above, last)

    def _read(self, which: str, ids: tuple[int, ...], until: float, rows: list[_Row]) -> int:
        """Adds to `rows`. Returns the id of the hand at which time ran out, or 0 if the hands did."""
        with closing(self._run(f"SELECT id, record FROM hands WHERE {which}", ids)) as hands:
            for id, encoded in hands:
                rows += _rows_of(id, HandRecord.FromString(encoded))
                if time.monotonic() >= until:
                    return int(id)
        return 0

    def extend_table(self, tournament: str, table: int, seconds: float) -> bool:
        """Adds to one table's list, for about so long and at least one hand. Returns whether it is whole."""
        until, rows, is_whole = time.monotonic() + seconds, list[_Row](), True
        asked = {"account": table_list(table), "tournament": tournament, "table": table}
        with closing(self._run(_UNLISTED_AT_TABLE, asked)) as hands:
            for id, encoded in hands:
                if rows and time.monotonic() >= until:
                    is_whole = False
                    break
                rows.append((table_list(table), tournament, id, _pot_of(HandRecord.FromString(encoded))))
        with self._connection:
            self._put(rows)
        return is_whole

    def _put(self, rows: Collection[_Row]) -> None:
        many = self._connection.executemany
        many(
            "INSERT OR IGNORE INTO hand_lists (account, tournament) VALUES (?, ?)", {row[:2] for row in rows}
        )
        many(
            "INSERT OR IGNORE INTO listed_hands"
            " SELECT id, ?3, ?4 FROM hand_lists WHERE account = ?1 AND tournament = ?2",
            rows,
        )

    def find(self, wanted: Wanted, start: Listed, most: int) -> list[Listed]:
        """From `start` on, in the order that is wanted."""
        asked = {"tournament": wanted.tournament, "most": most, **start._asdict()}
        found = {
            Listed(*row)
            for account in wanted.accounts
            for query in (_BIGGEST if wanted.by_pot else [_NEWEST])
            for row in self._run(query, {"account": account, **asked})
        }
        return nlargest(most, found, key=None if wanted.by_pot else attrgetter("hand"))

    def tournaments(self, accounts: Iterable[str]) -> list[str]:
        find = "SELECT tournament FROM hand_lists WHERE account = ? AND tournament != ''"
        return sorted({id for account in accounts for (id,) in self._run(find, [account])})

    def records(self, listed: Iterable[Listed]) -> list[tuple[Listed, HandRecord]]:
        find = "SELECT record FROM hands WHERE id = ?"
        return [
            (each, HandRecord.FromString(row)) for each in listed for (row,) in self._run(find, [each.hand])
        ]


def _rows_of(id: int, record: HandRecord) -> Iterator[_Row]:
    if all(each.account_id in (HOUSE, "") for each in record.order.seating.occupants):
        return
    pot, at_fault = _pot_of(record), {fault.player for fault in faults_of(record)}
    for player, who in enumerate(players_of(record)):
        if who.account_id in (HOUSE, ""):
            continue
        yield who.account_id, record.tournament_id, id, pot
        # The thousands of hands that a person's program plays would bury their own.
        if who.bot or not is_of_league(record):
            yield who.account_id, "", id, pot
        if player in at_fault:
            yield from ((faults_list(who.account_id), of, id, pot) for of in ("", record.tournament_id))


def _pot_of(record: HandRecord) -> int:
    hand = played_if_possible(record)
    return sum(event.chips for event in hand.events if isinstance(event, Awarded)) if hand else 0
