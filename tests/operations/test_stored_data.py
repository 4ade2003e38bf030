"""Bad days for a data folder: parts that are deleted, swapped, cut short or overwritten."""

import json
import os
import random
import shutil
import sqlite3
import subprocess
import sys
from contextlib import closing, contextmanager
from types import SimpleNamespace

import pytest

from poque.errors import BadInput
from poque.operations import backup_file
from poque.operations.launcher import Platform
from poque.runtime.process.credentials import SERVICES
from poque.runtime.redis.keys import HANDS_KEY, MOVED_TOURNAMENTS_KEY
from poque.v1 import director_pb2, history_pb2, lobby_pb2
from tests.calls import refused
from tests.chaos.faults import operator_redis
from tests.platform import LivePlatform, wait_for
from tests.releases.install import PINNED
from tests.releases.stored.conftest import _unpack as unpack

PAGE = 4096
FORMAT_1 = PINNED / "666dad7" / "stored"
# Enough to check a folder, at a seventh of the cost.
ARCHIVE_ALONE = {**dict.fromkeys(SERVICES, 0), "archive": 1}


def full(*values):
    return pytest.param(*values, marks=pytest.mark.full)


def play(client):
    """A tournament of house bots, to its end."""
    settings = {
        "name": "Kept",
        "pace": "fast",
        "game": {"name": "bluff"},
        "stack": 100,
        "house_bots": {"fill_to": 8, "strategy": "random"},
    }
    id = client.director.CreateTournament(
        director_pb2.CreateTournamentRequest(settings=settings)
    ).tournament.id
    client.director.StartTournament(director_pb2.StartTournamentRequest(tournament_id=id))

    def over():
        tournament = client.lobby.GetTournament(lobby_pb2.GetTournamentRequest(tournament_id=id)).tournament
        return tournament.HasField("end_time") and tournament

    return wait_for(over, "a winner")


def listed(client, tournament):
    return client.history.ListHands(history_pb2.ListHandsRequest(tournament_id=tournament.id)).total_size


def rows(file, table="hands"):
    with closing(sqlite3.connect(file)) as database:
        return database.execute(f"SELECT * FROM {table}").fetchall()


def overwrite(file, at, size):
    with file.open("r+b") as opened:
        opened.seek(at)
        opened.write(random.Random(at).randbytes(size))


def named(operator, reason):
    return wait_for(lambda: operator.problems().get(reason), f"status to name {reason}")


def refusal_to_start(data):
    with pytest.raises(BadInput) as refusal, Platform(data, replicas=ARCHIVE_ALONE):
        pass
    assert "poque salvage" in str(refusal.value)
    return str(refusal.value)


@pytest.fixture(scope="module")
def stopped(tmp_path_factory):
    """A release's club, opened by today's platform, stopped, played on, and stopped again."""
    root = tmp_path_factory.mktemp("stopped")
    data = unpack(FORMAT_1 / "data.tar.xz", root / "data")
    with Platform(data, replicas=ARCHIVE_ALONE):
        pass
    shutil.copytree(data, root / "earlier")
    with LivePlatform(data) as platform:
        tournament = play(platform.client())
        assert listed(platform.client(), tournament) == tournament.counts.hands
        with operator_redis(platform) as redis:
            wait_for(lambda: redis.hlen(MOVED_TOURNAMENTS_KEY), "a tournament to move to the archive")
        environment = {
            "POQUE_CREDENTIALS": str(platform.operator_file),
            "POQUE_REDIS_URL": platform.redis_url,
        }
        command = [sys.executable, "-m", "poque", "backup", root / "poque.backup"]
        subprocess.run(command, env={**os.environ, **environment}, check=True)
    return SimpleNamespace(
        data=data, earlier=root / "earlier", backup=root / "poque.backup", tournament=tournament
    )


@pytest.fixture
def data(stopped, tmp_path):
    return shutil.copytree(stopped.data, tmp_path / "data")


