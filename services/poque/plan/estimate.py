"""About how long a tournament lasts: a rule of thumb. docs/tournament-length.md tries it on bots' play."""

import math
from dataclasses import dataclass

from poque.plan.fields import SECOND_MS
from poque.plan.league import match_count
from poque.plan.levels import Level
from poque.plan.plan import Plan
from poque.plan.rounds import round_sizes, table_sizes
from poque.plan.stakes import unit_of
from poque.rules.games import variant_of

# A hand puts out a share of the field: the swing, over a power of the units in an average stack.
_SWING = {"fixed": 0.22, "spread": 0.38, "pot": 0.7, "none": 1.0}
_STEEPNESS = 1.15
_MOST_OUT = 0.45
# Of each player dealt in: on the first street or a draw, and on any other.
_TURNS, _LATER_TURNS = 0.9, 1.6 / 3
TURN_MS = {"human": 5 * SECOND_MS, "fast": 1}
_MOST_LEVELS = 2000


@dataclass(frozen=True)
class Estimate:
    levels: int  # the level in which it ends
    hands: int  # at a table that lasts from start to finish
    ms: int  # breaks included; at fast pace it depends on the machine far more than on the plan


def estimate(plan: Plan, entrants: int, winners: int = 1) -> Estimate:
    """Rebuys and re-entries are left out. In a shootout, each round lasts as long as its fullest table."""
    if league := plan.league:
        # Bots answer at once, and all the matches share the platform.
        play_ms = match_count(entrants) * _turns(plan.level(1), plan.seats) * TURN_MS["fast"]
        return Estimate(1, league.hands, round(league.hands * (plan.clock.between_hands_ms + play_ms)))
    if plan.format != "shootout":
        return _down_to(winners, plan, entrants)
    fullest = [max(table_sizes(each.players, plan.seats)) for each in round_sizes(entrants, plan.seats)]
    rounds = [_down_to(1, plan, players) for players in fullest]
    return Estimate(
        max(each.levels for each in rounds),
        sum(each.hands for each in rounds),
        sum(each.ms for each in rounds),
    )


def _down_to(winners: int, plan: Plan, entrants: int) -> Estimate:
    chips, left = entrants * plan.stack, float(entrants)
    hands = ms = 0.0
    for number in range(1, _MOST_LEVELS + 1):
        level = plan.level(number)
        played = 0.0  # the part of the level that has passed
        while played < 1:
            hand_ms = _hand_ms(plan, level, min(left, plan.seats))
            level_hands = level.hands or max(1, (level.ms or 0) / hand_ms)
            out = _share_out(level, chips / left)
            # As many hands at once as leave the field nearly unchanged.
            step = min((1 - played) * level_hands, 0.05 / out) + 1e-9
            played += step / level_hands
            hands += step
            ms += step * hand_ms
            if (left := left * (1 - out) ** step) < winners + 0.4:
                return Estimate(number, math.ceil(hands), round(ms))
        ms += level.break_ms
    return Estimate(_MOST_LEVELS, math.ceil(hands), round(ms))


def _share_out(level: Level, average_stack: float) -> float:
    units = average_stack / unit_of(level.game, level.stakes)
    return min(_MOST_OUT, _SWING[level.game.limit] * math.pow(units, -_STEEPNESS))


def _hand_ms(plan: Plan, level: Level, players: float) -> float:
    return plan.clock.between_hands_ms + _turns(level, players) * TURN_MS[plan.pace]


def _turns(level: Level, players: float) -> float:
    _, *later = variant_of(level.game).form.streets
    return max(2, players) * (_TURNS + sum(_TURNS if street.draw else _LATER_TURNS for street in later))
