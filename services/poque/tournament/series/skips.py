"""Skipping a series' nights, and taking skips back (rule 1.5). Each changes a draft of the series."""

from collections.abc import Collection, Iterable
from datetime import date
from itertools import islice, takewhile

from poque.errors import BadInput, Code, Refusal
from poque.plan.fields import DAY_MS
from poque.plan.schedule import MOST_SKIPS, checked_date
from poque.tournament.machine.refusals import invalid, not_now
from poque.tournament.series.timetable import Timetable
from poque.v1.season_pb2 import NIGHT_STATE_SKIPPED, Night, Series
from poque.wire.plan import milliseconds

# Of the nights whose occurrences have started or were cancelled.
_USED_NIGHTS_KEPT = 50


def skip_start(series: Series, start_ms: int, reason: str) -> None:
    night = Timetable(series).night(start_ms, NIGHT_STATE_SKIPPED)
    night.reason = reason
    _add(series, night)


def skip_date(series: Series, day: str, reason: str, moved_to_ms: int, now_ms: int) -> None:
    """A night that was moved goes by its old date, or by its new one if the schedule has no other then."""
    timetable, open_ms = Timetable(series), milliseconds(series.next_start_time)
    date_of = timetable.schedule.date_of
    start_ms = timetable.start_on(_checked(day), min(now_ms, open_ms - 1)) if open_ms else None
    if start_ms is None and open_ms and moved_to_ms and date_of(moved_to_ms) == day:
        skip_start(series, open_ms, reason)
        return
    if start_ms is None or any(night.id == day and night.tournament_id for night in series.nights):
        hint = _nearest_night(timetable, day, min(now_ms, open_ms - 1)) if open_ms else ""
        raise Refusal(Code.NOT_FOUND, "NIGHT_NOT_FOUND", f"The series has no night to come on {day}.{hint}")
    night = timetable.night(start_ms, NIGHT_STATE_SKIPPED)
    night.id, night.reason = day, reason
    _add(series, night)


def take_back(series: Series, day: str, now_ms: int) -> str:
    """Returns the date, which by default is the soonest that is skipped."""
    dates = [night.date for night in Timetable(series).skipped(now_ms)]
    if not dates or (day and _checked(day) not in dates):
        raise not_now("NOT_SKIPPED", f"No night to come is skipped{f' on {day}' if day else ''}.")
    day = day or dates[0]
    unlist(series, [day])
    _keep(series, (each for each in series.nights if each.tournament_id or each.date != day))
    return day


def unlist(series: Series, days: Collection[str]) -> None:
    listed = series.settings.schedule.skip
    listed[:] = [day for day in listed if day not in days]


def note_passed_over(series: Series, now_ms: int) -> None:
    """Format 1 kept no skips, but any start between now and the open occurrence was one."""
    timetable, open_ms = Timetable(series), milliseconds(series.next_start_time)
    passed = takewhile(lambda ms: ms < open_ms, timetable.starts_after(now_ms))
    series.nights.extend([timetable.night(ms, NIGHT_STATE_SKIPPED) for ms in islice(passed, MOST_SKIPS)])


def forget_past(series: Series, now_ms: int) -> None:
    """A night is kept until its date is over in every zone, since an edit may give it a later hour."""
    recent = [night for night in series.nights if milliseconds(night.scheduled_time) > now_ms - 2 * DAY_MS]
    used = [night for night in recent if night.tournament_id][-_USED_NIGHTS_KEPT:]
    _keep(series, [*used, *(night for night in recent if not night.tournament_id)])


def _nearest_night(timetable: Timetable, day: str, after_ms: int) -> str:
    """A sentence to end a refusal with. It looks a week back, and as far ahead as it must."""
    eve_ms, wanted = timetable.schedule.eve_of(day), date.fromisoformat(day)
    starts = (timetable.next_start(max(after_ms, eve_ms - back * DAY_MS)) for back in range(8))
    dates = sorted({date.fromisoformat(timetable.schedule.date_of(ms)) for ms in starts if ms} - {wanted})
    return f" Did you mean {min(dates, key=lambda each: abs(each - wanted))}?" if dates else ""


def _add(series: Series, night: Night) -> None:
    others = [each for each in series.nights if each.id != night.id]
    if sum(not each.tournament_id for each in others) >= MOST_SKIPS:
        raise not_now("TOO_MANY_SKIPS", f"A series keeps at most {MOST_SKIPS} skips. Edit its dates instead.")
    _keep(series, [*others, night])


def _keep(series: Series, nights: Iterable[Night]) -> None:
    kept = Series(nights=nights)
    series.ClearField("nights")
    series.MergeFrom(kept)


def _checked(day: str) -> str:
    try:
        return checked_date(day)
    except BadInput as error:
        raise invalid("BAD_REQUEST", f"date: {error}") from None
