"""A league's rates as they may be shown, kept so that no step has to work out every match again."""

from collections import defaultdict
from collections.abc import Iterable
from typing import TYPE_CHECKING, NamedTuple

from poque.plan import win_rates
from poque.plan.win_rates import Rate

if TYPE_CHECKING:
    from poque.tournament.machine.state import LeagueMatch

# The hands, the win rate and its interval, and the adjusted rate and its interval.
Figures = tuple[int, float, float, float, float]


class Score(NamedTuple):
    raw: Rate
    adjusted: Rate

    @property
    def figures(self) -> Figures:
        return self.raw.hands, self.raw.rate, self.raw.ci95, self.adjusted.rate, self.adjusted.ci95


class Scoreboard:
    """Sums are taken in order of entry, so a scoreboard rebuilt from a snapshot has the very same figures."""

    def __init__(self, matches: Iterable["LeagueMatch"]) -> None:
        self.figures: dict[int, Figures] = {}  # by table
        self._gains: defaultdict[int, dict[int, Score]] = defaultdict(dict)  # by entry and rival
        self._overall: dict[int, Score | None] = {}
        self._struck_out: frozenset[int] = frozenset()
        for match in matches:
            if match.shown.hands:
                self.post(match)

    def post(self, match: "LeagueMatch") -> None:
        first, second = (side.entry for side in match.sides)
        score = self._gains[first][second] = Score(match.shown.raw, match.shown.adjusted)
        self._gains[second][first] = Score(score.raw.opposite, score.adjusted.opposite)
        self.figures[match.table] = score.figures
        self._overall.pop(first, None)
        self._overall.pop(second, None)

    def strike_out(self, entries: frozenset[int]) -> None:
        """Their matches count for no one."""
        if entries != self._struck_out:
            self._struck_out, self._overall = entries, {}

    def overall(self, entry: int) -> Score | None:
        if entry not in self._overall:
            self._overall[entry] = None
            if gains := self._counted(entry):
                self._overall[entry] = Score(*map(win_rates.overall, zip(*gains.values(), strict=True)))
        return self._overall[entry]

    def is_clear(self, upper: int, lower: int) -> bool:
        """Whether the gap between two who have scores is clear of chance."""
        adjusted = {
            entry: {rival: score.adjusted for rival, score in self._counted(entry).items()}
            for entry in (upper, lower)
        }
        return win_rates.gap(adjusted, upper, lower).is_clear

    def _counted(self, entry: int) -> dict[int, Score]:
        gains = {} if entry in self._struck_out else self._gains[entry]
        return {rival: gains[rival] for rival in sorted(gains) if rival not in self._struck_out}
