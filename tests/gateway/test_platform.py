"""The platform's status, as a director's call gets it."""

import asyncio
import signal

import pytest
import redis

from poque.operations.status import read_status
from poque.runtime.process.credentials import SERVICES
from poque.runtime.redis.backups import BACKUPS_KEY
from poque.runtime.redis.keys import HANDS_KEY
from poque.runtime.status.remedies import REMEDIES
from poque.v1.platform_pb2 import GetPlatformStatusRequest
from tests.calls import refused
from tests.gateway.test_access import redis_as
from tests.platform import wait_for


def status_with(platform, reasons):
    """The status, once it has just these problems."""
    client = platform.client()

    def found():
        status = client.platform.GetPlatformStatus(GetPlatformStatusRequest())
        return {problem.reason for problem in status.problems} == reasons and status

    return wait_for(found, f"the problems {reasons}")


def test_a_healthy_platform_lists_every_replica(platform):
    status = status_with(platform, set())
    assert {each.name: len(each.replicas) for each in status.services} == dict.fromkeys(SERVICES, 1)
    assert status.services[SERVICES.index("table")].replicas[0].shards == 64
    assert status.HasField("archive_backlog") and 0 < status.redis.used_bytes < status.redis.max_bytes


def test_the_gateway_may_count_the_hands_and_read_none(platform):
    forbidden = [
        ("LRANGE", HANDS_KEY, 0, -1),
        ("SMEMBERS", "table:live:0"),
        ("HDEL", BACKUPS_KEY, "none"),
        ("CONFIG", "SET", "appendfsync", "always"),
    ]
    with redis_as(platform, "gateway") as gateway:
        assert gateway.llen(HANDS_KEY) >= 0
        for command in forbidden:
            with pytest.raises(redis.exceptions.NoPermissionError):
                gateway.execute_command(*command)


@pytest.mark.full
def test_a_director_is_told_what_the_operator_is_and_never_that_a_fault_is_well(start_platform, monkeypatch):
    platform = start_platform(replicas={"dealer": 0})
    monkeypatch.setenv("POQUE_CREDENTIALS", str(platform.operator_file))
    monkeypatch.setenv("POQUE_REDIS_URL", platform.redis_url)
    assert not status_with(platform, {"SERVICE_DOWN"}).HasField("last_backup_age")

    with redis_as(platform, "operator") as operator:
        operator.config_set("appendfsync", "no")
        operator.hset(BACKUPS_KEY, "last_ms", (operator.time()[0] - 7200) * 1000)
        status = status_with(platform, {"SERVICE_DOWN", "REDIS_UNSAFE"})
        told = {(each.reason, each.message) for each in status.problems}
        assert told <= {(each.reason, each.message) for each in asyncio.run(read_status()).problems}
        assert [each.remedy for each in status.problems] == [
            REMEDIES[each.reason] for each in status.problems
        ]
        assert 7200 <= status.last_backup_age.seconds < 7800

        # As after an upgrade in which Redis kept its users.
        operator.execute_command("ACL", "SETUSER", "gateway", "-config|get")
        status_with(platform, {"REDIS_REFUSED"})

    frozen = platform.kill("redis", signal.SIGSTOP)
    try:
        with refused("UNAVAILABLE"):
            platform.client().platform.GetPlatformStatus(GetPlatformStatusRequest())
    finally:
        assert platform.kill("redis", signal.SIGCONT) == frozen
