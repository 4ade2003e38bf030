"""A tournament's levels with nothing left to a default, so that no later release can alter them."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, replace

from poque.errors import BadInput
from poque.plan import stakes
from poque.plan.fields import MOST_LEVELS, SettingError
from poque.plan.levels import Level, LevelPlan, Structure
from poque.rules.games import Game
from poque.rules.stakes import Stakes

# Makes a game of its name and overrides. Raises BadInput.
Games = Callable[[str, Mapping[str, str]], Game]

_UNLISTED = LevelPlan()


@dataclass(frozen=True, slots=True)
class ResolvedLevels:
    game: Game  # the tournament's own
    opening_unit: int
    listed: tuple[Level, ...] = ()
    base: int = 0  # the last listed level that states any stakes; later ones rise from it
    played: tuple[Level, ...] = ()  # the first levels as they were before an edit in play; they never recur

    @property
    def games(self) -> list[Game]:
        coming = [level.game for level in self.listed] or [self.game]
        return [*(level.game for level in self.played), *coming]

    def level(self, number: int, structure: Structure) -> Level:
        if number <= len(self.played):
            return self.played[number - 1]
        if number <= len(self.listed):
            return self.listed[number - 1]
        game = self.listed[(number - 1) % len(self.listed)].game if self.listed else self.game
        return self._following(number, game, _UNLISTED, structure)

    def listing(
        self, levels: Sequence[LevelPlan], rules: Mapping[str, str], structure: Structure, games: Games
    ) -> "ResolvedLevels":
        """These levels in place of the listed ones. `rules` are the tournament's. Raises SettingError."""
        if len(levels) > MOST_LEVELS:
            raise SettingError(("levels",), f"At most {MOST_LEVELS} can be listed, not {len(levels):,}.")
        resolved = replace(self, listed=(), base=0)
        for number, listed in enumerate(levels, 1):
            try:
                level = resolved._following(number, self._game_of(listed, rules, games), listed, structure)
                level.stakes.check(level.game)
            except BadInput as error:
                raise SettingError(("levels", number - 1), str(error)) from None
            base = number if listed.stated else resolved.base
            resolved = replace(resolved, listed=(*resolved.listed, level), base=base)
        return resolved

    def _game_of(self, listed: LevelPlan, rules: Mapping[str, str], games: Games) -> Game:
        if listed.game not in ("", self.game.name):
            return games(listed.game, listed.rules)
        return games(self.game.name, {**rules, **listed.rules}) if listed.rules else self.game

    def _following(self, number: int, game: Game, listed: LevelPlan, structure: Structure) -> Level:
        ms, hands = structure.level_ms, structure.level_hands
        if listed.ms or listed.hands:
            ms, hands = listed.ms, listed.hands
        break_ms = listed.break_ms
        if break_ms is None:
            every = structure.break_every
            break_ms = structure.break_ms if every and number % every == 0 else 0
        stated = listed.stated
        amounts = stakes.completed(game, stated) if stated else self._risen(number, game, structure.rise)
        return Level(number, game, amounts, ms, hands, break_ms)

    def _risen(self, number: int, game: Game, rise: float | None) -> Stakes:
        weight = stakes.weight(game)
        if not self.base:
            return stakes.stakes_for(game, stakes.risen(weight * self.opening_unit, number - 1, rise))
        base = self.listed[self.base - 1]
        base_unit = stakes.unit_of(base.game, base.stakes)
        unit = stakes.risen(max(1, base_unit * weight // stakes.weight(base.game)), number - self.base, rise)
        if stakes.staked_alike(game, base.game):
            return stakes.scaled(base.stakes, base_unit, unit)
        return stakes.stakes_for(game, unit)
