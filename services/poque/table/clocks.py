"""The players' clocks in one hand: tournament rules 3.4 and 9.4."""

from poque.internal.v1.table_pb2 import HandOrder
from poque.plan.absence import ABSENT_AFTER_TIMEOUTS
from poque.rules.record import Record
from poque.rules.versions import FIRST

# For an answer that was sent in time and is still on its way.
GRACE_MS = 250


class Arrival(Record):
    """How an answer came."""

    now_ms: int
    # By an outage or a stall of the platform's, so that it costs nothing.
    held_up: bool
    # As its gateway timed it, without the queues behind it, in which a large league's turns spend most time.
    thought_ms: int | None


class Clocks:
    """Players count from 0, which is p1."""

    def __init__(self, order: HandOrder) -> None:
        players = order.players[:]
        self.banks_ms = [player.time_bank_ms for player in players]
        # Empty unless the order limits it.
        self.thinking_ms = [player.thinking_ms for player in players if player.HasField("thinking_ms")]
        self.timeouts = [player.timeouts for player in players]
        self.have_acted: set[int] = set()
        # Of the open turn.
        self.began_ms = self.bank_time_ms = self.deadline_ms = 0
        self.thinking_left_ms: int | None = None
        self._turn_ms = order.turn_ms
        # The first rules took any answer that came before the timeout, and charged nothing for a late one.
        self._forgives_lateness = order.rules_version <= FIRST

    def gives_no_time(self, player: int) -> bool:
        """To one who is absent, or has spent their thinking time."""
        if self.thinking_ms and not self.thinking_ms[player]:
            return True
        return self.timeouts[player] >= ABSENT_AFTER_TIMEOUTS

    def start(self, player: int, now_ms: int) -> None:
        self.began_ms, self.bank_time_ms = now_ms, now_ms + self._turn_ms
        self.deadline_ms = self.bank_time_ms + self.banks_ms[player]
        if self.thinking_ms:
            self.thinking_left_ms = self.thinking_ms[player]
            self.deadline_ms = min(self.deadline_ms, now_ms + self.thinking_left_ms)
            self.bank_time_ms = min(self.bank_time_ms, self.deadline_ms)

    def is_too_late(self, arrival: Arrival) -> bool:
        is_late = arrival.now_ms > self.deadline_ms + GRACE_MS
        return is_late and not arrival.held_up and not self._forgives_lateness

    def acted(self, player: int, arrival: Arrival) -> None:
        self.timeouts[player] = 0
        self.have_acted.add(player)
        now_ms = arrival.now_ms
        is_free = now_ms <= self.bank_time_ms and not self.thinking_ms
        if not (is_free or arrival.held_up or (now_ms > self.deadline_ms and self._forgives_lateness)):
            self._charge(player, now_ms, arrival.thought_ms)

    def timed_out(self, player: int) -> None:
        self.timeouts[player] += 1
        self._charge(player, self.deadline_ms)

    def _charge(self, player: int, until_ms: int, thought_ms: int | None = None) -> None:
        if until_ms > self.bank_time_ms:
            self.banks_ms[player] = max(0, self.banks_ms[player] - (until_ms - self.bank_time_ms))
        if self.thinking_ms and until_ms > self.began_ms:
            taken_ms = until_ms - self.began_ms
            if thought_ms is not None:
                taken_ms = min(taken_ms, thought_ms)
            self.thinking_ms[player] = max(0, self.thinking_ms[player] - taken_ms)
