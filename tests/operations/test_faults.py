"""`poque status` names each fault while it lasts, and `poque up` mends those that it can."""

import contextlib
import json
import signal
import socket

import grpc
import psutil
import pytest
from grpc_health.v1 import health_pb2, health_pb2_grpc

from poque.errors import BadInput
from poque.operations.launcher import Platform
from poque.operations.launcher.ports import reserve_ports
from poque.runtime.cluster.roll import Signature, roll_key
from poque.runtime.process.credentials import SERVICES
from poque.runtime.status.replicas import deaths_of
from poque.wire.channels import direct_options
from tests.chaos.checker import findings
from tests.chaos.faults import log_of, operator_redis, replica_of
from tests.chaos.field import Field
from tests.chaos.storm import told_of
from tests.operations.by_hand import served
from tests.platform import LivePlatform, wait_for

NONE = dict.fromkeys(SERVICES, 0)


@pytest.fixture(scope="module")
def twins(tmp_path_factory):
    """Each test leaves it well."""
    with LivePlatform(tmp_path_factory.mktemp("twins"), replicas={"dealer": 2}, hang_s=600) as running:
        yield running


@pytest.fixture
def named(twins, operator):
    def named(reason):
        return wait_for(lambda: operator.problems().get(reason), reason)

    wait_for(lambda: not operator.of(twins).problems(), "all to be well")
    yield named
    wait_for(lambda: not operator.problems(), "all to be well again")


@contextlib.contextmanager
def frozen(platform, *names):
    for name in names:
        platform.kill(name, signal.SIGSTOP)
    try:
        yield
    finally:
        for name in names:
            platform.kill(name, signal.SIGCONT)


def test_a_hung_replica_is_named_though_its_twin_lives(twins, named):
    with frozen(twins, "dealer-2"):
        assert replica_of(twins, "dealer-2") in named("REPLICA_LOST")


def test_a_table_that_makes_no_progress_is_named(twins, named):
    with Field(twins.address, twins.director_token, players=2, house_bots=0, think_s=0.02) as field:
        field.wait_for_play()
        with frozen(twins, "dealer", "dealer-2"):
            assert f"{field.id}/1 (for the dealer)" in named("TABLE_STALLED")
        field.finish()
    assert findings(told_of(field)) == []


def test_a_cut_link_is_named_and_so_is_a_replica_that_never_comes_back(twins, named, operator):
    # It listens on one address and gives out another, so it reaches Redis and no one reaches it.
    with served(twins, "evaluator", POQUE_ADVERTISED_HOST="127.0.0.2") as astray:
        assert "at 127.0.0.2:" in named("LINK_CUT")
        with frozen(twins, "evaluator"):
            wait_for(lambda: "evaluator" in operator.problems().get("SERVICE_UNREACHABLE", ""))
        astray.kill()
        wait_for(lambda: list(operator.problems()) == ["REPLICA_LOST"])
    # One that is told to stop is not missed.
    with served(twins, "evaluator", SUPERVISED_AS="made-anew"):
        wait_for(lambda: len(json.loads(operator.run("status", "--json").out)["services"]["evaluator"]) == 2)


def test_public_ports_that_do_not_answer_are_named(twins, named, operator):
    with operator_redis(twins) as redis, contextlib.ExitStack() as held:
        [closed] = reserve_ports(held, 0)
        signed = redis.hget(roll_key("gateway"), "gateway")
        for port in (twins.address.rpartition(":")[2], twins.web.rpartition(":")[2]):
            moved = signed.replace(f":{port},".encode(), f":{closed},".encode())
            redis.hset(roll_key("gateway"), "gateway", moved)
            assert f"127.0.0.1:{closed}" in named("PORT_UNREACHABLE")
        redis.hset(roll_key("gateway"), "gateway", signed)


def test_without_a_pass_the_health_service_calls_nothing(twins):
    with grpc.insecure_channel(twins.address, direct_options()) as channel:
        for service in ("table", "table guess"):
            with pytest.raises(grpc.RpcError) as failed:
                health_pb2_grpc.HealthStub(channel).Check(health_pb2.HealthCheckRequest(service=service))
            assert failed.value.code() == grpc.StatusCode.NOT_FOUND


