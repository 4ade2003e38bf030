"""All that is wrong with a season's settings, and what its places would score. It is pure."""

from typing import Any

from google.protobuf.json_format import MessageToDict

from poque.plan.fields import MOST_ENTRANTS, MOST_POINTS, Place, SettingError
from poque.plan.scoring import Finish
from poque.plan.season import SeasonPlan, make_season_plan
from poque.v1.check_pb2 import FieldError
from poque.v1.seasons_pb2 import CheckSeasonRequest, CheckSeasonResponse
from poque.wire.check import field_error

_USUAL_ENTRANTS = 10
_PLACES_SHOWN = 20
# For the settings that have no default.
_STAND_INS: dict[Place, object] = {
    ("name",): "Untitled",
    ("final", "tournament_id"): "any",
    ("final", "places"): 1,
}


def check(request: CheckSeasonRequest) -> CheckSeasonResponse:
    plan, mistakes = _plan_and_mistakes(MessageToDict(request.settings, preserving_proto_field_name=True))
    errors = [field_error(("settings", *each.place), each.cause) for each in mistakes]
    entrants, buy_in = request.entrants or _USUAL_ENTRANTS, request.buy_in
    night = [
        FieldError(field=field, message=f"It must be from {least:,} to {most:,}, not {value:,}.")
        for field, value, least, most in (
            ("entrants", entrants, 2, MOST_ENTRANTS),
            ("buy_in", buy_in, 0, MOST_POINTS),
        )
        if not least <= value <= most
    ]
    if night or any(each.place[0] == "scoring" for each in mistakes):
        return CheckSeasonResponse(errors=errors + night)
    places = range(1, min(entrants, _PLACES_SHOWN) + 1)
    points = [round(plan.scoring.score(Finish(place, entrants, buy_in)), 2) for place in places]
    return CheckSeasonResponse(errors=errors, points=points)


def _plan_and_mistakes(settings: dict[str, Any]) -> tuple[SeasonPlan, list[SettingError]]:
    """Each wrong setting is left out in turn, so the plan is of those that are right."""
    mistakes: list[SettingError] = []
    while True:
        try:
            return make_season_plan(settings), mistakes
        except SettingError as error:
            mistakes.append(error)
            place = error.place[:2]
            section: dict[Any, Any] = settings[str(place[0])] if place[1:] else settings
            if place in _STAND_INS:
                section[place[-1]] = _STAND_INS[place]
            elif place[-1] in ("formula", "points"):
                # Neither can be judged without the other.
                section.pop("formula", None)
                section.pop("points", None)
            else:
                del section[place[-1]]
