"""The players' clocks in one hand: tournament rule 3.4."""

from poque.internal.v1.table_pb2 import HandOrder
from poque.plan.absence import ABSENT_AFTER_TIMEOUTS


class Clocks:
    """Players count from 0, which is p1."""

    def __init__(self, order: HandOrder) -> None:
        self.turn_ms = order.turn_ms
        self.banks_ms = [player.time_bank_ms for player in order.players]
        self.timeouts = [player.timeouts for player in order.players]
        self.have_acted: set[int] = set()
        self.began_ms = 0
        self.deadline_ms = 0

    def is_absent(self, player: int) -> bool:
        return self.timeouts[player] >= ABSENT_AFTER_TIMEOUTS

    def start(self, player: int, now_ms: int) -> None:
        self.began_ms = now_ms
        self.deadline_ms = now_ms + self.turn_ms + self.banks_ms[player]

    def acted(self, player: int, now_ms: int) -> None:
        self.timeouts[player] = 0
        self.have_acted.add(player)
        # An action later than the deadline was held up by an outage, which costs the player nothing.
        if self.began_ms + self.turn_ms < now_ms <= self.deadline_ms:
            self.banks_ms[player] = self.deadline_ms - now_ms

    def timed_out(self, player: int) -> None:
        self.timeouts[player] += 1
        self.banks_ms[player] = 0
