"""When a tournament starts (rules 1.1 to 1.3, 1.5 and 7.6)."""

import re
from collections.abc import Iterator
from contextlib import suppress
from datetime import UTC, date, datetime, time, timedelta
from functools import cache
from importlib.resources import files
from typing import Annotated, Self
from zoneinfo import ZoneInfo

from cronsim import CronSim, CronSimError
from pydantic import field_validator, model_validator

from poque.errors import BadInput, nearest
from poque.plan.fields import DAY_MS, MINUTE_MS, SECOND_MS, Section, SettingError, lasting

EPOCH = datetime(1970, 1, 1, tzinfo=UTC)
OUT_OF_CALENDAR = "It must lie between the years 1970 and 9000."
MOST_SKIPS = 400
_MILLISECOND = timedelta(milliseconds=1)
_SHORTHANDS = {
    "@hourly": "0 * * * *",
    "@daily": "0 0 * * *",
    "@midnight": "0 0 * * *",
    "@weekly": "0 0 * * SUN",
    "@monthly": "0 0 1 * *",
    "@yearly": "0 0 1 1 *",
    "@annually": "0 0 1 1 *",
}
_LONG_NAME = re.compile(
    r"\b(?:(?:SUN|MON|TUES|WEDNES|THURS|FRI|SATUR)DAYS?|TUES|WEDS|THURS?|SEPT|"
    r"JANUARY|FEBRUARY|MARCH|APRIL|JUNE|JULY|AUGUST|SEPTEMBER|OCTOBER|NOVEMBER|DECEMBER)\b"
)
# Abbreviations are ambiguous, so they are refused with the zone that is most often meant.
_ZONE_HINTS = {
    "America/New_York": ("et", "edt", "eastern"),
    "America/Chicago": ("ct", "cst", "cdt", "central"),
    "America/Denver": ("mt", "mdt", "mountain"),
    "America/Los_Angeles": ("pt", "pst", "pdt", "pacific"),
    "Europe/London": ("bst", "uk"),
    "Europe/Paris": ("cest",),
}


