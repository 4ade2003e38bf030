"""What a place is worth in a season (rule 8.1). A formula is chosen by name, and no text is evaluated."""

from collections.abc import Callable
from math import log, log10, sqrt
from typing import Annotated, Any, NamedTuple, Self

from pydantic import AfterValidator, model_validator

from poque.errors import BadInput
from poque.plan.fields import MOST_ENTRANTS, Section, SettingError, between, one_of
from poque.plan.sections import Scoring

MOST_SEASON_POINTS = 10**6


class Finish(NamedTuple):
    """All that a formula may know of one player's night."""

    place: int
    entrants: int
    buy_in: int = 0
    bought: int = 0  # re-entries, rebuys and the add-on
    winnings: int = 0
    knockouts: int = 0


def _dr_neau(finish: Finish) -> float:
    buy_in = finish.buy_in or 1  # or else a free night would score nothing
    return sqrt(finish.entrants * buy_in**2 / (buy_in + finish.bought)) / (finish.place + 1)


TABLE = "table"
FORMULAS: dict[str, Callable[[Finish], float]] = {
    "linear": lambda f: f.entrants - f.place + 1,
    "percentage": lambda f: 100 * (f.entrants - f.place + 1) / f.entrants,
    "square-root": lambda f: 10 * sqrt(f.entrants / f.place),
    "leaderboard": lambda f: 10 * sqrt(f.entrants / f.place) * (1 + log10(f.buy_in + 0.25)),
    "logarithmic": lambda f: 10 * log((f.entrants + 1) / f.place),
    "dr-neau": _dr_neau,
    "winnings": lambda f: f.winnings,
}


def hundredths(points: float) -> int:
    """Season points are added up as these, so that equal totals are exactly equal."""
    return round(points * 100)


def _in_range(points: float) -> float:
    if not 0 <= points <= MOST_SEASON_POINTS:
        raise BadInput(f"It must be from 0 to {MOST_SEASON_POINTS:,}, not {points:g}.")
    return points


SeasonPoints = Annotated[float, AfterValidator(_in_range)]


class SeasonScoring(Section):
    formula: Annotated[str, one_of(TABLE, *FORMULAS)] = "linear"
    points: tuple[SeasonPoints, ...] = ()  # the table, from first place down
    knockout: SeasonPoints = 0
    attendance: SeasonPoints = 0
    best: Annotated[int, between(0, 10_000)] = 0  # only so many nights count; 0 for all
    house_bots: bool = False

    @classmethod
    def of_series(cls, series: Scoring) -> "SeasonScoring":
        return cls(points=series.points, best=series.best, house_bots=True)

    @model_validator(mode="before")
    @classmethod
    def _points_imply_a_table(cls, stated: Any) -> Any:
        return {"formula": TABLE} | stated if isinstance(stated, dict) and stated.get("points") else stated

    @model_validator(mode="after")
    def _one_way_to_score(self) -> Self:
        if self.formula == TABLE and not self.points:
            raise SettingError(("formula",), "A table needs `points`, from first place down.")
        if self.formula != TABLE and self.points:
            raise SettingError(("points",), f"They are a table, but the formula is {self.formula!r}.")
        if len(self.points) > MOST_ENTRANTS:
            raise SettingError(("points",), f"At most {MOST_ENTRANTS:,} places can score.")
        return self

    def score(self, finish: Finish) -> float:
        if self.formula == TABLE:
            for_place = self.points[finish.place - 1] if finish.place <= len(self.points) else 0
        else:
            for_place = FORMULAS[self.formula](finish)
        return for_place + self.attendance + self.knockout * finish.knockouts
