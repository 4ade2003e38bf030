"""The players' clocks in one hand: tournament rules 3.4 and 3.5."""

from collections.abc import Iterable
from enum import Enum, auto

from poque.internal.v1.table_pb2 import HandOrder
from poque.runtime.presence import Member

ABSENT_AFTER_TIMEOUTS = 2


class Clocks:
    """Players count from 0, which is p1."""

    def __init__(self, order: HandOrder) -> None:
        self.turn_ms = order.turn_ms
        self.banks_ms = [player.time_bank_ms for player in order.players]
        self.timeouts = [player.timeouts for player in order.players]
        self.began_ms = 0
        self.deadline_ms = 0

    def is_absent(self, player: int) -> bool:
        return self.timeouts[player] >= ABSENT_AFTER_TIMEOUTS

    def start(self, player: int, now_ms: int) -> None:
        self.began_ms = now_ms
        self.deadline_ms = now_ms + self.turn_ms + self.banks_ms[player]

    def acted(self, player: int, now_ms: int) -> None:
        self.timeouts[player] = 0
        # An action later than the deadline was held up by an outage, which costs the player nothing.
        if self.began_ms + self.turn_ms < now_ms <= self.deadline_ms:
            self.banks_ms[player] = self.deadline_ms - now_ms

    def timed_out(self, player: int) -> None:
        self.timeouts[player] += 1
        self.banks_ms[player] = 0


class Ruling(Enum):
    TIME_IS_UP = auto()
    START_AGAIN = auto()
    WAIT = auto()


def ruling(clocks: Clocks, needed: Iterable[Iterable[Member]]) -> Ruling:
    """A turn times out only if, of each group that it needed, one member was up from its start to its end."""
    start_again = False
    for group in needed:
        members = list(group)
        from_the_start = [member for member in members if member.since_ms <= clocks.began_ms]
        if any(member.beat_ms >= clocks.deadline_ms for member in from_the_start):
            continue
        if any(member.alive for member in from_the_start) or not any(member.alive for member in members):
            return Ruling.WAIT
        start_again = True
    return Ruling.START_AGAIN if start_again else Ruling.TIME_IS_UP
