"""The date by which a club knows a tournament."""

from zoneinfo import ZoneInfo

from poque.plan.schedule import from_ms
from poque.v1.tournament_pb2 import Tournament


def date_of(tournament: Tournament, otherwise_ms: int | None = None) -> str:
    """The day that it is due, in its own zone, or that it started if that was sooner. Empty with neither."""
    times = (tournament.due_time, tournament.start_time)
    ms = min((time.ToMilliseconds() for time in times if time.seconds), default=otherwise_ms)
    if ms is None:
        return ""
    return from_ms(ms).astimezone(ZoneInfo(tournament.settings.schedule.zone or "UTC")).date().isoformat()
