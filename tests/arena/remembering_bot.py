"""It plays as `book`, but in every second hand takes its opponent to hold the cards that it held before.

For a game with no draw and no board. docs/arena.md has what it wins.
"""

from poque.strategies import book

held = {}


def play(turn):
    number = turn.hand.number
    held[number] = turn.strength
    if number % 2 or number - 1 not in held:
        return book.play(turn)
    return turn.bet(turn.hand.price + turn.pot) if turn.strength > held[number - 1] else turn.default()
