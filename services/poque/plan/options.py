"""What each setting may be, read off the plan's own checks so that a form cannot disagree with them."""

from collections.abc import Iterator
from functools import cache
from typing import Literal, NamedTuple, get_args, get_origin

from poque.errors import BadInput
from poque.plan.fields import Limits, Section
from poque.plan.plan import Plan
from poque.plan.schedule import zone_names
from poque.rules import settings
from poque.rules.game_table import FORMS, RANKINGS, VARIANTS
from poque.rules.games import MOST_SEATS, Game, named_game, variant_of

_FLAGS = ("joker", "low_ace", "check", "straddle", "age_leads", "age_chooses", "big_blind_ante")
_RULE_CHOICES = {
    "pack": settings.PERIOD_PACKS,
    "ranking": tuple(RANKINGS),
    "form": tuple(FORMS),
    "opening": settings.OPENINGS,
    "limit": settings.LIMITS,
    "first_dealer": settings.FIRST_DEALERS,
    **dict.fromkeys(_FLAGS, ("true", "false")),
}
_RULE_LIMITS = {"raise_cap": 'A whole number, or "none"', "mishaps": f"From 0 to {settings.MOST_MISHAPS}"}


class Option(NamedTuple):
    place: tuple[str, ...]  # with no positions in lists
    choices: tuple[str, ...] = ()
    limits: str = ""


def options() -> Iterator[Option]:
    yield from _of_section(Plan, ())
    yield Option(("game",), tuple(VARIANTS))
    yield Option(("seats",), limits=f"From 2 to {MOST_SEATS}, as the game allows")
    yield Option(("schedule", "zone"), tuple(zone_names()))
    for key in settings.SETTINGS:
        yield Option(("rules", key), _RULE_CHOICES.get(key, ()), _RULE_LIMITS.get(key, ""))


def changeable_rules(game: Game) -> dict[str, str]:
    """Those that an organiser may change in this game, as they stand."""
    values = {
        key: getattr(game, key) for key in variant_of(game).rulebook.settings if _varies(game.name, key)
    }
    if "ranking" in values:
        values["ranking"] = game.ranking_name or game.ranking
    return {key: settings.as_text(value) for key, value in values.items()}


@cache
def _varies(game: str, key: str) -> bool:
    def is_taken(choice: str) -> bool:
        try:
            named_game(game, {key: choice})
        except BadInput:
            return False
        return True

    return key not in _RULE_CHOICES or sum(map(is_taken, _RULE_CHOICES[key])) > 1


def _of_section(section: type[Section], place: tuple[str, ...]) -> Iterator[Option]:
    for name, field in section.model_fields.items():
        for part in (*field.metadata, *_parts(field.annotation)):
            if isinstance(part, Limits):
                yield Option((*place, name), limits=part.words)
            elif get_origin(part) is Literal:
                yield Option((*place, name), get_args(part))
            elif not get_origin(part) and isinstance(part, type) and issubclass(part, Section):
                yield from _of_section(part, (*place, name))


def _parts(annotation: object) -> Iterator[object]:
    yield annotation
    for argument in get_args(annotation):
        yield from _parts(argument)
