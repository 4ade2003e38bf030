"""Stakes that the organiser did not spell out.

They all follow from a level's unit: the price of coming in, the small bet where there is a bring-in, or
five antes where there is neither.

A tournament works out its unlisted levels as it reaches them, so this arithmetic is part of its rules.
A change needs a version in rules/versions.py, with the old kept for tournaments of older versions.
"""

import math
from collections.abc import Mapping
from dataclasses import asdict

from poque.plan.fields import MOST_STAKE
from poque.rules.game_table import PERIOD
from poque.rules.games import Game, variant_of
from poque.rules.stakes import Stakes

ANTES_A_UNIT = 5
HUMAN_RISE = 1.5
# The stakes double until the weak are out, and then leap, so that a field of any size ends near level ten.
_FAST_GROWTH = (1, 2, 4, 8, 16, 32, 80, 400, 4_000, 100_000)
_FAST_LAST_RISE = 25
_ROUND_FIGURES = (10, 12, 15, 20, 25, 30, 40, 50, 60, 80, 100)
# More chips than any tournament holds, in proportions that every game allows.
_CEILINGS = {"ante": 1, "blind": 1, "big_blind": 2, "min_bet": 2, "big_bet": 4, "limit": 8, "bring_in": 1}
_MOST_UNIT = 10 * MOST_STAKE
# The unit as a multiple of each stake. Of those that a level states, the first decides.
_PERIOD_UNITS = {
    "big_blind": 1,
    "blind": 2,
    "min_bet": 1,
    "ante": ANTES_A_UNIT,
    "big_bet": 1 / 2,
    "limit": 1 / 4,
}
_BETS = {"min_bet": 1, "big_bet": 1 / 2, "limit": 1 / 4}
_MODERN_UNITS = {
    "blinds": {"big_blind": 1, "blind": 2, **_BETS, "ante": ANTES_A_UNIT},
    "button": {"blind": 1, **_BETS, "ante": 2},
    "bring-in": {**_BETS, "bring_in": 4, "ante": ANTES_A_UNIT},
}


def opening_unit(stack: int, pace: str) -> int:
    return max(2, _round_figure(stack / (200 if pace == "fast" else 100)))


def risen(unit: int, levels: int, rise: float | None) -> int:
    """The unit so many levels later. With no `rise`, by the steps of fast pace."""
    if levels == 0:
        return unit
    levels = min(levels, 1000)
    if rise is None:
        step = min(levels, len(_FAST_GROWTH) - 1)
        growth = math.log10(_FAST_GROWTH[step]) + (levels - step) * math.log10(_FAST_LAST_RISE)
    else:
        growth = levels * math.log10(rise)
    exact = min(unit * 10 ** min(growth, 17), _MOST_UNIT)
    # Round figures lie too far apart for a gentle rise.
    rounded = _round_figure(exact) if rise is None or rise >= 1.4 else int(float(f"{exact:.2g}"))
    return max(rounded, unit + 2 * levels)


def unit_of(game: Game, stakes: Stakes) -> int:
    prices = {
        "age": 2 * stakes.blind,
        "blinds": stakes.big_blind,
        "button": stakes.blind,
        "bring-in": stakes.min_bet,
    }
    return prices.get(game.opening, ANTES_A_UNIT * stakes.ante)


def weight(game: Game) -> int:
    """A fixed limit moves fewer chips, so the modern games double its stakes to keep a mix even."""
    return 2 if game.limit == "fixed" and variant_of(game).rulebook is not PERIOD else 1


def staked_alike(game: Game, other: Game) -> bool:
    """Whether the same amounts mean the same in both."""
    first, second = ((each.opening, each.limit, each.big_blind_ante, weight(each)) for each in (game, other))
    return first == second


def stakes_for(game: Game, unit: int) -> Stakes:
    return _under_ceilings(_defaults(game, unit))


def completed(game: Game, stated: Mapping[str, int]) -> Stakes:
    """The stated amounts, and the others in their usual proportion. The result may be illegal."""
    units = _units(game)
    key = next((key for key in units if stated.get(key)), None)
    unit = max(
        2 if game.opening in ("age", "blinds", "bring-in") else 1, int(stated[key] * units[key]) if key else 0
    )
    amounts = _defaults(game, unit) | dict(stated)
    if game.big_blind_ante and stated.keys() & {"blind", "big_blind"}:
        # As on a club's sheet of levels, blinds with no ante beside them mean none.
        amounts["ante"] = stated.get("ante", 0)
    if stated.get("limit"):
        for name, most in (("min_bet", stated["limit"]), ("blind", max(1, stated["limit"] // 2))):
            amounts[name] = stated.get(name, min(amounts.get(name, 0), most))
    elif "limit" not in stated and game.limit == "spread":
        amounts["limit"] = 4 * max(unit, amounts["min_bet"])
    if game.limit == "fixed":
        if "min_bet" not in stated and stated.get("big_bet"):
            amounts["min_bet"] = max(1 + amounts.get("bring_in", 0), stated["big_bet"] // 2)
        amounts["big_bet"] = stated.get("big_bet", 2 * amounts["min_bet"])
    return Stakes(**amounts)


def scaled(stakes: Stakes, unit: int, new_unit: int) -> Stakes:
    """Rounding down keeps legal stakes legal, as long as they rise."""
    return _under_ceilings({name: amount * new_unit // unit for name, amount in asdict(stakes).items()})


def _units(game: Game) -> Mapping[str, float]:
    if variant_of(game).rulebook is PERIOD:
        return _PERIOD_UNITS
    return _MODERN_UNITS[game.opening] | ({"ante": 1} if game.big_blind_ante else {})


def _defaults(game: Game, unit: int) -> dict[str, int]:
    if game.opening == "bring-in":
        unit = max(2, unit)
    amounts = {"min_bet": unit}
    if game.opening in ("age", "blinds"):
        amounts["blind"] = max(1, unit // 2)
    else:
        amounts["ante"] = max(1, unit // ANTES_A_UNIT)
    if game.opening == "button":
        amounts |= {"ante": max(1, unit // 2), "blind": unit}
    if game.opening == "bring-in":
        amounts["bring_in"] = max(1, unit // 4)
    if game.opening == "blinds":
        amounts["big_blind"] = max(2, unit)
    if game.big_blind_ante:
        amounts["ante"] = amounts["big_blind"]
    if game.limit == "fixed":
        amounts["big_bet"] = 2 * unit
    if game.limit == "spread":
        amounts["limit"] = 4 * unit
    return amounts


def _under_ceilings(amounts: Mapping[str, int]) -> Stakes:
    return Stakes(**{name: min(amount, _CEILINGS[name] * MOST_STAKE) for name, amount in amounts.items()})


def _round_figure(amount: float) -> int:
    if amount < _ROUND_FIGURES[0]:
        return round(amount)
    scale: int = 10 ** (len(str(int(amount))) - 2)
    return scale * min(_ROUND_FIGURES, key=lambda figure: abs(math.log(figure * scale / amount)))
