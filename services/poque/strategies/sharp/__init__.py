"""The strongest house player. He reads every range from the play so far, and picks by expected value.

He remembers nothing between turns, and does a bounded amount of work in each, so that runs repeat.
"""

from poque.client import Action, Turn
from poque.strategies import book
from poque.strategies.percentiles import is_five_card_high
from poque.strategies.sharp.betting import choose_bet
from poque.strategies.sharp.discards import choose_discards
from poque.strategies.sharp.ranges import read_ranges


def play(turn: Turn) -> Action:
    if not is_five_card_high(turn.game):
        return book.play(turn)
    if turn.is_miscount:
        return turn.decline()
    if not (turn.is_draw or turn.to_call or turn.can_raise):  # as without openers, there is no choice
        return turn.default()
    ranges = read_ranges(turn)
    return choose_discards(turn, ranges) if turn.is_draw else choose_bet(turn, ranges)
