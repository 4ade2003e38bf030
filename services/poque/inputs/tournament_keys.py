"""The keys of a tournament file, and how each one's value is read."""

from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager
from functools import partial
from typing import Any

from poque.errors import BadInput, nearest
from poque.inputs import toml, typed
from poque.inputs.share_table import read_share_table
from poque.inputs.typed import flag, number, text, whole
from poque.plan.fields import MINUTE_MS, SECOND_MS, Place, SettingError
from poque.plan.levels import STAKE_NAMES
from poque.plan.mistakes import MOST_MISTAKES
from poque.plan.schedule import zone_name
from poque.rules.settings import SETTINGS

Reader = Callable[[Any], Any]
_minutes = partial(typed.span_ms, unit_ms=MINUTE_MS)
_seconds = partial(typed.span_ms, unit_ms=SECOND_MS)


def _later(value: object) -> object:
    """For a value that can be read only with the help of others."""
    return value


def _counts(value: object) -> dict[str, int]:
    if not isinstance(value, dict):
        raise BadInput("It takes a count for each strategy, as in { book = 4, caller = 2 }.")
    return {strategy: whole(count) for strategy, count in value.items()}


def _shares(value: object) -> object:
    return {"rows": read_share_table(value)} if isinstance(value, dict) else typed.shares(value)


def _rule(key: str, value: object) -> object:
    if isinstance(value, str) and value.strip().lower() in ("yes", "no", "on", "off"):
        value = flag(value)
    SETTINGS[key](key, value)
    return value


def _wholes(*keys: str) -> dict[str, Reader]:
    return dict.fromkeys(keys, whole)


_RULES = {key: partial(_rule, key) for key in SETTINGS}
_LEVEL = {
    "game": text,
    "rules": _RULES,
    **_wholes(*STAKE_NAMES, "hands"),
    "minutes": _minutes,
    "break_minutes": _minutes,
}
# A dict is a section, a list is a list of sections, and a function reads a value.
KEYS: dict[str, Any] = {
    **dict.fromkeys(("name", "game", "description", "format", "pace", "seating"), text),
    **_wholes("seats", "stack"),
    "reseat_minutes": _minutes,
    "notices": flag,
    "rules": _RULES,
    "league": {**_wholes("hands", "stack"), "thinking_seconds": _seconds},
    "schedule": {
        "start": _later,
        "cron": text,
        "zone": lambda zone: zone_name(text(zone)),
        "when_full": flag,
        "grace_minutes": _minutes,
        **dict.fromkeys(("first_date", "last_date"), typed.day),
        "skip": lambda days: [*map(typed.day, days if isinstance(days, list) else [days])],
        "reopen": flag,
    },
    "entries": {
        **_wholes("least", "most", "late_levels", "re_entries"),
        **dict.fromkeys(("invitation_only", "outside_bots"), flag),
        **dict.fromkeys(("invited", "roster"), _later),
        "no_shows": text,
    },
    "house_bots": {"counts": _counts, "fill_to": whole, "strategy": text, "prizes": flag},
    "chat": {"off": flag, "silenced": _later},
    "clock": dict.fromkeys(("turn_seconds", "time_bank_seconds", "between_hands_seconds"), _seconds),
    "structure": {
        "level_minutes": _minutes,
        "break_minutes": _minutes,
        "rise": number,
        **_wholes("level_hands", "break_every"),
    },
    "levels": [_LEVEL],
    "satellite": {"target": text, **_wholes("price", "seats")},
    "rebuys": _wholes("levels", "most", "cost", "chips"),
    "add_on": _wholes("cost", "chips"),
    "prizes": {
        **_wholes("buy_in", "fee", "bounty", "added", "guarantee"),
        "progressive": flag,
        "shares": _shares,
    },
    "season": {"name": text, "weight": number},
    "series": {"points": lambda points: [*map(whole, typed.listed(points))], "best": whole},
}
# Words from other programs, which are too far from ours for a spelling check to find.
_OTHER_WORDS = {
    "zone": ("timezone", "time_zone", "tz"),
    "start": ("at", "time", "date", "when", "start_time", "starts_at"),
    "first_date": ("from", "first", "start_date"),
    "last_date": ("until", "last", "end", "end_date"),
    "skip": ("except", "exclude", "holidays", "skip_dates"),
    "name": ("title",),
    "game": ("variant",),
    "stack": ("starting_stack", "starting_chips", "chips"),
    "seats": ("table_size",),
    "thinking_seconds": ("thinking", "thinking_time", "game_clock"),
    "most": ("max", "max_players", "max_entrants"),
    "least": ("min", "min_players", "min_entrants"),
    "shares": ("payouts", "payout"),
    "fee": ("rake", "entry_fee"),
    "bounty": ("knockout", "ko"),
    "progressive": ("pko",),
    "guarantee": ("gtd",),
    "blind": ("small_blind", "age"),
    "min_bet": ("small_bet",),
    "ante": ("big_blind_ante", "bb_ante"),
}


