"""A tournament's feed: one Redis stream of everything that its clients are told.

Entries are numbered EPOCH-0, EPOCH-1 and so on, so that a reader can tell when it has missed one.
"""

from dataclasses import dataclass, field

from poque.runtime.redis.writes import Write

# The one field of a feed's entry, which holds its batches.
BATCHES_FIELD = "posts"
# Events are kept this long, unless one replica has written more than this since.
WINDOW_MS = 10 * 60_000
WINDOW_BYTES = 16 * 1024 * 1024
# What stays for the length of the window once the tournament is over.
_LAST_ENTRIES = 128
# A tournament and those entries move to the archive no sooner than this after its end.
MOVED_AFTER_MS = 10_000


def feed_key(tournament_id: str) -> str:
    return f"feed:{tournament_id}"


def entry_number(entry_id: bytes) -> int:
    return int(entry_id.partition(b"-")[2])


def closing_writes(tournament_id: str) -> list[Write]:
    key = feed_key(tournament_id)
    return [("XTRIM", key, "MAXLEN", _LAST_ENTRIES), ("PEXPIRE", key, WINDOW_MS)]


@dataclass(slots=True)
class _Mark:
    first_id: bytes
    time_ms: int
    size: int = 0


@dataclass(slots=True)
class Window:
    """What one replica has added to a feed, in spans of a second, so that it knows what to trim."""

    marks: list[_Mark] = field(default_factory=list)
    size: int = 0

    def add(self, entry_id: bytes, size: int, now_ms: int) -> bytes | None:
        """Notes an entry. Returns the oldest id to keep, if there is now something to trim."""
        marks = self.marks
        if not marks or now_ms - marks[-1].time_ms >= 1000:
            marks.append(_Mark(entry_id, now_ms))
        marks[-1].size += size
        self.size += size
        oldest = marks[0]
        while len(marks) > 1 and (self.size > WINDOW_BYTES or now_ms - marks[1].time_ms > WINDOW_MS):
            self.size -= marks.pop(0).size
        return None if marks[0] is oldest else marks[0].first_id
