"""A series' starts: its schedule, less the nights that are skipped or used up."""

from collections.abc import Iterator

from poque.plan import Schedule
from poque.plan.schedule import from_ms
from poque.v1.season_pb2 import NIGHT_STATE_SKIPPED, Night, NightState, Series
from poque.wire.plan import milliseconds, timestamp


class Timetable:
    """Of a series as it is stored, whose `nights` are only the exceptions to its schedule."""

    def __init__(self, series: Series) -> None:
        stored = series.settings.schedule
        self.dates = (stored.first_date, stored.last_date, stored.skip[:])
        # With no date skipped. Its settings were checked when they were given.
        self.schedule = Schedule.model_construct(
            cron=stored.cron,
            zone=stored.zone,
            grace_ms=milliseconds(stored.grace),
            first_date=stored.first_date,
            last_date=stored.last_date,
        )
        self.once_a_day = bool(stored.cron) and self.schedule.starts_once_a_day()
        self._exceptions = {night.id: night for night in series.nights}
        self._skips = [night for night in series.nights if night.state == NIGHT_STATE_SKIPPED]
        self._skipped_dates = {*stored.skip, *(night.id for night in self._skips if night.id == night.date)}

    def starts_after(self, after_ms: int) -> Iterator[int]:
        starts = self.schedule.model_copy(update={"skip": self._skipped_dates}).starts_after(after_ms)
        return (ms for ms in starts if self._id_of(ms) not in self._exceptions)

    def next_start(self, after_ms: int) -> int | None:
        """0 for a sit-and-go, which has no set time."""
        return next(self.starts_after(after_ms), None) if self.schedule.cron else 0

    def has_start(self, ms: int) -> bool:
        return self.next_start(ms - 1) == ms

    def soonest(self, open_ms: int, now_ms: int) -> int | None:
        """The start that should be open. One that is overdue stays so, if it is still a start."""
        return open_ms if open_ms <= now_ms and self.has_start(open_ms) else self.next_start(now_ms)

    def night(self, ms: int, state: NightState.ValueType) -> Night:
        time, day = timestamp(ms), self.schedule.date_of(ms)
        return Night(id=self._id_of(ms), date=day, scheduled_time=time, due_time=time, state=state)

    def start_on(self, day: str, after_ms: int) -> int | None:
        """The first that the schedule has on a date, skipped or not."""
        ms = self.schedule.next_start(max(after_ms, self.schedule.eve_of(day)))
        return ms if ms is not None and self.schedule.date_of(ms) == day else None

    def skipped(self, after_ms: int) -> list[Night]:
        """In order. A whole date is one night, at the time of its first start."""
        nights = [
            night
            for night in self._skips
            if night.date not in self._skipped_dates and milliseconds(night.scheduled_time) > after_ms
        ]
        for day in self._skipped_dates:
            if (ms := self.start_on(day, after_ms)) is not None:
                nights.append(night := self.night(ms, NIGHT_STATE_SKIPPED))
                night.id, night.reason = day, self._exceptions.get(day, night).reason
        return sorted(nights, key=lambda night: milliseconds(night.scheduled_time))

    def _id_of(self, ms: int) -> str:
        return self.schedule.date_of(ms) if self.once_a_day else f"{from_ms(ms):%Y%m%dT%H%M%SZ}"
