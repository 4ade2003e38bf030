"""What one caller may ask of the gateway. Each limit is well above real use."""

import time
from dataclasses import dataclass

from poque.errors import Code, Refusal

ACCOUNTS_A_REQUEST = 20_000
# Into one account. Their ids travel with each of its calls.
MERGED_ACCOUNTS = 50
ROSTER_BYTES = 2 * 1024 * 1024
STREAMS_A_CALLER = 64
TABLES_A_WATCH = 16
# Calls. A caller may save up two seconds' worth.
REQUESTS_A_SECOND = 1_000
# Likewise, actions that play no turn. Those that do come no faster than the tables ask for them.
IDLE_ACTIONS_A_SECOND = 1_000
# Likewise, cuts on a stream that are refused or repeated.
IDLE_CUTS_A_SECOND = 1_000
# For all who sign up together, having no token to tell them apart. They may save up a minute's worth.
SIGN_UPS_A_SECOND = 10
# Wrong sign-up codes in a minute: from one address, which may be a whole classroom's, and from all.
WRONG_CODES_A_HOST = 30
ALL_WRONG_CODES = 120
# A reader with more events than this waiting is dropped. Each seat that they play adds its own share.
QUEUED_EVENTS = 5_000
QUEUED_EVENTS_A_SEAT = 50
UNANSWERED_ACTIONS = 5_000
UNANSWERED_CUTS = 1_000
ACTION_BYTES = 256
HEARTBEAT_S = 5
# How long a two-way stream may stay open without joining.
JOIN_S = 30
# How long a connection that has never shown a good token may be idle.
STRANGER_S = 10

# One account's lists, histories and odds in flight, and its calls of each other lane. The rest wait.
STUDIES_AT_ONCE = 2
CALLS_AT_ONCE = 8
# Of all accounts, to one service.
STUDIES_A_SERVICE = 8
# The calls that may wait in a lane: of one account, of all, and for how long.
WAITING_CALLS = 1_000
ALL_WAITING = 3_000
WAIT_S = 20
# How much of a request may arrive before its turn. One that is no larger is never refused for its bytes.
UNREAD_BYTES = 16 * 1024
# The larger requests in flight in a lane: of one account, and of all.
BYTES_A_CALLER = 8 * 1024 * 1024
ALL_BYTES = 32 * 1024 * 1024
# While others play, the part of the time for which the platform works on one account's calls of a lane.
PLAYERS_SHARE = 0.1
DIRECTORS_SHARE = 0.5
# An account may save up its share of so many seconds.
SAVED_S = 10
LONGEST_PAUSE_S = 15


@dataclass(slots=True)
class _Bucket:
    level: float
    at: float


class RateLimit:
    """A leaky bucket for each caller."""

    def __init__(self, a_second: int, saved_s: int) -> None:
        self._a_second = a_second
        self._most = a_second * saved_s
        self._buckets: dict[str, _Bucket] = {}

    def charge(self, caller: str) -> None:
        now = time.monotonic()
        bucket = self._buckets.get(caller) or self._buckets.setdefault(caller, _Bucket(0, now))
        bucket.level, bucket.at = max(0.0, bucket.level - (now - bucket.at) * self._a_second), now
        if bucket.level + 1 > self._most:
            message = f"The limit is {self._a_second:,} such requests a second. Slow down and try again."
            raise Refusal(Code.RESOURCE_EXHAUSTED, "TOO_MANY_REQUESTS", message)
        bucket.level += 1

    def refund(self, caller: str) -> None:
        if bucket := self._buckets.get(caller):
            bucket.level -= 1
