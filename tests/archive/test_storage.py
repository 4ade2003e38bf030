import sqlite3
from contextlib import closing

import pytest

from poque.archive import drain as draining
from poque.archive.database import Choice, Database, copy_database
from poque.archive.drain import Drain
from poque.archive.keeper import Keeper
from poque.archive.pages import Listing, Page
from poque.archive.pairing import PAIRING_KEY, pair
from poque.errors import BadInput, Refusal
from poque.internal.v1.table_pb2 import HandRecord
from poque.runtime.redis.keys import HANDS_KEY


def record(number, table=1, entries=(1, 2), tournament_id="t", begin_ms=0):
    order = {"number": number, "players": [{"entry": entry} for entry in entries]}
    return HandRecord(
        tournament_id=tournament_id, table=table, order=order, begin_ms=begin_ms
    ).SerializeToString()


def held(database, size=500, *, newest_first=False, **choice):
    listing, token, records = Listing(Choice("t", **choice), newest_first), "", []
    while True:
        page = Page(database, listing, size, token)
        records += [each.SerializeToString() for each in page.records]
        if not (token := page.token_after(len(page.records))):
            assert page.total == len(records)
            return records


@pytest.fixture
def database(tmp_path):
    with closing(Database(tmp_path / "data" / "archive.sqlite")) as opened:
        yield opened


@pytest.fixture
async def drain(storage, database):
    async with storage.connect("archive") as redis:
        database.stamp()
        await pair(redis, database)
        keeper = Keeper(redis, database.file, lambda reason, message: None)
        keeper.hold()
        with closing(keeper), closing(Drain(redis, database, keeper)) as opened:
            yield opened


async def test_hands_leave_redis_even_when_it_is_full_and_nothing_of_them_stays(storage, drain, database):
    records = [record(number) for number in range(1, 2 * draining.BATCH + 50)]
    storage.operator.rpush(HANDS_KEY, *records)
    storage.fill()
    await drain.catch_up()
    assert held(database) == records
    assert storage.operator.keys() == [PAIRING_KEY.encode()]


async def test_a_crash_before_the_trim_loses_and_doubles_nothing(storage, drain, database):
    records = [record(number) for number in range(1, 6)]
    storage.operator.rpush(HANDS_KEY, *records)
    database.add(records[:3])
    await drain.catch_up()
    assert held(database) == records


async def test_hands_stay_in_redis_while_the_disk_refuses_them(storage, drain, database):
    records = [record(number) for number in range(1, 500)]
    storage.operator.rpush(HANDS_KEY, *records)
    database._connection.execute("PRAGMA max_page_count = 1")
    with pytest.raises(sqlite3.OperationalError, match="full"):
        await drain.catch_up()
    assert storage.operator.llen(HANDS_KEY) == len(records)
    assert "disk is full" in drain.stall()
    database._connection.execute("PRAGMA max_page_count = 1000")
    await drain.catch_up()
    assert (held(database), drain.stall()) == (records, None)


async def test_hands_stay_in_redis_if_the_file_goes_while_they_are_written(
    storage, drain, database, monkeypatch
):
    storage.operator.rpush(HANDS_KEY, record(1))
    monkeypatch.setattr(database, "add", lambda records: database.file.unlink())
    with pytest.raises(Refusal) as refusal:
        await drain.catch_up()
    assert (refusal.value.reason, storage.operator.llen(HANDS_KEY)) == ("ARCHIVE_MISSING", 1)


async def test_a_trim_that_arrives_twice_drops_no_other_hand(storage, drain, database, monkeypatch):
    def add_as_an_earlier_trim_lands(records):
        storage.operator.ltrim(HANDS_KEY, len(records), -1)
        storage.operator.rpush(HANDS_KEY, record(2))

    storage.operator.rpush(HANDS_KEY, record(1))
    monkeypatch.setattr(database, "add", add_as_an_earlier_trim_lands)
    await drain.catch_up()
    assert storage.operator.lrange(HANDS_KEY, 0, -1) == [record(2)]


def test_a_record_that_cannot_be_read_is_put_aside_and_holds_up_no_other(database):
    assert database.add([record(1), b"\xff\xff", record(2)]) == 1
    assert held(database) == [record(1), record(2)]
    assert database._connection.execute("SELECT * FROM unreadable").fetchall() == [(b"\xff\xff",)]


def test_a_hand_played_again_after_a_restore_undoes_the_later_hands_of_its_table(database):
    database.add([record(1), record(2), record(3), record(3, table=2)])
    database.add([record(1), record(2, begin_ms=5)])
    assert held(database) == [record(1), record(3, table=2), record(2, begin_ms=5)]


def test_hands_are_chosen_by_table_number_and_entry(database):
    a, b, c = record(1, 1, (1, 12)), record(1, 2, (21, 2)), record(2, 1, (12, 2))
    database.add([a, record(1, tournament_id="other"), b, c])
    assert held(database, 2) == [a, b, c]
    assert held(database, 1, newest_first=True) == [c, b, a]
    assert held(database, table=1) == [a, c]
    assert held(database, hand=1) == [a, b]
    assert held(database, 1, entry=2) == [b, c]
    assert held(database, entry=1) == [a]
    assert held(database, table=2, entry=12) == []


def test_a_listing_ends_though_play_goes_on_and_its_tokens_serve_no_other(database):
    database.add([record(1), record(2)])
    listing = Listing(Choice("t"))
    token = Page(database, listing, 1, "").token_after(1)
    database.add([record(3)])
    page = Page(database, listing, 5, token)
    assert (len(page.records), page.total, page.token_after(1)) == (1, 2, "")
    for other, size, bad in (
        (Listing(Choice("t", table=1)), 1, token),
        (listing, -1, ""),
        *((listing, 1, text) for text in ("x", "é", token[:-4], f"B{token[1:]}")),
    ):
        with pytest.raises(Refusal) as refusal:
            Page(database, other, size, bad)
        assert refusal.value.reason == "BAD_PAGE"


@pytest.mark.parametrize(
    ("change", "complaint"),
    [
        ("PRAGMA user_version = 99", "format 99"),
        ("PRAGMA application_id = 0", "not an archive"),
        ("", "not a database"),
    ],
)
def test_an_unknown_format_is_refused_untouched(database, change, complaint):
    database.add([record(1)])
    database._connection.execute(change)
    database.close()
    if not change:
        database.file.write_text("Dear diary, " * 100)
    before = database.file.read_bytes()
    with pytest.raises(BadInput, match=complaint):
        Database(database.file)
    assert [file.read_bytes() for file in database.file.parent.iterdir()] == [before]


def test_a_copy_of_an_open_archive_is_whole_and_only_its_owner_reads_the_archive(database, tmp_path):
    database.add([record(1), record(2)])
    copy_database(database.file, tmp_path / "copy")
    with closing(Database(tmp_path / "copy")) as copy:
        assert held(copy) == [record(1), record(2)]
    assert {file.stat().st_mode & 0o777 for file in database.file.parent.iterdir()} == {0o600}
