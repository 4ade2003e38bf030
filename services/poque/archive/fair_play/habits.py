"""How likely each player was to do what they did, judging by their play against everyone else.

A logistic regression over the whole field says how much a spot calls for a deed. A player's style says how
they answer that call. It is judged without their choices against the rival in question, so a pair cannot set
its own standard.
"""

from collections.abc import Hashable, Iterable, Iterator, Sequence
from itertools import product
from typing import TypeAlias

import numpy as np
from numpy.typing import NDArray

from poque.archive.fair_play.choices import Choice

Floats: TypeAlias = NDArray[np.float64]
Ints: TypeAlias = NDArray[np.intp]

# How strongly the field's weights are drawn to zero, a game's to the field's, and a rival's effect to none.
_FIELD_PULL, _GAME_PULL, _RIVAL_PULL = 0.1, 0.3, 10.0
_PASSES = 3
# The field's log-odds are rounded to these steps.
_STEPS = np.linspace(-12, 12, 97)
# A style is how often a player does the deed whatever the spot, how often they refrain whatever the spot,
# and otherwise how sharply and how readily they follow the field. Anyone may slip, so no whim is zero.
_WHIMS = (0.004, 0.015, 0.04, 0.08, 0.15, 0.23, 0.32, 0.41, 0.5, 0.59, 0.68, 0.77, 0.85, 0.93)
_SHARPNESS, _READINESS = (0.3, 0.6, 1, 1.5), (-2, -1, -0.4, 0, 0.4, 1, 2)
_STYLES = np.array([each for each in product(_WHIMS, _WHIMS, _SHARPNESS, _READINESS) if sum(each[:2]) < 1])


def chances(choices: Sequence[Choice], y: Ints) -> Floats:
    """For each choice, the chance of a deed. `y` is 1 where it was done."""
    x, weights = _features(choices), np.array([each.weight for each in choices])
    players, rivals = _numbers(each.player for each in choices), _numbers(each.rival for each in choices)
    pairs = _numbers((each.player, each.rival) for each in choices)
    games = _numbers((each.game, each.spot.is_first_round) for each in choices)
    likely, heeded = _tables()
    logs = np.log(likely)

    def belief(rows: Ints) -> Floats:
        """The chance of each style, given these choices."""
        fit = logs @ np.bincount(cells[rows], weights[rows], 2 * len(_STEPS))
        odds = np.exp(fit - fit.max())
        return np.asarray(odds / odds.sum())

    def of_the_others(values: Floats) -> Floats:
        return np.asarray(np.bincount(rivals, values)[rivals] - np.bincount(pairs, values)[pairs], float)

    # Whims would blur the field's rule, so each pass discounts the choices that look like them.
    heed, log_odds = weights.copy(), np.zeros(len(y))
    for _ in range(_PASSES):
        field = _fit(x, y, heed, np.zeros(x.shape[1]), _FIELD_PULL)
        for rows in _groups(games):
            log_odds[rows] = x[rows] @ _fit(x[rows], y[rows], heed[rows], field, _GAME_PULL)
        # Everyone may fold less to a known bluffer, or bet more at a timid player.
        p = _logistic(log_odds)
        log_odds += of_the_others(heed * (y - p)) / (of_the_others(heed * p * (1 - p)) + _RIVAL_PULL)
        steps = np.searchsorted((_STEPS[1:] + _STEPS[:-1]) / 2, log_odds)
        cells = y * len(_STEPS) + steps
        for own in _groups(players):
            heed[own] = weights[own] * (belief(own) @ heeded)[cells[own]]

    usual = np.zeros(len(y))
    for own in _groups(players):
        for against in _groups(rivals[own]):
            by_step = belief(np.delete(own, against)) @ likely[:, len(_STEPS) :]
            usual[own[against]] = by_step[steps[own[against]]]
    return usual


def _tables() -> tuple[Floats, Floats]:
    """By style, then by outcome and step: the outcome's chance, and the share of that which is no whim."""
    does, refrains, sharpness, readiness = _STYLES.T[:, :, np.newaxis]
    follows = _logistic(sharpness * _STEPS + readiness)
    heeded = (1 - does - refrains) * np.hstack([1 - follows, follows])
    likely = heeded + np.repeat(np.hstack([refrains, does]), len(_STEPS), axis=1)
    return likely, heeded / likely


def _features(choices: Sequence[Choice]) -> Floats:
    spots = np.array([each.spot for each in choices], dtype=float)
    standing, odds, stake, first, last = spots.T[:5]
    raises, calls, own_raises, own_calls, others = np.minimum(spots.T[5:], 4)
    faces, rarity = odds > 0, -np.log(1.01 - standing)
    # Roughly the chance of holding the best hand, if each raise halves the hands that a rival may have.
    best = np.exp(-(1 - standing) * others * 2**raises * 1.2**calls)
    cards = (np.ones(len(spots)), 4 * standing - 2, rarity - 1, 4 * best - 1)
    betting = (8 * odds - 2 * faces, stake, raises - 1, raises > 0, calls, own_raises, own_calls, others - 1)
    return np.column_stack([*(a * b for a in cards for b in (1, first, last, faces)), *betting])


def _fit(x: Floats, y: Ints, weights: Floats, prior: Floats, pull: float) -> Floats:
    """Newton's method."""

    def cost(fit: Floats) -> float:
        log_odds, away = x @ fit, fit - prior
        return float(weights @ (np.logaddexp(0, log_odds) - y * log_odds) + pull / 2 * away @ away)

    fit = prior
    for _ in range(8):
        p = _logistic(x @ fit)
        curve = (x.T * (weights * p * (1 - p))) @ x + pull * np.eye(len(prior))
        step, before = np.linalg.solve(curve, x.T @ (weights * (y - p)) - pull * (fit - prior)), cost(fit)
        while cost(fit + step) > before + 1e-6:
            step /= 2
        fit = fit + step
    return fit


def _numbers(keys: Iterable[Hashable]) -> Ints:
    """The same number for each that is the same."""
    numbers: dict[Hashable, int] = {}
    return np.array([numbers.setdefault(key, len(numbers)) for key in keys])


def _groups(numbers: Ints) -> Iterator[Ints]:
    """The positions of each number."""
    order = np.argsort(numbers, kind="stable")
    yield from np.split(order, np.flatnonzero(np.diff(numbers[order])) + 1)


def _logistic(log_odds: Floats) -> Floats:
    return np.asarray(0.5 + 0.5 * np.tanh(log_odds / 2))
