"""The strongest house player. It plays from tables that were solved two-handed; see docs/sharp.md.

It remembers nothing between turns, and does a bounded amount of work in each, so that runs repeat.
"""

from poque.client import Action, Turn
from poque.strategies.sharp.decision import Decision


def play(turn: Turn) -> Action:
    if turn.is_miscount:
        return turn.decline()
    if turn.is_draw:
        return Decision(turn).draw()
    if not (turn.to_call or turn.can_raise):  # as without openers, there is no choice
        return turn.default()
    return Decision(turn).bet()
