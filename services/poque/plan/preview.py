"""What a plan would do with a field of some size: its starts, levels, prizes and length."""

from dataclasses import dataclass
from itertools import islice

from poque.errors import BadInput
from poque.plan.estimate import Estimate, estimate
from poque.plan.fields import MOST_ENTRANTS
from poque.plan.levels import Level
from poque.plan.plan import Plan
from poque.plan.rounds import RoundSize, round_sizes

_STARTS = 5
_USUAL_FIELD = 18
_MOST_UNLISTED_LEVELS = 40


@dataclass(frozen=True)
class Preview:
    entrants: int
    starts_ms: list[int]
    levels: list[Level]  # all that are listed, and those after them that play should reach
    prizes: list[int]  # from first place on
    rounds: list[RoundSize]  # of a shootout
    length: Estimate
    start_has_passed: bool
    takes_entrants: bool  # whether the plan allows a field of this size


def preview(plan: Plan, after_ms: int, entrants: int | None = None) -> Preview:
    """By default for the field that the plan suggests. Raises BadInput for one that no tournament has."""
    if entrants is None:
        entrants = _likely_field(plan)
    elif not 2 <= entrants <= MOST_ENTRANTS:
        raise BadInput(f"A tournament has from 2 to {MOST_ENTRANTS:,} entrants, not {entrants:,}.")
    starts_ms = list(islice(plan.schedule.starts_after(after_ms), _STARTS))
    length, listed = estimate(plan, entrants), len(plan.levels)
    last_level = max(listed, min(length.levels + 1, listed + _MOST_UNLISTED_LEVELS))
    return Preview(
        entrants=entrants,
        starts_ms=starts_ms,
        levels=[plan.level(number) for number in range(1, last_level + 1)],
        prizes=plan.prizes.amounts(entrants * plan.prizes.buy_in, entrants),
        rounds=round_sizes(entrants, plan.seats) if plan.format == "shootout" else [],
        length=length,
        start_has_passed=plan.schedule.start_ms is not None and not starts_ms,
        takes_entrants=plan.entries.least <= entrants <= plan.entries.most,
    )


def _likely_field(plan: Plan) -> int:
    entries = plan.entries
    people = len({*entries.invited, *entries.roster})
    known = people + len(plan.house_bots.strategies(people))
    return min(
        max(entries.least, entries.most if plan.schedule.when_full else known or _USUAL_FIELD), entries.most
    )
