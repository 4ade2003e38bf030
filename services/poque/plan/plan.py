"""All the settings of one tournament."""

from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import asdict, replace
from typing import Annotated, Any, Literal, Self, TypeVar

from pydantic import ValidationError, ValidationInfo, field_validator, model_validator

from poque.errors import BadInput
from poque.plan import stakes
from poque.plan.defaults import STACK, with_defaults
from poque.plan.fields import (
    DAY_MS,
    MOST_DESCRIPTION_CHARS,
    MOST_LEVELS,
    MOST_STACK,
    Chips,
    Name,
    Section,
    SettingError,
    lasting,
    one_of,
    text_of,
)
from poque.plan.formats import Format, check_format
from poque.plan.league import MATCH_SEATS, MOST_LEAGUE_ENTRANTS, League, usual_stakes
from poque.plan.levels import Level, LevelPlan, Rules, Structure
from poque.plan.prizes import Prizes
from poque.plan.resolved import Games, ResolvedLevels
from poque.plan.satellite import Satellite
from poque.plan.schedule import Schedule
from poque.plan.sections import AddOn, Chat, Clock, Entries, HouseBots, Rebuys, Scoring, SeasonChoice
from poque.rules.games import named_game

AnySection = TypeVar("AnySection", bound=Section)


class Plan(Section):
    """Make one with `make_plan`, which needs only the name and the game."""

    name: Name
    game: str
    rules: Rules = {}  # noqa: RUF012 (pydantic copies defaults)
    description: Annotated[str, text_of(0, MOST_DESCRIPTION_CHARS)] = ""
    notices: bool = True
    format: Format = "freezeout"
    league: League | None = None  # set in a league, and only there
    pace: Annotated[Literal["human", "fast"], one_of("human", "fast")] = "human"
    seats: int = 0  # if not stated, the most that is usual in every game played
    stack: Chips = STACK  # in a league, it follows from `league.stack`
    seating: Annotated[
        Literal["random", "first-jack", "high-card"], one_of("random", "first-jack", "high-card")
    ] = "random"
    reseat_ms: Annotated[int, lasting(10, DAY_MS)] | None = None
    schedule: Schedule = Schedule()
    entries: Entries
    house_bots: HouseBots = HouseBots()
    chat: Chat = Chat()
    clock: Clock
    structure: Structure
    levels: tuple[LevelPlan, ...] = ()
    prizes: Prizes = Prizes()
    satellite: Satellite | None = None
    rebuys: Rebuys | None = None
    add_on: AddOn | None = None
    series: Scoring = Scoring()
    season: SeasonChoice | None = None

    _resolved: ResolvedLevels

    @classmethod
    def as_stored(cls, resolved: ResolvedLevels, **settings: Any) -> "Plan":
        """A plan that was checked when it was made."""
        plan = cls.model_construct(**settings)
        plan._resolved = resolved
        return plan

    @property
    def resolved(self) -> ResolvedLevels:
        return self._resolved

    def level(self, number: int) -> Level:
        """Any level from 1 on. After the listed ones their games come round again, at rising stakes.

        A league has only the first, which lasts as long as a match.
        """
        if self.league:
            return replace(self._resolved.level(1, self.structure), hands=self.league.hands)
        return self._resolved.level(number, self.structure)

    @property
    def least_bet(self) -> int:
        """The unit of a league's stacks and scores (rule 9.3)."""
        opening = self.level(1).stakes
        return opening.big_blind or opening.min_bet

    def next_break_level(self, number: int) -> int | None:
        """The first level from this one on that a break follows."""
        last = max(number, len(self.levels) + 1, len(self._resolved.played) + 1) + self.structure.break_every
        return next((later for later in range(number, last) if self.level(later).break_ms), None)

    def changed(self, **settings: Any) -> "Plan":
        """A copy with whole settings or sections replaced, checked again. Raises SettingError."""
        return make_plan(dict(self) | settings)

    def with_levels(
        self, first: int, levels: Sequence[LevelPlan | Mapping[str, Any]], games: Games = named_game
    ) -> "Plan":
        """A copy with other levels from `first` on. All else stays exactly as it is. Raises SettingError."""
        _check_editable(first)
        own = replace(self._resolved, played=())
        kept = [LevelPlan.spelling_out(own.level(number, self.structure)) for number in range(1, first)]
        with _naming_the_setting():
            listed = _Listing.model_validate({"levels": (*kept, *levels)}).levels
        plan = self.model_copy(update={"levels": listed})
        resolved = own.listing(listed, self.rules, self.structure, games)
        plan._resolved = replace(resolved, played=self._resolved.played[: first - 1])
        plan._check_seats()
        return plan

    def with_later_levels_of(self, other: "Plan", first: int) -> "Plan":
        """A copy that plays the other's levels from `first` to the end. Raises SettingError.

        Stakes that no level states still follow from this plan's stack and pace.
        """
        shaping = {name: getattr(other, name) for name in ("game", "rules", "structure", "levels")}
        if all(getattr(self, name) == value for name, value in shaping.items()):
            return self
        _check_editable(first)
        plan = self.model_copy(update=shaping)
        plan._resolve(named_game)
        plan._resolved = replace(plan._resolved, played=tuple(map(self.level, range(1, first))))
        plan._check_seats()
        return plan

    def from_the_top(self) -> "Plan":
        """For a new round, whose first levels are as they were last edited, not as they were played."""
        if not self._resolved.played:
            return self
        plan = self.model_copy()
        plan._resolved = replace(self._resolved, played=())
        return plan

    def with_section(self, name: str, **settings: Any) -> "Plan":
        """A copy with settings of one section replaced, and only that checked. Raises SettingError."""
        section = getattr(self, name)
        with _naming_the_setting(name):
            return self.model_copy(update={name: section.model_validate(dict(section) | settings)})

    @model_validator(mode="before")
    @classmethod
    def _with_defaults(cls, settings: Any) -> Any:
        return with_defaults(settings) if isinstance(settings, Mapping) else settings

    @field_validator("game")
    @classmethod
    def _a_named_game(cls, name: str) -> str:
        return named_game(name).name

    @model_validator(mode="after")
    def _playable(self, info: ValidationInfo) -> Self:
        check_format(self)
        self._resolve(info.context or named_game)
        if self.league:
            self._settle_matches(self.league)
        elif "seats" not in self.model_fields_set:
            self._settle("seats", min(game.default_seats for game in self._resolved.games))
        self._check_seats()
        self._check_field()
        if self.add_on and not self.rebuys:
            raise SettingError(
                ("add_on",),
                "The add-on comes when the rebuys end. Add rebuys, with most = 0 if you want none.",
            )
        if self.pace == "fast" and self.clock.between_hands_ms:
            raise SettingError(("clock", "between_hands_ms"), "Fast pace never waits between hands.")
        return self

    def _resolve(self, games: Games) -> None:
        try:
            own_game = games(self.game, self.rules)
        except BadInput as error:
            raise SettingError(("rules",), str(error)) from None
        unlisted, levels = ResolvedLevels(own_game, stakes.opening_unit(self.stack, self.pace)), self.levels
        if self.league:
            # Its stack follows from its stakes, and not the other way round.
            unlisted = replace(unlisted, opening_unit=0)
            if not any(level.stated for level in levels):
                levels = (LevelPlan(**asdict(usual_stakes(own_game))),)
        self._resolved = unlisted.listing(levels, self.rules, self.structure, games)

    def _settle_matches(self, league: League) -> None:
        chips = league.stack * self.least_bet
        makes = f"{league.stack:,} least bets of {self.least_bet:,} make {chips:,} chips"
        if chips > MOST_STACK:
            raise SettingError(("league", "stack"), f"{makes}, but a stack has at most {MOST_STACK:,}.")
        if "stack" in self.model_fields_set and self.stack != chips:
            cause = f"In a league `league.stack` sets the stack, and its {makes}. Leave this out."
            raise SettingError(("stack",), cause)
        self._settle("stack", chips)
        self._settle("seats", MATCH_SEATS)

    def _check_seats(self) -> None:
        try:
            min(self._resolved.games, key=lambda game: game.max_seats).check_seats(self.seats)
        except BadInput as error:
            raise SettingError(("seats",), str(error)) from None

    def _check_field(self) -> None:
        entries, bots = self.entries, sum(self.house_bots.counts.values())
        if self.schedule.when_full and "most" not in entries.model_fields_set:
            listed = len({*entries.invited, *entries.roster}) + bots
            full = listed if entries.invitation_only else self.seats
            most = max(full, entries.least, self.house_bots.fill_to, len(entries.roster) + bots)
            self._settle("entries", entries.model_copy(update={"most": min(most, entries.most)}))
        if self.league and self.entries.most > MOST_LEAGUE_ENTRANTS:
            self._settle("entries", self.entries.model_copy(update={"most": MOST_LEAGUE_ENTRANTS}))
        most = self.entries.most
        for place, players in (
            (("entries", "roster"), len(entries.roster)),
            (("house_bots", "counts"), len(entries.roster) + bots),
            (("house_bots", "fill_to"), self.house_bots.fill_to),
        ):
            if players > most:
                raise SettingError(place, f"That makes {players:,} entrants, but at most {most:,} may enter.")
        if self.schedule.recurs and self.schedule.when_full and len(entries.roster) + bots >= most:
            cause = "The roster and the house bots fill every occurrence, so all would start at once."
            raise SettingError(("schedule", "when_full"), cause)

    def _settle(self, setting: str, value: object) -> None:
        """Fill in a default that could not be known until the other settings were checked."""
        object.__setattr__(self, setting, value)


class _Listing(Section):
    levels: tuple[LevelPlan, ...]


def _check_editable(level: int) -> None:
    if not 1 <= level <= MOST_LEVELS:
        raise SettingError(("levels",), f"Only levels 1 to {MOST_LEVELS} can be listed, not {level}.")


def checked(section: type[AnySection], settings: Mapping[str, Any]) -> AnySection:
    """Raises SettingError."""
    with _naming_the_setting():
        return section.model_validate(settings)


def make_plan(settings: Mapping[str, Any], games: Games = named_game) -> Plan:
    """Check settings, given by the names of Plan's fields, and fill in the rest. Raises SettingError."""
    with _naming_the_setting():
        return Plan.model_validate(settings, context=games)


@contextmanager
def _naming_the_setting(*within: str) -> Iterator[None]:
    try:
        yield
    except ValidationError as invalid:
        first = invalid.errors()[0]
        place = (*within, *(step for step in first["loc"] if step != "[key]"))
        error = first.get("ctx", {}).get("error")
        if isinstance(error, SettingError):
            raise SettingError(place + error.place, error.cause) from None
        cause = "It is required." if first["type"] == "missing" else str(error or f"{first['msg']}.")
        raise SettingError(place, cause) from None
