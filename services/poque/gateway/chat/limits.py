"""What chat allows. docs/chat.md states each."""

from typing import NamedTuple


class Rate(NamedTuple):
    every_ms: int
    burst: int


LINE_CHARS = 300
# In all tournaments and through all gateways together.
AN_ACCOUNT = Rate(every_ms=2000, burst=5)
# Of each table, of the tournament's own channel, and of the rail. It does not hold a director back.
A_CHANNEL = Rate(every_ms=250, burst=20)
MUTES = 500
# Of one tournament, and for how long after its latest line.
KEPT_LINES = 10_000
KEPT_DAYS = 30
# A stream opens with at most so many lines, from among the tournament's latest so many.
RECENT_LINES = 50
RECENT_AMONG = 500
# With more streams than this to tell, a line waits for each one's next message.
WOKEN_STREAMS = 200
