"""How two plans differ, in words fit for a record that everyone can read."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import asdict
from typing import Any, NamedTuple

from poque.plan.fields import Place, spell_ms, spell_place
from poque.plan.levels import Level
from poque.plan.plan import Plan
from poque.plan.schedule import from_ms
from poque.rules.settings import SETTINGS
from poque.words import counted

_MOST_VALUE_CHARS = 2000
# A sentence has only the first few, and only the start of each.
_MOST_SPELLED, _MOST_SPELLED_CHARS = 8, 100
_MEMBERS = ("invited", "roster")


class SettingChange(NamedTuple):
    setting: str
    before: str
    after: str


def changed_settings(before: Plan, after: Plan) -> list[SettingChange]:
    """All but the levels. The invited and the roster are private, so they are only counted."""
    hidden: Any = {"levels": True, "entries": set(_MEMBERS)}
    old, new = (dict(_flattened(plan.model_dump(exclude=hidden), ())) for plan in (before, after))
    changes = [
        SettingChange(spell_place(place), _spelled(place, old.get(place)), _spelled(place, new.get(place)))
        for place in old | new
        if old.get(place) != new.get(place)
    ]
    for key in _MEMBERS:
        was, now = ({each.account_id for each in getattr(plan.entries, key)} for plan in (before, after))
        if was != now:
            listed = f"{counted(len(now), 'player')}, {len(now - was):,} new"
            changes.append(SettingChange(f"entries.{key}", counted(len(was), "player"), listed))
    return changes


def changed_levels(before: Plan, after: Plan, first: int) -> list[SettingChange]:
    """As they are played, from `first` to the last that either lists. The rest follow from those."""
    numbers = range(first, max(first, len(before.levels), len(after.levels)) + 1)
    return [
        SettingChange(f"level {number}", _level_words(old, new), _level_words(new, old))
        for number in numbers
        if (old := before.level(number)) != (new := after.level(number))
    ]


def spell_changes(changes: Sequence[SettingChange]) -> str:
    def short(value: str) -> str:
        value = _cut(value, _MOST_SPELLED_CHARS)
        return f"({value})" if "," in value else value

    spelled = [f"{each.setting} from {short(each.before)} to {short(each.after)}" for each in changes]
    if more := spelled[_MOST_SPELLED:]:
        spelled[_MOST_SPELLED:] = [f"and {len(more):,} more"]
    return "; ".join(spelled)


def spell_start(ms: int | None) -> str:
    return "none" if ms is None else from_ms(ms).isoformat(timespec="seconds")


def _flattened(section: Mapping[str, Any], place: Place) -> Iterator[tuple[Place, object]]:
    for key, value in section.items():
        if isinstance(value, Mapping):
            yield from _flattened(value, (*place, key))
        elif value is not None:
            yield (*place, key), value


def _spelled(place: Place, value: object) -> str:
    if isinstance(value, int) and str(place[-1]).endswith("_ms"):
        return spell_start(value) if place[-1] == "start_ms" else spell_ms(value)
    return _cut(_value_words(value), _MOST_VALUE_CHARS) or "none"


def _value_words(value: object) -> str:
    if isinstance(value, Mapping):
        return f"({', '.join(f'{key} {_value_words(item)}' for key, item in value.items())})"
    if isinstance(value, tuple | list):
        return ", ".join(map(_value_words, value))
    if isinstance(value, bool):
        return str(value).lower()
    if isinstance(value, float):
        return f"{value:g}"
    return "" if value is None else str(value)


def _level_words(level: Level, other: Level) -> str:
    """Of the game's rules, only those in which the other level's same game differs."""
    words = [level.game.name]
    if level.game.name == other.game.name:
        rules = {key: getattr(level.game, key) for key in SETTINGS}
        words += [
            f"{key} {_value_words(rule) or 'none'}"
            for key, rule in rules.items()
            if rule != getattr(other.game, key)
        ]
    words += [f"{name} {amount}" for name, amount in asdict(level.stakes).items() if amount]
    words.append(spell_ms(level.ms) if level.ms else counted(level.hands or 0, "hand"))
    if level.break_ms:
        words.append(f"then a break of {spell_ms(level.break_ms)}")
    return ", ".join(words)


def _cut(text: str, most: int) -> str:
    return text if len(text) <= most else f"{text[: most - 3]}..."
