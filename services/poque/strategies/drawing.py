"""The old school's draw, for any pack and ranking."""

from collections.abc import Sequence
from functools import lru_cache

from poque.rules.cards import ACE, JOKER, Card, rank_of, suit_of
from poque.rules.strength.ranking import WILD, Ranking

_SETS = ("pair", "two-pair", "three-of-a-kind", "four-of-a-kind")
# The least chance of filling a straight or a flush for which it is worth giving up each holding.
_WORTH_DRAWING = {"nothing": 0.07, "pair": 0.3}


def cards_to_keep(ranking: Ranking, cards: Sequence[Card]) -> list[Card]:
    """A made hand stands pat. Otherwise keep a good enough four-card draw, or the sets, or the top card."""
    category = ranking.category(ranking.strength(cards))
    if category in _WORTH_DRAWING:
        chance, four = best_four(ranking, cards)
        if chance >= _WORTH_DRAWING[category]:
            return four
    if category == "nothing":
        return [max(cards)]
    return ranking.openers(cards) if category in _SETS else list(cards)


def best_four(ranking: Ranking, cards: Sequence[Card]) -> tuple[float, list[Card]]:
    """The four cards likeliest to fill a straight or a flush that the game counts, and that chance."""
    best: tuple[float, list[Card]] = 0.0, []
    upwards = sorted(cards)
    if JOKER not in upwards and len(set(map(suit_of, upwards))) > 2:
        chance, thrown = _best_unsuited(ranking, tuple(map(rank_of, upwards)))
        return (chance, upwards[:thrown] + upwards[thrown + 1 :]) if chance else best
    for thrown in range(5):
        four = upwards[:thrown] + upwards[thrown + 1 :]
        a, b, c, d = four
        is_suited = suit_of(a) == suit_of(b) == suit_of(c) and (d == JOKER or suit_of(d) == suit_of(a))
        chance = _chance_to_fill(ranking, frozenset(map(rank_of, four)), suited=is_suited)
        if chance > best[0]:
            best = chance, four
    return best


@lru_cache(maxsize=1 << 13)
def _best_unsuited(ranking: Ranking, ranks: tuple[int, ...]) -> tuple[float, int]:
    """Most hands have no four of a suit, so their ranks alone say the chance, and which card to throw."""
    fours = (frozenset(ranks[:thrown] + ranks[thrown + 1 :]) for thrown in range(5))
    chances = [_chance_to_fill(ranking, four, suited=False) for four in fours]
    return max(chances), chances.index(max(chances))


@lru_cache(maxsize=1 << 15)
def _chance_to_fill(ranking: Ranking, ranks: frozenset[int], *, suited: bool) -> float:
    if len(ranks) < 4:
        return 0.0
    counted, naturals = ranking.categories, ranks - {WILD}
    ends = {rank for run in _runs(ranking) if naturals <= run for rank in run - naturals}
    outs = 3 * len(ends) if "straight" in counted else 0
    if suited and "flush" in counted:
        outs += len(ranking.ranks) - len(naturals)
    elif "straight" in counted or (suited and "straight-flush" in counted):
        outs += len(ends)
    has_joker = "five-of-a-kind" in counted
    if outs and has_joker and WILD not in ranks:
        outs += 1
    return outs / (4 * len(ranking.ranks) + has_joker - 5)


@lru_cache(maxsize=64)
def _runs(ranking: Ranking) -> list[frozenset[int]]:
    """The sets of five ranks that are in sequence and count for something."""
    ranks = [ACE, *ranking.ranks]
    runs = {frozenset(ranks[low : low + 5]) for low in range(len(ranks) - 4)}
    return [
        run
        for run in runs
        if any(
            ranking.category(ranking.work_out(list(run), suited=suited)).startswith("straight")
            for suited in (False, True)
        )
    ]
