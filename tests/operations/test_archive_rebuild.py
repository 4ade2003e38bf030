import random
import shutil
import sqlite3
from contextlib import closing

import pytest

from poque.archive.checks import damage_in
from poque.archive.database import Database
from poque.internal.v1.table_pb2 import HandRecord
from poque.operations.archive_rebuild import copy_rows
from tests.operations.test_stored_data import PAGE, overwrite, rows

# The first byte of a page of rows. That of a page of one long row is 0.
TABLE_LEAF = 13


def new_archive(file):
    database = Database(file)
    database.stamp()
    return closing(database)


def hands(numbers):
    """Some fill several pages."""
    for number in numbers:
        packs = [{"order": random.Random(number).randbytes(9000 if number % 20 == 0 else 700)}]
        yield HandRecord(
            tournament_id="t", table=1, order={"number": number}, packs=packs
        ).SerializeToString()


def rebuilt(source):
    target = source.with_name("rebuilt.sqlite")
    target.unlink(missing_ok=True)
    with new_archive(target):
        copy_rows(source, target)
    assert damage_in(target) is None
    return target


@pytest.fixture
def archive(tmp_path):
    with new_archive(tmp_path / "archive.sqlite") as database:
        database.add(hands(range(1, 61)))
    return database.file


def test_any_one_page_costs_at_most_the_hands_on_it_and_its_loss_is_seen(archive):
    whole, before = archive.read_bytes(), rows(archive)
    for at in range(0, len(whole), PAGE):
        archive.write_bytes(whole)
        overwrite(archive, at, PAGE)
        assert damage_in(archive), at
        after = rows(rebuilt(archive))
        assert set(after) <= set(before)
        assert len(before) - len(after) <= (5 if at and whole[at] in (0, TABLE_LEAF) else 0), at


def test_hands_that_are_only_in_the_write_ahead_log_are_found(archive, tmp_path):
    with new_archive(archive) as database:
        database.add(hands(range(61, 90)))
        for end in ("", "-wal"):
            shutil.copy(f"{archive}{end}", tmp_path / f"crashed.sqlite{end}")
    overwrite(tmp_path / "crashed.sqlite", 0, PAGE)
    assert rows(rebuilt(tmp_path / "crashed.sqlite")) == rows(archive)


def test_a_table_that_it_has_never_heard_of_is_carried(archive):
    with closing(sqlite3.connect(archive)) as database, database:
        database.execute("CREATE TABLE later (name TEXT PRIMARY KEY, share REAL) WITHOUT ROWID")
        database.execute("INSERT INTO later VALUES ('Ada', 0.5)")
    overwrite(archive, 9 * PAGE, PAGE)
    assert rows(rebuilt(archive), "later") == [("Ada", 0.5)]
