"""Duplicate deals between two strategies: each deal is played twice, with the seats swapped."""

import random
from collections.abc import Sequence
from dataclasses import dataclass, field
from itertools import accumulate, pairwise

import numpy as np

from poque.arena.faults import Faults
from poque.arena.players import Player
from poque.arena.table import Packs, Watcher, play_hand
from poque.plan.league import USUAL_LEAST_BET
from poque.plan.stakes import stakes_for
from poque.plan.win_rates import Rate, Sums, rate_of
from poque.rules.games import Game

LEAST_BET = USUAL_LEAST_BET
STACK = 100 * LEAST_BET


@dataclass
class Result:
    """Rates are the first strategy's gain in least bets per 100 hands."""

    gains: list[int] = field(default_factory=list)  # chips, over both hands of each deal
    faults: tuple[Faults, Faults] = field(default_factory=lambda: (Faults(), Faults()))

    @property
    def hands(self) -> int:
        return 2 * len(self.gains)

    @property
    def win_rate(self) -> float:
        return 100 * sum(self.gains) / LEAST_BET / self.hands

    @property
    def ci95(self) -> float:
        """The interval's half-width. The two hands of a deal are not independent, so deals are the sample."""
        return _rate(Sums.of(self.gains)).students_ci95 / LEAST_BET

    @property
    def winner(self) -> int | None:
        """0 or 1, if the interval is clear of zero."""
        return None if abs(self.win_rate) <= self.ci95 else int(self.win_rate < 0)

    def add(self, later: "Result") -> None:
        self.gains += later.gains
        for faults, more in zip(self.faults, later.faults, strict=True):
            faults.add(more)

    def running(self, points: int) -> list[tuple[int, float, float]]:
        """Hands, win rate and half-width as they stood at so many moments, evenly spread, up to the end."""
        stretches = pairwise([0, *moments(len(self.gains), points)])
        sums = accumulate(Sums.of(self.gains[start:end]) for start, end in stretches)
        return [
            (rate.hands, rate.rate / LEAST_BET, rate.students_ci95 / LEAST_BET) for rate in map(_rate, sums)
        ]


def _rate(gains: Sums) -> Rate:
    """In chips per 100 hands."""
    return rate_of(gains, hands_each=2)


def moments(count: int, points: int) -> list[int]:
    """From 2, the fewest gains that give an interval."""
    return sorted({max(2, count * point // points) for point in range(1, points + 1)})


def play_deals(
    game: Game, players: Sequence[Player], seed: int, deals: range, watcher: Watcher | None = None
) -> Result:
    gains = rotated_gains(game, players, seed, deals, watcher)
    first, second = players
    return Result([gain for gain, _ in gains], (first.faults, second.faults))


def rotated_gains(
    game: Game, players: Sequence[Player], seed: int, deals: range, watcher: Watcher | None
) -> list[list[int]]:
    """For each deal, every player's chips from playing it once in each seat. Their faults start afresh.

    A deal depends only on the seed and its number, and so does each strategy's own luck in it.
    """
    stakes, seats, by_deal = stakes_for(game, LEAST_BET), len(players), []
    for player in players:
        player.faults = Faults()
    seed_globals(f"{seed}/{deals.start}/globals")
    for deal in deals:
        luck = random.Random(f"{seed}/{deal}")
        packs, gains, entries = Packs(luck), [0] * seats, list(range(1, seats + 1))
        for player in players:
            player.luck.seed(luck.getrandbits(64))
        if seats > 2:
            luck.shuffle(entries)  # or one would always have the same neighbours
        for rotation in range(seats):
            played = play_hand(
                game,
                stakes,
                [players[entry - 1] for entry in entries],
                [STACK] * seats,
                packs,
                entries=entries,
                number=seats * deal + rotation + 1,
                faults_time_out=True,
            )
            if watcher:
                watcher(played)
            for entry, stack in zip(entries, played.hand.stacks, strict=True):
                gains[entry - 1] += stack - STACK
            entries = entries[1:] + entries[:1]
        by_deal.append(gains)
    return by_deal


def seed_globals(seed: str) -> None:
    """For strategies that take their luck from `random` or `numpy.random`, and not from the turn."""
    random.seed(seed)
    np.random.seed(random.getrandbits(32))
