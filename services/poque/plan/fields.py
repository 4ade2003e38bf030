"""The limits of a tournament, and the kinds of value that its settings take."""

from dataclasses import dataclass
from typing import Annotated

from pydantic import AfterValidator, BaseModel, BeforeValidator, ConfigDict

from poque.errors import BadInput, nearest
from poque.words import counted, plain_word

# With these limits every sum of chips or points stays under 2**53, which any client can count exactly.
MOST_ENTRANTS = 50_000
MOST_STACK = 10**9
MOST_POINTS = 10**9
MOST_PURCHASES = 20
MOST_STAKE = 10**15
MOST_LEVELS = 200
MOST_NAME_CHARS = 100
MOST_DESCRIPTION_CHARS = 2000

SECOND_MS = 1000
MINUTE_MS = 60 * SECOND_MS
HOUR_MS = 60 * MINUTE_MS
DAY_MS = 24 * HOUR_MS

Place = tuple[str | int, ...]


class SettingError(BadInput):
    """A setting that cannot be played, and where it is: ("levels", 2, "ante") is the third level's ante."""

    def __init__(self, place: Place, cause: str) -> None:
        self.place = place
        self.cause = cause
        super().__init__(f"{spell_place(place)}: {cause}" if place else cause)


class Section(BaseModel):
    model_config = ConfigDict(frozen=True, extra="forbid", allow_inf_nan=False, defer_build=True)


@dataclass(frozen=True)
class Limits(AfterValidator):
    """A check that can be told before it fails."""

    words: str


def spell_place(place: Place) -> str:
    steps = (f"[{step + 1}]" if isinstance(step, int) else f".{step.removesuffix('_ms')}" for step in place)
    return "".join(steps).lstrip(".")


def spell_ms(ms: int) -> str:
    """A length of time in its largest whole unit, such as "90 seconds"."""
    for unit, unit_ms in (("day", DAY_MS), ("hour", HOUR_MS), ("minute", MINUTE_MS)):
        if ms and ms % unit_ms == 0:
            return counted(ms // unit_ms, unit)
    return counted(ms // SECOND_MS, "second") if ms % SECOND_MS == 0 else f"{ms / SECOND_MS} seconds"


def between(least: int, most: int) -> Limits:
    def check(value: int) -> int:
        if not least <= value <= most:
            raise BadInput(f"It must be from {least:,} to {most:,}, not {value:,}.")
        return value

    return Limits(check, f"From {least:,} to {most:,}")


def lasting(least_ms: int, most_ms: int) -> Limits:
    def check(ms: int) -> int:
        if not least_ms <= ms <= most_ms:
            raise BadInput(
                f"It must be from {spell_ms(least_ms)} to {spell_ms(most_ms)}, not {spell_ms(ms)}."
            )
        return ms

    return Limits(check, f"From {spell_ms(least_ms)} to {spell_ms(most_ms)}")


def text_of(least: int, most: int) -> Limits:
    def check(text: str) -> str:
        text = text.strip()
        if len(text) < least:
            raise BadInput("It may not be empty.")
        if len(text) > most:
            raise BadInput(f"It may have at most {most:,} characters, not {len(text):,}.")
        return text

    return Limits(check, f"At most {most:,} characters")


def one_of(*choices: str) -> BeforeValidator:
    def read(value: object) -> str:
        word = plain_word(str(value))
        if word not in choices:
            raise BadInput(f"It cannot be {word[:40]!r}.{nearest(word[:40], choices)}")
        return word

    return BeforeValidator(read)


Chips = Annotated[int, between(1, MOST_STACK)]
Points = Annotated[int, between(0, MOST_POINTS)]
Name = Annotated[str, text_of(1, MOST_NAME_CHARS)]
