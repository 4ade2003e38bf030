"""The settings that the director may change in play (rule 6): later levels, the turn clock, and entries."""

from collections.abc import Sequence
from typing import NamedTuple

from poque.plan import Plan
from poque.plan.changes import SettingChange, changed_levels, changed_settings
from poque.tournament.machine import abilities, entries, purchases
from poque.tournament.machine.outbox import News, Why
from poque.tournament.machine.refusals import invalid, not_now, require_playing
from poque.tournament.machine.state import Entry, Side, Tournament

_ADVICE = "Until then, edit any of its settings."
# These say who enters and when, or are filled in by the platform, so a file that differs asks for nothing.
_PASSED_OVER = ("schedule.", "entries.invited", "entries.roster", "satellite.target_name", "satellite.price")


class Amendment(NamedTuple):
    changes: list[SettingChange]
    too_late: list[str]


def amend(t: Tournament, wanted: Plan, why: Why) -> Amendment:
    """Takes all that can still change, and names the rest. Raises SettingError."""
    require_playing(t, _ADVICE)
    has_levels = not (t.plan.league or wanted.league)
    plan = t.plan.with_later_levels_of(wanted, t.clock.level + 1) if has_levels else t.plan
    plan = plan.with_section("clock", turn_ms=wanted.clock.turn_ms, time_bank_ms=wanted.clock.time_bank_ms)
    if entries.late_registration_open(t) and wanted.entries.late_levels > plan.entries.late_levels:
        plan = plan.with_section("entries", late_levels=wanted.entries.late_levels)
    if purchases.rebuy_period_open(t) and wanted.rebuys and plan.rebuys:
        plan = plan.with_section("rebuys", levels=max(wanted.rebuys.levels, plan.rebuys.levels))
    if plan.resolved != t.plan.resolved:
        abilities.require_of_field(t, plan)
    left = [each.setting for each in changed_settings(plan, wanted)]
    if not has_levels and wanted.levels != plan.levels:
        left.append("levels")
    return _adopt(t, plan, why, [name for name in left if not name.startswith(_PASSED_OVER)])


def set_turn_clock(t: Tournament, turn_ms: int | None, time_bank_ms: int | None, why: Why) -> Amendment:
    """Raises SettingError."""
    require_playing(t, _ADVICE)
    given = {"turn_ms": turn_ms, "time_bank_ms": time_bank_ms}
    if not (lengths := {name: ms for name, ms in given.items() if ms is not None}):
        raise invalid("BAD_AMOUNT", "Give the time for a turn, the time bank, or both.")
    return _adopt(t, t.plan.with_section("clock", **lengths), why, [])


def extend_entries(t: Tournament, late_levels: int, rebuy_levels: int, why: Why) -> Amendment:
    """Zero leaves either as it is. Raises SettingError."""
    require_playing(t, _ADVICE)
    plan = t.plan
    if not (late_levels or rebuy_levels):
        raise invalid("BAD_LEVEL", "Give the last level of late registration, of the rebuys, or of both.")
    if late_levels:
        if not entries.late_registration_open(t):
            raise not_now("ENTRIES_CLOSED", "Registration has closed, and cannot be opened again.")
        _require_later(late_levels, plan.entries.late_levels, "Late registration runs")
        plan = plan.with_section("entries", late_levels=late_levels)
    if rebuy_levels:
        if not (plan.rebuys and purchases.rebuy_period_open(t)):
            raise not_now("REBUYS_CLOSED", "No rebuy period is open, and none can be opened now.")
        _require_later(rebuy_levels, plan.rebuys.levels, "The rebuys run")
        plan = plan.with_section("rebuys", levels=rebuy_levels)
    return _adopt(t, plan, why, [])


def _require_later(level: int, present: int, what_runs: str) -> None:
    if level <= present:
        raise invalid("BAD_LEVEL", f"{what_runs} to the end of level {present} already. Give a later one.")


def _adopt(t: Tournament, plan: Plan, why: Why, too_late: list[str]) -> Amendment:
    before, t.plan = t.plan, plan
    changes = changed_settings(before, plan) + changed_levels(before, plan, t.clock.level + 1)
    if change_ms := plan.clock.time_bank_ms - before.clock.time_bank_ms:
        _change_time_banks(t, change_ms)
    if plan.clock.turn_ms != before.clock.turn_ms:
        purchases.restart_rebuy_offers(t)
    t.record("edit", "The settings are edited.", why, changes=changes)
    t.announce(News.EDITED)
    return Amendment(changes, too_late)


def _change_time_banks(t: Tournament, change_ms: int) -> None:
    """A hand in play keeps its clocks, and its players have the change with its result."""
    for table in t.tables.values():
        if table.hand:
            table.hand.bank_change_ms += change_ms
        if match := t.matches.get(table.number):
            waiting: Sequence[Entry | Side] = () if table.hand else match.sides
        else:
            waiting = [entry for entry in t.players_at(table) if not t.in_hand(entry)]
        for player in waiting:
            player.time_bank_ms = max(0, player.time_bank_ms + change_ms)
