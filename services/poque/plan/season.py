"""All the settings of one season (rule 8.1)."""

from collections.abc import Mapping
from typing import Annotated, Any, Self

from pydantic import AfterValidator, model_validator

from poque.plan.fields import Name, Section, SettingError, between, one_of, text_of
from poque.plan.plan import checked
from poque.plan.schedule import Schedule, checked_date, zone_name
from poque.plan.scoring import SeasonScoring

MOST_FINALISTS = 500
MOST_IMPORTED_NIGHTS = 1000


# Dates stay as text, which sorts as they do.
DateOrNone = Annotated[str, AfterValidator(lambda text: text and checked_date(text))]


class Final(Section):
    tournament_id: Annotated[str, text_of(1, 100)]
    places: Annotated[int, between(1, MOST_FINALISTS)]
    entry: Annotated[str, one_of("invite", "enter")] = "invite"


class SeasonPlan(Section):
    name: Name
    first_date: DateOrNone = ""
    last_date: DateOrNone = ""
    zone: Annotated[str, AfterValidator(zone_name)] = "UTC"
    scoring: SeasonScoring = SeasonScoring()
    final: Final | None = None

    @model_validator(mode="after")
    def _in_order(self) -> Self:
        if self.last_date and self.last_date < self.first_date:
            raise SettingError(("last_date",), f"It is before the first date, {self.first_date}.")
        return self

    def covers(self, day: str) -> bool:
        return self.first_date <= day <= (self.last_date or day)

    @property
    def ends_ms(self) -> int | None:
        if not self.last_date:
            return None
        return Schedule(zone=self.zone).eve_of(self.last_date, days_later=1) + 1


def make_season_plan(settings: Mapping[str, Any]) -> SeasonPlan:
    """Raises SettingError."""
    return checked(SeasonPlan, settings)
