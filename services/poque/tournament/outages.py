"""Tournament rule 3.5: since when the platform has been unable to play a tournament."""

from poque.runtime.cluster.leases import SHARDS, holder_of, shard_of
from poque.runtime.cluster.presence import BEAT_MS, CUT, LAPSE_MS, Directory
from poque.tournament.machine.state import Tournament

# With no replica of one of these, nothing may fall due: not even a start.
NEEDED_TO_START = ("gateway", "table")
NEEDED_TO_PLAY = (*NEEDED_TO_START, "dealer", "evaluator")
# A replica that has been silent for this long may turn out to be dead.
_DOUBT_MS = 3 * BEAT_MS


class Outages:
    """A part is a role, or a shard of the tables."""

    def __init__(self, directory: Directory) -> None:
        self._directory = directory
        self._leases: dict[bytes, bytes] = {}
        # When each part was last known to be up.
        self._up_ms: dict[str | int, int] = {}
        self._down: set[str | int] = set()
        self._doubted: set[str | int] = set()

    def read(self, now_ms: int) -> None:
        """Call it after each reading of the directory."""
        directory, before = self._directory, self._leases
        self._down, self._doubted, self._leases = set(), set(), directory.leases["table"]
        for role in NEEDED_TO_PLAY:
            beats = [member.beat_ms for member in directory.members[role].values()]
            self._note(role, max(beats, default=None), now_ms, is_up=bool(directory.alive(role)))
        cut_off = set(filter(self._is_cut_off, directory.members["table"])) if directory.alive(CUT) else ()
        for shard, lease in self._leases.items():
            holder = directory.members["table"].get(holder_of(lease))
            if before.get(shard, lease) != lease:
                # A takeover may fall between two readings.
                self._note(int(shard), None, now_ms, is_up=False)
            elif holder_of(lease) in cut_off:
                self._note(int(shard), None, now_ms, is_up=False)
            else:
                self._note(int(shard), holder and holder.beat_ms, now_ms, is_up=bool(holder and holder.alive))

    def down_since_ms(self, t: Tournament) -> int | None:
        if not self._down or not t.tables:
            return None
        return min((self._up_ms[part] for part in self._down & _parts(t)), default=None)

    def holds_up(self, t: Tournament | None) -> bool:
        """Whether a deadline must wait, since its time may yet be given back."""
        if t is None or not t.tables:
            return not self._down.isdisjoint(NEEDED_TO_START)
        return bool(unsure := self._down | self._doubted) and not unsure.isdisjoint(_parts(t))

    def _is_cut_off(self, table: str) -> bool:
        """Whether a table replica lives, and yet a cut link keeps it from playing."""
        directory = self._directory
        return any(directory.cut_off(table, by=caller) for caller in ("gateway", directory.replica)) or any(
            all(directory.cut_off(replica, by=table) for replica in directory.alive(role))
            for role in ("dealer", "evaluator")
        )

    def _note(self, part: str | int, beat_ms: int | None, now_ms: int, *, is_up: bool) -> None:
        if is_up and beat_ms is not None:
            self._up_ms[part] = beat_ms
            if now_ms - beat_ms > _DOUBT_MS:
                self._doubted.add(part)
        else:
            # What we saw ourselves comes first: a Redis that was started again may have older heartbeats.
            self._up_ms[part] = min(now_ms, self._up_ms.get(part, beat_ms or now_ms))
            self._down.add(part)


def borne_out(down_since_ms: int, changed_ms: int, deadline_ms: int | None, now_ms: int) -> int:
    """Corrects the start of an outage by the time of the tournament's last stored step, if that is known.

    Heartbeats may be by another clock than that step: one that was stepped since, or another host's.
    """
    if not changed_ms:
        return down_since_ms
    if changed_ms > now_ms:
        return max(down_since_ms, changed_ms)
    # It has followed any step back already.
    down_since_ms = min(down_since_ms, now_ms)
    # One who was up by this clock would have met the deadline.
    is_overdue = deadline_ms is not None and deadline_ms + LAPSE_MS < down_since_ms
    return changed_ms if is_overdue else down_since_ms


def _parts(t: Tournament) -> set[str | int]:
    """Tables whose numbers are SHARDS apart share a shard, and a large field has thousands."""
    return {*NEEDED_TO_PLAY, *(shard_of(f"{t.id}/{number}") for number in {n % SHARDS for n in t.tables})}