class Schedule(Section):
    """With no start, no cron line and no `when_full`, the tournament waits for the director."""

    start_ms: int | None = None
    cron: str = ""
    zone: str = "UTC"
    when_full: bool = False
    grace_ms: Annotated[int, lasting(SECOND_MS, 7 * DAY_MS)] = 15 * MINUTE_MS
    # Dates are those of the zone, as in 2027-03-04, so they sort as text.
    first_date: str = ""
    last_date: str = ""
    skip: tuple[str, ...] = ()
    reopen: bool = False

    @field_validator("start_ms")
    @classmethod
    def _in_the_calendar(cls, start_ms: int | None) -> int | None:
        if start_ms is not None and not is_in_calendar(start_ms):
            raise BadInput(OUT_OF_CALENDAR)
        return start_ms

    @field_validator("cron")
    @classmethod
    def _a_cron_line(cls, typed: str) -> str:
        line = " ".join(_SHORTHANDS.get(typed.strip().lower(), typed).upper().replace("?", "*").split())
        line = _LONG_NAME.sub(lambda name: name[0][:3], re.sub(r" ?, ?", ",", line))
        if not line:
            return ""
        try:
            if len(line) > 400:
                raise CronSimError("it is too long")
            next(CronSim(line, datetime(2000, 1, 1)))
        except StopIteration:
            raise BadInput(f"No date ever matches {typed[:60]!r}.") from None
        except (CronSimError, ValueError) as error:
            raise BadInput(
                f"{typed[:60]!r} is not a cron line: {str(error).lower()}. The fields are minute, hour, "
                'day of the month, month and day of the week, as in "0 19 * * SUN".'
            ) from None
        return line

    @field_validator("zone")
    @classmethod
    def _a_zone(cls, typed: str) -> str:
        return zone_name(typed)

    @field_validator("first_date", "last_date")
    @classmethod
    def _a_date(cls, day: str) -> str:
        return day and checked_date(day)

    @field_validator("skip")
    @classmethod
    def _dates(cls, days: tuple[str, ...]) -> tuple[str, ...]:
        if len(days) > MOST_SKIPS:
            raise BadInput(f"It may list at most {MOST_SKIPS} dates, not {len(days):,}.")
        return tuple(sorted(set(map(checked_date, days))))

    @model_validator(mode="after")
    def _one_kind_of_time(self) -> Self:
        if self.cron and self.start_ms is not None:
            raise SettingError(("start_ms",), "Give one start or a cron line, not both.")
        for setting in ("first_date", "last_date", "skip"):
            if getattr(self, setting) and not self.cron:
                raise SettingError((setting,), "Only a series with a cron line has dates.")
        if self.last_date and self.last_date < self.first_date:
            raise SettingError(("last_date",), f"It is before the first date, {self.first_date}.")
        if self.reopen and (self.cron or self.start_ms is not None or not self.when_full):
            cause = "Only a sit-and-go reopens. Set when_full, with no start and no cron line."
            raise SettingError(("reopen",), cause)
        return self

    @property
    def recurs(self) -> bool:
        return bool(self.cron) or self.reopen

    def starts_after(self, after_ms: int) -> Iterator[int]:
        """The set times that are later than `after_ms`, in order."""
        if self.start_ms is not None and self.start_ms > after_ms:
            yield self.start_ms
        if not self.cron:
            return
        if self.first_date:
            after_ms = max(after_ms, self.eve_of(self.first_date))
        while (start_ms := self._next_match(after_ms)) is not None:
            day = self.date_of(start_ms)
            if self.last_date and day > self.last_date:
                return
            if day in self.skip:
                after_ms = max(start_ms, self.eve_of(day, days_later=1))
            else:
                yield (after_ms := start_ms)

    def _next_match(self, after_ms: int) -> int | None:
        # The line is matched against the wall clock alone, which shows each local time once (rule 1.2).
        zone = ZoneInfo(self.zone)
        matches = CronSim(self.cron, from_ms(after_ms).astimezone(zone).replace(tzinfo=None))
        return next((ms for local in matches if (ms := local_to_ms(local, zone)) > after_ms), None)

    def date_of(self, ms: int) -> str:
        return from_ms(ms).astimezone(ZoneInfo(self.zone)).date().isoformat()

    def eve_of(self, day: str, days_later: int = 0) -> int:
        """The last millisecond before a date."""
        midnight = datetime.combine(date.fromisoformat(day) + timedelta(days_later), time())
        return local_to_ms(midnight, ZoneInfo(self.zone)) - 1

    def starts_once_a_day(self) -> bool:
        """At most."""
        line = CronSim(self.cron, EPOCH)
        return len(line.hours) == len(line.minutes) == len(line.seconds) == 1

    def next_start(self, after_ms: int) -> int | None:
        return next(self.starts_after(after_ms), None)


def is_in_calendar(ms: int) -> bool:
    return 0 <= ms < to_ms(datetime(9000, 1, 1, tzinfo=UTC))


def checked_date(day: str) -> str:
    with suppress(ValueError):
        if date.fromisoformat(day).isoformat() == day and "1971" < day < "9000":
            return day
    raise BadInput(f"{day[:40]!r} is not a date between the years 1971 and 9000, written as 2027-03-04.")


def to_ms(moment: datetime) -> int:
    return (moment - EPOCH) // _MILLISECOND


def from_ms(ms: int) -> datetime:
    return EPOCH + ms * _MILLISECOND


def local_to_ms(local: datetime, zone: ZoneInfo) -> int:
    """A time that the clocks repeat means its first coming; one that they skip, the moment of the change."""
    while local.replace(tzinfo=zone).astimezone(UTC).astimezone(zone).replace(tzinfo=None) != local:
        local = local.replace(second=0, microsecond=0) + timedelta(minutes=1)
    return to_ms(local.replace(tzinfo=zone))


def zone_name(typed: str) -> str:
    """The right spelling of an IANA time zone, from any letter case."""
    folded = typed.strip().replace(" ", "_").casefold()
    zones = _zones()
    if folded in zones:
        return zones[folded]
    city = folded.rpartition("/")[2]
    likely = [zone for zone, hints in _ZONE_HINTS.items() if folded.partition("_")[0] in hints]
    likely += [zone for key, zone in zones.items() if key.endswith(f"/{city}")]
    hint = f" Did you mean {likely[0]!r}?" if likely else nearest(typed[:60], zones.values())
    raise BadInput(f"There is no time zone {typed[:60]!r}.{hint or ' Name one like America/New_York.'}")


def zone_names() -> list[str]:
    return sorted(_zones().values())


@cache
def _zones() -> dict[str, str]:
    return {name.casefold(): name for name in (files("tzdata") / "zones").read_text("ascii").split()}
