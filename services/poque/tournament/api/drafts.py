"""What a draft may say, and what is wrong with it only at this moment."""

from collections.abc import Iterable, Iterator
from contextlib import suppress

from poque.errors import BadInput
from poque.inputs.tournament_keys import file_key
from poque.inputs.tournament_templates import templates
from poque.plan import Plan, SettingError
from poque.plan.options import options
from poque.plan.schedule import zone_name
from poque.plan.sections import DEFAULT_STRATEGY
from poque.tournament.api.targets import Target
from poque.v1.check_pb2 import DraftChoice, DraftSetting, GetDraftOptionsResponse
from poque.v1.tournament_pb2 import Tournament

# What machine/amendments.py takes at any time.
_CLOCKS = ("clock.turn_seconds", "clock.time_bank_seconds")
_AMENDABLE = ("game", "rules", "structure", "levels", *_CLOCKS)


def draft_options(
    now_ms: int, typed_zone: str, targets: list[Target], strategies: Iterable[str]
) -> GetDraftOptionsResponse:
    zone = "UTC"
    with suppress(BadInput):
        zone = zone_name(typed_zone)
    response = GetDraftOptionsResponse()
    dearest = max((each for each in targets if each.price), key=lambda each: each.price, default=None)
    for title, summary, draft in templates(now_ms, zone, dearest.id if dearest else ""):
        response.templates.add(title=title, summary=summary).draft.update(draft)
    response.settings.extend(
        DraftSetting(key=".".join(map(file_key, place)), choices=_choices(values), limits=limits)
        for place, values, limits in options()
        if place != ("satellite", "target")
    )
    response.settings.add(
        key="house_bots.strategy", choices=_choices(sorted({DEFAULT_STRATEGY, *strategies}))
    )
    response.settings.add(
        key="satellite.target",
        choices=[DraftChoice(value=each.id, label=f"{each.name} ({each.when})") for each in targets],
    )
    return response


def missed_starts(plan: Plan, now_ms: int) -> Iterator[SettingError]:
    """What a creation or an edit would be refused for, though the settings could be played."""
    schedule = plan.schedule
    if schedule.start_ms is not None and schedule.start_ms + schedule.grace_ms < now_ms:
        yield SettingError(("schedule", "start"), "That time has passed.")
    if schedule.cron and schedule.next_start(now_ms) is None:
        yield SettingError(("schedule", "last_date"), "Its dates leave it no start to come.")


def amendable(tournament: Tournament) -> list[str]:
    """Nothing, unless it is in play."""
    if not tournament.HasField("start_time") or tournament.HasField("end_time"):
        return []
    settings, level = tournament.settings, tournament.clock.level.number
    if settings.HasField("league"):
        return [*_CLOCKS]
    ends = {"entries.late_levels": settings.entries.late_levels, "rebuys.levels": settings.rebuys.levels}
    return [*_AMENDABLE, *(key for key, last in ends.items() if tournament.entries_open and level <= last)]


def _choices(values: Iterable[str]) -> list[DraftChoice]:
    return [DraftChoice(value=value) for value in values]