def test_an_archive_deleted_in_play_is_named_spoils_no_backup_and_loses_no_hand(operator, stopped, data):
    archive, nightly = data / "archive.sqlite", data.with_name("nightly.backup")
    with LivePlatform(data) as platform, operator_redis(platform) as redis:
        client = platform.client()
        assert operator.of(platform).run("backup", nightly).status == 0
        good = nightly.read_bytes()
        archive.unlink()
        ran = operator.run("backup", nightly)
        assert (ran.status, "ARCHIVE_MISSING" in ran.err, nightly.read_bytes() == good) == (1, True, True)
        advice = "Rename the copy archive.sqlite.rescued-"
        wait_for(lambda: advice in named(operator, "ARCHIVE_MISSING"), "word of the rescued copy")
        assert "SERVICE_UNREACHABLE" not in operator.problems()
        meanwhile = play(client)
        assert redis.llen(HANDS_KEY) >= meanwhile.counts.hands > 0
        with refused("ARCHIVE_MISSING"):
            listed(client, meanwhile)
        assert not archive.exists()

        [rescued] = data.glob("archive.sqlite.rescued-*")
        rescued.rename(archive)
        wait_for(lambda: not operator.problems(), "all to be well")
        for tournament in (stopped.tournament, meanwhile):
            assert listed(client, tournament) == tournament.counts.hands
        assert operator.run("backup", nightly).status == 0


@pytest.mark.full
def test_an_archive_replaced_in_play_is_named_and_salvaged_whole(operator, stopped, data):
    archive = data / "archive.sqlite"
    before = rows(archive)
    with Platform(data, replicas=ARCHIVE_ALONE) as platform:
        shutil.copy(stopped.earlier / "archive.sqlite", data / "older").replace(archive)
        named(operator.of(platform), "ARCHIVE_REPLACED")
        assert "Another poque is using" in operator.run("salvage", "--data", data).err
        assert "Stop every service" in operator.run("salvage").err
    assert "older copy" in refusal_to_start(data)
    assert "Lost: nothing." in operator.run("salvage", "--data", data).out
    assert rows(archive)[: len(before)] == before


def _older(part):
    def put_back(data, stopped):
        if part == "redis":
            shutil.rmtree(data / part)
            shutil.copytree(stopped.earlier / part, data / part)
            shutil.copy(stopped.earlier / "redis-lengths", data)
        else:
            shutil.copy(stopped.earlier / part, data)

    return put_back


def _cut_the_log(data, stopped):
    log = max((data / "redis/appendonlydir").glob("*.incr.aof"))
    log.write_bytes(log.read_bytes()[:-5000])


def _another_archive(data, stopped):
    with closing(sqlite3.connect(data / "archive.sqlite")) as database, database:
        database.execute("UPDATE identity SET identity = 'another'")


def _archive_without_tournaments(data, stopped):
    with closing(sqlite3.connect(data / "archive.sqlite")) as database, database:
        database.execute("DELETE FROM tournaments")


def _only_the_archive(data, stopped):
    shutil.rmtree(data / "redis")
    (data / "redis-lengths").unlink()


@pytest.mark.parametrize(
    ("spoil", "told"),
    [
        (lambda data, stopped: shutil.rmtree(data / "redis"), "Redis's log is missing"),
        full(_only_the_archive, "Redis holds none of the data"),
        full(_archive_without_tournaments, "it has 0 of"),
        (_cut_the_log, "at the last clean stop"),
        full(_older("redis"), "knows less than the archive"),
        (lambda data, stopped: (data / "archive.sqlite").unlink(), "archive.sqlite, is missing"),
        full(lambda data, stopped: (data / "archive.sqlite").write_bytes(b""), "archive.sqlite, is missing"),
        full(_older("archive.sqlite"), "is an older copy"),
        full(_another_archive, "is not the one"),
    ],
)
def test_parts_that_do_not_belong_together_are_refused_until_salvaged(operator, stopped, data, spoil, told):
    spoil(data, stopped)
    assert told in refusal_to_start(data)
    assert told in refusal_to_start(data), "the first refusal changed something"
    assert operator.run("salvage", "--data", data).status == 0
    with Platform(data, replicas=ARCHIVE_ALONE) as platform:
        assert operator.of(platform).run("backup", data.with_name("after.backup")).status == 0


def test_salvage_with_an_older_redis_says_that_what_came_after_is_lost(operator, stopped, data):
    _older("redis")(data, stopped)
    assert "Lost: all that changed after" in operator.run("salvage", "--data", data).out


@pytest.mark.parametrize("archive_too", [False, True])
def test_salvage_without_rediss_data_says_that_all_is_lost_and_how_to_go_back(
    operator, stopped, data, archive_too
):
    shutil.rmtree(data / "redis")
    if archive_too:
        (data / "archive.sqlite").unlink()
    (data / "backups").mkdir(exist_ok=True)
    (data / "backups/poque-20200101T000000Z.backup").touch()
    newest = shutil.copy(stopped.backup, data / "backups/poque-20200102T000000Z.backup")
    said = operator.run("salvage", "--data", data).out
    assert "Lost: all of Redis's data" in said
    assert newest.name in said
    assert operator.run("restore", newest, "--data", data).status == 0


