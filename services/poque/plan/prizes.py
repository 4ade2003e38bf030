"""How the pool is shared (rule 5.3)."""

from collections.abc import Sequence
from functools import lru_cache
from itertools import pairwise

from pydantic import field_validator

from poque.errors import BadInput
from poque.plan.fields import MOST_ENTRANTS, Points, Section

PAID_PERCENT = 15
# Shares are reckoned as whole numbers, so that rounding down is exact.
_SCALE = 10**9


class Prizes(Section):
    buy_in: Points = 10
    shares: tuple[float, ...] = ()  # percentages from first place on; none for the default ladder

    @field_validator("shares")
    @classmethod
    def _make_a_whole(cls, shares: tuple[float, ...]) -> tuple[float, ...]:
        if len(shares) > MOST_ENTRANTS:
            raise BadInput(f"At most {MOST_ENTRANTS:,} places can be paid.")
        for place, share in enumerate(shares, 1):
            if not 1 / _SCALE <= share <= 100:
                raise BadInput(f"A share is a percentage above 0, and place {place} has {share:g}.")
        for place, (higher, lower) in enumerate(pairwise(shares), 2):
            if lower > higher:
                raise BadInput(
                    f"Place {place} would win more than place {place - 1}. List first place first."
                )
        # Thirds cannot be written exactly, so 33.3 three times will do.
        if shares and abs(sum(shares) - 100) > 0.11:
            raise BadInput(f"The shares are percentages, and add up to {sum(shares):g} instead of 100.")
        return shares

    def paid_places(self, players: int) -> int:
        return min(players, len(self.shares)) if self.shares else -(-players * PAID_PERCENT // 100)

    def shares_for(self, players: int) -> tuple[int, ...]:
        """The weight of each paid place. With fewer players than shares, those that can be paid."""
        if self.shares:
            return tuple(round(share * _SCALE) for share in self.shares[:players])
        return _ladder(self.paid_places(players))

    def amounts(self, pool: int, players: int) -> list[int]:
        """The prizes from first place on. They add up to the pool."""
        return divide(pool, self.shares_for(players))


def divide(pool: int, weights: Sequence[int]) -> list[int]:
    """Each part is rounded down, and what is left goes one point each from the first on."""
    whole = sum(weights)
    parts = [pool * weight // whole for weight in weights]
    left = pool - sum(parts)
    return [part + (index < left) for index, part in enumerate(parts)]


@lru_cache(maxsize=32)
def _ladder(places: int) -> tuple[int, ...]:
    """Three quarters of the pool fall off as 1/place. The rest is even, so that all beat a buy-in."""
    falling = [_SCALE // place for place in range(1, places + 1)]
    even = sum(falling) // (3 * places) if places else 0
    return tuple(weight + even for weight in falling)
