"""How much more a loss of chips costs in prizes than the same gain brings."""

from collections.abc import Sequence
from functools import lru_cache

import numpy as np

from poque.client import Turn
from poque.strategies.equity.shares import Chances
from poque.strategies.sharp.spots import Reading

_BETS_TO_COME = 2  # before the last round, the chips at risk are this many times those now at stake
_MOST = 100.0
_STEPS = np.arange(-9.0, 12.0, 0.35)  # of the logarithm of time


def bubble_factor(turn: Turn, reading: Reading, *, is_last_round: bool) -> float:
    """1 where chips are all that counts. At 2, an even bet needs two chances in three."""
    endgame, me, rival = turn.message.endgame, turn.me, reading.rival
    if not endgame.prizes:
        return 1.0
    at_stake = max(me.put_in + turn.to_call, reading.pot // 2) * (1 if is_last_round else _BETS_TO_COME)
    mine, theirs = me.stack + me.put_in, rival.stack + rival.put_in
    others = [
        each.stack + each.put_in for each in turn.hand.players if each.entry not in (me.entry, rival.entry)
    ]
    stacks = mine, theirs, *others, *endgame.other_stacks
    return _bubble_factor(stacks, tuple(endgame.prizes), max(1, min(at_stake, mine, theirs)))


@lru_cache(maxsize=256)
def _bubble_factor(stacks: tuple[int, ...], prizes: tuple[int, ...], risk: int) -> float:
    outcomes = np.tile(np.array(stacks, float), (3, 1))
    outcomes[:, :2] += np.outer((-1, 0, 1), (risk, -risk))
    lost, now, won = first_players_worth(outcomes, prizes)
    return float(np.clip((now - lost) / max(won - now, 1e-12), 1, _MOST))


def first_players_worth(stacks: Chances, prizes: Sequence[int]) -> Chances:
    """By ICM, for each row of stacks.

    The model is a race of clocks that ring at random, each at a rate in proportion to its chips. A place is
    the count of those that ring before one's own, so the work grows with players, not with their orders.
    """
    rates = stacks / stacks.max(axis=1, keepdims=True)
    time = np.exp(_STEPS)
    rung = -np.expm1(-rates[:, :, None] * time)
    ahead = np.zeros((len(prizes) + 1, len(stacks), len(time)))
    ahead[1] = 1
    for other in range(1, stacks.shape[1]):
        ahead[1:] += rung[:, other] * (ahead[:-1] - ahead[1:])
    rings = rates[:, :1] * time * (1 - rung[:, 0])
    worth = (np.tensordot(prizes, ahead[1:], 1) * rings).sum(axis=1) / rings.sum(axis=1).clip(1e-300)
    last = prizes[-1] if len(prizes) >= stacks.shape[1] else 0
    return np.where(stacks[:, 0] > 0, worth, last)
