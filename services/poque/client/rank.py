"""What any cards are worth in a game."""

from collections.abc import Iterable
from dataclasses import dataclass, field
from typing import TypeAlias

from poque.errors import BadInput
from poque.rules.cards import BY_NAME, Card, parse_card, parse_cards
from poque.rules.chances.given_cards import check_board, check_different, in_words
from poque.rules.games import Game, variant_of
from poque.rules.strength.judges import Judge, judges_of

# Such as ["As", "Kd"], or "As Kd".
Cards: TypeAlias = str | Iterable[str]


@dataclass(frozen=True, order=True, slots=True)
class Rank:
    """The better hand is the greater, in low games too. In a game that splits the pot, the better high."""

    strength: int
    low: int | None = field(compare=False)
    _judge: Judge = field(compare=False, repr=False)

    @property
    def category(self) -> str:
        return self._judge.category(self.strength)


def rank_cards(game: Game, cards: Cards, board: Cards) -> Rank:
    own, shared, form = _read(cards), _read(board), variant_of(game).form
    if form.board_cards and not shared:
        own, shared = own[: form.cards_each], own[form.cards_each :]
    if len(own) > form.cards_each:
        raise BadInput(
            f"A player of {game.name} holds at most {in_words(form.cards_each)} cards, not {len(own)}."
        )
    check_board(game, shared)
    check_different(game, own + shared)
    high, *lows = judges_of(game)
    return Rank(high.so_far(own, shared) or 0, lows[0].so_far(own, shared) if lows else None, high)


def _read(cards: Cards) -> list[Card]:
    if isinstance(cards, str):
        return parse_cards(cards)
    return [BY_NAME[card] if card in BY_NAME else parse_card(str(card)) for card in cards]
