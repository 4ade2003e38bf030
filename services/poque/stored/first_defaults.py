"""What format 1 left unsaid: the games and the defaults of release 666dad7. These values never change.

Its snapshots name their games, and its journals hold settings as the director gave them.
"""

from collections.abc import Mapping
from typing import Any

from poque.plan import Plan, make_plan
from poque.rules.games import Game, named_game
from poque.words import plain_word

_FLAGS = ("joker", "check", "straddle", "age_leads", "age_chooses")
_WORDS = ("pack", "ranking", "form", "opening", "limit", "first_dealer")
GAME_SETTINGS = (*_WORDS, *_FLAGS, "mishaps", "low_ace", "raise_cap")
# The words in that order, and then the flags that are set.
_GAMES = {
    "twenty-card": "twenty sets flat age spread low-card",
    "bluff": "full no-straights flat age spread low-card",
    "draw-1858": "full no-straights draw age spread low-card age_leads",
    "draw-1864": "full low-straights draw age spread first-jack straddle",
    "draw-1872": "full low-straights-1872 draw age spread first-jack straddle",
    "draw-1895": "full modern draw age spread low-card straddle age_chooses",
    "jackpot-1870": "full no-straights draw forced-jacks spread low-card",
    "all-jacks": "full modern draw jacks spread first-jack check",
    "stud-1864": "full no-straights stud ante spread low-card check",
    "jokers-wild": "full modern draw age spread first-jack joker straddle",
    "stripped": "stripped modern draw age spread first-jack straddle",
    "eight-handed": "sixty modern draw jacks spread first-jack check",
    "modern-draw": "full modern draw blinds none low-card check",
    "modern-stud": "full modern stud ante fixed low-card check",
}
_SEATS = {"eight-handed": 8, "twenty-card": 4}


def game(name: str, rules: Mapping[str, str]) -> Game:
    row = _GAMES[name].split()
    settings: dict[str, object] = dict(zip(_WORDS, row, strict=False))
    settings |= {flag: flag in row for flag in _FLAGS} | {"mishaps": 0}
    settings |= {plain_word(key).replace("-", "_"): value for key, value in rules.items()}
    settings.setdefault("low_ace", plain_word(str(settings["pack"])) in ("full", "sixty"))
    settings.setdefault("raise_cap", 4 if plain_word(str(settings["limit"])) == "fixed" else "none")
    return named_game(name, settings)


def plan(stated: Mapping[str, Any]) -> Plan:
    """The plan that the release made of settings which it accepted."""
    fast = plain_word(stated.get("pace", "")) == "fast"
    entries = stated.get("entries", {})
    sections: dict[str, dict[str, Any]] = {
        "schedule": {"zone": "UTC", "grace_ms": 900_000},
        "entries": {
            "least": 2,
            "invitation_only": bool(entries.get("invited")),
            "outside_bots": True,
            "late_levels": 3 if entries.get("re_entries") else 0,
            "re_entries": 0,
        },
        "house_bots": {"strategy": "book"},
        "clock": {"turn_ms": 30_000, "time_bank_ms": 60_000, "between_hands_ms": 4_000},
        "structure": {"rise": 1.5, "break_every": 6, "break_ms": 300_000},
        "prizes": {"buy_in": 10},
    }
    if fast:
        sections["clock"] = {"turn_ms": 5_000, "time_bank_ms": 30_000, "between_hands_ms": 0}
        sections["structure"] = {"break_every": 0, "break_ms": 300_000}
    if not stated.get("structure", {}).keys() & {"level_ms", "level_hands"}:
        sections["structure"] |= {"level_hands": 10} if fast else {"level_ms": 600_000}

    settings = {"pace": "human", "stack": 10_000, "seating": "random", **stated}
    settings |= {name: defaults | stated.get(name, {}) for name, defaults in sections.items()}
    purchase = {"cost": settings["prizes"]["buy_in"], "chips": settings["stack"]}
    for name, defaults in (("rebuys", {"levels": 3, "most": 3}), ("add_on", {})):
        if name in stated:
            settings[name] = purchase | defaults | stated[name]
    if "seats" not in stated:
        games = make_plan(settings, game).resolved.games
        settings["seats"] = min(min(each.max_seats, _SEATS.get(each.name, 6)) for each in games)
    return make_plan(settings, game)
