"""Reads a season file. docs/seasons.md is its reference."""

from collections.abc import Mapping
from pathlib import Path
from typing import Any

from poque.errors import BadInput, nearest
from poque.inputs import toml, typed
from poque.inputs.names import tidy
from poque.inputs.text import LineError, as_typed, read_text
from poque.plan.fields import Place, SettingError, spell_place
from poque.plan.season import SeasonPlan, make_season_plan

# A dict is a section, and a function reads a value.
_FILE: dict[str, Any] = {
    "name": lambda name: tidy(typed.text(name)),
    "zone": typed.text,
    **dict.fromkeys(("first_date", "last_date"), typed.day),
    "scoring": {
        "formula": typed.text,
        "points": lambda points: [*map(typed.number, typed.listed(points))],
        "knockout": typed.number,
        "attendance": typed.number,
        "best": typed.whole,
        "house_bots": typed.flag,
    },
    "final": {"tournament": typed.text, "places": typed.whole, "entry": typed.text},
}
_HOMES = dict.fromkeys(_FILE, "at the top, above the first [section]") | {
    key: f"under [{section}]" for section in ("scoring", "final") for key in _FILE[section]
}


def read_season_file(file: Path) -> SeasonPlan:
    """The final's `tournament_id` is as the file names it. Raises BadInput, which names the line."""
    source = ""
    try:
        source = as_typed(read_text(file))
        faults: list[LineError] = []
        parsed = toml.parse(source, faults)
        if faults:
            raise faults[0]
        settings = _section(parsed, _FILE, ())
        if "tournament" in (final := settings.get("final", {})):
            final["tournament_id"] = final.pop("tournament")
        return make_season_plan(settings)
    except LineError as error:
        raise error.within(file) from None
    except SettingError as error:
        place = tuple("tournament" if step == "tournament_id" else step for step in error.place)
        raise LineError(toml.line_of(source, place), f"{spell_place(place)}: {error.cause}").within(
            file
        ) from None


def _section(found: object, known: Mapping[str, Any], place: Place) -> dict[str, Any]:
    if not isinstance(found, dict):
        raise SettingError(place, f"It is a section, with the settings {', '.join(known)}.")
    settings: dict[str, Any] = {}
    for typed_key, value in found.items():
        key = toml.key_name(typed_key)[:60]
        here = (*place, key)
        if key not in known:
            hint = f" It belongs {_HOMES[key]}." if key in _HOMES else nearest(key, known)
            raise SettingError(here, f"There is no such setting.{hint}")
        if key in settings:
            raise SettingError(here, "It is given twice.")
        if isinstance(reader := known[key], dict):
            settings[key] = _section(value, reader, here)
            continue
        try:
            settings[key] = reader(value)
        except BadInput as error:
            raise SettingError(here, str(error)) from None
    return settings
