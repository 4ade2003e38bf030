"""A game is data: the settings, the named games, and the mixes that a pack can serve."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any

from poque.errors import BadInput, nearest
from poque.rules.cards import PACKS, Card, pack_cards
from poque.words import plain_word

ROUNDS = {"flat": 1, "draw": 2, "stud": 4}  # of betting
FORMS = tuple(ROUNDS)
OPENINGS = ("age", "blinds", "ante", "jacks", "forced-jacks")
LIMITS = ("spread", "fixed", "pot", "none")
FIRST_DEALERS = ("low-card", "high-card", "first-jack")
MOST_SEATS = 8
MOST_MISHAPS = 0.2

_LOWEST = ("nothing", "pair", "two-pair")
_KEPT = (*_LOWEST, "three-of-a-kind", "full-house", "four-of-a-kind")
CATEGORIES = (*_KEPT, "straight", "flush", "straight-flush", "royal")
_LOW_STRAIGHTS = (*_LOWEST, "straight", "three-of-a-kind", "flush", "full-house", "four-of-a-kind")
RANKINGS = {
    "sets": (*_KEPT, "royal"),
    "no-straights": (*_LOWEST, "three-of-a-kind", "flush", "full-house", "four-of-a-kind"),
    "low-straights": _LOW_STRAIGHTS,
    "low-straights-1872": (*_LOW_STRAIGHTS, "straight-flush"),
    "modern": (
        *_LOWEST,
        *("three-of-a-kind", "straight", "flush", "full-house", "four-of-a-kind", "straight-flush"),
    ),
}


@dataclass(frozen=True)
class Game:
    """Every setting spelled out. Make one with `named_game`, which checks it."""

    name: str
    pack: str
    ranking: tuple[str, ...]  # weakest first, without the joker's five-of-a-kind
    form: str
    opening: str
    low_ace: bool
    raise_cap: int | None
    limit: str = "spread"
    joker: bool = False
    check: bool = False
    straddle: bool = False
    age_leads: bool = False
    age_chooses: bool = False
    mishaps: float = 0.0
    first_dealer: str = "low-card"

    @cached_property
    def cards(self) -> frozenset[Card]:
        return pack_cards(self.pack, joker=self.joker)

    @cached_property
    def needs_openers(self) -> bool:
        return self.opening in ("jacks", "forced-jacks")

    @cached_property
    def has_straddle(self) -> bool:
        return self.opening == "age" and self.straddle

    @cached_property
    def has_choice_of_blind(self) -> bool:
        return self.opening == "age" and self.age_chooses and self.limit == "spread"

    @cached_property
    def spare_cards(self) -> int:
        """The stock that the draw needs; with jacks the opener's discard is lost to the reshuffle."""
        return 0 if self.form != "draw" else 11 if self.needs_openers else 6

    @cached_property
    def max_seats(self) -> int:
        return min(MOST_SEATS, (len(self.cards) - self.spare_cards) // 5)

    @property
    def default_seats(self) -> int:
        return min(self.max_seats, {"eight-handed": 8, "twenty-card": 4}.get(self.name, 6))

    def check_seats(self, seats: int) -> None:
        if seats < 2:
            raise BadInput(f"A game needs at least 2 players, not {seats}.")
        if seats > MOST_SEATS:
            raise BadInput(f"No table seats more than {MOST_SEATS}, so not {seats}.")
        if seats > self.max_seats:
            stock = f" and a stock of {self.spare_cards} to draw from" if self.spare_cards else ""
            fits = f"seats at most {self.max_seats}" if self.max_seats > 1 else "cannot be played"
            raise BadInput(
                f"{seats} players need {5 * seats + self.spare_cards} cards (five each{stock}), but the "
                f"{self.pack} pack has {len(self.cards)}: {self.name} with these settings {fits}."
            )

    @property
    def overrides(self) -> dict[str, Any]:
        """The fewest settings, as TOML values, with which `named_game` makes this game again."""
        named = GAMES[self.name]
        changed = {key: getattr(self, key) for key in SETTINGS if key not in _DEPENDENT}
        changed = {key: value for key, value in changed.items() if value != getattr(named, key)}
        for key, default in _dependent_defaults(self.pack, self.limit).items():
            if (value := getattr(self, key)) != default:
                changed[key] = "none" if value is None else value
        if "ranking" in changed:
            changed["ranking"] = self.ranking_name or list(self.ranking)
        return changed

    @property
    def ranking_name(self) -> str | None:
        return next((name for name, ranking in RANKINGS.items() if ranking == self.ranking), None)


_DEPENDENT = ("low_ace", "raise_cap")


def _dependent_defaults(pack: str, limit: str) -> dict[str, Any]:
    return {"low_ace": pack in ("full", "sixty"), "raise_cap": 4 if limit == "fixed" else None}


def _game(name: str, pack: str, ranking: str, form: str, opening: str, **others: Any) -> Game:
    defaults = _dependent_defaults(pack, others.get("limit", "spread"))
    return Game(name, pack, RANKINGS[ranking], form, opening, **defaults, **others)


_JACK = "first-jack"
GAMES = {
    game.name: game
    for game in (
        _game("twenty-card", "twenty", "sets", "flat", "age"),
        _game("bluff", "full", "no-straights", "flat", "age"),
        _game("draw-1858", "full", "no-straights", "draw", "age", age_leads=True),
        _game("draw-1864", "full", "low-straights", "draw", "age", straddle=True, first_dealer=_JACK),
        _game("draw-1872", "full", "low-straights-1872", "draw", "age", straddle=True, first_dealer=_JACK),
        _game("draw-1895", "full", "modern", "draw", "age", straddle=True, age_chooses=True),
        _game("jackpot-1870", "full", "no-straights", "draw", "forced-jacks"),
        _game("all-jacks", "full", "modern", "draw", "jacks", check=True, first_dealer=_JACK),
        _game("stud-1864", "full", "no-straights", "stud", "ante", check=True),
        _game("jokers-wild", "full", "modern", "draw", "age", joker=True, straddle=True, first_dealer=_JACK),
        _game("stripped", "stripped", "modern", "draw", "age", straddle=True, first_dealer=_JACK),
        _game("eight-handed", "sixty", "modern", "draw", "jacks", check=True, first_dealer=_JACK),
        _game("modern-draw", "full", "modern", "draw", "blinds", check=True, limit="none"),
        _game("modern-stud", "full", "modern", "stud", "ante", check=True, limit="fixed"),
    )
}


def named_game(name: str, overrides: Mapping[str, object] | None = None) -> Game:
    """A named game with some settings changed, each given as a TOML value or as text. Raises BadInput."""
    game = GAMES.get(name) or GAMES.get(plain_word(name))
    if game is None:
        raise BadInput(f"There is no game {name[:40]!r}.{nearest(name[:40], GAMES)}")
    if not overrides:
        return game
    settings: dict[str, Any] = {}
    for typed, value in overrides.items():
        key = plain_word(typed).replace("-", "_")
        if key not in SETTINGS:
            raise BadInput(f"There is no setting {typed[:40]!r}.{nearest(typed[:40], SETTINGS)}")
        if key in settings:
            raise BadInput(f"The setting {key} is given twice.")
        settings[key] = SETTINGS[key](key, value)
    defaults = _dependent_defaults(settings.get("pack", game.pack), settings.get("limit", game.limit))
    game = replace(game, **(defaults | settings))
    game.check_seats(2)
    return game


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
    if missing := [category for category in _KEPT if category not in ranking]:
        raise BadInput(f"A ranking must keep {' and '.join(missing)}.")
    return ranking


SETTINGS: dict[str, Callable[[str, object], object]] = {
    "pack": _one_of(*PACKS),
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
}
