"""What a satellite plays for, and how its pool is shared (rule 7.4)."""

from typing import Annotated, NamedTuple, Self

from pydantic import model_validator

from poque.plan.fields import (
    MOST_ENTRANTS,
    MOST_NAME_CHARS,
    MOST_POINTS,
    Name,
    Section,
    SettingError,
    between,
    text_of,
)


class SeatsPreview(NamedTuple):
    seats: int
    left: int  # of the pool, for the next place


class Satellite(Section):
    """The platform fills in the target's name and price, and holds a price that is stated against it."""

    target: Name  # the id of a tournament or a series; in a file, also its name
    target_name: Annotated[str, text_of(0, MOST_NAME_CHARS)] = ""
    price: Annotated[int, between(0, 3 * MOST_POINTS)] | None = None  # its buy-in, fee and bounty
    seats: Annotated[int, between(0, MOST_ENTRANTS)] = 0  # only for a target that is free

    @model_validator(mode="after")
    def _one_way_to_count_seats(self) -> Self:
        if self.price and self.seats:
            cause = f"A seat costs {self.price:,}, so the pool says how many there are. Leave this out."
            raise SettingError(("seats",), cause)
        if self.price == 0 and not self.seats:
            raise SettingError(
                ("seats",), "The target is free to enter, so say how many seats are to be won."
            )
        return self

    def seats_for(self, pool: int, players: int) -> int:
        return max(0, min(players - 1, pool // self.price if self.price else self.seats))

    def preview(self, pool: int, players: int) -> SeatsPreview | None:
        """None until the price is known."""
        if self.price is None and not self.seats:
            return None
        seats = self.seats_for(pool, players)
        return SeatsPreview(seats, pool - seats * (self.price or 0))

    def amounts(self, pool: int, players: int) -> list[int]:
        """A seat's price for each seat, and then what is left for the next place."""
        seats = [self.price or 0] * self.seats_for(pool, players)
        left = pool - sum(seats)
        return [*seats, left] if left or not seats else seats
