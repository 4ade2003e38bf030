"""Levels as the organiser lists them, and as they are played (rules 3.1 to 3.3)."""

from dataclasses import asdict, dataclass, fields
from typing import Annotated, Self

from pydantic import BeforeValidator, field_validator, model_validator

from poque.errors import BadInput
from poque.plan.fields import (
    DAY_MS,
    MINUTE_MS,
    MOST_LEVELS,
    MOST_STAKE,
    Limits,
    Section,
    SettingError,
    between,
    lasting,
)
from poque.rules.games import Game, named_game
from poque.rules.settings import SETTINGS, as_text
from poque.rules.stakes import Stakes

STAKE_NAMES = tuple(field.name for field in fields(Stakes))


def _rules_as_text(rules: object) -> object:
    """Overrides are kept as text, as the API carries them."""

    if not isinstance(rules, dict):
        return rules
    return {str(key).strip().lower().replace("-", "_"): as_text(value) for key, value in rules.items()}


Rules = Annotated[dict[str, str], BeforeValidator(_rules_as_text)]
Stake = Annotated[int, between(0, 8 * MOST_STAKE)]
LevelMs = Annotated[int, lasting(10, 7 * DAY_MS)]
LevelHands = Annotated[int, between(1, 1_000_000)]
BreakMs = Annotated[int, lasting(0, 7 * DAY_MS)]


@dataclass(frozen=True, slots=True)
class Level:
    number: int
    game: Game
    stakes: Stakes
    ms: int | None  # exactly one of these two is set
    hands: int | None
    break_ms: int  # the break that follows it, or 0


class LevelPlan(Section):
    """A listed level. Whatever it leaves out follows from the tournament's settings and the levels before."""

    game: str = ""
    rules: Rules = {}  # noqa: RUF012 (pydantic copies defaults)
    ante: Stake | None = None
    blind: Stake | None = None
    big_blind: Stake | None = None
    min_bet: Stake | None = None
    big_bet: Stake | None = None
    limit: Stake | None = None
    bring_in: Stake | None = None
    ms: LevelMs | None = None
    hands: LevelHands | None = None
    break_ms: BreakMs | None = None

    @field_validator("game")
    @classmethod
    def _a_named_game(cls, name: str) -> str:
        return name and named_game(name).name

    @model_validator(mode="after")
    def _one_length(self) -> Self:
        if self.ms is not None and self.hands is not None:
            raise SettingError(("hands",), "A level lasts minutes or hands, not both.")
        return self

    @classmethod
    def spelling_out(cls, level: Level) -> "LevelPlan":
        """A listing that gives this very level, whatever the other settings are."""
        game = level.game
        rules = {key: getattr(game, key) for key in SETTINGS}
        lengths = {"ms": level.ms, "hands": level.hands, "break_ms": level.break_ms}
        return cls.model_validate({"game": game.name, "rules": rules, **lengths, **asdict(level.stakes)})

    @property
    def stated(self) -> dict[str, int]:
        return {name: amount for name in STAKE_NAMES if (amount := getattr(self, name)) is not None}


def _a_rise(rise: float) -> float:
    if not 1.05 <= rise <= 100:
        raise BadInput(f"It is a factor from 1.05 to 100, so that every tournament ends, and not {rise:g}.")
    return rise


class Structure(Section):
    """What holds for every level that does not say otherwise."""

    level_ms: LevelMs | None = None
    level_hands: LevelHands | None = None
    rise: Annotated[float, Limits(_a_rise, "From 1.05 to 100")] | None = None  # none for fast pace's steps
    break_every: Annotated[int, between(0, MOST_LEVELS)] = 0
    break_ms: BreakMs = 5 * MINUTE_MS

    @model_validator(mode="after")
    def _one_length(self) -> Self:
        if self.level_ms is not None and self.level_hands is not None:
            raise SettingError(("level_hands",), "A level lasts minutes or hands, not both.")
        return self
