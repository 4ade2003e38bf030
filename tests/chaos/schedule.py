"""Which faults a storm has, and which of them strike together."""

import itertools
import signal
from collections.abc import Callable
from typing import NamedTuple

from tests.chaos.faults import LONG_S, TAILS, role_of

TURN_S = 8
PORTABLE = ("kill", "connection", "hang", "dying", "log")
KINDS = (*PORTABLE, "link", "clock", "disk")

_MOST_AT_ONCE, _MOST_DEATHS_AT_ONCE = 8, 3
_STEPS_S = (10, 90, 3600, 5 * 3600)
# Whom each role calls, beside Redis.
_CALLS = {
    "gateway": ("table", "tournament", "evaluator", "archive"),
    "tournament": ("table",),
    "table": ("dealer", "evaluator"),
    "bots": ("gateway",),
}


class _Row(NamedTuple):
    kind: str
    in_a_thousand: int
    make: Callable


def _rows(faults, names, luck):
    """A short storm has those that come first."""

    def in_turn(choices):
        choices = list(choices)
        return itertools.cycle(luck.sample(choices, len(choices))).__next__

    def brief_s():
        return luck.uniform(0.3, 2.5)

    def long_s():
        return luck.choice([LONG_S, TURN_S + 1])

    services = [name for name in names if name != "redis"]
    links = [(a, b) for a in services for b in names if role_of(b) in ("redis", *_CALLS.get(role_of(a), ()))]
    link, long_link, one_way = in_turn(links), in_turn(links), in_turn(["requests", "replies"])
    service = in_turn([*services, *(name for name in services if role_of(name) == "table")])
    hung, ended, dying, astray = in_turn(names), in_turn(names), in_turn(names), in_turn(services)
    down = in_turn(["gateway", "table", "tournament", "bots", "redis"])
    tail, step_s = in_turn(TAILS), in_turn(_STEPS_S)
    return [
        _Row("disk", 10, lambda: faults.fill_disk(LONG_S)),
        _Row("link", 16, lambda: faults.cut_link(*long_link(), one_way(), long_s())),
        _Row("link", 16, lambda: faults.cut_link(*long_link(), "both", long_s())),
        _Row("hang", 16, lambda: faults.freeze(hung(), long_s())),
        _Row("dying", 22, lambda: faults.keep_dying(dying())),
        _Row("clock", 8, lambda: faults.step_clock(astray(), step_s(), LONG_S)),
        _Row("clock", 8, lambda: faults.step_clock(astray(), -step_s(), LONG_S)),
        _Row("log", 8, lambda: faults.cut_off_log(tail(), LONG_S)),
        _Row("clock", 45, lambda: faults.step_clocks(step_s())),
        _Row("clock", 45, lambda: faults.step_clocks(-step_s())),
        _Row("disk", 10, lambda: faults.nearly_fill_disk(LONG_S)),
        # The launcher's patience doubles with each hang of a process, so few hang twice.
        _Row("hang", 10, lambda: faults.hang(ended())),
        _Row("kill", 10, lambda: faults.outage(down(), TURN_S + 1)),
        _Row("disk", 16, lambda: faults.fill_disk(brief_s())),
        _Row("log", 26, lambda: faults.cut_off_log(tail(), 0)),
        _Row("link", 120, lambda: faults.cut_link(*link(), one_way(), brief_s())),
        _Row("link", 120, lambda: faults.cut_link(*link(), "both", brief_s())),
        _Row("hang", 120, lambda: faults.freeze(service())),
        _Row("clock", 40, lambda: faults.step_clock(astray(), luck.choice([1, -1]) * step_s(), brief_s())),
        _Row("connection", 80, faults.cut_clients),
        _Row("connection", 24, faults.cut_redis),
        _Row("kill", 10, lambda: faults.kill("redis")),
        _Row("kill", 40, lambda: faults.kill(service(), signal.SIGTERM)),
        _Row("kill", 180, lambda: faults.kill(service())),
    ]


def at_random(faults, names, count, kinds, luck):
    """Bursts that hold exactly `count` faults."""
    rows = [row for row in _rows(faults, names, luck) if row.kind in kinds]
    dealt = [int(number < count) for number in range(len(rows))]
    while sum(dealt) < count:
        dealt[min(range(len(rows)), key=lambda n: (dealt[n] + 0.5) / rows[n].in_a_thousand)] += 1
    waiting = [row.make() for row, times in zip(rows, dealt, strict=True) for _ in range(times)]
    luck.shuffle(waiting)
    # Long faults share their bursts, to save time.
    waiting.sort(key=lambda fault: -fault.seconds if fault.signs else 0)
    bursts = []
    for fault in waiting:
        if not (burst := next((each for each in bursts if _has_room(each, fault)), [])):
            bursts.append(burst)
        burst.append(fault)
    luck.shuffle(bursts)
    return _spaced(bursts)


def _deaths(burst):
    return {name for fault in burst for name in fault.deaths}


def _has_room(burst, fault):
    return (
        len(burst) < _MOST_AT_ONCE
        and len(_deaths([*burst, fault])) <= _MOST_DEATHS_AT_ONCE
        and not any(map(fault.clashes, burst))
    )


def _spaced(bursts):
    """A process that dies in two bursts running keeps dying, and status takes longer to come clean."""
    ordered = []
    while bursts:
        last = _deaths(ordered[-1]) if ordered else set()
        ordered.append(bursts.pop(next((n for n, b in enumerate(bursts) if not last & _deaths(b)), 0)))
    return ordered
