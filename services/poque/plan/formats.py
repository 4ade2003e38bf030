"""The formats, and the settings that make no sense in each."""

from collections.abc import Iterable
from typing import TYPE_CHECKING, Annotated, Literal

from poque.plan.fields import Place, SettingError, one_of
from poque.plan.league import MATCH_SEATS, MOST_LEAGUE_ENTRANTS
from poque.plan.levels import LevelPlan, Structure

if TYPE_CHECKING:
    from poque.plan.plan import Plan

Format = Annotated[Literal["freezeout", "shootout", "league"], one_of("freezeout", "shootout", "league")]

_NO_LEVELS = "A league has no levels or breaks, and its stakes never rise. `league.hands` sets its length."


def check_format(plan: "Plan") -> None:
    if plan.format == "shootout":
        _check_shootout(plan)
    if plan.format == "league":
        _check_league(plan)
    elif plan.league:
        raise SettingError(
            ("league",), f'It is for a league, and this is a {plan.format}. Set format = "league".'
        )
    if plan.satellite and (plan.prizes.shares or plan.prizes.shares_by_field):
        raise SettingError(("prizes", "shares"), "A satellite's prizes are seats. Leave this out.")


def _check_shootout(plan: "Plan") -> None:
    one_stack = "since each table plays one stack each to a winner"
    _refuse_any(
        (("entries", "re_entries"), plan.entries.re_entries, f"A shootout has no re-entry, {one_stack}."),
        (("entries", "late_levels"), plan.entries.late_levels, "A shootout's tables are fixed at the start."),
        (("add_on",), plan.add_on, f"A shootout has no add-on, {one_stack}."),
        (("rebuys",), plan.rebuys, f"A shootout has no rebuys, {one_stack}."),
        (("reseat_ms",), plan.reseat_ms, "In a shootout no one is moved."),
        (("satellite",), plan.satellite, "A satellite stops at its seats, so it cannot be a shootout."),
    )


def _check_league(plan: "Plan") -> None:
    entries, restored = plan.entries, "since stacks are restored before each hand"
    _refuse_any(
        (
            ("seats",),
            "seats" in plan.model_fields_set and plan.seats != MATCH_SEATS,
            "A league is two-handed.",
        ),
        (("seating",), plan.seating != "random", "In a league the deal alternates, so no seats are drawn."),
        (("reseat_ms",), plan.reseat_ms, "In a league no one is moved."),
        (("entries", "re_entries"), entries.re_entries, f"A league has no re-entry, {restored}."),
        (("entries", "late_levels"), entries.late_levels, "A league's matches are fixed at the start."),
        (("add_on",), plan.add_on, f"A league has no add-on, {restored}."),
        (("rebuys",), plan.rebuys, f"A league has no rebuys, {restored}."),
        (("prizes", "bounty"), plan.prizes.bounty, f"In a league no one is put out, {restored}."),
        (("prizes", "progressive"), plan.prizes.progressive, "A league has no bounties."),
        (("satellite",), plan.satellite, "A satellite stops at its seats, so it cannot be a league."),
        *(
            (("structure", name), value != getattr(Structure(), name), _NO_LEVELS)
            for name, value in plan.structure
        ),
        *_beyond_the_stakes(plan.levels),
    )
    for name in ("least", "most"):
        if name in entries.model_fields_set and (count := getattr(entries, name)) > MOST_LEAGUE_ENTRANTS:
            cause = f"A league has at most {MOST_LEAGUE_ENTRANTS} entrants, not {count:,}."
            raise SettingError(("entries", name), cause)


def _beyond_the_stakes(levels: tuple[LevelPlan, ...]) -> Iterable[tuple[Place, object, str]]:
    """A league may list one level, to state its stakes."""
    yield ("levels", 1), levels[1:], "A league's stakes never rise, so it lists one level at most."
    for level in levels[:1]:
        for name in ("game", "rules"):
            yield (
                ("levels", 0, name),
                getattr(level, name),
                "A league plays one game, which is set at the top.",
            )
        for name in ("ms", "hands", "break_ms"):
            yield ("levels", 0, name), getattr(level, name), _NO_LEVELS


def _refuse_any(*unsuited: tuple[Place, object, str]) -> None:
    for place, value, cause in unsuited:
        if value:
            raise SettingError(place, f"{cause} Leave this out.")
