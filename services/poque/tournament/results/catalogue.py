"""Where each season's and series' lines are, so that a table reads only its own. It is pure."""

from collections import defaultdict
from collections.abc import Callable, Collection, Mapping
from typing import NamedTuple

from poque.inputs.names import folded
from poque.internal.v1.results_pb2 import Result


class Scope(NamedTuple):
    """These tournaments, and those of these series and seasons on the dates that it `covers`."""

    tournaments: Collection[str] = ()
    series: Collection[str] = ()
    seasons: Collection[str] = ()  # folded
    covers: Callable[[str], bool] = lambda date: True


class Catalogue:
    """It holds nothing that an erasure changes, and so may be kept for good."""

    def __init__(self) -> None:
        self.length = 0
        self.has_gaps = False
        self._positions: dict[str, list[int]] = defaultdict(list)
        # Each holds the date and the tournament of its lines.
        self._of_series: dict[str, list[tuple[str, str]]] = defaultdict(list)
        self._of_season: dict[str, list[tuple[str, str]]] = defaultdict(list)

    def extend(self, lines: Mapping[int, Result], stop: int) -> None:
        """Takes in those before `stop` that are new to it."""
        for position in range(self.length, stop):
            if (line := lines.get(position)) is None:
                self.has_gaps = True
                continue
            night = line.date, line.tournament_id
            self._positions[night[1]].append(position)
            self._of_series[line.series_id].append(night)
            self._of_season[folded(line.season)].append(night)
        self.length = max(self.length, stop)

    def positions(self, scope: Scope) -> list[int]:
        """Of every line of each tournament that has one in the scope, since a correction may take it out."""
        groups = [self._of_series.get(id, ()) for id in scope.series]
        groups += [self._of_season.get(name, ()) for name in scope.seasons]
        ids = {id for nights in groups for date, id in nights if scope.covers(date)}
        return sorted(at for id in ids.union(scope.tournaments) for at in self._positions.get(id, ()))
