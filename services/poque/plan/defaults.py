"""The defaults that depend on other settings."""

from collections.abc import Mapping
from typing import Any

from pydantic import BaseModel

from poque.plan.fields import MINUTE_MS, SECOND_MS
from poque.plan.league import MOST_HANDS, THINKING_MS_A_HAND, USUAL_HANDS
from poque.plan.prizes import Prizes
from poque.plan.stakes import HUMAN_RISE
from poque.words import plain_word

STACK = 10_000
LATE_LEVELS = 3

_CLOCKS = {
    "human": {"turn_ms": 30 * SECOND_MS, "time_bank_ms": 60 * SECOND_MS, "between_hands_ms": 4 * SECOND_MS},
    "fast": {"turn_ms": 5 * SECOND_MS, "time_bank_ms": 30 * SECOND_MS, "between_hands_ms": 0},
}
_LENGTHS = {"human": {"level_ms": 10 * MINUTE_MS}, "fast": {"level_hands": 10}}
_STRUCTURES: dict[str, dict[str, Any]] = {"human": {"rise": HUMAN_RISE, "break_every": 6}, "fast": {}}


def with_defaults(settings: Mapping[str, Any]) -> dict[str, Any]:
    """Nothing has been checked yet, so a value of the wrong kind is passed on for its field to refuse."""
    filled: dict[str, Any] = {key: _stated(value) for key, value in settings.items() if value is not None}
    is_league = plain_word(str(filled.get("format"))) == "league"
    if is_league:
        filled.setdefault("pace", "fast")
    pace = "fast" if plain_word(str(filled.get("pace"))) == "fast" else "human"

    def section(name: str) -> dict[str, Any]:
        return found if isinstance(found := filled.get(name), dict) else {}

    def fill(name: str, defaults: Mapping[str, Any]) -> None:
        if isinstance(filled.setdefault(name, {}), dict):
            filled[name] = {**defaults, **filled[name]}

    fill("clock", _CLOCKS[pace])
    if is_league or "league" in filled:
        hands = section("league").get("hands")
        hands = hands if isinstance(hands, int) and 0 < hands <= MOST_HANDS else USUAL_HANDS
        fill("league", {"thinking_ms": hands * THINKING_MS_A_HAND})
    fill("structure", {})
    if not is_league:
        fill("structure", _STRUCTURES[pace])
        if not section("structure").keys() & {"level_ms", "level_hands"}:
            fill("structure", _LENGTHS[pace])
    entries = section("entries")
    fill("entries", {"invitation_only": bool(entries.get("invited"))})
    fill("entries", {"late_levels": LATE_LEVELS if entries.get("re_entries") else 0})
    purchase = {"cost": section("prizes").get("buy_in", Prizes().buy_in), "chips": filled.get("stack", STACK)}
    for name in filled.keys() & {"rebuys", "add_on"}:
        fill(name, purchase)
    return filled


def _stated(value: object) -> object:
    if isinstance(value, BaseModel):
        value = value.model_dump(exclude_unset=True)
    if isinstance(value, Mapping):
        return {key: item for key, item in value.items() if item is not None}
    return value
