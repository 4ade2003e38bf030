"""A game is data: a row of the table of games, with an organiser's settings."""

from collections.abc import Mapping
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any

from poque.errors import BadInput, nearest
from poque.rules.cards import Card, pack_cards
from poque.rules.game_table import FORMS, OTHER_NAMES, RANKINGS, VARIANTS, Variant
from poque.rules.settings import SETTINGS, as_text
from poque.words import plain_word

MOST_SEATS = max(variant.most_seats for variant in VARIANTS.values())


@dataclass(frozen=True)
class Game:
    """Every setting spelled out. Make one with `named_game`, which checks it.

    The SDK hands it to strategies, so its attributes are public. Its streets are not: see `variant_of`.
    """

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
    big_blind_ante: bool = False

    def __hash__(self) -> int:
        # Every hand looks its game up, and few games share a name.
        return hash(self.name)

    @cached_property
    def _variant(self) -> Variant:
        row = VARIANTS[self.name]
        return row if self.form == row.form.name else replace(row, form=FORMS[self.form])

    @cached_property
    def cards(self) -> frozenset[Card]:
        return pack_cards(self.pack, joker=self.joker)

    @cached_property
    def contests(self) -> tuple[str, ...]:
        """What wins the pot, or each half of it: ("high",), ("high", "eight-low") and so on."""
        return tuple(contest.name for contest in self._variant.contests)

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
        """What the board and the draws need; with jacks the opener's discards are lost to the reshuffle."""
        form = self._variant.form
        lost = form.draws * form.cards_each if self.needs_openers else 0
        return form.board_cards + form.common_cards + (form.cards_each + 1 + lost if form.draws else 0)

    @cached_property
    def _cards_a_seat(self) -> int:
        return self._variant.form.cards_each - self._variant.form.common_cards

    @cached_property
    def max_seats(self) -> int:
        return min(self._variant.most_seats, (len(self.cards) - self.spare_cards) // self._cards_a_seat)

    @property
    def default_seats(self) -> int:
        return min(self.max_seats, self._variant.usual_seats)

    def check_seats(self, seats: int) -> None:
        if seats < 2:
            raise BadInput(f"A game needs at least 2 players, not {seats}.")
        if seats > (most := self._variant.most_seats):
            raise BadInput(f"No table of {self.name} seats more than {most}, so not {seats}.")
        if seats > self.max_seats:
            each, spare = self._cards_a_seat, self.spare_cards
            stock = f" and a stock of {spare} to draw from" if spare else ""
            fits = f"seats at most {self.max_seats}" if self.max_seats > 1 else "cannot be played"
            raise BadInput(
                f"{seats} players need {each * seats + spare} cards ({each} each{stock}), but the "
                f"{self.pack} pack has {len(self.cards)}: {self.name} with these settings {fits}."
            )

    @property
    def overrides(self) -> dict[str, Any]:
        """The fewest settings, as TOML values, with which `named_game` makes this game again."""
        named = _with_settings(self.name, {})
        implied = _with_settings(self.name, {"pack": self.pack, "limit": self.limit})
        changed = {
            key: value
            for key in sorted(SETTINGS, key=_DEPENDENT.__contains__)
            if (value := getattr(self, key)) != getattr(implied if key in _DEPENDENT else named, key)
        }
        if "ranking" in changed:
            changed["ranking"] = self.ranking_name or list(self.ranking)
        return {key: "none" if value is None else value for key, value in changed.items()}

    @property
    def ranking_name(self) -> str | None:
        return next((name for name, ranking in RANKINGS.items() if ranking == self.ranking), None)


def variant_of(game: Game) -> Variant:
    """Its streets, its contests and its rulebook."""
    return game._variant


def _hint(typed: str) -> str:
    word = plain_word(typed).replace("'", "").replace(".", "")
    if word in ("horse", "mix", "mixed", "8-game", "eight-game"):
        return " To mix games in a tournament, name one in each of its levels."
    meant = next((name for name, others in OTHER_NAMES.items() if word in others), typed)
    return nearest(meant, VARIANTS) or " `poque games` lists them."


def named_game(name: str, overrides: Mapping[str, object] | None = None) -> Game:
    """A named game with some settings changed, each given as a TOML value or as text. Raises BadInput."""
    if (known := plain_word(name)) not in VARIANTS:
        raise BadInput(f"There is no game {name[:40]!r}.{_hint(name[:40])}")
    named = GAMES.get(known) or _with_settings(known, {})
    if not overrides:
        return named
    settings: dict[str, Any] = {}
    for typed, value in overrides.items():
        key = plain_word(typed).replace("-", "_")
        if key not in SETTINGS:
            raise BadInput(f"There is no setting {typed[:40]!r}.{nearest(typed[:40], SETTINGS)}")
        if key in settings:
            raise BadInput(f"The setting {key} is given twice.")
        # Any setting may be spelled out as it stands, even one that no organiser could choose.
        own = getattr(named, key)
        settings[key] = own if as_text(value) == as_text(own) else SETTINGS[key](key, value)
        if settings[key] != own and (why_not := _why_not_change(named, key)):
            raise BadInput(f"{key} cannot be changed in {known}: {why_not}.")
    game = _with_settings(known, settings)
    game.check_seats(2)
    return game


# Their defaults follow from the pack and the limit.
_DEPENDENT = ("low_ace", "raise_cap")


def _with_settings(name: str, changes: Mapping[str, Any]) -> Game:
    row = VARIANTS[name]
    settings = {"form": row.form.name, **row.settings, **changes}
    settings.setdefault("low_ace", settings["pack"] in ("full", "sixty"))
    settings.setdefault(
        "raise_cap", row.rulebook.fixed_raise_cap if settings.get("limit") == "fixed" else None
    )
    return Game(name, **settings)


def _why_not_change(game: Game, key: str) -> str | None:
    changeable = variant_of(game).rulebook.settings
    if key not in changeable:
        return f"it is a setting of other games. Those of this one are {', '.join(changeable)}"
    if key == "limit" and game.opening == "bring-in":
        return "a bring-in needs a fixed limit"
    if key == "big_blind_ante" and game.opening != "blinds":
        return "it has no big blind"
    return None


GAMES = {name: _with_settings(name, {}) for name in VARIANTS}
