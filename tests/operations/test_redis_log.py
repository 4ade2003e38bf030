"""The script that starts Redis, on logs that a real Redis wrote."""

import os
import shutil
import subprocess
from contextlib import contextmanager
from pathlib import Path

import pytest
import redis

from poque.operations.launcher import stored_data
from poque.operations.launcher.redis_server import find_redis
from tests.platform import wait_for

SCRIPT = Path(stored_data.__file__).with_name("redis-log.sh")


class Log:
    def __init__(self, folder):
        self.folder, self.files = folder, folder / "appendonlydir"
        self.manifest = self.files / "appendonly.aof.manifest"

    @property
    def last(self):
        return max(self.files.glob("*.incr.aof"))

    def command(self, verb, *arguments):
        lengths = self.folder / "lengths"
        return ["sh", SCRIPT, verb, self.folder, lengths, find_redis(install=False), *arguments]

    def check(self, verb="start"):
        return subprocess.run(self.command(verb, "--version"), capture_output=True, text=True, check=False)

    @contextmanager
    def running(self, *, stops_cleanly):
        """As Compose runs it."""
        options = ["--port", "0", "--unixsocket", "r.sock", "--appendonly", "yes", "--appendfsync", "always"]
        command = self.command("run", *options, "--save", "")
        with subprocess.Popen(command, cwd=self.folder, stdout=subprocess.DEVNULL) as script:
            client = redis.Redis(unix_socket_path=str(self.folder / "r.sock"))
            try:
                wait_for(lambda: script.poll() is not None or _answers(client), "Redis")
                yield client
                if not stops_cleanly:
                    os.kill(client.info()["process_id"], 9)
                    assert script.wait() != 0
            finally:
                client.close()
                script.terminate()
        (self.folder / "r.sock").unlink(missing_ok=True)
        assert script.returncode == 0 or not stops_cleanly

    def contents(self):
        return {file: file.read_bytes() for file in self.folder.rglob("*") if file.is_file()}

    def append(self, data):
        self.last.write_bytes(self.last.read_bytes() + data)

    def overwrite(self, text, data):
        whole = self.last.read_bytes()
        at = whole.index(text)
        self.last.write_bytes(whole[:at] + data + whole[at + len(data) :])


def _answers(client):
    try:
        return Path(client.get_connection_kwargs()["path"]).exists() and client.ping()
    except redis.ConnectionError:
        return False


def _rewrite(client):
    client.bgrewriteaof()
    wait_for(lambda: not client.info()["aof_rewrite_in_progress"], "the rewriting")


@pytest.fixture(scope="module")
def written(tmp_path_factory):
    """It has been rewritten once, stopped cleanly once, and then killed."""
    log = Log(tmp_path_factory.mktemp("log"))
    with log.running(stops_cleanly=True) as client:
        client.set("in-the-base", "x" * 100)
        _rewrite(client)
        client.set("before-the-stop", 1)
    with log.running(stops_cleanly=False) as client:
        client.pipeline().set("in-a-transaction", 1).set("too", 1).execute()
        client.set("after-the-stop", 1)
        client.pipeline().set("the-last", 1).set("of-all", 1).execute()
    return log


@pytest.fixture
def log(written, tmp_path_factory):
    return Log(shutil.copytree(written.folder, tmp_path_factory.mktemp("log"), dirs_exist_ok=True))


def zero_the_end(file):
    file.write_bytes(file.read_bytes()[:-20] + bytes(20))


TRANSACTION = b"*1\r\n$5\r\nMULTI\r\n*3\r\n$3\r\nSET\r\n$1\r\nk\r\n$3\r\n\0v\0\r\n*1\r\n$4\r\nEXEC\r\n"


@pytest.mark.parametrize("zeros", [0, 4096])
@pytest.mark.parametrize("reached", [0, 2, 10, 15, 22, 39, 45, len(TRANSACTION) - 1])
def test_a_torn_tail_is_cut_kept_and_reported(log, reached, zeros):
    whole, tail = log.last.read_bytes(), TRANSACTION[:reached] + bytes(zeros)
    log.append(tail)
    ran = log.check()
    assert (ran.returncode, log.last.read_bytes()) == (0, whole), ran.stderr
    kept = list(log.folder.glob("kept-*"))
    assert [file.read_bytes() for file in kept] == [whole + tail] * bool(tail)
    assert all(f"last {len(tail)} bytes were cut" in ran.stdout and str(file) in ran.stdout for file in kept)


def test_redis_then_loads_all_that_it_acknowledged(log):
    log.append(bytes(4096))
    with log.running(stops_cleanly=True) as client:
        assert client.dbsize() == 7


def zero_from(log, text):
    whole = log.last.read_bytes()
    log.last.write_bytes(whole[: whole.index(text)].ljust(len(whole), b"\0"))


@pytest.mark.parametrize(
    ("spoil", "told", "keys_left"),
    [
        (lambda log: log.last.write_bytes(log.last.read_bytes()[:23]), "cut short", 1),
        (lambda log: zero_from(log, b"before-the-stop"), "cannot be read past", 1),
        (lambda log: log.overwrite(b"in-a-transaction", bytes(24)), "cannot be read past", 2),
        (lambda log: log.overwrite(b"after-the-stop", bytes(20)), "cannot be read past", 4),
        (lambda log: zero_the_end(next(log.files.glob("*.base.*"))), "before its last file", 0),
        (lambda log: log.last.unlink(), "Part of Redis's log is missing", 1),
        (lambda log: next(log.files.glob("*.base.*")).unlink(), "Part of Redis's log is missing", 0),
        (lambda log: log.manifest.write_text(log.manifest.read_text().split("\n")[0] + "\n"), "not list", 7),
        (lambda log: log.manifest.unlink(), "log is missing", 7),
        (lambda log: shutil.rmtree(log.files), "log is missing", 0),
    ],
)
def test_other_damage_is_refused_untouched_until_it_is_salvaged(log, spoil, told, keys_left):
    spoil(log)
    before, ran = log.contents(), log.check()
    assert (ran.returncode, told in ran.stderr, "poque salvage" in ran.stderr) == (2, True, True), ran.stderr
    assert log.contents() == before

    assert log.check("salvage").returncode == 0
    logged = {data for file, data in before.items() if file.parent == log.files}
    assert logged <= set(log.contents().values()), "no copy was kept"
    with log.running(stops_cleanly=True) as client:
        assert client.dbsize() == keys_left


def test_a_log_that_was_rewritten_since_the_clean_stop_may_be_shorter(log):
    with log.running(stops_cleanly=False) as client:
        _rewrite(client)
    assert (log.last.stat().st_size, log.check().returncode) == (0, 0)
