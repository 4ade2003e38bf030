"""Tournament rule 3.5: no turn times out because a part of the platform was down."""

from collections.abc import Collection, Iterable
from enum import Enum, auto

from poque.runtime.cluster.presence import BEAT_MS, LAPSE_MS, Member
from poque.table.clocks import Clocks

# Two heartbeats missed. A process that was killed is not back in less.
SILENCE_MS = 3 * BEAT_MS


class Ruling(Enum):
    TIME_IS_UP = auto()
    START_AGAIN = auto()
    WAIT = auto()


def last_away_ms(group: Collection[Member], now_ms: int) -> int:
    """The latest time at which, by a reading just made, a player may have lacked a member of the group.

    An answer cannot wait for a ruling, so a member counts as away well before it is taken for dead.
    """
    arrivals = [member.since_ms for member in group if member.alive]
    silences = [member.beat_ms + LAPSE_MS for member in group if now_ms - member.beat_ms > SILENCE_MS]
    return min(now_ms, max([min(arrivals, default=now_ms), *silences]))


def ruling(clocks: Clocks, needed: Iterable[Iterable[Member]], cut_ms: int = 0) -> Ruling:
    """A turn times out only if, of each group that it needed, one member was up from its start to its end.

    `cut_ms` is when a link that it needed was last known to be cut.
    """
    start_again = cut_ms > clocks.began_ms
    for group in needed:
        members = list(group)
        from_the_start = [member for member in members if member.since_ms <= clocks.began_ms]
        if any(member.beat_ms >= clocks.deadline_ms for member in from_the_start):
            # One that died during the turn may have been the one that this player needed.
            start_again |= any(
                not each.alive and each.beat_ms + LAPSE_MS > clocks.began_ms for each in members
            )
            continue
        if any(member.alive for member in from_the_start) or not any(member.alive for member in members):
            return Ruling.WAIT
        start_again = True
    return Ruling.START_AGAIN if start_again else Ruling.TIME_IS_UP