@pytest.mark.parametrize(
    ("part", "told"), [("redis/*", "Redis holds none"), ("archive.sqlite*", "is missing")]
)
def test_a_releases_folder_that_lacks_a_part_is_refused(tmp_path, part, told):
    for path in unpack(FORMAT_1 / "data.tar.xz", tmp_path).glob(part):
        shutil.rmtree(path) if path.is_dir() else path.unlink()
    assert told in refusal_to_start(tmp_path)


@contextmanager
def archive_service(platform, file):
    """As under Compose, where no launcher looks first."""
    settings = {
        "POQUE_CREDENTIALS": str(platform.secrets / "archive.json"),
        "POQUE_REDIS_URL": platform.redis_url,
        "POQUE_ARCHIVE": str(file),
    }
    command = [sys.executable, "-m", "poque", "serve", "archive"]
    with subprocess.Popen(command, env={**os.environ, **settings}) as process:
        try:
            yield
        finally:
            process.terminate()


@pytest.mark.parametrize("reason", ["ARCHIVE_MISSING", "REDIS_DATA_LOST"])
def test_with_no_launcher_the_archive_service_names_the_lost_part(operator, data, tmp_path, reason):
    redis_folder, archive = (data, tmp_path) if reason == "ARCHIVE_MISSING" else (tmp_path / "new", data)
    with (
        Platform(redis_folder, replicas=dict.fromkeys(SERVICES, 0)) as platform,
        archive_service(platform, archive / "archive.sqlite"),
    ):
        assert "make salvage" in named(operator.of(platform), reason)
        assert reason in operator.run("backup", tmp_path / "poque.backup").err
    assert not {"poque.backup", "archive.sqlite"} & {file.name for file in tmp_path.iterdir()}


def test_with_its_header_overwritten_the_platform_starts_and_plays_and_every_hand_is_salvaged(operator, data):
    archive = data / "archive.sqlite"
    before = {table: set(rows(archive, table)) for table in ("hands", "tournaments", "lines")}
    assert all(before.values())
    overwrite(archive, 0, PAGE)
    spoilt = archive.read_bytes()
    with LivePlatform(data) as platform:
        assert "poque salvage" in named(operator.of(platform), "ARCHIVE_DAMAGED")
        meanwhile = play(platform.client())
        with refused("ARCHIVE_DAMAGED"):
            listed(platform.client(), meanwhile)
        with operator_redis(platform) as redis:
            moved = {id.decode() for id in redis.hkeys(MOVED_TOURNAMENTS_KEY)}
    assert "Lost: nothing." in operator.run("salvage", "--data", data).out
    after = {table: set(rows(archive, table)) for table in before}
    # One that was stopped in mid-move is still whole in Redis, and is put again.
    for held in (before, after):
        held["tournaments"] = {row for row in held["tournaments"] if row[0] in moved}
    assert (after, len(after["tournaments"])) == (before, len(moved))
    assert [kept.read_bytes() for kept in data.glob("kept-*/archive.sqlite")] == [spoilt]
    with Platform(data, replicas=ARCHIVE_ALONE) as platform:
        assert operator.of(platform).run("backup", data.with_name("after.backup")).status == 0
    assert sum(row[1] == meanwhile.id for row in rows(archive)) == meanwhile.counts.hands


