"""`make chaos`: a tournament played through faults, and then judged by the checker."""

import argparse
import random
import shutil
import sys
import tempfile
import time
from collections import Counter
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

from poque.v1.history_pb2 import ListHandsRequest
from tests.chaos.cable import Cable
from tests.chaos.checker import Told, findings, turns_asked_again
from tests.chaos.faults import Faults
from tests.chaos.field import STACK, Field, patiently
from tests.platform import LivePlatform

REPLICAS = {"table": 2, "tournament": 2, "bots": 2}
TURN_S = 8
_MOST_AT_ONCE = 3


def told_of(field):
    return Told(field.players, field.spectators, STACK, field.standings)


def play_through(platform, plan, *, players, house_bots, think_s, report=lambda line: None):
    """`plan(faults)` gives bursts of faults. After each burst, every table must get going again."""
    with (
        Cable(platform.address) as cable,
        Field(
            platform.address,
            platform.director_token,
            players=players,
            house_bots=house_bots,
            turn_s=TURN_S,
            think_s=think_s,
            via=cable.address,
        ) as field,
        ThreadPoolExecutor(16) as threads,
    ):
        bursts = plan(Faults(platform, cable))
        field.wait_for_play()
        for number, burst in enumerate(bursts, 1):
            # Half the field goes out during the faults, so that players move and tables break among them.
            field.spared = field.size - field.size * number // len(bursts) // 2
            report(f"{field.size - len(field.out)} left: {'; '.join(fault.kind for fault in burst)}")
            list(threads.map(lambda fault: fault.strike(), burst))
            field.wait_for_play(actions=2)
        field.finish()
        request = ListHandsRequest(tournament_id=field.id, page_size=1)
        field.archived = patiently(field.director.history.ListHands, request).total_size
    field.faults = Counter(fault.kind for burst in bursts for fault in burst)
    return field


def judge(field):
    told = told_of(field)
    found = findings(told)
    if field.archived != (hands := len(told.watched("hand_ended"))):
        found.append(f"{hands} hands were played and {field.archived} archived")
    return found


def at_random(names, count, luck):
    def plan(faults):
        tables = [name for name in names if name.startswith("table")]
        kinds = [
            *map(faults.kill, [*names, *tables, "redis"]),
            *map(faults.freeze, [*tables, *tables, "tournament"]),
            *map(faults.stop, [tables[0], "tournament-2"]),
            faults.cut_clients(),
            faults.cut_clients(),
            faults.cut_redis(),
        ]
        waiting = [
            faults.outage(role, TURN_S + 1) for role in ("gateway", "table", "tournament", "bots", "redis")
        ]
        waiting += [kinds[number % len(kinds)] for number in range(count - len(waiting))]
        luck.shuffle(waiting)
        bursts = []
        while waiting:
            burst, most = [], luck.choice([1, *[_MOST_AT_ONCE] * 3])
            for fault in list(waiting):
                if len(burst) < most and not any(fault.victims & other.victims for other in burst):
                    burst.append(fault)
                    waiting.remove(fault)
            bursts.append(burst)
        return bursts

    return plan


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--players", type=int, default=200, help="of whom a fifth are house bots")
    parser.add_argument("--faults", type=int, default=100)
    parser.add_argument("--seed", type=int, default=1, help="for the order of the faults")
    options = parser.parse_args()

    data, began = Path(tempfile.mkdtemp(prefix="poque-chaos-")), time.monotonic()
    print(f"If this fails, the services' logs stay in {data / 'logs'}", flush=True)
    with LivePlatform(data, replicas=REPLICAS) as platform:
        field = play_through(
            platform,
            at_random(platform.names, options.faults, random.Random(options.seed)),
            players=options.players - options.players // 5,
            house_bots=options.players // 5,
            think_s=0.2,
            report=lambda line: print(f"{time.monotonic() - began:4.0f} s, {line}", flush=True),
        )
    told, found = told_of(field), judge(field)
    print(*(f"{count:4} {kind}" for kind, count in sorted(field.faults.items())), sep="\n")
    print(
        f"{field.size} players, {field.faults.total()} faults, {len(told.watched('hand_ended')):,} hands,"
        f" {len(told.watched('acted')):,} actions, {turns_asked_again(told):,} turns begun again,"
        f" {time.monotonic() - began:.0f} s."
    )
    print(*found[:50], f"The checker's findings: {len(found)}.", sep="\n")
    if found:
        sys.exit(1)
    shutil.rmtree(data)


if __name__ == "__main__":
    main()
