"""The calendar of coming events, as iCalendar."""

import asyncio
from collections.abc import Iterator, Mapping, Sequence
from typing import Any, NamedTuple

from redis.asyncio import Redis

from poque.internal.v1.notices_pb2 import WriteCalendarRequest, WriteCalendarResponse
from poque.internal.v1.notices_pb2_grpc import CalendarFeedServiceServicer
from poque.internal.v1.tournament_pb2 import Outcome
from poque.plan.fields import DAY_MS, HOUR_MS, MINUTE_MS
from poque.plan.schedule import from_ms
from poque.runtime.process.clock import now_ms
from poque.tournament import keys
from poque.tournament.notices.words import inert, one_line, terms
from poque.tournament.series.keys import SERIES
from poque.tournament.series.nights import coming_nights, tournaments_of
from poque.v1.season_pb2 import NIGHT_STATE_CANCELLED, NIGHT_STATE_SKIPPED, Series
from poque.v1.settings_pb2 import TournamentSettings
from poque.v1.tournament_pb2 import TOURNAMENT_STATE_CANCELLED, Tournament
from poque.wire.eraser import Eraser
from poque.wire.plan import milliseconds

MOST_EVENTS, NIGHTS_A_SERIES = 500, 60
_AHEAD_MS = 2 * 366 * DAY_MS
# A sorted set of poque.v1.Tournament by when each was due: those that stand alone and were called off.
_CANCELLED = "tournament:calendar-cancelled"
_CANCELLED_KEPT = 50


class Event(NamedTuple):
    uid: str
    due_ms: int
    settings: TournamentSettings
    is_off: bool = False


class Calendar(CalendarFeedServiceServicer):
    def __init__(self, redis: Redis) -> None:
        self._redis: Any = redis

    async def WriteCalendar(self, request: WriteCalendarRequest, context: Any) -> WriteCalendarResponse:
        now = now_ms()
        series = [*map(Series.FromString, await self._redis.hvals(SERIES))]
        known = await tournaments_of(self._redis, series)
        stored = await self._redis.hvals(keys.SUMMARIES) + await self._redis.zrangebyscore(
            _CANCELLED, now, "+inf"
        )
        tournaments = map(Tournament.FromString, stored)
        ics = await asyncio.to_thread(lambda: written(events(series, known, [*tournaments], now), now))
        return WriteCalendarResponse(ics=ics)

    async def erase(self, eraser: Eraser) -> None:
        for old, due_ms in await self._redis.zrange(_CANCELLED, 0, -1, withscores=True):
            if (new := eraser.encoded(Tournament, old)) != old:
                writes = self._redis.pipeline(transaction=True)
                await writes.zrem(_CANCELLED, old).zadd(_CANCELLED, {new: due_ms}).execute()

    async def note(self, outcome: Outcome) -> None:
        """A tournament soon moves to the archive, and its cancellation must show until it was due."""
        t = outcome.tournament
        if t.series_id or not _is_called_off(t, now_ms()):
            return
        settings = TournamentSettings(name=t.settings.name, pace=t.settings.pace)
        brief = Tournament(id=t.id, state=t.state, due_time=t.due_time, settings=settings)
        writes = self._redis.pipeline(transaction=True).zremrangebyscore(_CANCELLED, 0, now_ms())
        writes.zadd(_CANCELLED, {brief.SerializeToString(): milliseconds(t.due_time)})
        await writes.zremrangebyrank(_CANCELLED, _CANCELLED_KEPT, -1).execute()


def events(
    series: Sequence[Series], known: Mapping[str, Tournament], tournaments: Sequence[Tournament], now: int
) -> list[Event]:
    """The soonest, once each."""
    found = [
        event for each in series for event in _nights(each, known, now) if event.due_ms < now + _AHEAD_MS
    ]
    for t in tournaments:
        is_off = _is_called_off(t, now)
        if not t.series_id and t.HasField("due_time") and (is_off or not t.HasField("end_time")):
            found.append(Event(t.id, milliseconds(t.due_time), t.settings, is_off))
    return sorted({each.uid: each for each in found}.values(), key=lambda each: each.due_ms)[:MOST_EVENTS]


def written(events: Sequence[Event], now: int) -> bytes:
    """Every night is an event of its own in UTC, so no reader need agree with us on when clocks change."""
    import icalendar  # slow to import

    calendar = icalendar.Calendar()
    for name, value in (("version", "2.0"), ("prodid", "-//poque//EN"), ("method", "PUBLISH")):
        calendar.add(name, value)
    calendar.add("x-wr-calname", "Poker")
    calendar.add("x-published-ttl", "PT1H")
    for uid, due_ms, settings, is_off in events:
        calendar.add_component(event := icalendar.Event())
        event.add("uid", f"{uid}@poque")
        event.add("dtstamp", from_ms(now))
        event.add("dtstart", from_ms(due_ms))
        event.add("dtend", from_ms(due_ms + (15 * MINUTE_MS if settings.pace == "fast" else 3 * HOUR_MS)))
        event.add("status", "CANCELLED" if is_off else "CONFIRMED")
        # Some calendars show a cancelled event like any other, and some read a description as HTML.
        event.add("summary", _literal(f"{'Cancelled: ' if is_off else ''}{one_line(settings.name)}"))
        if not is_off:
            lines = [terms(settings), *settings.description.splitlines()]
            event.add("description", _literal("\n".join(inert(line, "<>") for line in lines)))
    return bytes(calendar.to_ical())


def _literal(text: str) -> str:
    """icalendar takes a backslash and a capital N for a line's end."""
    return text.replace("\\N", "\N{FULLWIDTH REVERSE SOLIDUS}N")


def _nights(series: Series, known: Mapping[str, Tournament], now: int) -> Iterator[Event]:
    for night in coming_nights(series, known, now, NIGHTS_A_SERIES):
        own = known.get(night.tournament_id)
        settings = own.settings if own and own.HasField("settings") else series.settings
        is_off = night.state in (NIGHT_STATE_SKIPPED, NIGHT_STATE_CANCELLED)
        yield Event(f"{series.id}.{night.id}", milliseconds(night.due_time), settings, is_off)


def _is_called_off(t: Tournament, now: int) -> bool:
    return t.state == TOURNAMENT_STATE_CANCELLED and milliseconds(t.due_time) > now
