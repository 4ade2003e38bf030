"""Ratings across tournaments. It is pure.

A night is scored by the share of the field that a player outlasted, with half for a tie. Their skill moves by
that share less the one expected of them, as in Glicko. The size of the step does not depend on the place, so
a better place always gains more, and a field of any size takes one pass.
"""

from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from math import exp, pi, sqrt
from statistics import fmean
from typing import NamedTuple

from poque.internal.v1.results_pb2 import Placing, Result
from poque.v1.season_pb2 import Rating

# The spread of one night's luck, and of the change in skill from one night to the next.
_LUCK = 25 / 6
_DRIFT = 25 / 300


class Skill(NamedTuple):
    mu: float = 25
    sigma: float = 25 / 3
    tournaments: int = 0

    @property
    def rating(self) -> float:
        return self.mu - 3 * self.sigma


NEWCOMER = Skill()


def player_of(placing: Placing) -> str:
    """All house bots of one strategy are one player."""
    return f"account:{placing.account_id}" if placing.account_id else f"strategy:{placing.strategy}"


def rating_of(player: str, skill: Skill) -> Rating:
    """A member's name is left for whoever shows it."""
    kind, _, name = player.partition(":")
    rating = Rating(account_id=name) if kind == "account" else Rating(name=name, bot=True)
    rating.rating, rating.mu, rating.sigma, rating.tournaments = skill.rating, *skill
    return rating


def rate_all(results: Iterable[Result], before: Mapping[str, Skill]) -> dict[str, Skill]:
    skills = dict(before)
    for result in results:
        skills |= rate(result.placings, skills)
    return skills


def rate(placings: Sequence[Placing], before: Mapping[str, Skill]) -> dict[str, Skill]:
    """New skills for those who met another player. A strategy moves by the mean of its bots' moves."""
    players = [player_of(placing) for placing in placings]
    if len(set(players)) < 2:
        return {}
    field = [before.get(player, NEWCOMER) for player in players]
    shares = _shares_outlasted([placing.place for placing in placings])
    moves = defaultdict(list)
    for player, moved in zip(players, _moved(field, shares), strict=True):
        moves[player].append(moved)
    return {
        player: Skill(fmean(s.mu for s in bots), fmean(s.sigma for s in bots), bots[0].tournaments)
        if len(bots) > 1
        else bots[0]
        for player, bots in moves.items()
    }


def _shares_outlasted(places: Sequence[int]) -> list[float]:
    below, shares = 0, {}
    for place, tied in sorted(Counter(places).items(), reverse=True):
        shares[place] = (below + (tied - 1) / 2) / (len(places) - 1)
        below += tied
    return [shares[place] for place in places]


def _moved(field: Sequence[Skill], shares: Sequence[float]) -> Iterator[Skill]:
    others = len(field) - 1
    # One night's luck is in all of a player's comparisons, so together they tell as much as this many duels.
    duels = 3 * others / (others + 2)
    mus, squares = sum(s.mu for s in field), sum(s.mu**2 for s in field)
    variances = sum(s.sigma**2 for s in field)
    for (mu, sigma, tournaments), share in zip(field, shares, strict=True):
        their_mu = (mus - mu) / others
        their_spread = max(0.0, (squares - mu**2) / others - their_mu**2)
        variance = sigma**2 + _DRIFT**2
        scale = sqrt(2 * _LUCK**2 + variance + (variances - sigma**2) / others + pi / 8 * their_spread)
        expected = 1 / (1 + exp((their_mu - mu) / scale))
        variance = 1 / (1 / variance + duels * expected * (1 - expected) / scale**2)
        yield Skill(mu + variance * duels * (share - expected) / scale, sqrt(variance), tournaments + 1)
