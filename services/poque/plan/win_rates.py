"""Win rates in least bets per 100 hands, with their 95% intervals, for leagues and the arena alike."""

from collections.abc import Collection, Iterable, Mapping
from dataclasses import dataclass
from math import inf, sqrt
from statistics import NormalDist
from typing import NamedTuple, TypeVar

Entrant = TypeVar("Entrant")

_EXACT = (12.706, 4.303, 3.182, 2.776)
_Z = NormalDist().inv_cdf(0.975)
# What a squared skew adds to the critical value, by Edgeworth's expansion of a two-sided t.
_FOR_SKEW = _Z * (_Z**4 + 2 * _Z**2 - 3) / 18


@dataclass(frozen=True)
class Sums:
    """All that need be kept of some gains, in least bets."""

    count: int = 0
    total: float = 0.0
    squares: float = 0.0
    cubes: float = 0.0

    @classmethod
    def of(cls, gains: Iterable[float]) -> "Sums":
        listed = list(gains)
        return cls(len(listed), *(float(sum(gain**power for gain in listed)) for power in (1, 2, 3)))

    def plus(self, gain: float) -> "Sums":
        return Sums(self.count + 1, self.total + gain, self.squares + gain**2, self.cubes + gain**3)

    def __add__(self, other: "Sums") -> "Sums":
        return Sums(
            self.count + other.count,
            self.total + other.total,
            self.squares + other.squares,
            self.cubes + other.cubes,
        )


class Rate(NamedTuple):
    """A gain per 100 hands, and how far chance may have put it from the true one."""

    hands: int
    rate: float
    variance: float = 0.0  # of `rate`
    third_moment: float = 0.0  # likewise, about its mean
    degrees: float = inf  # of freedom, behind `variance`

    @property
    def students_ci95(self) -> float:
        """The half-width of the 95% interval, if the gains lean neither way."""
        return critical_value(self.degrees) * sqrt(self.variance)

    @property
    def ci95(self) -> float:
        """The same, widened where a few big pots lean one way."""
        if self.variance in (0, inf):
            return self.variance
        skew_squared = min(1.0, (self.third_moment / self.variance**1.5) ** 2)
        return self.students_ci95 + _FOR_SKEW * skew_squared * sqrt(self.variance)

    @property
    def is_clear(self) -> bool:
        """Whether its interval leaves out zero."""
        return abs(self.rate) > self.ci95

    @property
    def opposite(self) -> "Rate":
        """As the other player sees it."""
        return self._replace(rate=0.0 - self.rate, third_moment=-self.third_moment)


@dataclass(frozen=True)
class MatchSums:
    """One player's gains in a match, as won and less luck.

    The two positions are summed apart. Each has its own average and they come in turn, so the difference
    between them is no part of chance.
    """

    won_dealing: Sums = Sums()
    won_not_dealing: Sums = Sums()
    adjusted_dealing: Sums = Sums()
    adjusted_not_dealing: Sums = Sums()

    def plus(self, won: float, luck: float, *, dealing: bool) -> "MatchSums":
        """With one more hand. Both amounts are this player's, in least bets."""
        raw = [self.won_dealing, self.won_not_dealing]
        adjusted = [self.adjusted_dealing, self.adjusted_not_dealing]
        at = 0 if dealing else 1
        raw[at], adjusted[at] = raw[at].plus(won), adjusted[at].plus(won - luck)
        return MatchSums(*raw, *adjusted)

    def __add__(self, other: "MatchSums") -> "MatchSums":
        return MatchSums(
            self.won_dealing + other.won_dealing,
            self.won_not_dealing + other.won_not_dealing,
            self.adjusted_dealing + other.adjusted_dealing,
            self.adjusted_not_dealing + other.adjusted_not_dealing,
        )

    @property
    def hands(self) -> int:
        return self.won_dealing.count + self.won_not_dealing.count

    @property
    def raw(self) -> Rate:
        return _by_position(self.won_dealing, self.won_not_dealing)

    @property
    def adjusted(self) -> Rate:
        return _by_position(self.adjusted_dealing, self.adjusted_not_dealing)


def rate_of(sums: Sums, hands_each: int = 1) -> Rate:
    """Of independent gains, each over so many hands. With fewer than two the interval has no end."""
    count, scale = sums.count, 100 / hands_each
    mean = sums.total / max(count, 1)
    if count < 2:
        return Rate(count * hands_each, scale * mean, inf)
    squares = sums.squares - sums.total * mean
    if squares <= 1e-12 * sums.squares:  # equal gains, but for rounding
        return Rate(count * hands_each, scale * mean)
    cubes = sums.cubes - 3 * mean * sums.squares + 2 * mean**2 * sums.total
    variance = scale**2 * squares / (count * (count - 1))
    return Rate(count * hands_each, scale * mean, variance, cubes * (scale / count) ** 3, count - 1)


def overall(matches: Collection[Rate]) -> Rate:
    """Over one or more matches. Each weighs the same, so that a fast one does not crowd out a slow one."""
    return _weighed([(1 / len(matches), rate) for rate in matches])


def gap(matches: Mapping[Entrant, Mapping[Entrant, Rate]], first: Entrant, second: Entrant) -> Rate:
    """The first's overall rate less the second's. `matches[a][b]` is a's gain from b, and each has a match.

    In the match between them what one won the other lost, so its error counts double.
    """
    firsts, seconds = matches[first], matches[second]
    ahead, behind = 1 / len(firsts), 1 / len(seconds)
    return _weighed(
        [
            *((ahead + behind * (rival == second), rate) for rival, rate in firsts.items()),
            *((-behind, rate) for rival, rate in seconds.items() if rival != first),
        ]
    )


def critical_value(degrees: float) -> float:
    """Student's two-sided 95% point. From five degrees, Fisher's expansion is right to a thousandth."""
    if (whole := round(min(degrees, 5))) <= len(_EXACT):
        return _EXACT[whole - 1]
    z = _Z
    terms = (
        z,
        (z**3 + z) / 4,
        (5 * z**5 + 16 * z**3 + 3 * z) / 96,
        (3 * z**7 + 19 * z**5 + 17 * z**3 - 15 * z) / 384,
        (79 * z**9 + 776 * z**7 + 1482 * z**5 - 1920 * z**3 - 945 * z) / 92160,
    )
    return float(sum(term / degrees**power for power, term in enumerate(terms)))


def _by_position(dealing: Sums, not_dealing: Sums) -> Rate:
    if min(dealing.count, not_dealing.count) < 2:
        return rate_of(dealing + not_dealing)
    hands = dealing.count + not_dealing.count
    return _weighed([(sums.count / hands, rate_of(sums)) for sums in (dealing, not_dealing)])


def _weighed(parts: Collection[tuple[float, Rate]]) -> Rate:
    """A sum of independent rates, with Satterthwaite's degrees of freedom."""
    hands = sum(rate.hands for _, rate in parts)
    total = sum(weight * rate.rate for weight, rate in parts)
    variance = sum(weight**2 * rate.variance for weight, rate in parts)
    if variance in (0, inf):
        return Rate(hands, total, variance)
    third_moment = sum(weight**3 * rate.third_moment for weight, rate in parts)
    doubt = sum((weight**2 * rate.variance / variance) ** 2 / rate.degrees for weight, rate in parts)
    return Rate(hands, total, variance, third_moment, 1 / doubt if doubt else inf)
