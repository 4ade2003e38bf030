"""The evaluator's verdict on a showdown, to and from its message."""

from collections.abc import Sequence

from poque.internal.v1.showdown_pb2 import Verdict
from poque.rules.events import Strengths
from poque.rules.games import Game
from poque.rules.strength.judges import describe


def verdict_of(game: Game, hands: Sequence[Strengths]) -> Verdict:
    names = [describe(game, strengths) for strengths in hands]
    return Verdict(
        strengths=[strengths[0] or 0 for strengths in hands],
        descriptions=[each[0] for each in names],
        lows=[low or 0 for strengths in hands for low in strengths[1:]],
        low_descriptions=[low for each in names for low in each[1:]],
    )


def strengths_of(verdict: Verdict) -> list[Strengths]:
    lows = [[low or None for low in verdict.lows]] if verdict.lows else []
    return list(zip(verdict.strengths, *lows, strict=True))


def descriptions_of(verdict: Verdict) -> list[tuple[str, ...]]:
    lows = [verdict.low_descriptions] if verdict.lows else []
    return list(zip(verdict.descriptions, *lows, strict=True))
