import asyncio
import gzip
import io
import sqlite3
from contextlib import ExitStack, closing

import pytest

from poque.operations import backup_file, keys
from poque.operations.access import Access
from poque.operations.launcher import Platform
from poque.runtime.process.credentials import SERVICES
from poque.v1 import account_pb2, director_pb2, history_pb2, lobby_pb2
from poque.v1.tournament_pb2 import TOURNAMENT_STATE_FINISHED, TOURNAMENT_STATE_RUNNING
from tests.chaos.faults import operator_redis
from tests.chaos.field import STACK, Field
from tests.platform import LivePlatform, wait_for
from tests.releases.install import PINNED

# Every later release must restore it and finish its tournament.
FORMAT_1 = PINNED / "666dad7" / "stored" / "format-1.backup"


def export(client, tournament_id, file):
    request = history_pb2.ExportHandsRequest(
        tournament_id=tournament_id, viewpoint=history_pb2.VIEWPOINT_ORGANISER
    )
    pages = list(client.pages(client.history.ExportHands, request))
    file.write_text("".join(page.phhs for page in pages))
    return sum(page.hands for page in pages)


def hands(events):
    return {(event.table, event.hand_ended.number) for event in events if event.HasField("hand_ended")}


def commitments(events):
    return {event.pack_committed.commitment for event in events} - {""}


def test_a_backup_in_mid_tournament_is_restored_and_clients_hear_that_play_was_rewound(operator, tmp_path):
    file = tmp_path / "poque.backup"
    with ExitStack() as later:
        with LivePlatform(tmp_path / "first") as first:
            field = Field(first.address, first.director_token, players=8, house_bots=4, think_s=0.01)
            later.enter_context(field).wait_for_play(actions=30)
            code = first.client().accounts.CreateSignUpCode(account_pb2.CreateSignUpCodeRequest()).code.code
            assert operator.of(first).run("backup", file).status == 0
            assert file.stat().st_mode & 0o777 == 0o600
            field.wait_for_play(actions=60)
            assert "Another poque is using" in operator.run("restore", file, "--data", first.data).err
        undone = list(field.spectators[0].events)

        refused = operator.run("restore", file, "--data", first.data)
        assert (refused.status, "not empty" in refused.err) == (2, True)
        assert operator.run("restore", file, "--data", tmp_path / "second").status == 0
        with LivePlatform(tmp_path / "second", port=int(first.address.rpartition(":")[2])) as second:
            field.wait_for(field.was_rewound, "word of the rewinding")
            field.wait_for_play(actions=60)
            student = account_pb2.SignUpRequest(name="Student", code=code, tag="s1")
            assert second.client("").accounts.SignUp(student).account.tag == "s1"
            field.direct_as(second.director_token)
            field.finish()
            assert export(second.client(), field.id, tmp_path / "all.phhs") == field.tournament.counts.hands
            assert "outage" in [line.kind for line in field.ask("ListRecordLines").lines]

    assert field.standings[0].chips == 12 * STACK
    events = field.spectators[0].events
    again = events[next(at for at, event in enumerate(events) if event.welcome.gap) :]
    assert hands(undone) & hands(again), "nothing was played twice"
    assert not commitments(undone) & commitments(again), "a pack that was seen came again"
    assert operator.run("verify", tmp_path / "all.phhs").status == 0


def test_the_stored_data_of_format_1_is_restored_and_played_out(start_platform, operator, tmp_path):
    assert operator.run("restore", FORMAT_1, "--data", tmp_path / "data").status == 0
    client = start_platform(tmp_path / "data").client()
    listed = client.lobby.ListTournaments(lobby_pb2.ListTournamentsRequest()).tournaments
    by_state = {tournament.state: tournament.id for tournament in listed}
    assert TOURNAMENT_STATE_FINISHED in by_state
    assert client.lobby.ListSeries(lobby_pb2.ListSeriesRequest()).series
    assert client.lobby.ListRatings(lobby_pb2.ListRatingsRequest()).ratings

    running = by_state[TOURNAMENT_STATE_RUNNING]

    def read():
        return client.lobby.GetTournament(lobby_pb2.GetTournamentRequest(tournament_id=running))

    assert read().tournament.clock.level.number == 1, "the time since the backup was not given back"
    client.director.SetLevel(director_pb2.SetLevelRequest(tournament_id=running, level=2))
    wait_for(lambda: read().tournament.state == TOURNAMENT_STATE_FINISHED)
    tournament = read().tournament
    assert tournament.leaders[0].chips == tournament.counts.entrants * STACK
    assert export(client, running, tmp_path / "all.phhs") == tournament.counts.hands
    assert operator.run("verify", tmp_path / "all.phhs").status == 0


