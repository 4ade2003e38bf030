"""Duplicate deals among three or more strategies at one table: each plays every deal from every seat."""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import permutations

from poque.arena.faults import Faults
from poque.arena.match import LEAST_BET, rotated_gains
from poque.arena.players import Player
from poque.arena.table import Watcher
from poque.plan.win_rates import Rate, Sums, rate_of
from poque.rules.games import Game


@dataclass
class RingResult:
    """In least bets, by strategy. The hands of a deal are not independent, so deals are the sample."""

    gains: list[Sums]
    # What one gained less what another did. Their gains come from the same pots, so it is summed by deal.
    leads: dict[tuple[int, int], Sums]
    faults: list[Faults]

    @classmethod
    def of(cls, strategies: int, deals: Sequence[Sequence[int]] = ()) -> "RingResult":
        """From each strategy's chips in each deal."""
        each = range(strategies)
        return cls(
            [Sums.of(deal[one] / LEAST_BET for deal in deals) for one in each],
            {
                (one, other): Sums.of((deal[one] - deal[other]) / LEAST_BET for deal in deals)
                for one, other in permutations(each, 2)
            },
            [Faults() for _ in each],
        )

    @property
    def hands(self) -> int:
        return len(self.gains) * self.gains[0].count

    @property
    def rates(self) -> list[Rate]:
        return [rate_of(gains, hands_each=len(self.gains)) for gains in self.gains]

    @property
    def winner(self) -> int | None:
        """The strategy whose lead over every other is clear of chance, if there is one."""
        best = max(range(len(self.gains)), key=lambda one: self.gains[one].total)
        leads = [rate_of(lead) for (one, _), lead in self.leads.items() if one == best]
        return best if all(lead.is_clear for lead in leads) else None

    def add(self, later: "RingResult") -> None:
        self.gains = [gains + more for gains, more in zip(self.gains, later.gains, strict=True)]
        self.leads = {pair: lead + later.leads[pair] for pair, lead in self.leads.items()}
        for faults, more in zip(self.faults, later.faults, strict=True):
            faults.add(more)


def play_ring_deals(
    game: Game, players: Sequence[Player], seed: int, deals: range, watcher: Watcher | None = None
) -> RingResult:
    result = RingResult.of(len(players), rotated_gains(game, players, seed, deals, watcher))
    result.faults = [player.faults for player in players]
    return result
