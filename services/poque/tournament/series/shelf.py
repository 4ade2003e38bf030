"""Nights that a series cancelled. One that opens again has its entries and its own changes (rule 1.5)."""

from poque.internal.v1.season_pb2 import SeriesSnapshot, ShelvedNight
from poque.internal.v1.tournament_pb2 import Occurrence
from poque.plan.fields import DAY_MS
from poque.tournament.series.timetable import Timetable
from poque.v1.season_pb2 import NIGHT_STATE_CANCELLED
from poque.v1.settings_pb2 import TournamentSettings
from poque.wire.plan import milliseconds

_MOST_NIGHTS = 50


def put(state: SeriesSnapshot, tournament_id: str, due_ms: int, given: TournamentSettings) -> None:
    night = Timetable(state.series).night(due_ms, NIGHT_STATE_CANCELLED)
    night.tournament_id = tournament_id
    state.shelved.append(ShelvedNight(night=night, given=given))
    del state.shelved[:-_MOST_NIGHTS]


def take(state: SeriesSnapshot, due_ms: int, now_ms: int) -> Occurrence | None:
    """What the night that is opening carries over, if anything. Nights that have passed are dropped."""
    wanted, found = Timetable(state.series).night(due_ms, NIGHT_STATE_CANCELLED), None
    for at, each in reversed([*enumerate(state.shelved)]):
        night = each.night
        if night.id == wanted.id or night.scheduled_time == wanted.scheduled_time:
            found = found or Occurrence(earlier_id=night.tournament_id, given=each.given)
            del state.shelved[at]
        elif milliseconds(night.scheduled_time) < now_ms - 2 * DAY_MS:
            del state.shelved[at]
    return found