def test_a_busy_web_port_is_refused(tmp_path):
    with socket.create_server(("127.0.0.1", 0)) as taken:
        port = taken.getsockname()[1]
        platform = Platform(tmp_path, web_port=port, replicas=NONE | {"gateway": 1})
        with pytest.raises(BadInput, match=f"web app cannot listen on 127.0.0.1:{port}"), platform:
            pass
    assert "started" not in [line["event"] for line in log_of(platform, "gateway")]


def test_what_hangs_is_started_again_and_what_keeps_dying_is_named(start_platform, operator):
    hung = []
    platform = start_platform(replicas=NONE | {"dealer": 1}, hang_s=3, on_hang=hung.append)
    for name in ("redis", "dealer"):
        pid = platform.kill(name, signal.SIGSTOP)
        wait_for(lambda: platform.pid(name) not in (pid, None), f"another {name}")  # noqa: B023
    # The dealer was not taken for hung while it waited for Redis.
    assert hung == ["redis", "dealer"]

    def dies_again():
        with contextlib.suppress(ProcessLookupError):
            platform.kill("redis")
        with operator_redis(platform) as redis:
            wait_for(lambda: _has_noted_this_run(redis), "a service to note the new Redis")
        return operator.of(platform).problems().get("KEEPS_DYING")

    assert "The redis process keeps dying" in wait_for(dies_again)


def test_a_start_of_redis_that_no_service_has_noted_yet_counts(start_platform, operator):
    platform = start_platform(replicas=NONE)

    def after_one_noted_death():
        with operator_redis(platform) as redis:
            now_ms = str(redis.time()[0] * 1000)
            redis.hset(roll_key("redis"), "redis", json.dumps(["the run before", now_ms, now_ms, "null"]))
        return operator.of(platform).problems().get("KEEPS_DYING")

    assert "The redis process keeps dying" in wait_for(after_one_noted_death)


def _has_noted_this_run(redis):
    with contextlib.suppress(Exception):
        return redis.info("server")["run_id"].encode() in redis.hget(roll_key("redis"), "redis")


@pytest.mark.parametrize(
    ("ago_s", "reason"),
    [
        ([9, 6, 3], "KEEPS_DYING"),
        ([6, 3], "KEEPS_DYING"),
        ([8, 5], None),
        ([1], None),
        ([17, 14, 11], None),
        ([60, 30, 1], None),
        # The clock has been set back since.
        ([-594, -597, -600], None),
        ([3000, 2000, 1000, 500, 100], "DIES_OFTEN"),
        ([4000, 2000, 1000, 500, 100], None),
    ],
)
def test_how_many_deaths_are_too_many(ago_s, reason):
    now_ms = 10**9
    deaths = deaths_of(Signature("a", 0, [now_ms - 1000 * each for each in ago_s], None), now_ms)
    assert (deaths and deaths[0]) == reason


@pytest.mark.skipif(not psutil.LINUX, reason="only Linux lets a port be held for another process")
def test_a_port_that_was_picked_is_held_until_the_platform_ends(tmp_path):
    def is_free(port):
        with socket.socket() as other, contextlib.suppress(OSError):
            other.bind(("127.0.0.1", port))
            return True
        return False

    platform = Platform(tmp_path, replicas=NONE)
    ports = [int(place.rpartition(":")[2]) for place in (platform.address, platform.web, platform.redis_url)]
    assert not any(map(is_free, ports))
    with platform:
        assert not any(map(is_free, ports))


def test_an_idle_platform_adds_nothing_to_the_log_of_redis(twins, named):
    with operator_redis(twins) as redis:

        def a_quiet_spell():
            def own_beat_ms():
                return max(int(each.split()[2]) for each in redis.hvals("presence:gateway"))

            size, began_ms = redis.info("persistence")["aof_current_size"], own_beat_ms()
            wait_for(lambda: own_beat_ms() > began_ms + 3000, "a dozen heartbeats")
            return redis.info("persistence")["aof_current_size"] == size

        wait_for(a_quiet_spell, "the log to stand still", timeout_s=60)
