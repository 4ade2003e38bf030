"""The smaller groups of a tournament's settings. Defaults that depend on other settings are set by `Plan`."""

import re
from typing import Annotated, Literal, Self

from pydantic import AfterValidator, field_validator, model_validator

from poque.errors import BadInput
from poque.plan.fields import (
    DAY_MS,
    MINUTE_MS,
    MOST_ENTRANTS,
    MOST_LEVELS,
    MOST_PURCHASES,
    Chips,
    Limits,
    Name,
    Points,
    Section,
    SettingError,
    between,
    lasting,
    one_of,
    text_of,
)

DEFAULT_STRATEGY = "book"
MOST_SILENCED = 100
MOST_WEIGHT = 100


def strategy_name(typed: str) -> str:
    """Operators add strategies of their own, so only the form of the name can be checked here."""
    if not re.fullmatch(r"[a-z0-9][a-z0-9_.-]{0,39}", name := typed.strip().lower()):
        raise BadInput(f"{typed[:40]!r} is not the name of a strategy, such as {DEFAULT_STRATEGY!r}.")
    return name


Strategy = Annotated[str, AfterValidator(strategy_name)]
Headcount = Annotated[int, between(0, MOST_ENTRANTS)]


class Member(Section):
    """An account. A tournament file gives only the name, and the id is looked up when it is sent."""

    account_id: Annotated[str, text_of(0, 100)] = ""
    name: Name
    bot: bool = False


class Entries(Section):
    least: Annotated[int, between(2, MOST_ENTRANTS)] = 2
    # The first release's commands can edit no tournament that allows more than this default.
    most: Annotated[int, between(2, MOST_ENTRANTS)] = 20_000
    invitation_only: bool = False
    invited: tuple[Member, ...] = ()
    roster: tuple[Member, ...] = ()  # entered without asking, when registration opens
    outside_bots: bool = True
    late_levels: Annotated[int, between(0, MOST_LEVELS)] = 0
    re_entries: Annotated[int, between(0, MOST_PURCHASES)] = 0
    no_shows: Annotated[Literal["keep", "remove"], one_of("keep", "remove")] = "keep"

    @field_validator("invited", "roster")
    @classmethod
    def _each_once(cls, members: tuple[Member, ...]) -> tuple[Member, ...]:
        if len(members) > MOST_ENTRANTS:
            raise BadInput(f"It may list at most {MOST_ENTRANTS:,} players, not {len(members):,}.")
        seen = set()
        for member in members:
            if (key := member.account_id or member.name) in seen:
                raise BadInput(f"It lists {member.name!r} twice.")
            seen.add(key)
        return members

    @model_validator(mode="after")
    def _possible(self) -> Self:
        if self.least > self.most:
            raise SettingError(("least",), f"It is {self.least:,}, but at most {self.most:,} may enter.")
        if self.re_entries and not self.late_levels:
            raise SettingError(
                ("late_levels",), "Re-entry runs as long as late registration, so it cannot be 0."
            )
        return self

    def lists(self, account_id: str) -> bool:
        return any(member.account_id == account_id for member in (*self.invited, *self.roster))


class HouseBots(Section):
    counts: dict[Strategy, Headcount] = {}  # noqa: RUF012 (pydantic copies defaults)
    fill_to: Headcount = 0
    strategy: Strategy = DEFAULT_STRATEGY
    prizes: bool = True  # whether they play for points (rule 7.8)

    def strategies(self, entrants: int) -> list[str]:
        """One strategy for each house bot that joins this many other entrants at the start."""
        counted = [strategy for strategy, count in sorted(self.counts.items()) for _ in range(count)]
        return counted + [self.strategy] * (self.fill_to - entrants - len(counted))


class Clock(Section):
    turn_ms: Annotated[int, lasting(10, DAY_MS)]
    time_bank_ms: Annotated[int, lasting(0, DAY_MS)]
    between_hands_ms: Annotated[int, lasting(0, 10 * MINUTE_MS)]


class Chat(Section):
    off: bool = False
    silenced: tuple[Annotated[str, text_of(1, 100)], ...] = ()  # accounts' ids

    @field_validator("silenced")
    @classmethod
    def _not_too_many(cls, silenced: tuple[str, ...]) -> tuple[str, ...]:
        if len(silenced) > MOST_SILENCED:
            raise BadInput(f"It may list at most {MOST_SILENCED} players, not {len(silenced):,}.")
        return silenced


class Rebuys(Section):
    levels: Annotated[int, between(1, MOST_LEVELS)] = 3  # they run to the end of this level
    most: Annotated[int, between(0, MOST_PURCHASES)] = 3
    cost: Points
    chips: Chips


class AddOn(Section):
    cost: Points
    chips: Chips


def _a_weight(weight: float) -> float:
    if not 0 <= weight <= MOST_WEIGHT:
        raise BadInput(f"It must be from 0 to {MOST_WEIGHT}, not {weight:g}.")
    return weight


class SeasonChoice(Section):
    """The season that a tournament counts towards (rule 8.1)."""

    name: Name
    weight: Annotated[float, Limits(_a_weight, f"From 0 to {MOST_WEIGHT}")] = 1.0  # 0 for a friendly


class Scoring(Section):
    """How a series counts its results (rule 1.5)."""

    points: tuple[Annotated[int, between(0, 10**6)], ...] = ()
    best: Annotated[int, between(0, 10_000)] = 0  # only so many results count; 0 for all

    @field_validator("points")
    @classmethod
    def _not_too_many(cls, points: tuple[int, ...]) -> tuple[int, ...]:
        if len(points) > MOST_ENTRANTS:
            raise BadInput(f"At most {MOST_ENTRANTS:,} places can score.")
        return points