def _records():
    with FORMAT_1.open("rb") as source:
        return list(backup_file.read_records(source, "it"))


def _written(records):
    out = io.BytesIO()
    with backup_file.writing(out) as write:
        for record in records:
            write(record)
    return out.getvalue()


def _flipped(data, at):
    return data[:at] + bytes([data[at] ^ 1]) + data[at + 1 :]


@pytest.mark.parametrize(
    ("spoil", "told"),
    [
        (lambda whole: b"", "not a file that"),
        (lambda whole: b'name = "Sunday draw"\n', "not a file that"),
        (lambda whole: whole.replace(b"backup 1", b"backup 2", 1), "version 2"),
        (lambda whole: _written([[b"taken", b"7", b"1"]]), "format 7"),
        (lambda whole: _written([]), "damaged"),
        (lambda whole: _written([*_records(), [b"FLUSHALL", b"", b"0", b""]]), "damaged"),
        (lambda whole: _written([each for each in _records() if each[0] != b"archive"]), "damaged"),
        (lambda whole: whole[: len(whole) // 2], "damaged"),
        (lambda whole: whole[:-3], "damaged"),
        (lambda whole: whole + gzip.compress(b"more"), "damaged"),
        (lambda whole: _flipped(whole, len(whole) // 2), "damaged"),
        (lambda whole: _flipped(whole, len(whole) - 6), "damaged"),
    ],
)
def test_a_bad_file_is_refused_and_nothing_is_made(operator, tmp_path, spoil, told):
    (file := tmp_path / "bad.backup").write_bytes(spoil(FORMAT_1.read_bytes()))
    ran = operator.run("restore", file, "--data", tmp_path / "data")
    assert (ran.status, told in ran.err, str(file) in ran.err) == (2, True, True)
    assert list(tmp_path.iterdir()) == [file]


def test_hands_that_ended_after_the_backups_moment_are_left_out(operator, tmp_path):
    """A backup whose tables had not opened, with an archive that has their hands."""
    earlier = [record for record in _records() if not record[1].startswith(b"table:journal:")]
    (file := tmp_path / "early.backup").write_bytes(_written(earlier))
    counts = []
    for name, backup in (("whole", FORMAT_1), ("early", file)):
        assert operator.run("restore", backup, "--data", tmp_path / name).status == 0
        with closing(sqlite3.connect(tmp_path / name / "archive.sqlite")) as archive:
            counts += archive.execute("SELECT count(*) FROM hands").fetchone()
    assert counts[0] > counts[1] == 0


def test_every_type_of_key_comes_back_and_passing_ones_do_not(tmp_path):
    with Platform(tmp_path, replicas=dict.fromkeys(SERVICES, 0)) as bare, operator_redis(bare) as redis:
        redis.set("a:string", b"\x00\xff", ex=1000)
        redis.rpush("a:list", *range(5000))
        redis.sadd("a:set", "x", "y")
        redis.hset("a:hash", mapping={number: -number for number in range(3000)})
        redis.zadd("a:zset", {"x": 0.1 + 0.2, "y": 1798183200123})
        redis.xadd("a:stream", {"outcome": b"\x01"}, id="5-1")
        for passing in ("feed:x", "presence:table", "lease:table", "bots:crews"):
            redis.set(passing, 1)

        def contents():
            return [
                redis.get("a:string"),
                redis.lrange("a:list", 0, -1),
                redis.smembers("a:set"),
                redis.hgetall("a:hash"),
                redis.zrange("a:zset", 0, -1, withscores=True),
                redis.xrange("a:stream"),
            ]

        async def read_all():
            async with Access.read(bare.redis_url, bare.operator_file).redis(timeout_s=60) as connection:
                return await keys.read_all(connection)

        before, (_, records) = contents(), asyncio.run(read_all())
        redis.flushall()
        for write in (write for record in records for write in keys.writes_of(record)):
            redis.execute_command(*write)
        assert (contents(), redis.dbsize()) == (before, 6)
        assert (0 < redis.ttl("a:string") <= 1000, redis.ttl("a:list")) == (True, -1)
