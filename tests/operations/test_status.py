import json
import shutil
import signal
import urllib.request

from redis import exceptions

from poque.inputs.folders import DataFolder
from poque.operations.launcher import Platform
from poque.operations.status import read_status
from poque.runtime.process.credentials import SERVICES, provision
from poque.runtime.redis.keys import FORMAT_KEY, HANDS_KEY
from poque.runtime.status.work import BACKLOG_HANDS
from tests.chaos.checker import findings
from tests.chaos.faults import log_of, operator_redis
from tests.chaos.field import Field
from tests.chaos.storm import told_of
from tests.platform import wait_for


def metric(platform, name, of):
    port = [line["port"] for line in log_of(platform, name) if line["event"] == "serving metrics"][-1]
    direct = urllib.request.build_opener(urllib.request.ProxyHandler({}))
    with direct.open(f"http://127.0.0.1:{port}/metrics?name[]={of}") as page:
        return float(page.read().split()[-1])


def test_a_healthy_platform_lists_every_replica(platform, operator):
    wait_for(lambda: not operator.of(platform).problems())
    services = json.loads(operator.run("status", "--json").out)["services"]
    assert {role: len(replicas) for role, replicas in services.items()} == dict.fromkeys(SERVICES, 1)
    assert services["table"][0]["shards"] == 64
    assert services["table"][0]["name"] in operator.run("status").out


def test_a_redis_that_dies_while_status_reads_it_is_named(platform, operator, monkeypatch):
    async def dies(*_):
        raise exceptions.ConnectionError("Connection reset by peer")

    monkeypatch.setattr("poque.runtime.status.calls.read_roll", dies)
    assert "REDIS_DOWN" in operator.of(platform).problems()


def test_with_no_platform_or_the_wrong_credentials_it_says_so(platform, operator, monkeypatch):
    assert list(operator.problems()) == ["NO_PLATFORM"]
    monkeypatch.setenv("POQUE_CREDENTIALS", str(platform.secrets / "table.json"))
    ran = operator.run("status")
    assert (ran.status, "needs operator.json" in ran.err) == (2, True)


def test_each_kind_of_trouble_is_named(operator, tmp_path):
    with (
        Platform(tmp_path / "data", replicas=dict.fromkeys(SERVICES, 0)) as bare,
        operator_redis(bare) as redis,
    ):
        assert list(operator.of(bare).problems()) == ["SERVICE_DOWN"]
        assert operator.run("status").out.count("replica is up") == len(SERVICES)

        redis.rpush(HANDS_KEY, *[b"hand"] * (BACKLOG_HANDS + 1))
        redis.config_set("appendfsync", "no")
        redis.hset("presence:table", "table-1", f"table-1 0 {redis.time()[0] * 1000 + 1900} 127.0.0.1:1")
        problems = operator.problems()
        assert "appendfsync always" in problems["REDIS_UNSAFE"]
        assert "10,001" in problems["ARCHIVE_BEHIND"]
        assert "64 of the 64 table" in problems["SHARDS_UNHELD"]

        redis.set(FORMAT_KEY, 99)
        assert "format 99" in operator.problems()["UNKNOWN_FORMAT"]
        assert operator.run("backup", tmp_path / "backup").status == 2
    assert list(operator.problems()) == ["REDIS_DOWN"]
    assert operator.run("backup", tmp_path / "backup").status == 1
    assert not list(tmp_path.glob("*backup*"))


def test_play_pauses_while_redis_is_full_or_a_crew_has_no_runner_and_then_resumes(start_platform, operator):
    platform = start_platform(environment={"POQUE_METRICS_PORT": "0"})
    operator.of(platform)
    with (
        Field(platform.address, platform.director_token, players=8, house_bots=4, think_s=0.02) as field,
        operator_redis(platform) as redis,
    ):
        field.wait_for_play()
        wait_for(lambda: metric(platform, "table", "poque_ready"))
        assert metric(platform, "table", "poque_redis_max_memory_bytes") == 2 * 2**30
        assert metric(platform, "gateway", "poque_redis_memory_bytes") > 0

        platform.kill("bots", signal.SIGSTOP)
        assert field.id in wait_for(lambda: operator.problems().get("CREWS_UNRUN"))
        platform.kill("bots", signal.SIGCONT)
        field.wait_for_play()

        redis.config_set("maxmemory", redis.info("memory")["used_memory"] // 2)
        wait_for(lambda: not metric(platform, "table", "poque_ready"))
        played = redis.xlen(f"feed:{field.id}")
        problems = operator.problems()
        assert "play is paused" in problems["REDIS_FULL"]
        assert redis.xlen(f"feed:{field.id}") == played

        redis.config_set("maxmemory", "1gb")
        field.wait_for_play()
        wait_for(lambda: not operator.problems())
        field.finish()
    assert findings(told_of(field)) == []


async def test_a_full_disk_is_named_though_redis_is_down(tmp_path, monkeypatch):
    folder = DataFolder(tmp_path)
    provision(folder.credentials)
    folder.lock.touch()
    monkeypatch.setenv("POQUE_CREDENTIALS", str(folder.credentials / "operator.json"))
    monkeypatch.setenv("POQUE_REDIS_URL", f"unix://{tmp_path}/no.sock")
    usage = shutil.disk_usage(tmp_path)
    monkeypatch.setattr(shutil, "disk_usage", lambda _: usage._replace(free=0))
    assert [problem.reason for problem in (await read_status()).problems] == [
        "DISK_NEARLY_FULL",
        "REDIS_DOWN",
    ]
