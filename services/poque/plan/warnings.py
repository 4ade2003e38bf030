"""What can be played, but is seldom meant."""

from collections.abc import Iterator
from datetime import date
from zoneinfo import ZoneInfo

from poque.plan.levels import STAKE_NAMES, Level
from poque.plan.plan import Plan
from poque.plan.preview import Preview
from poque.plan.schedule import from_ms
from poque.plan.stakes import staked_alike


def warnings(plan: Plan, outlook: Preview) -> Iterator[str]:
    schedule, entries = plan.schedule, plan.entries
    if outlook.start_has_passed:
        start = from_ms(schedule.start_ms or 0).astimezone(ZoneInfo(schedule.zone))
        yield f"Its start, {start:%a %Y-%m-%d %H:%M %Z}, has passed."
    unskipped = schedule.model_copy(update={"skip": ()})
    for day in schedule.skip:
        start_ms = unskipped.next_start(schedule.eve_of(day))
        if start_ms is None or schedule.date_of(start_ms) != day:
            yield f"It skips {date.fromisoformat(day):%a %Y-%m-%d}, but the schedule has no start then."
    if not outlook.takes_entrants:
        yield f"It takes {entries.least:,} to {entries.most:,} entrants, not {outlook.entrants:,}."
    if plan.prizes.progressive and not plan.prizes.bounty:
        yield "The bounty is progressive, but there is no bounty."
    yield from _falling_stakes([plan.level(number) for number in range(1, len(plan.levels) + 1)])


def _falling_stakes(levels: list[Level]) -> Iterator[str]:
    """In a mixed event, a level is held to the last whose amounts mean the same."""
    for index, level in enumerate(levels):
        before = next(
            (each for each in reversed(levels[:index]) if staked_alike(each.game, level.game)), None
        )
        if before is None:
            continue
        for name in STAKE_NAMES:
            if (then := getattr(before.stakes, name)) > (now := getattr(level.stakes, name)):
                yield (
                    f"The stakes fall: {name} is {then:,} in level {before.number} "
                    f"and {now:,} in level {level.number}."
                )
                break
