"""A check of a tournament's settings, from its request to its answer."""

from collections.abc import Sequence

from poque.errors import BadInput
from poque.plan import SettingError
from poque.plan.fields import Place
from poque.plan.mistakes import MOST_MISTAKES, plan_or_mistakes
from poque.plan.preview import Preview, preview
from poque.plan.schedule import OUT_OF_CALENDAR, is_in_calendar
from poque.plan.warnings import warnings
from poque.v1 import check_pb2 as api
from poque.wire.plan import (
    duration,
    level_to_proto,
    milliseconds,
    plan_to_proto,
    stated,
    timestamp,
    wire_place,
)


def check(
    request: api.CheckTournamentRequest, now_ms: int, found: Sequence[SettingError] = ()
) -> api.CheckTournamentResponse:
    """`found` are the mistakes that only the platform can see."""
    after_ms = milliseconds(request.after_time) if request.HasField("after_time") else now_ms
    plan, mistakes = plan_or_mistakes(stated(request.settings))
    errors = [_error(mistake) for mistake in (*found, *mistakes)][:MOST_MISTAKES]
    if not is_in_calendar(after_ms):
        errors.append(api.FieldError(field="after_time", message=OUT_OF_CALENDAR))
    if errors or plan is None:
        return api.CheckTournamentResponse(errors=errors)
    try:
        outlook = preview(plan, after_ms, request.entrants or None)
    except BadInput as error:
        return api.CheckTournamentResponse(errors=[api.FieldError(field="entrants", message=str(error))])
    return api.CheckTournamentResponse(
        warnings=warnings(plan, outlook),
        settings=plan_to_proto(plan, members=True),
        preview=_preview(outlook, is_timed=plan.pace == "human"),
    )


def field_error(place: Place, message: str) -> api.FieldError:
    steps = (f"[{step}]" if isinstance(step, int) else f".{step}" for step in place)
    return api.FieldError(field="".join(steps).lstrip("."), message=message)


def _error(mistake: SettingError) -> api.FieldError:
    """The plan keeps a game's name and its rules side by side, and the message keeps both in `game`."""
    names: dict[str | int, str] = {"game": "game.name", "rules": "game.rules"}
    steps = (names.get(step, step) for step in wire_place(mistake.place))
    return field_error(("settings", *steps), mistake.cause)


def _preview(outlook: Preview, *, is_timed: bool) -> api.TournamentPreview:
    message = api.TournamentPreview(
        entrants=outlook.entrants,
        start_times=map(timestamp, outlook.starts_ms),
        levels=map(level_to_proto, outlook.levels),
        prizes=outlook.prizes,
        rounds=[api.RoundPreview(**each._asdict()) for each in outlook.rounds],
        matches=outlook.matches,
        satellite_seats=outlook.seats_won.seats if outlook.seats_won else 0,
        totals=api.PointsPreview(**outlook.totals._asdict()),
    )
    if length := outlook.length:
        lasts = duration(length.ms) if is_timed else None
        message.estimate.CopyFrom(
            api.LengthEstimate(levels=length.levels, hands=length.hands, duration=lasts)
        )
    return message
