"""Checks on the cards that someone asks about. Each raises BadInput."""

from collections.abc import Sequence

from poque.errors import BadInput
from poque.rules.cards import NAMES, UNKNOWN, Card
from poque.rules.games import Game, variant_of
from poque.rules.strength.judges import judges_of
from poque.rules.strength.ranking import check_in_pack

_NUMBERS = ("no", "one", "two", "three", "four", "five", "six", "seven", "eight", "nine")


def whole_hand(
    game: Game, cards: Sequence[Card], board: Sequence[Card] = ()
) -> tuple[Sequence[Card], Sequence[Card]]:
    """A player's own cards and the board, enough to make a hand. With no board given, it may follow them."""
    form = variant_of(game).form
    if form.board_cards and not board:
        cards, board = cards[: form.cards_each], cards[form.cards_each :]
    check_board(game, board)
    least = min(form.cards_each + form.board_cards, max(judge.hand_size for judge in judges_of(game)))
    if form.board_cards:
        shared = max(least - (judge.contest.own_cards or form.cards_each) for judge in judges_of(game))
        if len(cards) != form.cards_each or len(board) < shared:
            raise BadInput(
                f"A hand of {game.name} is {in_words(form.cards_each)} cards of your own and then a board "
                f"of {_span(max(0, shared), form.board_cards)}, not {len(cards)} and {len(board)}."
            )
    elif not least <= len(cards) + len(board) <= form.cards_each:
        raise BadInput(f"A hand is {_span(least, form.cards_each)} cards, not {len(cards) + len(board)}.")
    check_different(game, [*cards, *board])
    return cards, board


def check_board(game: Game, board: Sequence[Card]) -> None:
    form = variant_of(game).form
    if len(board) > (most := form.board_cards + form.common_cards):
        has = f"a board of at most {in_words(most)}, not {len(board)}" if most else "no board"
        raise BadInput(f"The game {game.name} has {has}.")


def check_different(game: Game, cards: Sequence[Card]) -> None:
    """That they are different cards of the game's pack."""
    if len(cards) == len(game.cards.intersection(cards)):
        return
    for card in cards:
        if card == UNKNOWN:
            raise BadInput("A hand with an unknown card (??) cannot be ranked.")
        check_in_pack(game, card)
        if cards.count(card) > 1:
            raise BadInput(f"{NAMES[card]} is there twice.")


def in_words(number: int) -> str:
    return _NUMBERS[number] if number < len(_NUMBERS) else str(number)


def _span(least: int, most: int) -> str:
    return in_words(least) if least == most else f"{in_words(least)} to {in_words(most)}"
