"""Writes a plan as a tournament file that reads back to the same settings."""

import re
from collections.abc import Callable, Mapping
from typing import Any
from zoneinfo import ZoneInfo

from poque.history.write import to_toml
from poque.inputs.names import Player
from poque.inputs.share_table import row_labels
from poque.inputs.tournament_keys import KEYS, file_key
from poque.plan.fields import MINUTE_MS, SECOND_MS
from poque.plan.plan import Plan
from poque.plan.schedule import from_ms, local_to_ms
from poque.plan.stated import least_settings

# TOML allows them bare, but the reader takes them for an editor's line ends and marks.
_MISTAKABLE = re.compile("[\x85\u2028\u2029\ufeff]")


def file_text(plan: Plan, player_of: Callable[[str], Player | None], target: str = "") -> str:
    """`player_of` names an account. `target` is what to call a satellite's, if not its id."""
    document = with_file_keys(least_settings(plan), plan.schedule.zone)
    for name, key, ids in listed_ids(plan):
        document.get(name, {}).pop(key, None)
        if players := [*filter(None, map(player_of, ids))]:
            document[name][key] = [{"name": p.name, "tag": p.tag} if p.tag else p.name for p in players]
    if rows := plan.prizes.shares_by_field:
        del document["prizes"]["shares_by_field"]
        document["prizes"]["shares"] = dict(zip(row_labels(rows), (row.shares for row in rows), strict=True))
    if satellite := plan.satellite:
        document["satellite"] = {
            "target": target or satellite.target,
            "price": satellite.price,
            "seats": satellite.seats or None,
        }
    return _MISTAKABLE.sub(lambda found: f"\\u{ord(found[0]):04x}", _toml(_tidied(document)))


def listed_ids(plan: Plan) -> list[tuple[str, str, list[str]]]:
    """Each list of accounts, with its section and its key."""
    return [
        ("entries", "invited", [each.account_id for each in plan.entries.invited]),
        ("entries", "roster", [each.account_id for each in plan.entries.roster]),
        ("chat", "silenced", list(plan.chat.silenced)),
    ]


def with_file_keys(settings: Mapping[str, Any], zone: str) -> dict[str, Any]:
    """Times are in the units that the keys name, and the start is by the zone's clock."""
    document: dict[str, Any] = {}
    for name, value in settings.items():
        key = file_key(name)
        if name == "levels" and isinstance(value, list | tuple):
            document[key] = [with_file_keys(level, zone) for level in value]
        elif isinstance(value, Mapping):
            document[key] = dict(value) if name in ("rules", "counts") else with_file_keys(value, zone)
        elif name == "start_ms":
            document[key] = _start(value, ZoneInfo(zone))
        else:
            document[key] = value if key == name else _length(value, key)
    return document


def _length(ms: int, key: str) -> int | str:
    unit_ms = MINUTE_MS if key.endswith("minutes") else SECOND_MS
    if ms % unit_ms == 0:
        return ms // unit_ms
    return f"{ms}ms" if ms % SECOND_MS else f"{ms // SECOND_MS}s"


def _start(ms: int, zone: ZoneInfo) -> str:
    """To the second. It needs its offset only in the hour that the clocks repeat."""
    ms -= ms % SECOND_MS
    local = from_ms(ms).astimezone(zone)
    if local_to_ms(wall := local.replace(tzinfo=None, fold=0), zone) == ms:
        local = wall
    return local.isoformat(timespec="seconds" if local.second else "minutes")


def _tidied(value: Any) -> Any:
    """As a person would write it: 50 and true, not 50.0 and "true"."""
    if isinstance(value, Mapping):
        return {key: _rules(item) if key == "rules" else _tidied(item) for key, item in value.items()}
    if isinstance(value, list | tuple):
        return [*map(_tidied, value)]
    return int(value) if isinstance(value, float) and value.is_integer() else value


def _rules(rules: Mapping[str, str]) -> dict[str, object]:
    return {key: {"true": True, "false": False}.get(value, value) for key, value in rules.items()}


def _toml(document: Mapping[str, Any]) -> str:
    keys = [key for key in KEYS if key in document]
    top = {key: document[key] for key in keys if not isinstance(KEYS[key], dict | list)}
    parts = [to_toml(None, top)]
    for key in keys:
        if isinstance(KEYS[key], dict):
            parts.append(f"[{key}]\n{to_toml(None, document[key])}")
        elif isinstance(KEYS[key], list):
            parts += (f"[[{key}]]\n{to_toml(None, each)}" for each in document[key])
    return "\n".join(parts)