class Misread:
    """The settings that could not be read. They are left out, so that the others can still be checked."""

    def __init__(self) -> None:
        self.mistakes: list[SettingError] = []
        self.places: list[Place] = []

    @contextmanager
    def noting(self) -> Iterator[None]:
        try:
            yield
        except SettingError as error:
            self.mistakes.append(error)
            self.places.append(error.place)


def read_settings(found: object, known: Mapping[str, Any], now_ms: int, misread: Misread) -> dict[str, Any]:
    """By the plan's names. `known` is KEYS, or a table like it."""
    settings = _section(found, known, (), misread)
    _read_start(settings.get("schedule", {}), now_ms, misread)
    _move_share_table(settings.get("prizes", {}))
    return settings


def _section(found: object, known: Mapping[str, Any], place: Place, misread: Misread) -> dict[str, Any]:
    if not isinstance(found, dict):
        raise SettingError(place, f"It is a section, with the settings {', '.join(known)}.")
    settings: dict[str, Any] = {}
    for typed_key, value in found.items():
        if len(misread.places) >= MOST_MISTAKES:
            break
        key = toml.key_name(typed_key)
        with misread.noting():
            if key not in known:
                raise SettingError((*place, key[:60]), f"There is no such setting.{_hint(key[:60], known)}")
            if _plan_name(key) in settings:
                raise SettingError((*place, key), "It is given twice.")
            if _is_unreadable(value, known[key]):
                misread.places.append((*place, key))
            else:
                settings[_plan_name(key)] = _value(value, known[key], (*place, key), misread)
    return settings


def _is_unreadable(value: object, reader: Any) -> bool:
    """The parser has told of it already. A table that is read as one value fails with any of its rows."""
    parts = value.values() if isinstance(value, dict) and callable(reader) else [value]
    return toml.UNREADABLE in parts


def _value(value: object, reader: Any, place: Place, misread: Misread) -> object:
    if isinstance(reader, list):
        sections = value if isinstance(value, list) else [value]
        return [_section(each, reader[0], (*place, index), misread) for index, each in enumerate(sections)]
    if isinstance(value, bool) and place in (("rebuys",), ("add_on",)):
        return {} if value else None
    if place == ("chat",) and not isinstance(value, dict):
        return {"off": not read_at(place, lambda: flag(value))}
    if isinstance(value, str) and place == ("season",):
        return {"name": value}
    if isinstance(reader, dict):
        return _section(value, reader, place, misread)
    return read_at(place, lambda: reader(value))


def read_at(place: Place, read: Callable[[], Any]) -> Any:
    try:
        return read()
    except BadInput as error:
        raise SettingError(place, str(error)) from None


def _hint(key: str, known: Mapping[str, Any]) -> str:
    meant = next((ours for ours, others in _OTHER_WORDS.items() if key in others), key)
    if meant in known:
        return f" Did you mean {meant!r}?"
    homes = dict(reversed(list(_homes())))
    if key in homes:
        return f" It belongs {homes[key]}."
    near = nearest(key, known)
    if meant not in homes and "Did you mean" not in near:
        meant = next((other for other in homes if repr(other) in nearest(key, homes)), "")
    return f" Did you mean {meant!r}? It belongs {homes[meant]}." if meant in homes else near


def _homes() -> Iterator[tuple[str, str]]:
    for key, reader in KEYS.items():
        yield key, "at the top, above the first [section]"
        if isinstance(reader, dict):
            yield from ((inner, f"under [{key}]") for inner in reader)
    yield from ((inner, "under [[levels]]") for inner in _LEVEL)


def _plan_name(key: str) -> str:
    """The file names the unit that people think in, and the plan holds milliseconds."""
    return "start_ms" if key == "start" else key.replace("minutes", "ms").replace("seconds", "ms")


def file_key(plan_name: str) -> str:
    return _FILE_KEYS.get(plan_name, plan_name)


def file_place(place: Place) -> Place:
    return tuple(file_key(step) if isinstance(step, str) else step for step in place)


_FILE_KEYS = {_plan_name(key): key for key, _ in _homes()}


def _move_share_table(prizes: dict[str, Any]) -> None:
    """The file has one key for what the plan keeps in two."""
    if isinstance(prizes.get("shares"), dict):
        prizes["shares_by_field"] = prizes.pop("shares")["rows"]


def _read_start(schedule: dict[str, Any], now_ms: int, misread: Misread) -> None:
    if "start_ms" in schedule:
        read = partial(typed.moment_ms, schedule.pop("start_ms"), schedule.get("zone", "UTC"), now_ms)
        with misread.noting():
            schedule["start_ms"] = read_at(("schedule", "start"), read)
