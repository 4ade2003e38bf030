"""One season, as the fold of its changes (rule 8.1). It is pure."""

from collections import Counter
from collections.abc import Sequence
from typing import NamedTuple

from poque.inputs.names import folded
from poque.internal.v1.results_pb2 import Result
from poque.internal.v1.season_lines_pb2 import SeasonChange
from poque.plan.season import SeasonPlan
from poque.tournament.results import standings
from poque.tournament.results.catalogue import Scope
from poque.tournament.results.lines import History
from poque.tournament.results.standings import Night, Row
from poque.v1.seasons_pb2 import Finalist, SeasonCount
from poque.wire.season import season_from_proto

WAITING = "waiting"


class Grid(NamedTuple):
    nights: list[Night]
    rows: list[Row]


class SeasonState:
    plan: SeasonPlan

    def __init__(self, season_id: str, changes: Sequence[SeasonChange]) -> None:
        """The first change is of the settings."""
        self.id, self.changes = season_id, changes
        # Every name that it has had, so that tournaments which name it stay in it.
        self.names: set[str] = set()
        # By tournament and series, one of which is empty.
        self.counts: dict[tuple[str, str], SeasonCount] = {}
        self.adjustments: Counter[str] = Counter()
        self.imported: dict[str, Result] = {}
        self.ended_ms: int | None = None
        # None until they are chosen.
        self.finalists: Sequence[Finalist] | None = None
        for change in changes:
            self._take(change)

    def _take(self, change: SeasonChange) -> None:
        match change.WhichOneof("kind"):
            case "settings":
                plan = season_from_proto(change.settings)
                if self.names and (plan.final, plan.last_date) != (self.plan.final, self.plan.last_date):
                    self.finalists = None
                self.plan = plan
                self.names.add(folded(plan.name))
            case "count":
                self.counts[change.count.tournament_id, change.count.series_id] = change.count
            case "adjustment":
                self.adjustments[change.adjustment.account_id] += change.adjustment.hundredths
            case "imported":
                self.imported |= {night.tournament_id: night for night in change.imported.nights}
            case "end":
                self.ended_ms, self.finalists = self.ended_ms or change.time_ms, None
            case "leaders":
                self.finalists = change.leaders.finalists

    @property
    def ends_ms(self) -> int | None:
        return min(filter(None, (self.ended_ms, self.plan.ends_ms)), default=None)

    @property
    def final_pending(self) -> bool:
        called = self.finalists is not None and all(each.state != WAITING for each in self.finalists)
        return self.plan.final is not None and not called

    def covers(self, result: Result) -> bool:
        return self.plan.covers(result.date) and result.start_ms <= (self.ended_ms or result.start_ms)

    @property
    def scope(self) -> Scope:
        """It takes in every tournament that has a weight."""
        tournaments = [*self.imported, *(id for id, _ in self.counts if id)]
        return Scope(tournaments, [id for _, id in self.counts if id], self.names, self.plan.covers)

    def weight_of(self, result: Result) -> float | None:
        """None if it is no part of the season."""
        if (count := self.counts.get((result.tournament_id, ""))) is None:
            if result.tournament_id in self.imported:
                return 1
            if not self.covers(result):
                return None
            count = self.counts.get(("", result.series_id))
        if count is not None:
            return None if count.removed else count.weight
        return result.weight if folded(result.season) in self.names else None

    def grid(self, history: History) -> Grid:
        nights = [
            Night(result, weight)
            for result in sorted(history.results, key=lambda result: (result.date, result.start_ms))
            if (weight := self.weight_of(result)) is not None
        ]
        adjustments: Counter[str] = Counter()
        for account_id, amount in self.adjustments.items():
            adjustments[history.accounts[account_id].id] += amount
        return Grid(nights, standings.table(nights, self.plan.scoring, history.accounts, adjustments))
