"""When the platform last came between players and this replica, as its heartbeats show."""

from poque.runtime.cluster.presence import RUNNER, Directory
from poque.table.outages import SILENCE_MS, last_away_ms


class Interruptions:
    """A `crew` is the name of a house bot's, and empty for any other player."""

    def __init__(self, directory: Directory) -> None:
        self._directory = directory
        self._read_ms = 0
        # When a cut link last kept a player's action, and a house bot's, from us.
        self._cut_ms = self._bots_cut_ms = 0
        # When a service that every player needs was last away, and each crew's runner.
        self._away_ms = 0
        self._crews_away_ms: dict[str, int] = {}

    def note(self, now_ms: int) -> None:
        """Call it after each reading of the directory."""
        directory, members = self._directory, self._directory.members
        # Times left in the future by a clock that was set back would excuse every turn for hours.
        self._cut_ms, self._bots_cut_ms = min(self._cut_ms, now_ms), min(self._bots_cut_ms, now_ms)
        if any(directory.cut_off(callee, by="gateway") for callee in (directory.replica, "tournament")):
            self._cut_ms = now_ms
        if directory.cut_off("gateway", by="bots"):
            self._bots_cut_ms = now_ms

        self._away_ms = max(
            now_ms if self._has_stalled(now_ms) else min(self._away_ms, now_ms),
            last_away_ms(members["gateway"].values(), now_ms),
            last_away_ms(members["tournament"].values(), now_ms),
        )
        self._crews_away_ms = {
            crew: max(min(self._crews_away_ms.get(crew, 0), now_ms), last_away_ms([runner], now_ms))
            for crew, runner in members[RUNNER].items()
        }
        self._read_ms = now_ms

    def last_cut_ms(self, crew: str) -> int:
        return max(self._cut_ms, self._bots_cut_ms) if crew else self._cut_ms

    def any_since(self, began_ms: int, crew: str, now_ms: int) -> bool:
        if self._away_ms > began_ms or self._cut_ms > began_ms or self._has_stalled(now_ms):
            return True
        return crew != "" and (
            self._bots_cut_ms > began_ms or self._crews_away_ms.get(crew, now_ms) > began_ms
        )

    def _has_stalled(self, now_ms: int) -> bool:
        """This replica, or Redis."""
        return now_ms - self._read_ms > SILENCE_MS