def test_pages_overwritten_in_play_are_named_and_a_backup_gives_back_what_they_held(operator, stopped, data):
    archive = data / "archive.sqlite"
    before = rows(archive)
    with Platform(data, replicas=ARCHIVE_ALONE) as platform:
        at = archive.read_bytes().index(before[len(before) // 2][-1][:200])
        overwrite(archive, at - at % PAGE, PAGE)
        named(operator.of(platform), "ARCHIVE_DAMAGED")
        assert operator.run("backup", data.with_name("no.backup")).status == 1
    ran = operator.run("salvage", "--data", data)
    lost = set(before) - set(rows(archive))
    assert (0 < len(lost) < 10, f"Lost: {len(lost)} hand" in ran.out) == (True, True), ran.out
    assert "is sound" in operator.run("salvage", "--data", data).out
    assert "Lost: nothing." in operator.run("salvage", "--data", data, "--backup", stopped.backup).out
    assert rows(archive)[: len(before)] == before


def test_check_says_what_a_backup_holds(operator, stopped, tmp_path):
    for backup, data_format in ((stopped.backup, 2), (FORMAT_1 / "poque.backup", 1)):
        holds = json.loads(operator.run("backup", "--check", backup, "--json").out)
        assert holds["format"] == data_format
        assert min(holds["accounts"], holds["tournaments"], holds["hands"]) > 1
        assert f"{holds['hands']:,} hands" in operator.run("backup", "--check", backup).out
    (short := tmp_path / "short.backup").write_bytes(stopped.backup.read_bytes()[:-9])
    ran = operator.run("backup", "--check", short)
    assert (ran.status, "cut short" in ran.err) == (2, True)


def test_check_refuses_a_backup_with_another_archive(operator, stopped, tmp_path):
    with stopped.backup.open("rb") as source:
        records = [each for each in backup_file.read_records(source, "it") if each[0] != backup_file.ARCHIVE]
    with (file := tmp_path / "mixed.backup").open("wb") as out, backup_file.writing(out) as write:
        for record in (*records, [backup_file.ARCHIVE, (stopped.earlier / "archive.sqlite").read_bytes()]):
            write(record)
    ran = operator.run("backup", "--check", file)
    assert (ran.status, "is not whole" in ran.err) == (2, True)


def test_a_backup_that_lacks_a_hand_that_was_played_replaces_no_file(operator, stopped, data):
    with closing(sqlite3.connect(data / "archive.sqlite")) as database, database:
        database.execute("DELETE FROM hands WHERE id = 2")
    nightly = shutil.copy(stopped.backup, data.with_name("nightly.backup"))
    with Platform(data, replicas=ARCHIVE_ALONE) as platform:
        for file in (nightly, "-"):
            ran = operator.of(platform).run("backup", file)
            assert (ran.status, ran.out, "lacks 1 hand" in ran.err) == (1, "", True)
    assert nightly.read_bytes() == stopped.backup.read_bytes()
    assert sorted(file.name for file in data.parent.iterdir()) == ["data", "nightly.backup"]


def test_up_cuts_a_torn_log_says_so_and_backs_up_by_itself(operator, data, tmp_path):
    log, backups = max((data / "redis/appendonlydir").glob("*.incr.aof")), data / "backups"
    log.write_bytes(log.read_bytes() + bytes(PAGE))
    backups.mkdir()
    old = [backups / f"poque-2020010{day}T000000Z.backup" for day in (1, 2, 3)]
    for file in (*old, backups / "mine.backup"):
        file.touch()
        os.utime(file, (0, 0))
    command = [sys.executable, "-m", "poque", "up", "--data", data, "--port", "0", "--web-port", "0"]
    pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE, "text": True}
    with subprocess.Popen(command, env={**os.environ, "POQUE_BACKUP_KEEP": "2"}, **pipes) as up:
        try:
            assert "poque is up" in up.stdout.readline()
            wait_for(lambda: not old[1].exists(), "the old backups to go")
            assert 0 <= json.loads(operator.run("status", "--json").out)["last_backup_age_seconds"] < 120
            assert "Last backup: 0:0" in operator.run("status").out
        finally:
            up.terminate()
        assert f"last {PAGE} bytes were cut" in up.communicate()[1]
    mine, kept, new = sorted(backups.iterdir())
    assert (up.returncode, mine.name, kept) == (0, "mine.backup", old[2])
    assert operator.run("backup", "--check", new).status == 0


@pytest.mark.full
def test_a_scheduled_backup_that_fails_is_named_and_costs_no_older_one(operator, data, tmp_path):
    (folder := tmp_path / "backups").mkdir()
    (old := folder / "poque-20200101T000000Z.backup").touch()
    os.utime(old, (0, 0))
    overwrite(data / "archive.sqlite", 0, 100)
    with Platform(data, replicas=ARCHIVE_ALONE) as platform:
        operator.of(platform)
        command = [sys.executable, "-m", "poque", "backup", "--schedule", folder]
        with subprocess.Popen(command, env={**os.environ, "POQUE_BACKUP_KEEP": "1"}) as schedule:
            try:
                assert "ARCHIVE_DAMAGED" in named(operator, "BACKUP_FAILED")
            finally:
                schedule.terminate()
    assert (schedule.returncode, list(folder.iterdir())) == (0, [old])


@pytest.mark.parametrize(("name", "value"), [("HOURS", "-1"), ("HOURS", "nan"), ("KEEP", "0")])
def test_a_bad_schedule_is_refused_before_anything_starts(operator, monkeypatch, tmp_path, name, value):
    monkeypatch.setenv(f"POQUE_BACKUP_{name}", value)
    ran = operator.run("up", "--data", tmp_path / "data")
    assert (ran.status, f"POQUE_BACKUP_{name}" in ran.err, list(tmp_path.iterdir())) == (2, True, [])
