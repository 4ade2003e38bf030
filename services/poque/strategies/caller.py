"""Never raises, never folds when it can stay in, and stands pat."""

from poque.client import Action, Turn


def play(turn: Turn) -> Action:
    return turn.stay()
