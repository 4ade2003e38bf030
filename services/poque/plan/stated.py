"""What an organiser would have to say to get a plan. A stored one no longer knows which of it was said."""

from typing import Any

from poque.plan.fields import SettingError
from poque.plan.plan import Plan, make_plan
from poque.rules.games import named_game, variant_of

_AS_THEY_ARE = ("name", "game", "rules", "levels", "satellite")
_MEMBERS = ("invited", "roster")
# To give one of these, however empty, turns it on.
_SWITCHES = ("rebuys", "add_on", "satellite")


def least_settings(plan: Plan) -> dict[str, Any]:
    """Without each setting that has its default, so that it follows the others again when they change."""
    settings = plan.model_dump(exclude_none=True, exclude={"entries": set(_MEMBERS)})
    settings["entries"] |= {key: getattr(plan.entries, key) for key in _MEMBERS}
    for name, section in list(settings.items()):
        if name in _AS_THEY_ARE:
            continue
        if not isinstance(section, dict):
            _drop_if_default(settings, name)
            continue
        for key in list(section):
            _drop_if_default(settings, key, name)
    settings["levels"] = [_level(level, plan.game) for level in settings["levels"]]
    settings["rules"] = _changeable(plan.rules, plan.game)
    return {name: value for name, value in settings.items() if value not in ({}, []) or name in _SWITCHES}


def _drop_if_default(settings: dict[str, Any], key: str, section: str = "") -> None:
    holder = settings[section] if section else settings
    value = holder.pop(key)
    try:
        plan = make_plan(settings)
        is_default = getattr(getattr(plan, section) if section else plan, key) == value
    except SettingError:
        is_default = False
    if not is_default:
        holder[key] = value


def _level(level: dict[str, Any], own_game: str) -> dict[str, Any]:
    level = level | {"rules": _changeable(level["rules"], level["game"] or own_game)}
    return {key: value for key, value in level.items() if value not in ("", {})}


def _changeable(rules: dict[str, str], game: str) -> dict[str, str]:
    """Others may be spelled out as they stand, in words that no file takes."""
    changeable = variant_of(named_game(game)).rulebook.settings
    return {key: value for key, value in rules.items() if key in changeable}
