"""A series' nights as people are told of them: its timetable, and what has become of its occurrences."""

from collections.abc import Iterable, Mapping
from itertools import islice
from typing import Any

from poque.runtime.redis.keys import MOVED_TOURNAMENTS_KEY
from poque.tournament import keys
from poque.tournament.series.timetable import Timetable
from poque.v1 import season_pb2 as api
from poque.v1 import tournament_pb2
from poque.v1.season_pb2 import Night, Series
from poque.v1.tournament_pb2 import Tournament
from poque.wire.plan import milliseconds

_STATES = {
    tournament_pb2.TOURNAMENT_STATE_REGISTERING: api.NIGHT_STATE_OPEN,
    tournament_pb2.TOURNAMENT_STATE_CANCELLED: api.NIGHT_STATE_CANCELLED,
}


async def tournaments_of(redis: Any, many: Iterable[Series]) -> dict[str, Tournament]:
    """Their open and their latest occurrences. Of one that has moved to the archive, only the state."""
    ids = [
        id
        for series in many
        for id in (series.next_tournament_id, *(night.tournament_id for night in series.nights))
        if id
    ]
    if not ids:
        return {}
    pipeline = redis.pipeline(transaction=True).hmget(keys.SUMMARIES, ids).hmget(MOVED_TOURNAMENTS_KEY, ids)
    found = zip(ids, *await pipeline.execute(), strict=True)
    return {id: Tournament.FromString(summary or mark) for id, summary, mark in found if summary or mark}


def coming_nights(series: Series, known: Mapping[str, Tournament], now_ms: int, most: int) -> list[Night]:
    """Soonest first, from the series as it is stored. Those in play are among them."""
    timetable, open_ms = Timetable(series), milliseconds(series.next_start_time)
    nights = [Night.FromString(night.SerializeToString()) for night in series.nights if night.tournament_id]
    if open_ms:
        nights.append(opened := timetable.night(open_ms, api.NIGHT_STATE_OPEN))
        opened.tournament_id = series.next_tournament_id
    nights = [night for night in nights if _is_current(night, known.get(night.tournament_id), now_ms)]
    if open_ms:
        # Starts that pass while a night is put off are not made up.
        later = timetable.starts_after(max(open_ms, milliseconds(opened.due_time), now_ms))
        nights += (timetable.night(ms, api.NIGHT_STATE_PLANNED) for ms in islice(later, most))
    # One that the director ended has no nights left to skip.
    if open_ms or timetable.next_start(now_ms) is None:
        taken = {night.id for night in nights}
        nights += (night for night in timetable.skipped(now_ms) if night.id not in taken)
    return sorted(nights, key=lambda night: milliseconds(night.due_time))[:most]


def _is_current(night: Night, tournament: Tournament | None, now_ms: int) -> bool:
    """Brings the night up to date with its tournament."""
    if tournament is None or tournament.state == tournament_pb2.TOURNAMENT_STATE_FINISHED:
        return False
    night.state = _STATES.get(tournament.state, api.NIGHT_STATE_STARTED)
    if tournament.HasField("due_time"):
        night.due_time.CopyFrom(tournament.due_time)
    return night.state != api.NIGHT_STATE_CANCELLED or milliseconds(night.due_time) > now_ms
