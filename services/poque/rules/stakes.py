"""The stakes of one hand, and what each game asks of them."""

from dataclasses import dataclass, fields

from poque.errors import BadInput
from poque.rules.games import Game

MOST_CHIPS = 2**63 - 1
OPENINGS_WITH_BLINDS = ("age", "blinds", "button")


@dataclass(frozen=True, slots=True)
class Stakes:
    """Amounts that the game does not use are zero."""

    ante: int = 0
    blind: int = 0  # the age's, the button's, or the small blind
    big_blind: int = 0
    min_bet: int = 0  # under a fixed limit, the small bet
    big_bet: int = 0
    limit: int = 0  # the spread limit
    bring_in: int = 0

    def check(self, game: Game) -> None:
        """Raise BadInput unless these stakes suit `game` and cost something, so that a tournament ends."""
        self.check_one_hand(game)
        if not self.ante and not self.blind:
            raise BadInput(f'With the opening "{game.opening}" the ante must be at least 1.')

    def check_one_hand(self, game: Game) -> None:
        """Raise BadInput unless a hand of `game` can be played for these stakes."""
        self.check_bets(game)
        self._check_blinds(game)

    def check_bets(self, game: Game) -> None:
        """The same, whatever the blinds are."""
        for field in fields(self):
            if not 0 <= getattr(self, field.name) <= MOST_CHIPS:
                raise BadInput(f"{field.name} must be a number of chips from 0 to {MOST_CHIPS}.")
        if self.min_bet < 1:
            raise BadInput(f"The {'small' if game.limit == 'fixed' else 'least'} bet must be at least 1.")
        self._check_limit(game)
        self._check_bring_in(game)

    def _check_limit(self, game: Game) -> None:
        if game.limit == "spread" and self.limit < self.min_bet:
            raise BadInput(
                f"The spread limit ({self.limit}) may not be under the least bet ({self.min_bet})."
            )
        if game.limit != "spread" and self.limit:
            raise BadInput(
                f'Only a spread limit has an agreed limit, and this game has limit "{game.limit}".'
            )
        if game.limit == "fixed" and self.big_bet < self.min_bet:
            raise BadInput(f"The big bet ({self.big_bet}) may not be under the small bet ({self.min_bet}).")
        if game.limit != "fixed" and self.big_bet:
            raise BadInput(f'Only a fixed limit has a big bet, and this game has limit "{game.limit}".')

    def _check_bring_in(self, game: Game) -> None:
        if game.opening != "bring-in" and self.bring_in:
            raise BadInput(f'There is no bring-in with the opening "{game.opening}".')
        if game.opening == "bring-in" and not 0 < self.bring_in < self.min_bet:
            raise BadInput(
                f"The bring-in ({self.bring_in}) must be from 1 to under the small bet ({self.min_bet})."
            )

    def _check_blinds(self, game: Game) -> None:
        if game.opening not in OPENINGS_WITH_BLINDS:
            if self.blind or self.big_blind:
                raise BadInput(f'There are no blinds with the opening "{game.opening}", only antes.')
        elif self.blind < 1:
            raise BadInput(f'With the opening "{game.opening}" the blind must be at least 1.')
        elif game.opening == "blinds":
            if self.big_blind < self.blind:
                raise BadInput(
                    f"The big blind ({self.big_blind}) may not be under the small blind ({self.blind})."
                )
        elif self.big_blind:
            raise BadInput(f'With the opening "{game.opening}" there is one blind, and no big blind.')
        elif game.opening == "age" and game.limit == "spread" and 2 * self.blind > self.limit:
            raise BadInput(f"The blind ({self.blind}) may be at most half the limit ({self.limit}).")
