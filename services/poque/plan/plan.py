"""All the settings of one tournament."""

from collections.abc import Mapping, Sequence
from functools import lru_cache
from typing import Annotated, Any, Literal, Self

from pydantic import ValidationError, field_validator, model_validator

from poque.errors import BadInput
from poque.plan import stakes
from poque.plan.defaults import STACK, with_defaults
from poque.plan.fields import (
    DAY_MS,
    MOST_LEVELS,
    Chips,
    Name,
    Place,
    Section,
    SettingError,
    lasting,
    one_of,
    text_of,
)
from poque.plan.levels import Level, LevelPlan, Rules, Structure
from poque.plan.prizes import Prizes
from poque.plan.schedule import Schedule
from poque.plan.sections import AddOn, Clock, Entries, HouseBots, Rebuys, Scoring
from poque.rules.games import Game, named_game
from poque.rules.stakes import Stakes

_UNLISTED = LevelPlan()


class Plan(Section):
    """Make one with `make_plan`, which needs only the name and the game."""

    name: Name
    game: str
    rules: Rules = {}  # noqa: RUF012 (pydantic copies defaults)
    description: Annotated[str, text_of(0, 2000)] = ""
    pace: Annotated[Literal["human", "fast"], one_of("human", "fast")] = "human"
    seats: int = 0  # if not stated, the most that is usual in every game played
    stack: Chips = STACK
    seating: Annotated[
        Literal["random", "first-jack", "high-card"], one_of("random", "first-jack", "high-card")
    ] = "random"
    reseat_ms: Annotated[int, lasting(10, DAY_MS)] | None = None
    schedule: Schedule = Schedule()
    entries: Entries
    house_bots: HouseBots = HouseBots()
    clock: Clock
    structure: Structure
    levels: tuple[LevelPlan, ...] = ()
    prizes: Prizes = Prizes()
    rebuys: Rebuys | None = None
    add_on: AddOn | None = None
    series: Scoring = Scoring()

    def level(self, number: int) -> Level:
        """Any level from 1 on. After the listed ones their games come round again, at rising stakes."""
        listed = self.levels[number - 1] if number <= len(self.levels) else _UNLISTED
        game = self._game_at(number)
        ms, hands = self.structure.level_ms, self.structure.level_hands
        if listed.ms or listed.hands:
            ms, hands = listed.ms, listed.hands
        break_ms = listed.break_ms
        if break_ms is None:
            every = self.structure.break_every
            break_ms = self.structure.break_ms if every and number % every == 0 else 0
        return Level(number, game, self._stakes_at(number, game), ms, hands, break_ms)

    def next_break_level(self, number: int) -> int | None:
        """The first level from this one on that a break follows."""
        last = max(number, len(self.levels) + 1) + self.structure.break_every
        return next((later for later in range(number, last) if self.level(later).break_ms), None)

    def changed(self, **settings: Any) -> "Plan":
        """A copy with whole settings or sections replaced, checked again. Raises SettingError."""
        return make_plan(dict(self) | settings)

    def with_levels(self, first: int, levels: Sequence[LevelPlan | Mapping[str, Any]]) -> "Plan":
        """A copy with other levels from `first` on. Those before it stay exactly as they are."""
        if not 1 <= first <= MOST_LEVELS:
            raise SettingError(("levels",), f"Only levels 1 to {MOST_LEVELS} can be listed, not {first}.")
        kept = [LevelPlan.spelling_out(self.level(number)) for number in range(1, first)]
        return self.changed(levels=(*kept, *levels))

    def _game_at(self, number: int) -> Game:
        listed = self.levels[(number - 1) % len(self.levels)] if self.levels else _UNLISTED
        name = listed.game or self.game
        rules = self.rules | listed.rules if name == self.game else listed.rules
        return _named_game(name, tuple(rules.items()))

    def _stakes_at(self, number: int, game: Game) -> Stakes:
        """The stakes rise from those of the latest level that states any."""
        rise = self.structure.rise
        for base in range(min(number, len(self.levels)), 0, -1):
            if stated := self.levels[base - 1].stated:
                base_game = self._game_at(base)
                base_stakes = stakes.completed(base_game, stated)
                if base == number:
                    return base_stakes
                base_unit = stakes.unit_of(base_game, base_stakes)
                unit = stakes.risen(base_unit, number - base, rise)
                if (game.opening, game.limit) == (base_game.opening, base_game.limit):
                    return stakes.scaled(base_stakes, base_unit, unit)
                return stakes.stakes_for(game, unit)
        return stakes.stakes_for(
            game, stakes.risen(stakes.opening_unit(self.stack, self.pace), number - 1, rise)
        )

    @model_validator(mode="before")
    @classmethod
    def _with_defaults(cls, settings: Any) -> Any:
        return with_defaults(settings) if isinstance(settings, Mapping) else settings

    @field_validator("game")
    @classmethod
    def _a_named_game(cls, name: str) -> str:
        return named_game(name).name

    @model_validator(mode="after")
    def _playable(self) -> Self:
        self._check_seats(self._checked_games())
        self._check_field()
        if self.add_on and not self.rebuys:
            raise SettingError(
                ("add_on",),
                "The add-on comes when the rebuys end. Add rebuys, with most = 0 if you want none.",
            )
        if self.pace == "fast" and self.clock.between_hands_ms:
            raise SettingError(("clock", "between_hands_ms"), "Fast pace never waits between hands.")
        return self

    def _checked_games(self) -> list[Game]:
        if len(self.levels) > MOST_LEVELS:
            raise SettingError(("levels",), f"At most {MOST_LEVELS} can be listed, not {len(self.levels):,}.")
        games = []
        place: Place = ("rules",)
        try:
            own_game = _named_game(self.game, tuple(self.rules.items()))
            for index in range(len(self.levels)):
                place = ("levels", index)
                level = self.level(index + 1)
                level.stakes.check(level.game)
                games.append(level.game)
        except BadInput as error:
            raise SettingError(place, str(error)) from None
        return games or [own_game]

    def _check_seats(self, games: list[Game]) -> None:
        if "seats" not in self.model_fields_set:
            self._settle("seats", min(game.default_seats for game in games))
        try:
            min(games, key=lambda game: game.max_seats).check_seats(self.seats)
        except BadInput as error:
            raise SettingError(("seats",), str(error)) from None

    def _check_field(self) -> None:
        entries, bots = self.entries, sum(self.house_bots.counts.values())
        if self.schedule.when_full and "most" not in entries.model_fields_set:
            listed = len({*entries.invited, *entries.roster}) + bots
            full = listed if entries.invitation_only else self.seats
            most = max(full, entries.least, self.house_bots.fill_to, len(entries.roster) + bots)
            self._settle("entries", entries.model_copy(update={"most": min(most, entries.most)}))
        most = self.entries.most
        for place, players in (
            (("entries", "roster"), len(entries.roster)),
            (("house_bots", "counts"), len(entries.roster) + bots),
            (("house_bots", "fill_to"), self.house_bots.fill_to),
        ):
            if players > most:
                raise SettingError(place, f"That makes {players:,} entrants, but at most {most:,} may enter.")
        if self.schedule.cron and self.schedule.when_full and len(entries.roster) + bots >= most:
            cause = "The roster and the house bots fill every occurrence, so all would start at once."
            raise SettingError(("schedule", "when_full"), cause)

    def _settle(self, setting: str, value: object) -> None:
        """Fill in a default that could not be known until the other settings were checked."""
        object.__setattr__(self, setting, value)


def make_plan(settings: Mapping[str, Any]) -> Plan:
    """Check settings, given by the names of Plan's fields, and fill in the rest. Raises SettingError."""
    try:
        return Plan.model_validate(settings)
    except ValidationError as invalid:
        first = invalid.errors()[0]
        place = tuple(step for step in first["loc"] if step != "[key]")
        error = first.get("ctx", {}).get("error")
        if isinstance(error, SettingError):
            raise SettingError(place + error.place, error.cause) from None
        cause = "It is required." if first["type"] == "missing" else str(error or f"{first['msg']}.")
        raise SettingError(place, cause) from None


@lru_cache(maxsize=256)
def _named_game(name: str, rules: tuple[tuple[str, str], ...]) -> Game:
    return named_game(name, dict(rules))
