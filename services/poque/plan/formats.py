"""The formats, and the settings that make no sense in each."""

from typing import TYPE_CHECKING, Annotated, Literal

from poque.plan.fields import SettingError, one_of

if TYPE_CHECKING:
    from poque.plan.plan import Plan

Format = Annotated[Literal["freezeout", "shootout"], one_of("freezeout", "shootout")]


def check_format(plan: "Plan") -> None:
    if plan.format == "shootout":
        _check_shootout(plan)
    if plan.satellite and (plan.prizes.shares or plan.prizes.shares_by_field):
        raise SettingError(("prizes", "shares"), "A satellite's prizes are seats. Leave this out.")


def _check_shootout(plan: "Plan") -> None:
    one_stack = "since each table plays one stack each to a winner"
    for place, value, cause in (
        (("entries", "re_entries"), plan.entries.re_entries, f"A shootout has no re-entry, {one_stack}."),
        (("entries", "late_levels"), plan.entries.late_levels, "A shootout's tables are fixed at the start."),
        (("add_on",), plan.add_on, f"A shootout has no add-on, {one_stack}."),
        (("rebuys",), plan.rebuys, f"A shootout has no rebuys, {one_stack}."),
        (("reseat_ms",), plan.reseat_ms, "In a shootout no one is moved."),
        (("satellite",), plan.satellite, "A satellite stops at its seats, so it cannot be a shootout."),
    ):
        if value:
            raise SettingError(place, f"{cause} Leave this out.")
