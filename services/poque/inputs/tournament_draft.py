"""A draft: a tournament file as a form holds it, with each value as it was typed. See check.proto."""

from collections.abc import Mapping
from dataclasses import asdict
from decimal import Decimal
from typing import Any

from poque.inputs import typed
from poque.inputs.tournament_keys import KEYS, Misread, file_place, read_settings
from poque.inputs.tournament_writing import listed_ids, with_file_keys
from poque.plan.fields import SettingError
from poque.plan.levels import Level
from poque.plan.mistakes import nearest_plan
from poque.plan.options import changeable_rules
from poque.plan.plan import Plan
from poque.plan.stated import least_settings

Draft = dict[str, Any]

_MEMBERS = [{"account_id": typed.text, "name": typed.text}]
DRAFT_KEYS = KEYS | {
    "entries": KEYS["entries"] | {"invited": _MEMBERS, "roster": _MEMBERS},
    "chat": KEYS["chat"] | {"silenced": _MEMBERS},
    "prizes": KEYS["prizes"] | {"shares_by_field": [{"entries": typed.whole, "shares": typed.shares}]},
}
_DEEPEST = 8


def read_draft(draft: Draft, now_ms: int) -> tuple[Plan | None, list[SettingError]]:
    """The plan that it makes without its mistakes, and those under the draft's keys."""
    misread = Misread()
    settings = read_settings(_without_blanks(draft, _DEEPEST), DRAFT_KEYS, now_ms, misread)
    if silenced := settings.get("chat", {}).get("silenced"):
        settings["chat"]["silenced"] = [member.get("account_id", "") for member in silenced]
    plan, mistakes = nearest_plan(settings, misread.places)
    return plan, [SettingError(file_place(each.place), each.cause) for each in (*misread.mistakes, *mistakes)]


def draft_of(plan: Plan, names: Mapping[str, str]) -> Draft:
    """With its defaults left blank. `names` are the members', by their ids."""
    draft = with_file_keys(least_settings(plan), plan.schedule.zone)
    for section, key, ids in listed_ids(plan):
        if ids:
            draft[section][key] = [{"account_id": id, "name": names.get(id, id)} for id in ids]
    if satellite := plan.satellite:
        # Its price is left to follow the target's.
        draft["satellite"] = {"target": satellite.target, "seats": satellite.seats or ""}
    return as_typed(draft)


def filled_draft(plan: Plan) -> Draft:
    hidden: Any = {"entries": {"invited", "roster"}, "chat": {"silenced"}, "levels": True}
    settings = plan.model_dump(exclude=hidden, exclude_none=True) | {
        "rules": changeable_rules(plan.resolved.game),
        "levels": [_filled_level(plan.level(each.number)) for each in plan.resolved.listed],
    }
    return as_typed(with_file_keys(settings, plan.schedule.zone))


def as_typed(section: Mapping[str, Any]) -> Draft:
    """Numbers, and lists of them, become text."""
    return {key: _typed(value) for key, value in section.items()}


def _typed(value: Any) -> object:
    if isinstance(value, Mapping):
        return as_typed(value)
    if isinstance(value, list | tuple):
        is_figures = bool(value) and isinstance(value[0], int | float)
        return "/".join(map(_figure, value)) if is_figures else [*map(_typed, value)]
    return value if isinstance(value, bool | str) else _figure(value)


def _figure(number: float) -> str:
    return f"{Decimal(repr(number)).normalize():f}"


def _filled_level(level: Level) -> dict[str, Any]:
    # Any game can have an ante.
    stakes = {name: amount for name, amount in asdict(level.stakes).items() if amount or name == "ante"}
    length = {"ms": level.ms} if level.ms else {"hands": level.hands}
    game = {"game": level.game.name, "rules": changeable_rules(level.game)}
    return {**game, **stakes, **length, "break_ms": level.break_ms}


def _without_blanks(value: Any, depth: int) -> Any:
    if depth and isinstance(value, dict):
        kept = {key: _without_blanks(item, depth - 1) for key, item in value.items()}
        return {key: item for key, item in kept.items() if not _is_blank(item)}
    if depth and isinstance(value, list):
        return [_without_blanks(item, depth - 1) for item in value if not _is_blank(item)]
    return value


def _is_blank(value: object) -> bool:
    return value is None or value == [] or (isinstance(value, str) and not value.strip())
