"""What an entry costs, and how the pool is made up and shared (rules 5.3, 7.1 and 7.3)."""

from collections.abc import Sequence
from functools import lru_cache
from itertools import pairwise
from typing import Annotated, Self

from pydantic import AfterValidator, field_validator, model_validator

from poque.errors import BadInput
from poque.plan.fields import MOST_ENTRANTS, MOST_PURCHASES, Points, Section, SettingError, between

PAID_PERCENT = 15
MOST_ROWS = 100
# Shares are reckoned as whole numbers, so that rounding down is exact.
_SCALE = 10**9


def checked_shares(shares: tuple[float, ...]) -> tuple[float, ...]:
    if len(shares) > MOST_ENTRANTS:
        raise BadInput(f"At most {MOST_ENTRANTS:,} places can be paid.")
    for place, share in enumerate(shares, 1):
        if not 1 / _SCALE <= share <= 100:
            raise BadInput(f"A share is a percentage above 0, and place {place} has {share:g}.")
    for place, (higher, lower) in enumerate(pairwise(shares), 2):
        if lower > higher:
            raise BadInput(f"Place {place} would win more than place {place - 1}. List first place first.")
    # Thirds cannot be written exactly, so 33.3 three times will do.
    if shares and abs(sum(shares) - 100) > 0.11:
        raise BadInput(f"The shares are percentages, and add up to {sum(shares):g} instead of 100.")
    return shares


Shares = Annotated[tuple[float, ...], AfterValidator(checked_shares)]  # percentages from first place on


class FieldShares(Section):
    """A row of a table of shares. It holds from this many entries up to the next row's."""

    entries: Annotated[int, between(1, MOST_ENTRANTS * (1 + MOST_PURCHASES))]
    shares: Shares


class Prizes(Section):
    buy_in: Points = 10
    shares: Shares = ()  # with neither these nor a table, the default ladder
    shares_by_field: tuple[FieldShares, ...] = ()
    fee: Points = 0
    bounty: Points = 0
    progressive: bool = False
    added: Points = 0
    guarantee: Points = 0

    @field_validator("shares_by_field")
    @classmethod
    def _a_table(cls, rows: tuple[FieldShares, ...]) -> tuple[FieldShares, ...]:
        if len(rows) > MOST_ROWS or sum(len(row.shares) for row in rows) > MOST_ENTRANTS:
            raise BadInput(f"A table has at most {MOST_ROWS} rows and {MOST_ENTRANTS:,} shares.")
        if not all(row.shares for row in rows):
            raise BadInput("Every row needs shares.")
        if any(later.entries <= row.entries for row, later in pairwise(rows)):
            raise BadInput("Each row must be for a larger field than the one before.")
        return rows

    @model_validator(mode="after")
    def _one_kind_of_shares(self) -> Self:
        if self.shares and self.shares_by_field:
            raise SettingError(("shares",), "Give one list of shares or a table of them, not both.")
        return self

    @property
    def price(self) -> int:
        """All that an entry or a re-entry costs."""
        return self.buy_in + self.fee + self.bounty

    def top_ups(self, paid_in: int) -> tuple[int, int]:
        """What the house puts into the pool: the added points, and then what the guarantee still needs."""
        return self.added, max(0, self.guarantee - paid_in - self.added)

    def pool(self, paid_in: int) -> int:
        return paid_in + sum(self.top_ups(paid_in))

    def paid_places(self, players: int) -> int:
        shares = self._stated_shares(players)
        return min(players, len(shares)) if shares else -(-players * PAID_PERCENT // 100)

    def shares_for(self, players: int) -> tuple[int, ...]:
        """The weight of each paid place. With fewer players than shares, those that can be paid."""
        if shares := self._stated_shares(players):
            return tuple(round(share * _SCALE) for share in shares[:players])
        return _ladder(self.paid_places(players))

    def amounts(self, pool: int, players: int) -> list[int]:
        """The prizes from first place on. They add up to the pool."""
        return divide(pool, self.shares_for(players))

    def _stated_shares(self, players: int) -> tuple[float, ...]:
        if not (rows := self.shares_by_field):
            return self.shares
        return next((row for row in reversed(rows) if row.entries <= players), rows[0]).shares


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
