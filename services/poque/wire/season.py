"""A season's settings, to and from their message."""

from google.protobuf.json_format import MessageToDict

from poque.errors import Code, Refusal
from poque.plan import SettingError
from poque.plan.season import SeasonPlan, make_season_plan
from poque.v1.seasons_pb2 import SeasonSettings


def season_from_proto(settings: SeasonSettings) -> SeasonPlan:
    """Raises a Refusal, BAD_SETTINGS, that names the field."""
    try:
        return make_season_plan(MessageToDict(settings, preserving_proto_field_name=True))
    except SettingError as error:
        raise Refusal(Code.INVALID_ARGUMENT, "BAD_SETTINGS", str(error)) from None


def season_to_proto(plan: SeasonPlan) -> SeasonSettings:
    return SeasonSettings(**plan.model_dump(exclude_none=True))
