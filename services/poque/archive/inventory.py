"""What Redis says that the archive should hold, and what it does hold."""

from collections import Counter
from collections.abc import Iterable, Mapping
from contextlib import suppress
from pathlib import Path
from typing import Any, NamedTuple

from google.protobuf.message import DecodeError

from poque.archive.database import reading, row_of, tables_of
from poque.internal.v1.table_pb2 import HandRecord
from poque.runtime.redis.keys import MOVED_LINES_KEY, MOVED_TOURNAMENTS_KEY, SUMMARIES_KEY
from poque.v1.tournament_pb2 import Tournament
from poque.words import counted

HAND, TOURNAMENT, LINE = "hand", "finished tournament", "line"
# The hashes that `expected` takes.
COUNTING_KEYS = (SUMMARIES_KEY, MOVED_TOURNAMENTS_KEY, MOVED_LINES_KEY)

_COUNTS = {
    HAND: ("hands", "tournament"),
    TOURNAMENT: ("tournaments", "id"),
    LINE: ("lines", "list"),
}


class Item(NamedTuple):
    kind: str
    # A tournament's id, or for lines the key of their record, ledger or results.
    of: str


Inventory = Counter[Item]
Hash = Mapping[bytes, bytes]


def expected(summaries: Hash, moved: Hash, moved_lines: Hash) -> Inventory:
    """A tournament counts a hand only after its table has handed it in."""
    items = Counter({Item(LINE, name.decode()): int(count) for name, count in moved_lines.items()})
    items.update(Item(TOURNAMENT, id.decode()) for id in moved)
    for id, summary in {**summaries, **moved}.items():
        items[Item(HAND, id.decode())] = Tournament.FromString(summary).counts.hands
    return items


async def read_expected(redis: Any) -> Inventory:
    return expected(*[await redis.hgetall(key) for key in COUNTING_KEYS])


def held(file: Path, waiting: Iterable[bytes]) -> Inventory:
    """With those of the hands `waiting` in Redis that are not in the archive yet."""
    items: Inventory = Counter()
    find = "SELECT 1 FROM hands WHERE tournament = ? AND table_number = ? AND number = ?"
    with reading(file) as database:
        for kind, (table, column) in _COUNTS.items():
            if table in tables_of(database):
                counts = database.execute(f"SELECT {column}, count(*) FROM {table} GROUP BY {column}")
                items.update({Item(kind, name): count for name, count in counts})
        for encoded in waiting:
            with suppress(DecodeError):
                key = row_of(HandRecord.FromString(encoded), encoded)[:3]
                items[Item(HAND, key[0])] += not database.execute(find, key).fetchone()
    return items


def given_up(file: Path) -> Inventory:
    """What the last salvage could not find."""
    with reading(file) as database:
        rows = database.execute("SELECT * FROM lost") if "lost" in tables_of(database) else ()
        return Counter({Item(kind, name): count for kind, name, count in rows})


def total(items: Inventory, kind: str) -> int:
    return sum(count for item, count in items.items() if item.kind == kind)


def in_words(items: Inventory) -> str:
    return ", ".join(counted(count, kind) for kind in _COUNTS if (count := total(items, kind))) or "nothing"
