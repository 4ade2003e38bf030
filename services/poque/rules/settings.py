"""The settings of a game: what each may be, and how it is read from TOML or from text."""

from collections.abc import Callable

from poque.errors import BadInput, nearest
from poque.rules.game_table import FORMS, RANKINGS, SETS
from poque.words import plain_word

PERIOD_PACKS = ("twenty", "stripped", "full", "sixty")
OPENINGS = ("age", "blinds", "ante", "jacks", "forced-jacks")
LIMITS = ("spread", "fixed", "pot", "none")
FIRST_DEALERS = ("low-card", "high-card", "first-jack")
CATEGORIES = (*SETS, "straight", "flush", "straight-flush", "royal")
MOST_MISHAPS = 0.2


def as_text(value: object) -> str:
    """As the API carries a setting."""
    return ",".join(map(str, value)) if isinstance(value, list | tuple) else str(value).lower()


def _shown(value: object) -> str:
    return str(value).lower() if isinstance(value, bool) else repr(value)[:40]


def _one_of(*choices: str) -> Callable[[str, object], str]:
    def read(key: str, value: object) -> str:
        if isinstance(value, str) and plain_word(value) in choices:
            return plain_word(value)
        raise BadInput(f"{key} cannot be {_shown(value)}.{nearest(str(value)[:40], choices)}")

    return read


def _flag(key: str, value: object) -> bool:
    if isinstance(value, bool):
        return value
    if isinstance(value, str) and plain_word(value) in ("true", "false"):
        return plain_word(value) == "true"
    raise BadInput(f"{key} is true or false, not {_shown(value)}.")


def _raise_cap(key: str, value: object) -> int | None:
    text = str(value).strip().lower()
    if text == "none":
        return None
    if text.isascii() and text.isdigit() and len(text) < 10:
        return int(text)
    raise BadInput(f'{key} is a whole number from 0, or "none", not {_shown(value)}.')


def _mishaps(key: str, value: object) -> float:
    try:
        chance = float(str(value))
    except ValueError:
        chance = -1.0
    if not 0 <= chance <= MOST_MISHAPS:
        raise BadInput(f"{key} is a chance from 0 to {MOST_MISHAPS}, not {_shown(value)}.")
    return chance


def _ranking(key: str, value: object) -> tuple[str, ...]:
    if isinstance(value, str) and "," not in value:
        return RANKINGS[_one_of(*RANKINGS)(key, value)]
    listed = value.split(",") if isinstance(value, str) else value
    if not isinstance(listed, list | tuple):
        raise BadInput(f"{key} is a name or a list of categories, not {_shown(value)}.")
    if any(plain_word(str(category)) == "five-of-a-kind" for category in listed):
        raise BadInput("A ranking does not list five-of-a-kind: the joker adds it on top.")
    ranking = tuple(_one_of(*CATEGORIES)("A category of the ranking", category) for category in listed)
    if twice := [category for category in CATEGORIES if ranking.count(category) > 1]:
        raise BadInput(f"The ranking lists {twice[0]} twice.")
    if ranking[:2] != ("nothing", "pair"):
        raise BadInput("A ranking lists its categories weakest first, and starts with nothing and pair.")
    if missing := [category for category in SETS if category not in ranking]:
        raise BadInput(f"A ranking must keep {' and '.join(missing)}.")
    return ranking


SETTINGS: dict[str, Callable[[str, object], object]] = {
    "pack": _one_of(*PERIOD_PACKS),
    "joker": _flag,
    "low_ace": _flag,
    "ranking": _ranking,
    "form": _one_of(*FORMS),
    "opening": _one_of(*OPENINGS),
    "limit": _one_of(*LIMITS),
    "raise_cap": _raise_cap,
    "check": _flag,
    "straddle": _flag,
    "age_leads": _flag,
    "age_chooses": _flag,
    "mishaps": _mishaps,
    "first_dealer": _one_of(*FIRST_DEALERS),
    "big_blind_ante": _flag,
}
