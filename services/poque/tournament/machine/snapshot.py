"""A tournament's whole state to and from its stored shape. It holds the secret seed."""

from functools import lru_cache
from typing import Any

import msgspec
from msgspec.structs import asdict

from poque.plan import Plan, league, levels, prizes, satellite, schedule, sections
from poque.plan.resolved import ResolvedLevels
from poque.rules.games import Game, named_game
from poque.rules.stakes import Stakes
from poque.rules.versions import known_version
from poque.stored import envelope, shapes
from poque.tournament.machine.state import Tournament


def dump(t: Tournament) -> bytes:
    return envelope.encode(msgspec.convert(t, shapes.Tournament, from_attributes=True))


def load(snapshot: bytes) -> Tournament:
    """Raises a Refusal that says what cannot be read."""
    stored = envelope.decode(snapshot)
    known_version(stored.rules_version)
    return msgspec.convert(stored, Tournament, from_attributes=True, dec_hook=lambda _, plan: _rebuilt(plan))


@lru_cache(maxsize=256)
def _game(name: str, **settings: object) -> Game:
    return named_game(name, {key: "none" if value is None else value for key, value in settings.items()})


# A stored plan is not checked again, for that would hold it to today's defaults and limits.
_PLAN_PARTS: dict[type, Any] = {
    shapes.Plan: Plan.as_stored,
    shapes.League: league.League.model_construct,
    shapes.Schedule: schedule.Schedule.model_construct,
    shapes.Entries: sections.Entries.model_construct,
    shapes.Member: sections.Member.model_construct,
    shapes.HouseBots: sections.HouseBots.model_construct,
    shapes.Chat: sections.Chat.model_construct,
    shapes.TurnClock: sections.Clock.model_construct,
    shapes.Structure: levels.Structure.model_construct,
    shapes.LevelPlan: levels.LevelPlan.model_construct,
    shapes.Prizes: prizes.Prizes.model_construct,
    shapes.FieldShares: prizes.FieldShares.model_construct,
    shapes.Satellite: satellite.Satellite.model_construct,
    shapes.Rebuys: sections.Rebuys.model_construct,
    shapes.AddOn: sections.AddOn.model_construct,
    shapes.SeasonChoice: sections.SeasonChoice.model_construct,
    shapes.Scoring: sections.Scoring.model_construct,
    shapes.ResolvedLevels: ResolvedLevels,
    shapes.Level: levels.Level,
    shapes.Stakes: Stakes,
    shapes.Game: _game,
}


def _rebuilt(part: Any) -> Any:
    if isinstance(part, tuple):
        return tuple(map(_rebuilt, part))
    if isinstance(part, shapes.Shape):
        return _PLAN_PARTS[type(part)](**{name: _rebuilt(value) for name, value in asdict(part).items()})
    return part
