"""All that is wrong with some settings, and not only the first thing."""

from collections.abc import Iterable, Mapping
from copy import deepcopy
from typing import Any

from poque.plan.fields import Place, SettingError
from poque.plan.plan import Plan, make_plan

MOST_MISTAKES = 30

_STAND_INS = {"name": "Untitled", "game": "holdem"}
# Without the setting on the left, those on the right cannot be judged as wholes.
_RESTS_ON: dict[str | int, tuple[str, ...]] = {
    "format": ("league",),
    "league": ("stack",),
    "game": ("rules", "levels", "seats"),
    "rules": ("levels", "seats"),
    "levels": ("seats",),
    "rebuys": ("add_on",),
}


def plan_or_mistakes(
    settings: Mapping[str, Any], left_out: Iterable[Place] = ()
) -> tuple[Plan | None, list[SettingError]]:
    """`left_out` are the settings that could not even be read."""
    unread = list(left_out)
    plan, mistakes = nearest_plan(settings, unread)
    return None if unread or mistakes else plan, mistakes


def nearest_plan(
    settings: Mapping[str, Any], left_out: Iterable[Place] = ()
) -> tuple[Plan | None, list[SettingError]]:
    """Each wrong setting is left out in turn, and the rest are checked again, until they make a plan.

    What is wrong only for want of another is passed over.
    """
    remaining, wrong = deepcopy(dict(settings)), list(left_out)
    mistakes: list[SettingError] = []
    while len(wrong) < MOST_MISTAKES:
        try:
            plan = make_plan(remaining)
        except SettingError as error:
            if not any(_follows(error.place, earlier) for earlier in wrong):
                mistakes.append(error)
                wrong.append(error.place)
            if not _leave_out(remaining, error.place):
                break
        else:
            return plan, mistakes
    return None, mistakes


def _follows(place: Place, earlier: Place) -> bool:
    if earlier[: len(place)] == place:
        return True
    is_whole = all(isinstance(step, int) for step in place[1:])
    return is_whole and bool(earlier) and place[0] in _RESTS_ON.get(earlier[0], ())


def _leave_out(settings: dict[str, Any], place: Place) -> bool:
    """The setting, or else the nearest thing that holds it. False if that changes nothing."""
    if not place:
        return False
    name = str(place[0])
    if name in _STAND_INS:
        before, settings[name] = settings.get(name), _STAND_INS[name]
        return before != _STAND_INS[name]
    if name == "levels" and len(place) > 1:
        # The levels after it keep their numbers.
        level = settings[name][place[1]]
        if len(place) > 2 and place[2] in level:
            del level[place[2]]
        elif level:
            level.clear()
        else:
            del settings[name]
        return True
    section = settings.get(name)
    if len(place) > 1 and isinstance(section, dict) and place[1] in section:
        del section[place[1]]
        return True
    return settings.pop(name, None) is not None
