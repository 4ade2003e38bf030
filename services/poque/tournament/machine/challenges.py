"""A challenge that a player has left is called off, so that it frees its place and gives no false score."""

from poque.plan.absence import ABSENT_AFTER_TIMEOUTS
from poque.tournament.machine import places
from poque.tournament.machine.outbox import Why
from poque.tournament.machine.state import Tournament

# In all, since the count in a row stops at absence. It leaves a slow bot time to come back.
ABANDONED_AFTER_TIMEOUTS = 20


def cancel_if_abandoned(t: Tournament) -> None:
    for side in (side for match in t.matches.values() for side in match.sides):
        is_away = side.timeouts >= ABSENT_AFTER_TIMEOUTS or not side.thinking_ms
        if is_away and side.turns_timed_out >= ABANDONED_AFTER_TIMEOUTS:
            cause = "is not answering" if side.thinking_ms else "has no thinking time left"
            places.cancel(t, Why(f"{t.entries[side.entry].name} {cause}."))
            return
