"""What a plan would do with a field of some size: its starts, levels, prizes and length."""

from dataclasses import dataclass
from itertools import islice
from typing import NamedTuple

from poque.errors import BadInput
from poque.plan.estimate import Estimate, estimate
from poque.plan.fields import MOST_ENTRANTS
from poque.plan.league import MOST_LEAGUE_ENTRANTS, match_count
from poque.plan.levels import Level
from poque.plan.plan import Plan
from poque.plan.prizes import Prizes
from poque.plan.rounds import RoundSize, round_sizes
from poque.plan.satellite import SeatsPreview

_STARTS = 5
_USUAL_FIELD = 18
_MOST_UNLISTED_LEVELS = 40
_LEVELS_WITH_NO_ESTIMATE = 10


class Totals(NamedTuple):
    """The points of a whole field."""

    price: int  # of one entry
    prize_pool: int  # the sum of the next three
    buy_ins: int
    added: int
    overlay: int  # what the guarantee costs the house
    bounties: int
    fees: int


@dataclass(frozen=True)
class Preview:
    entrants: int
    starts_ms: list[int]
    levels: list[Level]  # all that are listed, and those after them that play should reach
    prizes: list[int]  # from first place on
    rounds: list[RoundSize]  # of a shootout
    matches: int  # of a league
    seats_won: SeatsPreview | None  # in a satellite whose price is known
    totals: Totals
    length: Estimate | None
    start_has_passed: bool
    takes_entrants: bool  # whether the plan allows a field of this size


def preview(plan: Plan, after_ms: int, entrants: int | None = None) -> Preview:
    """By default for the field that the plan suggests. Raises BadInput for one that no tournament has."""
    if entrants is None:
        entrants = _likely_field(plan)
    elif plan.league and not 2 <= entrants <= MOST_LEAGUE_ENTRANTS:
        raise BadInput(f"A league has from 2 to {MOST_LEAGUE_ENTRANTS} entrants, not {entrants:,}.")
    elif not 2 <= entrants <= MOST_ENTRANTS:
        raise BadInput(f"A tournament has from 2 to {MOST_ENTRANTS:,} entrants, not {entrants:,}.")
    starts_ms = list(islice(plan.schedule.starts_after(after_ms), _STARTS))
    people = max(0, entrants - sum(plan.house_bots.counts.values()))
    contenders = entrants if plan.house_bots.prizes else people
    totals = _totals(plan.prizes, contenders, people)
    seats_won = plan.satellite.preview(totals.prize_pool, contenders) if plan.satellite else None
    length, listed = _length(plan, entrants, seats_won.seats if seats_won else 0), len(plan.levels)
    reached = length.levels + 1 if length else _LEVELS_WITH_NO_ESTIMATE
    last_level = 1 if plan.league else max(listed, min(reached, listed + _MOST_UNLISTED_LEVELS))
    return Preview(
        entrants=entrants,
        starts_ms=starts_ms,
        levels=[plan.level(number) for number in range(1, last_level + 1)],
        rounds=round_sizes(entrants, plan.seats) if plan.format == "shootout" else [],
        matches=match_count(entrants) if plan.league else 0,
        prizes=_prizes(plan, totals.prize_pool, contenders) if contenders else [],
        seats_won=seats_won,
        totals=totals,
        length=length,
        start_has_passed=plan.schedule.start_ms is not None and not starts_ms,
        takes_entrants=plan.entries.least <= entrants <= plan.entries.most,
    )


def _prizes(plan: Plan, pool: int, contenders: int) -> list[int]:
    if plan.satellite is None:
        return plan.prizes.amounts(pool, contenders)
    return plan.satellite.amounts(pool, contenders) if plan.satellite.preview(pool, contenders) else []


def _length(plan: Plan, entrants: int, seats_won: int) -> Estimate | None:
    """At fast pace, how many hands a level in time holds depends on the machine and the bots."""
    length = estimate(plan, entrants, max(1, seats_won))
    is_timed = any(plan.level(number).ms for number in range(1, length.levels + 1))
    return None if plan.pace == "fast" and is_timed else length


def _totals(prizes: Prizes, contenders: int, people: int) -> Totals:
    buy_ins = contenders * prizes.buy_in
    added, overlay = prizes.top_ups(buy_ins) if contenders else (0, 0)
    pool = buy_ins + added + overlay
    return Totals(
        prizes.price, pool, buy_ins, added, overlay, contenders * prizes.bounty, people * prizes.fee
    )


def _likely_field(plan: Plan) -> int:
    entries = plan.entries
    people = len({*entries.invited, *entries.roster})
    known = people + len(plan.house_bots.strategies(people))
    return min(
        max(entries.least, entries.most if plan.schedule.when_full else known or _USUAL_FIELD), entries.most
    )
