"""A season's settings, to and from their message."""

from google.protobuf.json_format import MessageToDict

from poque.plan.season import SeasonPlan, make_season_plan
from poque.v1.seasons_pb2 import SeasonSettings
from poque.wire.plan import or_bad_settings


def season_from_proto(settings: SeasonSettings) -> SeasonPlan:
    """Raises a Refusal, BAD_SETTINGS, that names the field."""
    return or_bad_settings(
        lambda: make_season_plan(MessageToDict(settings, preserving_proto_field_name=True))
    )


def season_to_proto(plan: SeasonPlan) -> SeasonSettings:
    return SeasonSettings(**plan.model_dump(exclude_none=True))
