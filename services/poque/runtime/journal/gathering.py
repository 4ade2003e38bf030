"""How many machines a commit is worth waiting for."""

from collections.abc import Collection

# A commit, and each message that follows from it, costs nearly the same for one machine as for fifty.
LONGEST_WAIT_S = 0.01
_SPAN_MS = 40
# Fewer than this leave the processors idle, so a wait would only slow them.
_LEAST_BRISK = 8


class Gathering:
    """A machine is brisk if it changed in each of the last two spans, as a table of bots does.

    Waiting for half of those leaves the other half to keep the players busy. People are not waited for.
    """

    def __init__(self) -> None:
        self._span = self._brisk = 0
        self._changed: set[str] = set()
        self._changed_before: set[str] = set()

    def note(self, keys: Collection[str]) -> None:
        """Those of a commit. If it waited in vain, the next waits for no more than came."""
        if keys:
            self._changed.update(keys)
            self._brisk = min(self._brisk, 2 * len(keys))

    def wanted(self, now_ms: int) -> int:
        if (span := now_ms // _SPAN_MS) != self._span:
            changed = self._changed if span == self._span + 1 else set()
            self._brisk = len(changed & self._changed_before)
            self._span, self._changed_before, self._changed = span, changed, set()
        return self._brisk // 2 if self._brisk >= _LEAST_BRISK else 0
