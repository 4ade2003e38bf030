import os
import signal
from collections import Counter

import pytest

from poque.internal.v1.table_pb2 import HandOrder
from poque.runtime.cluster.leases import SHARDS, holder_of, shard_of, share_of
from poque.runtime.cluster.presence import Member, lease_key
from poque.table.clocks import Clocks
from poque.table.outages import Ruling, ruling
from tests.chaos.faults import log_of, operator_redis, replica_of
from tests.chaos.field import Field
from tests.chaos.storm import judge, play_through
from tests.platform import wait_for


def turns(field):
    return [event.turn for player in field.players for event in list(player.events) if event.HasField("turn")]


def test_on_sigterm_a_replica_hands_over_the_open_turn_with_a_fresh_clock(start_platform):
    platform = start_platform(replicas={"table": 2, "archive": 0, "bots": 0, "evaluator": 0})
    with (
        Field(platform.address, platform.director_token, players=2, house_bots=0, think_s=3600) as field,
        operator_redis(platform) as redis,
    ):
        before = field.wait_for(lambda: turns(field), "a turn")[0]
        holder = holder_of(redis.hget(lease_key("table"), shard_of(f"{field.id}/1")))
        [leaving] = [name for name in ("table", "table-2") if replica_of(platform, name) == holder]
        logged, asked = len(log_of(platform, leaving)), len(turns(field))
        platform.kill(leaving, signal.SIGTERM)

        after = field.wait_for(lambda: turns(field)[asked:], "the turn again")[0]
        assert (after.id, after.cards, after.options) == (before.id, before.cards, before.options)
        assert after.hand.deadline.ToMilliseconds() > before.hand.deadline.ToMilliseconds()

        def told():
            return [line["event"] for line in log_of(platform, leaving)[logged:]]

        field.wait_for(lambda: "stopped" in told(), "the replica to stop")
        assert told()[:2] == ["leases released", "stopped"]


def test_a_replica_that_loses_its_leases_as_a_twin_comes_leaves_none_in_its_name(start_platform):
    platform = start_platform(replicas={"table": 2, "archive": 0, "bots": 0, "evaluator": 0, "dealer": 0})
    one, twin = (replica_of(platform, name) for name in ("table", "table-2"))
    with operator_redis(platform) as redis:

        def holders():
            return Counter(map(holder_of, redis.hvals(lease_key("table"))))

        os.kill(platform.pid("table-2"), signal.SIGSTOP)
        wait_for(lambda: holders()[one] == SHARDS, "one to take all")
        os.kill(platform.pid("table"), signal.SIGSTOP)
        redis.hset(lease_key("table"), min(share_of(twin, frozenset({one, twin}))), "- 1000")
        os.kill(platform.pid("table-2"), signal.SIGCONT)
        wait_for(lambda: holders()[twin], "the twin to take the free one")
        os.kill(platform.pid("table"), signal.SIGCONT)
        wait_for(lambda: holders()[one] == holders()[twin] == SHARDS // 2, "even shares", 30)


@pytest.mark.full
def test_rule_3_5_no_turn_times_out_in_an_outage_that_outlasts_it(start_platform):
    def plan(faults):
        return [[faults.outage(role, 9)] for role in ("gateway", "tournament", "bots", "redis")]

    assert judge(play_through(start_platform(), plan, players=12, house_bots=12, think_s=0.1)) == []


@pytest.mark.parametrize(
    ("last_beat_ms", "expected"), [(50_000, Ruling.TIME_IS_UP), (99_000, Ruling.START_AGAIN)]
)
def test_a_turn_starts_again_if_one_of_several_replicas_died_in_it(last_beat_ms, expected):
    clocks = Clocks(HandOrder(turn_ms=8000, players=[{}]))
    clocks.start(0, 100_000)
    survivor, dead = Member("a", 0, 108_100, "", alive=True), Member("b", 0, last_beat_ms, "", alive=False)
    assert ruling(clocks, [[survivor, dead]]) is expected
