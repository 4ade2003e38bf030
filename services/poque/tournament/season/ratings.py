"""Ratings across tournaments, by openskill's Plackett-Luce model."""

from collections import defaultdict
from collections.abc import Mapping, Sequence
from statistics import fmean

from openskill.models import PlackettLuce

from poque.v1.season_pb2 import Rating
from poque.v1.tournament_pb2 import Entry

# The model learns less from each place as a field grows. So the order of finishing is dealt round into
# heats of this size, each of which spans the field, and a tournament of any size weighs about the same.
HEAT = 8
_MODEL = PlackettLuce()


def player_of(entry: Entry) -> str:
    """All house bots of one strategy are one player."""
    return f"account:{entry.account_id}" if entry.account_id else f"strategy:{entry.strategy}"


def rate(results: Sequence[Entry], before: Mapping[str, Rating]) -> dict[str, Rating]:
    """New ratings for those who met another player. A strategy moves by the mean of its bots' moves."""
    placed = sorted(results, key=lambda entry: entry.place)
    heats = -(-len(placed) // HEAT)
    newcomer = Rating(mu=_MODEL.mu, sigma=_MODEL.sigma)
    moves: dict[str, list[tuple[float, float]]] = defaultdict(list)
    for first in range(heats):
        heat = placed[first::heats]
        players = [player_of(entry) for entry in heat]
        if len(set(players)) < 2:
            continue
        known = [before.get(player, newcomer) for player in players]
        teams = [[_MODEL.rating(rating.mu, rating.sigma)] for rating in known]
        rated = _MODEL.rate(teams, ranks=[entry.place for entry in heat])
        for player, (rating,) in zip(players, rated, strict=True):
            moves[player].append((rating.mu, rating.sigma))

    after = {}
    for player, entry in {player_of(entry): entry for entry in placed}.items():
        if player in moves:
            mu, sigma = map(fmean, zip(*moves[player], strict=True))
            after[player] = Rating(
                account_id=entry.account_id,
                name=entry.strategy or entry.name,
                bot=entry.bot,
                rating=mu - 3 * sigma,
                mu=mu,
                sigma=sigma,
                tournaments=before.get(player, newcomer).tournaments + 1,
            )
    return after
