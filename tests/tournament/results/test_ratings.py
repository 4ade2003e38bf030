import random

from hypothesis import given
from hypothesis import strategies as st

from poque.tournament.results import ratings
from poque.tournament.results.ratings import Skill
from tests.tournament.results.nights import placed, result


def rate(entries, before=None):
    rated = ratings.rate(result(entries).placings, before or {})
    return {player.partition(":")[2]: skill for player, skill in rated.items()}


def by_score(scores):
    """The lowest wins, and equal scores tie."""
    entries = placed(*map(str, range(len(scores))))
    for entry, score in zip(entries, scores, strict=True):
        entry.place = 1 + sum(other < score for other in scores)
    return entries


def test_joint_seconds_are_rated_alike_and_above_fourth():
    first, second, also_second, fourth = rate(by_score([1, 2, 2, 4])).values()
    assert first.rating > second.rating == also_second.rating > fourth.rating


def test_every_place_gains_more_than_the_next_in_any_size_of_field():
    for size in 2, 8, 9, 12, 10_000:
        gains = [skill.rating for skill in rate(placed(*map(str, range(size)))).values()]
        assert len(gains) == size and gains == sorted(set(gains), reverse=True)


@given(
    st.lists(st.tuples(st.integers(0, 12), st.floats(-20, 70), st.floats(0.5, 8.4)), min_size=2, max_size=40),
    st.integers(0, 12),
)
def test_a_better_place_gains_more_other_things_being_equal(field, other_score):
    before = {f"account:{number}": Skill(mu, sigma) for number, (_, mu, sigma) in enumerate(field)}
    scores = [score for score, *_ in field]

    def finishing(own):
        """How many the first player beat less how many beat them, and their rating after it."""
        margin = sum((own < score) - (own > score) for score in scores[1:])
        return margin, rate(by_score([own, *scores[1:]]), before)["0"].rating

    (worse, lower), (better, higher) = sorted(map(finishing, (scores[0], other_score)))
    assert higher > lower if better > worse else abs(higher - lower) < 1e-9


def test_house_bots_are_rated_by_strategy_and_once_a_tournament():
    night = placed(*[f"book {n}" for n in range(20)], *[f"caller {n}" for n in range(40)])
    (book, caller), winner = rate(night).values(), rate(placed(*map(str, range(60))))["0"]
    assert book.tournaments == caller.tournaments == 1
    assert winner.mu > book.mu > 25 > caller.mu > 22
    assert rate(night[:20]) == {}


def test_ratings_find_the_stronger_players():
    luck = random.Random(1)
    orders = [sorted(range(30), key=lambda skill: -skill - luck.gauss(0, 10)) for _ in range(40)]
    skills = ratings.rate_all([result(placed(*map(str, order))) for order in orders], {})
    found = [int(who.partition(":")[2]) for who in sorted(skills, key=lambda who: skills[who].rating)]
    assert max(found[:5]) < 12 and min(found[-5:]) > 17
