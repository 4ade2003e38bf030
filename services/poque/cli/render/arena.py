"""The result of a match in the arena, in words and as JSON."""

import math

from poque.arena.league import LeagueResult
from poque.arena.match import Result
from poque.cli.render.amounts import rate_words

FEW_HANDS = 200  # under this, rare large pots make the interval unreliable


def result_lines(result: Result | LeagueResult, names: tuple[str, str]) -> list[str]:
    lines = [f"Win rate: {rate_words(result.win_rate, result.ci95)} least bets per 100 hands (95% interval)"]
    if isinstance(result, LeagueResult):
        adjusted = result.sums.adjusted
        lines.append(
            f"Adjusted: {rate_words(adjusted.rate, adjusted.ci95)} with the luck of the cards taken out"
        )
    return [*lines, verdict(result, names)]


def figures(result: Result | LeagueResult, names: tuple[str, str], seed: int) -> dict[str, object]:
    scores = {"hands": result.hands, "win_rate": result.win_rate, "ci95": result.ci95}
    counted = ["errors", "illegal", "first"]
    if isinstance(result, LeagueResult):
        scores |= {"adjusted": result.sums.adjusted.rate, "adjusted_ci95": result.sums.adjusted.ci95}
        counted.append("hook_errors")
    faults = [{name: getattr(each, name) for name in counted} for each in result.faults]
    return {**scores, "seed": seed, "verdict": verdict(result, names), "faults": faults}


def verdict(result: Result | LeagueResult, names: tuple[str, str]) -> str:
    """A league's goes by the adjusted score, as its places do."""
    if isinstance(result, LeagueResult):
        rate, half_width = result.sums.adjusted.rate, result.sums.adjusted.ci95
    else:
        rate, half_width = result.win_rate, result.ci95
    if result.hands < FEW_HANDS:
        return f"Too few hands to tell: play at least {FEW_HANDS}."
    if abs(rate) > half_width:
        return f"{names[0]} is {'worse' if rate < 0 else 'better'} than {names[1]}."
    if not half_width:
        return "No difference: they broke even on every deal."
    if abs(rate) < half_width / 4:
        return "Too close to call."
    # Twice the count at which the interval would just clear zero gives four chances in five.
    needed = 2 * result.hands * (half_width / rate) ** 2
    needed = round(needed, 1 - int(math.log10(needed)))
    return f"Too close to call. A gap of this size needs about {needed:,.0f} hands."
