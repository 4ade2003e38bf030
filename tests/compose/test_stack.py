"""The Compose stack, on whatever engine DOCKER_HOST names, under a project name and ports of its own."""

import json
import os
import re
import subprocess
import urllib.request
from pathlib import Path

import pytest

from poque.runtime.cluster.leases import shard_of
from poque.runtime.process.credentials import SERVICES
from poque.v1.history_pb2 import ListHandsRequest
from tests.chaos.checker import findings, turns_asked_again
from tests.chaos.field import STACK, patiently
from tests.chaos.storm import told_of
from tests.compose.stack import ROOT, make, run
from tests.platform import wait_for

pytestmark = [pytest.mark.compose, pytest.mark.timeout(1200)]


def test_containers_are_locked_down_and_only_the_gateway_is_published(stack):
    containers = stack.inspect()
    roles = [each["Config"]["Labels"]["com.docker.compose.service"] for each in containers]
    assert sorted(roles) == sorted([*SERVICES, "table", "redis", "backups"])
    for role, container in zip(roles, containers, strict=True):
        host = container["HostConfig"]
        assert role == "backups" or container["State"]["Health"]["Status"] == "healthy"
        assert host["ReadonlyRootfs"] and host["Memory"] and host["RestartPolicy"]["Name"] == "unless-stopped"
        published = [
            each["HostIp"] for bindings in (host["PortBindings"] or {}).values() for each in bindings
        ]
        assert published == (["127.0.0.1"] * 2 if role == "gateway" else [])

        script = "id -u; find /run/poque /credentials /handed -type f 2>/dev/null; true"
        user, *files = run("docker", "exec", container["Id"], "sh", "-c", script).split()
        own = (
            ["ping.password", "redis-log.sh", "redis.acl", "watchdog.sh"]
            if role == "redis"
            else ["credentials.json"]
        )
        assert (user != "0", sorted(Path(file).name for file in files)) == (True, own)

    direct = urllib.request.build_opener(urllib.request.ProxyHandler({}))
    with direct.open(f"http://127.0.0.1:{os.environ['POQUE_WEB_PORT']}/") as page:
        assert page.headers.get_content_type() == "text/html"


def test_a_service_and_a_redis_that_hang_are_started_again(stack):
    def problems():
        command = [*stack.docker_compose_command(), "run", "--rm", "--no-TTY", "operator", "status", "--json"]
        ran = subprocess.run(command, cwd=ROOT, capture_output=True, stdin=subprocess.DEVNULL)
        return {problem["reason"] for problem in json.loads(ran.stdout)["problems"]}

    wait_for(lambda: not problems(), "all to be well")
    [redis] = re.findall(r"process_id:(\d+)", stack.redis("info", "server"))
    dealer = stack.compose("exec", "-T", "dealer", "cat", "/proc/1/task/1/children").split()[-1]
    for service, pid in (("dealer", dealer), ("redis", redis)):
        stack.compose("exec", "-T", service, "bash", "-c", f"kill -STOP {pid}")
    assert problems() == {"REDIS_DOWN"}
    wait_for(lambda: not problems(), "all to be well again", timeout_s=300)
    assert all("hangs" in stack.compose("logs", service) for service in ("dealer", "redis"))


def test_a_tournament_outlives_a_killed_table_container_and_a_down_and_up(stack):
    with stack.field(players=30, house_bots=6, turn_s=15) as field:
        field.wait_for_play()
        holder = stack.redis("hget", "lease:table", str(shard_of(f"{field.id}/1"))).split()[0]
        [address] = [
            each["address"] for each in stack.status()["services"]["table"] if each["name"] == holder
        ]
        [victim] = [
            container["Id"]
            for container in stack.inspect("table")
            for network in container["NetworkSettings"]["Networks"].values()
            if address.startswith(f"{network['IPAddress']}:")
        ]
        run("docker", "kill", victim)
        field.wait_for_play()
        assert turns_asked_again(told_of(field)), "no table was in mid-hand"

        make("down")
        assert not stack.get_containers(include_all=True)
        stack.start()
        field.wait_for_play()
        field.finish()
        archived = patiently(field.director.history.ListHands, ListHandsRequest(tournament_id=field.id))
    assert findings(told_of(field)) == []
    assert archived.total_size == field.tournament.counts.hands


def test_new_replicas_take_a_share_of_the_work(stack):
    scale = {"table": 3, "tournament": 2, "dealer": 2, "evaluator": 2, "bots": 2}
    make("up", f"SCALE={' '.join(f'{role}={count}' for role, count in scale.items())}")
    with stack.field(players=6, house_bots=12) as field:
        field.wait_for_play(actions=30)
        services = stack.status()["services"]
        field.finish()
    assert {role: len(services[role]) for role in scale} == scale
    assert all(replica["shards"] for role in ("table", "tournament") for replica in services[role])
    fetch = "exec 3<>/dev/tcp/127.0.0.1/9895; printf 'GET /metrics HTTP/1.0\\r\\n\\r\\n' >&3; cat <&3"
    for dealer in stack.inspect("dealer"):
        metrics = run("docker", "exec", dealer["Id"], "bash", "-c", fetch)
        assert "\npoque_dealer_packs_total " in metrics and "\npoque_dealer_packs_total 0.0" not in metrics
    assert findings(told_of(field)) == []


def test_a_backup_is_restored_into_new_volumes(stack, tmp_path):
    file = tmp_path / "poque.backup"
    with stack.field(players=6, house_bots=6) as field:
        field.wait_for_play(actions=30)
        make("backup", f"FILE={file}")
        assert file.stat().st_mode & 0o777 == 0o600
        with pytest.raises(AssertionError, match="Stop every service but Redis"):
            make("restore", f"FILE={file}")

        stack.stop()
        make("restore", f"FILE={file}")
        stack.start()
        field.direct_as(make("token").strip())
        field.wait_for(field.was_rewound, "word of the rewinding")
        field.finish()
    assert field.standings[0].chips == 12 * STACK


def test_a_torn_log_is_cut_a_short_one_is_salvaged_and_backups_take_themselves(stack, monkeypatch):
    def in_redis(script):
        return stack.compose("run", "--rm", "-T", "--no-deps", "--entrypoint", "sh", "redis", "-c", script)

    def backups():
        return stack.compose("exec", "-T", "backups", "ls", "/backups").split()

    last = "$(ls /data/appendonlydir/*.incr.aof | tail -n 1)"
    peek = "ls /redis 2>&1; stat -f /redis >/dev/null"
    assert "Permission denied" in stack.compose("exec", "-T", "archive", "sh", "-c", peek)
    make("down")
    in_redis(f"head -c 4096 /dev/zero >>{last}")
    stack.compose("up", "--detach", "--wait", "redis")
    assert "last 4096 bytes were cut" in stack.compose("logs", "redis")

    make("down")
    in_redis(f"truncate -s -10 {last}")
    with pytest.raises(AssertionError, match="at the last clean stop"):
        make("up")
    assert "can be started" in make("salvage")
    monkeypatch.setenv("POQUE_BACKUP_HOURS", "0.001")
    make("up")
    saved = wait_for(backups, "a scheduled backup")[-1]
    checked = stack.compose("exec", "-T", "backups", "poque", "backup", "--check", f"/backups/{saved}")
    assert "A whole backup" in checked
