"""Every migration. Each takes a tournament as plain JSON from the format before, and changes it in place.

A migration spells its keys out, and stays as it is once a release has written its format.
"""

from collections.abc import Callable
from typing import Any

from poque.plan.levels import LevelPlan, Structure
from poque.plan.resolved import ResolvedLevels
from poque.plan.stakes import opening_unit
from poque.rules.games import Game
from poque.stored import first_defaults
from poque.stored.formats import FORMAT

Json = dict[str, Any]


def migrate(tournament: Json, from_format: int) -> None:
    for number in range(from_format + 1, FORMAT + 1):
        MIGRATIONS[number](tournament)


def _to_format_2(tournament: Json) -> None:
    # The earliest snapshots lack it, and the release read them with this default.
    tournament.setdefault("idle_hands", 0)
    tournament["rules_version"] = 0 if tournament["started_ms"] is None else 1
    tournament |= {"chat_off": None, "silenced": {}}
    tournament["plan"]["chat"] = {"off": False, "silenced": []}
    tournament["plan"]["season"], tournament["qualified"] = None, []
    tournament["plan"] |= {"format": "freezeout", "satellite": None}
    tournament |= {"rounds": [], "seats_won": {}, "seat_target": "", "seat_answers": {}}
    tournament["no_shows_taken"] = False
    tournament["plan"]["entries"]["no_shows"] = "keep"
    tournament["plan"]["notices"] = True
    tournament["plan"]["schedule"] |= {"first_date": "", "last_date": "", "skip": [], "reopen": False}
    for level in tournament["plan"]["levels"]:
        level["bring_in"] = None
    for entry in tournament["entries"].values():
        entry["always_show"] = entry["revoked"] = entry["sitting_out"] = False
        entry |= {"has_connected": entry["returns"] > 0, "connected_ms": None, "no_show": False}
        entry["own_bounty"] = entry["adjustment"] = 0
        entry["abilities"] = (
            {"games": [], "any_game": False, "leagues": False} if entry["account_id"] else None
        )
    tournament |= {"revision": 0, "corrections": [], "voided": False}
    for table in tournament["tables"].values():
        table["posts"] = None
        if table["hand"]:
            table["hand"] |= {"no_small_blind": False, "dead_button": 0, "bank_change_ms": 0}
    _add_prizes(tournament)
    _add_leagues(tournament)
    tournament["plan"]["resolved"] = _resolved_levels(tournament["plan"])


# By the format that each leads to.
MIGRATIONS: dict[int, Callable[[Json], None]] = {2: _to_format_2}


def _add_prizes(tournament: Json) -> None:
    plan, entries = tournament["plan"], tournament["entries"].values()
    plan["house_bots"]["prizes"] = True
    plan["prizes"] |= dict.fromkeys(("fee", "bounty", "added", "guarantee"), 0)
    plan["prizes"] |= {"progressive": False, "shares_by_field": []}
    for entry in entries:
        entry |= dict.fromkeys(("fees_paid", "bounties_paid", "bounty", "bounty_pooled", "bounties"), 0)
        entry |= {"knockouts": 0, "put_out_by": []}
    tournament["counts"]["house_bots"] = sum(each["in_field"] and not each["account_id"] for each in entries)
    tournament |= {"added": 0, "overlay": 0, "bounties_made_good": 0, "house_net": None}


def _add_leagues(tournament: Json) -> None:
    tournament["plan"]["league"] = None
    tournament |= {"challenge": False, "matches": {}}
    for entry in tournament["entries"].values():
        entry |= {"tables": [], "turns_timed_out": 0, "turns_refused": 0}


def _resolved_levels(plan: Json) -> Json:
    def game(game: Game) -> Json:
        return {key: getattr(game, key) for key in ("name", *first_defaults.GAME_SETTINGS, "big_blind_ante")}

    resolved = ResolvedLevels(
        first_defaults.game(plan["game"], plan["rules"]), opening_unit(plan["stack"], plan["pace"])
    ).listing(
        [LevelPlan.model_construct(**level) for level in plan["levels"]],
        plan["rules"],
        Structure.model_construct(**plan["structure"]),
        first_defaults.game,
    )
    amounts = ("ante", "blind", "big_blind", "min_bet", "big_bet", "limit", "bring_in")
    return {
        "game": game(resolved.game),
        "opening_unit": resolved.opening_unit,
        "base": resolved.base,
        "played": [],
        "listed": [
            {
                "number": level.number,
                "game": game(level.game),
                "stakes": {name: getattr(level.stakes, name) for name in amounts},
                "ms": level.ms,
                "hands": level.hands,
                "break_ms": level.break_ms,
            }
            for level in resolved.listed
        ],
    }
