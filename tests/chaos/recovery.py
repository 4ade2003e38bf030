"""`make recovery`: how long after a process ends every table is playing again, as a spectator sees it."""

import argparse
import itertools
import signal
import statistics
import sys
import time

from poque.runtime.cluster.leases import holder_of, shard_of
from poque.runtime.cluster.presence import RUNNER, WRITERS, lease_key, presence_key
from tests.chaos.checker import findings
from tests.chaos.faults import operator_redis, replica_of
from tests.chaos.field import Field
from tests.chaos.storm import told_of
from tests.platform import LivePlatform

TARGET_S = 5
# More than most hands hold, so that the tables have needed every service.
_ACTIONS = 30


def pause_s(platform, field, name, number):
    """From the signal to the end of the longest silence at any table."""
    struck = time.monotonic()
    pid = platform.kill(name, number)
    field.wait_for(lambda: platform.pid(name) not in (pid, None), f"{name} to be started again")
    field.wait_for_play(_ACTIONS)
    silences = [
        (later - earlier, later)
        for times in list(field.action_times.values())
        for earlier, later in itertools.pairwise([struck, *(at for at in times if at > struck)])
    ]
    length_s, end = max(silences)
    # A hand-over may come long after the signal, when the replica is back and takes its share again.
    return length_s if number == signal.SIGTERM else end - struck


def measure(replicas, victims, times):
    with (
        LivePlatform(replicas=dict.fromkeys(("table", "tournament", "bots"), replicas)) as platform,
        Field(platform.address, platform.director_token, players=24, house_bots=12, think_s=0.03) as field,
    ):
        field.wait_for_play()
        for role, number in victims:
            pauses = []
            for _ in range(times):
                pauses.append(pause_s(platform, field, _busiest(platform, field, role), number))
            worst = max(pauses)
            print(
                f"{number.name} {role:10} {replicas:8} {statistics.median(pauses):7.1f} {worst:6.1f}",
                flush=True,
            )
            yield worst
        field.finish()
    found = findings(told_of(field))
    assert not found, found[:10]


def _busiest(platform, field, role):
    """The process that holds the most of the tournament, once each of the role's replicas is at work."""
    if role == "redis":
        return role
    names = [name for name in platform.names if name.partition("-")[0] == role]

    def find():
        by_replica = {replica_of(platform, name): name for name in names}
        with operator_redis(platform) as redis:
            alive = {name.decode() for name in redis.hkeys(presence_key(role))}
            if role == "bots":
                holders = redis.hvals(presence_key(RUNNER))
            elif role in WRITERS:
                alive = set(map(holder_of, redis.hvals(lease_key(role))))
                keys = [f"{field.id}/{table}" for table in field.tables] if role == "table" else [field.id]
                holders = redis.hmget(lease_key(role), [shard_of(key) for key in keys])
            else:
                holders = [replica.encode() for replica in by_replica]
        return by_replica.keys() <= alive and by_replica.get(statistics.mode(map(holder_of, holders)))

    return field.wait_for(find, f"every {role} replica to be at work")


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--times", type=int, default=5, help="how often each is done")
    times = parser.parse_args().times
    kill, stop = signal.SIGKILL, signal.SIGTERM
    print("signal  process    replicas  median  worst (seconds)")
    worst = max(
        *measure(2, [("table", kill), ("bots", kill), ("tournament", kill), ("table", stop)], times),
        *measure(1, [(role, kill) for role in ("table", "bots", "gateway", "dealer", "redis")], times),
    )
    if worst > TARGET_S:
        sys.exit(f"Play took {worst:.1f} s to resume, and the target is {TARGET_S} s.")


if __name__ == "__main__":
    main()
