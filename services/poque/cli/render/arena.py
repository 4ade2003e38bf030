"""The result of a match in the arena, in words and as JSON."""

import math
from collections.abc import Iterable, Sequence

from poque.arena.league import LeagueResult
from poque.arena.match import Result
from poque.arena.ring import RingResult
from poque.cli.render.amounts import rate_words

FEW_HANDS = 200  # under this, rare large pots make the interval unreliable


def result_lines(result: Result | LeagueResult | RingResult, names: Sequence[str]) -> list[str]:
    if isinstance(result, RingResult):
        return _ring_lines(result, names)
    lines = [f"Win rate: {rate_words(result.win_rate, result.ci95)} least bets per 100 hands (95% interval)"]
    if isinstance(result, LeagueResult):
        adjusted = result.sums.adjusted
        lines.append(
            f"Adjusted: {rate_words(adjusted.rate, adjusted.ci95)} with the luck of the cards taken out"
        )
    return [*lines, verdict(result, names)]


def figures(result: Result | LeagueResult | RingResult, names: Sequence[str], seed: int) -> dict[str, object]:
    scores: dict[str, object] = {"hands": result.hands}
    if isinstance(result, RingResult):
        rated = zip(names, result.rates, strict=True)
        scores["bots"] = [{"name": name, "win_rate": rate.rate, "ci95": rate.ci95} for name, rate in rated]
    else:
        scores |= {"win_rate": result.win_rate, "ci95": result.ci95}
    counted = ["errors", "illegal", "first"]
    if isinstance(result, LeagueResult):
        scores |= {"adjusted": result.sums.adjusted.rate, "adjusted_ci95": result.sums.adjusted.ci95}
        counted.append("hook_errors")
    faults = [{name: getattr(each, name) for name in counted} for each in result.faults]
    return {**scores, "seed": seed, "verdict": verdict(result, names), "faults": faults}


def verdict(result: Result | LeagueResult | RingResult, names: Sequence[str]) -> str:
    """A league's goes by the adjusted score, as its places do."""
    if isinstance(result, RingResult):
        return _ring_verdict(result, names)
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


def _ring_lines(result: RingResult, names: Sequence[str]) -> list[str]:
    labels, rates = _labels(names), [rate_words(rate.rate, rate.ci95) for rate in result.rates]
    width, signs_at = max(map(len, labels)), max(rate.index("±") for rate in rates)
    return [
        "Win rates, in least bets per 100 hands (95% intervals):",
        *(
            f"  {label:{width}}  {' ' * (signs_at - rate.index('±'))}{rate}"
            for label, rate in zip(labels, rates, strict=True)
        ),
        verdict(result, names),
    ]


def _ring_verdict(result: RingResult, names: Sequence[str]) -> str:
    # It is the count of deals that matters.
    if result.hands < (enough := FEW_HANDS // 2 * len(names)):
        return f"Too few hands to tell: play at least {enough:,}."
    if result.winner is not None:
        return f"{_labels(names)[result.winner]} wins the most at this table."
    if not any(gains.squares for gains in result.gains):
        return "No difference: they broke even on every deal."
    return "Too close to call: no one is clearly ahead of all the others."


def _labels(names: Sequence[str]) -> list[str]:
    return told_apart(names, range(1, len(names) + 1))


def told_apart(names: Sequence[str], entries: Iterable[int]) -> list[str]:
    """A name that is there twice gets its place in the command."""
    seated = zip(names, entries, strict=True)
    return [f"{name} #{entry}" if names.count(name) > 1 else name for name, entry in seated]
