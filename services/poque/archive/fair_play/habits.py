"""How likely each player was to do what they did, judging by their play against everyone else.

It is a logistic regression for each player, drawn towards that of the whole field. A choice against one
rival is predicted from none that the player made against that rival, so a pair cannot set its own standard.
"""

from collections import Counter
from collections.abc import Iterator, Sequence
from typing import TypeAlias

import numpy as np
from numpy.typing import NDArray

from poque.archive.fair_play.choices import Choice

Floats: TypeAlias = NDArray[np.float64]
Ints: TypeAlias = NDArray[np.intp]

# How strongly the field's weights are drawn to zero, a player's to the field's, and a rival's effect to none.
_FIELD_PULL, _PLAYER_PULL, _RIVAL_PULL = 0.1, 1.0, 10.0
# No choice is taken to be less likely than this: anyone may slip, or play on a whim.
LEAST_CHANCE = 0.02
# So many of the most played games have weights of their own.
_GAMES = 8


def chances(choices: Sequence[Choice], y: Floats) -> Floats:
    """For each choice, the chance of a deed. `y` is 1 where it was done."""
    x = _features(choices)
    players = np.unique([each.player for each in choices], return_inverse=True)[1]
    rivals = np.unique([each.rival for each in choices], return_inverse=True)[1]
    nothing = np.zeros(x.shape[1])
    field, _ = _fit(x, y, nothing, nothing, _FIELD_PULL, steps=8)
    log_odds, doubt = np.zeros(len(y)), np.zeros(len(y))
    surplus, weight = np.zeros(len(y)), np.zeros(len(y))
    for own in _groups(players):
        usual, _ = _fit(x[own], y[own], field, field, _PLAYER_PULL, steps=6)
        for against in _groups(rivals[own]):
            rows, others = own[against], np.delete(own, against)
            weights, curve = _fit(x[others], y[others], field, usual, _PLAYER_PULL, steps=2)
            log_odds[rows] = x[rows] @ weights
            doubt[rows] = (x[rows] * np.linalg.solve(curve, x[rows].T).T).sum(axis=1)
            expected = _logistic(log_odds[rows])
            surplus[rows], weight[rows] = y[rows] - expected, expected * (1 - expected)

    # Everyone may fold less to a known bluffer, or bet more at a timid player.
    pairs = np.unique(players * (rivals.max() + 1) + rivals, return_inverse=True)[1]

    def of_the_others(values: Floats) -> Floats:
        return np.asarray(np.bincount(rivals, values)[rivals] - np.bincount(pairs, values)[pairs], float)

    log_odds += of_the_others(surplus) / (of_the_others(weight) + _RIVAL_PULL)
    # The less that is known of a player, the nearer the chance is to even.
    return np.clip(_logistic(log_odds / np.sqrt(1 + np.pi / 8 * doubt)), LEAST_CHANCE, 1 - LEAST_CHANCE)


def _features(choices: Sequence[Choice]) -> Floats:
    spots, played = [each.spot for each in choices], [each.game for each in choices]
    games = [np.array(played) == game for game, _ in Counter(played).most_common(_GAMES)]
    standing, odds, stake, first, last, theirs, own, others = np.array(spots, dtype=float).T
    centred = 4 * (standing - 0.6)
    return np.column_stack(
        [
            np.full(len(spots), 2.0),
            centred,
            np.abs(centred),
            -np.log(1.02 - standing) - 1,
            centred * last,
            centred * first,
            odds > 0,
            8 * odds - 2 * (odds > 0),
            stake,
            first,
            last,
            np.minimum(theirs, 3) - 1,
            np.minimum(own, 2),
            np.minimum(others, 3) - 1,
            *(game * each / 2 for game in games for each in (1, centred, last)),
        ]
    )


def _fit(
    x: Floats, y: Floats, prior: Floats, start: Floats, pull: float, *, steps: int
) -> tuple[Floats, Floats]:
    """Newton's method. Returns the weights, and the curvature that says how sure they are."""

    def cost(weights: Floats) -> float:
        log_odds, away = x @ weights, weights - prior
        return float(np.logaddexp(0, log_odds).sum() - y @ log_odds + pull / 2 * away @ away)

    weights = start
    for _ in range(steps):
        p = _logistic(x @ weights)
        curve = (x.T * (p * (1 - p))) @ x + pull * np.eye(len(prior))
        step, before = np.linalg.solve(curve, x.T @ (y - p) - pull * (weights - prior)), cost(weights)
        while cost(weights + step) > before + 1e-6:
            step /= 2
        weights = weights + step
    return weights, curve


def _groups(numbers: Ints) -> Iterator[Ints]:
    """The positions of each number."""
    order = np.argsort(numbers, kind="stable")
    yield from np.split(order, np.flatnonzero(np.diff(numbers[order])) + 1)


def _logistic(log_odds: Floats) -> Floats:
    return np.asarray(0.5 + 0.5 * np.tanh(log_odds / 2))
