"""The clocks, in the unit that machines use."""

import time


def steady_ms() -> int:
    """For spans of time. It is never stepped."""
    return time.monotonic_ns() // 1_000_000


def now_ms() -> int:
    return time.time_ns() // 1_000_000


def file_stamp() -> str:
    """The time as part of a file's name, so that the names sort by it."""
    return time.strftime("%Y%m%dT%H%M%SZ", time.gmtime())
