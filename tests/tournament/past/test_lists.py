"""Lists between a real Redis and a real SQLite file, with the call between them cut short at will."""

import asyncio
from contextlib import closing

import pytest

from poque.archive.database import Database
from poque.archive.past import Past
from poque.internal.v1.past_pb2 import Ending, Lines, PutTournamentRequest
from poque.internal.v1.tournament_pb2 import TournamentSnapshot
from poque.internal.v1.writer_pb2 import Journal
from poque.tournament.past.lists import Lists
from tests.storage import storage  # noqa: F401

KEY = "tournament:ledger:ann"


class Killed(Exception):
    pass


class LocalArchive:
    def __init__(self, past):
        self.past = past
        self.before_put = self.after_put = None

    async def put_lines(self, lists):
        for step in "before_put", "put", "after_put":
            if step == "put":
                self.past.put_lines(lists, {})
            elif hook := getattr(self, step):
                setattr(self, step, None)
                await hook()

    async def lines(self, name, start, stop):
        return self.past.lines(name, start, stop).lines[:]

    async def lines_at(self, name, positions):
        return dict(self.past.lines_at(name, positions).lines)


@pytest.fixture
def past(tmp_path):
    Database(file := tmp_path / "archive.sqlite").close()
    with closing(Past(file)) as past:
        yield past


@pytest.mark.parametrize("moment", ["before_put", "after_put"])
@pytest.mark.parametrize("mishap", ["killed", "overtaken"])
def test_each_line_is_kept_once_and_in_its_place(storage, past, moment, mishap):  # noqa: F811
    written = []

    def write(count):
        lines = [b"%d" % number for number in range(len(written), len(written) + count)]
        written.extend(lines)
        storage.operator.rpush(KEY, *lines)

    async def assert_whole(lists):
        for start, stop in (0, 1000), (190, 460), (0, 3), (999, 1000):
            assert (await lists.read(KEY, start, stop))[:2] == (written[start:stop], len(written))
            newest = await lists.read(KEY, start, stop, from_end=True)
            assert newest.lines[::-1] == written[::-1][start:stop]
        for positions in [], [3], [451], [0, 199, 200, 449, 451, 999]:
            assert await lists.at(KEY, positions) == {
                at: written[at] for at in positions if at < len(written)
            }
        assert await lists.lengths([KEY, "tournament:ledger:none"]) == [len(written), 0]

    async def run():
        async with storage.connect("tournament") as redis:
            lists = Lists(redis, archive := LocalArchive(past))

            async def interrupt():
                if mishap == "killed":
                    raise Killed
                await lists.move([KEY])
                write(5)
                await assert_whole(lists)

            write(450)
            setattr(archive, moment, interrupt)
            if mishap == "killed":
                with pytest.raises(Killed):
                    await lists.move([KEY])
                await assert_whole(lists)
            await lists.move([KEY])
            assert not storage.operator.exists(KEY)
            write(2)
            await assert_whole(lists)

    asyncio.run(run())


def test_a_restore_drops_what_moved_after_redis_was_read(past):
    for id in "early", "late":
        past.put_tournament(PutTournamentRequest(tournament_id=id, summary=b"s", journal=b"j"), 0)
    past.put_lines([Lines(list="some", lines=[b"a", b"b", b"c"]), Lines(list="none", lines=[b"x"])], {})
    past.rewind({"early"}, {"some": 2})
    assert past.summaries(["early", "late"]) == {"early": b"s"}
    assert (past.lines("some", 0, 9).lines, past.lines("none", 0, 9).lines) == ([b"a", b"b"], [])


def test_lines_by_position_pass_over_a_lost_one_and_end_early_if_very_long(past):
    long = bytes(5 << 20)
    past.put_lines([Lines(list="some", lines=[b"a"]), Lines(list="some", start=2, lines=[long] * 3)], {})
    response = past.lines_at("some", range(5))
    assert (dict(response.lines), response.covered) == ({0: b"a", 2: long, 3: long}, 4)


def test_the_end_of_a_feed_is_kept_only_until_it_lapses(past):
    ending = Ending(end=7, entries=[b"last"])
    past.put_tournament(PutTournamentRequest(tournament_id="t", ending=ending, ending_lapses_ms=100), 0)
    assert (past.ending("t", 99), past.ending("t", 100)) == (ending, Ending())
    past.put_tournament(PutTournamentRequest(tournament_id="next"), 100)
    assert past.ending("t", 0) == Ending()


def test_a_mover_that_comes_late_undoes_no_correction_and_no_erasure(past):
    def put(edition, summary, **options):
        journal = Journal(snapshot=TournamentSnapshot(edition=edition).SerializeToString(), version=1)
        request = PutTournamentRequest(
            tournament_id="t", summary=summary, journal=journal.SerializeToString()
        )
        past.put_tournament(request, 0, **options)
        return past.summaries(["t"])["t"]

    assert [put(0, b"first"), put(1, b"void"), put(0, b"first")] == [b"first", b"void", b"void"]
    assert put(1, b"late", has_moved=True) == b"void"
    past.drop_later_editions(["t"])
    assert put(0, b"from an older Redis") == b"from an older Redis"

    past.put_lines([Lines(list="some", lines=[b"Ann", b"Bob"])], {})
    past.rewrite_lines("some", [b"Ann"], [b"Erased"])
    past.put_lines([Lines(list="some", lines=[b"Ann", b"Bob", b"Cy"])], {"some": 2})
    assert past.lines("some", 0, 9).lines == [b"Erased", b"Bob", b"Cy"]
